"""The command line."""

import json
import re
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from mockagent.check.clients import process
from tests.commands import cli, cli_process, serving
from tests.helpers import CARD, connect, http, send, stream


def test_serve_prints_its_url_logs_each_request_and_stops_on_sigterm():
    with serving(stderr=subprocess.PIPE) as server:
        assert http.get(server.url + CARD).json()["name"] == "emissar"
        task = send(server.url + "?key=s3cret", headers={"Authorization": "Bearer s3cret"})
        http.get(server.url + "%1b[31m%0aforged")
        http.put(server.url + "_mock/scenario", content="extends: full\nrules: [steps: [hold]]")
        with stream(server.url) as events:
            next(events)
            server.terminate()
            log = server.communicate()[1]
    lines = [line.split(" ", 1)[1] for line in log.splitlines()[1:]]
    assert server.returncode == 0
    assert len(lines) == 5
    assert "s3cret" not in log
    assert "\x1b" not in log
    assert lines[1] == f"[default] SendMessage JSONRPC 1.0 -> 200 completed, task {task['id'][:8]}"


def test_options_are_also_variables(tmp_path):
    (tmp_path / "mine.yml").write_text("card: {name: Mine}")
    variables = {"MOCKAGENT_SCENARIO": "mine", "MOCKAGENT_SCENARIOS": str(tmp_path), "MOCKAGENT_QUIET": "1"}
    with serving(env=variables, stderr=subprocess.PIPE) as server:
        assert http.get(server.url + CARD).json()["name"] == "Mine"
        server.terminate()
        assert server.communicate()[1] == ""


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["serve", "emisar"], 'Did you mean "emissar"?'),
        (["serve", "missing.yaml"], "missing.yaml: cannot be read"),
        (["serve", "--limit", "task=1"], "The limits are"),
        (["serve", "--public-url", "localhost"], "must be absolute"),
        (["serve", "--webhook-hosts", "http://app"], "is no host"),
        (["list", "--scenarios", "missing"], "no such folder"),
        (["show", "nope"], "unknown scenario"),
    ],
)
def test_bad_usage_exits_2_with_the_cause(arguments, words):
    result = cli(*arguments)
    assert result.returncode == 2, result.stderr
    assert result.stdout == "", result.stderr
    assert words in result.stderr, result.stderr


def test_a_taken_port_is_explained(start):
    result = cli("serve", "--port", urlsplit(start().url).port)
    assert result.returncode == 2
    assert "Try another --host or --port" in result.stderr


def test_validate_reports_every_file(tmp_path):
    (tmp_path / "good.yaml").write_text("seed: 1")
    (tmp_path / "bad.yaml").write_text("seed: 1\npaec: clock")
    result = cli("validate", "bad.yaml", "good.yaml", cwd=tmp_path)
    assert result.returncode == 2
    assert result.stdout == "good.yaml: ok\n"
    assert result.stderr == 'bad.yaml:2: unknown key "paec". Did you mean "pace"?\n'


def test_list_show_and_schema(tmp_path):
    (tmp_path / "broken.yaml").write_text("a: b")
    rows = dict(line.split(None, 1) for line in cli("list", "--scenarios", tmp_path).stdout.splitlines())
    assert rows["broken"][:7] == "BROKEN:"
    assert rows["returns-early"].endswith("[capabilities, field]")
    assert json.loads(cli("show", "full").stdout)["capabilities"]["streaming"] is True
    assert "rules" in json.loads(cli("schema").stdout)["properties"]


def test_the_start_loads_nothing_heavy_that_the_first_card_does_not_need():
    code = """
import sys
from mockagent.cli import main
main.get_command(None, "serve")
print([name for name in ("faker", "grpc", "urllib3", "flask_sock", "joserfc") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_what_windows_needs(tmp_path, monkeypatch):
    (tmp_path / "mine.yaml").write_text("description: 日本 → ok", "utf-8")
    assert "\\u65e5" in cli_process("list", "--scenarios", tmp_path, env={"PYTHONIOENCODING": "cp1252"}).stdout
    with monkeypatch.context() as patch:
        patch.setattr("shutil.which", lambda name: name + ".cmd")
        patch.setattr("sys.platform", "win32")
        command = process.resolved(["npx", "a"])
    assert command == ["npx.cmd", "a"]


def test_a_log_that_nobody_reads_holds_up_nothing():
    with serving(stderr=subprocess.PIPE) as server, connect(server) as sock:
        request = b"GET /%b HTTP/1.1\r\nHost: localhost\r\n\r\n" % (b"a" * 400)
        for _ in range(2500):
            sock.sendall(request)
            assert sock.recv(65536).startswith(b"HTTP/1.1 404")
        assert any("lines were dropped" in line for line in server.stderr)
        for _ in range(500):
            sock.sendall(request)
            sock.recv(65536)
        server.terminate()
        assert server.wait(20) == 0


def test_a_users_text_steers_neither_a_terminal_nor_a_ci_runner(tmp_path):
    hostile = "\x1b[2J\x9b\x7f\n::error::a ##[error]b ##vso[task.complete]c"
    (tmp_path / "odd.json").write_text(json.dumps({"description": hostile, "card": {"name": hostile}}))
    (tmp_path / "bad.json").write_text(json.dumps({hostile: 1}))
    client = [sys.executable, "-c", f"print({hostile!r})"]
    results = [
        cli("list", "--scenarios", tmp_path),
        cli("show", tmp_path / "odd.json"),
        cli("validate", tmp_path / "bad.json"),
        cli("check", "--scenario", tmp_path / "odd.json", "--", *client),
    ]
    for result in results:
        printed = result.stdout + result.stderr
        assert "error" in printed
        assert not re.search(r"(?m)[\x1b\x9b\x7f]|^\s*::|##\[|##vso\[", printed), printed
    assert json.loads(results[1].stdout)["name"] == hostile


def test_serve_stops_though_more_signals_come_while_it_handles_the_first():
    """A signal to make's process group comes twice, because make passes it on."""
    with serving("--quiet") as server:
        try:
            for _ in range(200):
                server.terminate()
            assert server.wait(60) in (0, -signal.SIGTERM)  # Python drops its handlers as it exits
        finally:
            server.kill()
