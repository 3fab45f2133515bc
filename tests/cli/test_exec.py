"""`mockagent exec`."""

import signal
import subprocess
import sys

import httpx
import pytest

from tests.commands import MOCKAGENT, cli
from tests.helpers import http

SHOW = """
import json, os, urllib.request as web
print(json.load(web.urlopen(os.environ["MOCKAGENT_URL"] + ".well-known/agent-card.json"))["name"])
raise SystemExit(7)
"""


@pytest.mark.parametrize(("arguments", "name"), [([], "emissar"), (["full", "--quiet"], "full")])
def test_stdout_and_the_exit_code_are_the_commands(arguments, name):
    result = cli("exec", *arguments, "--", sys.executable, "-c", SHOW)
    assert (result.stdout, result.returncode) == (f"{name}\n", 7)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["full"], "after --"), (["ful", "--", "true"], "full"), (["--", "no-such-program"], "no-such-program")],
)
def test_bad_input_says_what_is_wrong(arguments, said):
    result = cli("exec", *arguments)
    assert (result.returncode != 0, said in result.stderr, "Traceback" in result.stderr) == (True, True, False)


def test_a_signal_goes_to_the_command_and_the_server_stops_after_it():
    script = 'trap "exit 9" TERM; echo "$MOCKAGENT_URL"; while :; do read -t 0.1; done'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*MOCKAGENT, "exec", "--", "bash", "-c", script], **pipes) as process:
        url = process.stdout.readline().strip()
        assert http.get(url + "_mock/health").status_code == 200
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == 9
    with pytest.raises(httpx.TransportError):
        http.get(url + "_mock/health")
