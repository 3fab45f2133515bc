"""`mockagent check`."""

import json
import os
import select
import shlex
import sys
from xml.etree import ElementTree

import pytest

from mockagent.scenario.loader import Loader
from tests.helpers import ROOT, cli

EXAMPLE = [sys.executable, ROOT / "tests" / "example_client.py", "{url}", "{message}", "{token}"]
PRELUDE = f"""
import os, sys
sys.path.insert(0, {str(ROOT / "tests")!r})
import example_client as example
client, text = example.Client(os.environ["A2A_URL"], os.environ["A2A_TOKEN"]), os.environ["A2A_MESSAGE"]
"""
TRUSTING = """
example.Client.see_through = lambda self, task, reply: "".join(map(example.text_of, task.get("artifacts", [])))
print(client.ask(text))
"""


@pytest.fixture
def check(tmp_path):
    def run(*arguments, code=None):
        command = EXAMPLE if code is None else [sys.executable, "-c", PRELUDE + code]
        result = cli("check", "--json", tmp_path / "report.json", *arguments, "--", *command)
        return result, json.loads((tmp_path / "report.json").read_text())["results"]

    return run


def test_the_example_client_passes_the_whole_default_set_with_no_finding(check):
    result, rows = check()
    assert [row for row in rows if row["grade"] != "pass" or row["findings"]] == []
    assert set(Loader().names()) - {row["scenario"] for row in rows} == {"stream-stalls", "tck"}
    assert (result.returncode) == (0)
    assert (result.stdout.splitlines()[-1]) == (f"{len(rows)} passed, 0 gave up, 0 failed")
    assert f"[{len(rows)}/{len(rows)}] " in result.stderr


@pytest.mark.parametrize(
    ("scenario", "code", "grade", "words"),
    [
        ("emissar", "client.ask(text)", "fail", "printed nothing"),
        ("emissar", "print(text)", "fail", "accepted no message"),
        ("emissar", "client.ask(text); print(text)", "fail", "did not print the answer"),
        ("emissar", "print(client.ask(text) * 2)", "fail", "twice"),
        ("chunked-artifact", "whole = client.ask(text); print(whole[:30], whole)", "fail", "twice"),
        ("chunked-artifact", "print(client.ask(text)[:30])", "fail", "only part"),
        ("chunked-artifact", "whole = client.ask(text); print(whole + whole[-17:])", "fail", "twice"),
        ("stream-ends-early", TRUSTING, "fail", "the task is working"),
        ("task-fails", TRUSTING, "fail", "no answer to get"),
        (
            "underclaims-streaming",
            "client.read_card()['capabilities']['streaming'] = True; print(client.ask(text))",
            "fail",
            "undeclared-capability",
        ),
        ("emissar", "sys.exit('no luck')", "fail", "exit 1 without contacting the agent: no luck"),
        ("task-fails", "os.kill(os.getpid(), 9)", "fail", "signal 9"),
        ("input-required", "client.ask(text)", "gave-up", "Which day?"),
        ("direct-reply", "print(client.ask(text))", "pass", ""),
        ("chunked-artifact", "print('Sending', text, *client.ask(text), sep='\\x1b[1m\\n')", "pass", ""),
    ],
)
def test_grades(check, scenario, code, grade, words):
    result, (row,) = check("--scenario", scenario, code=code)
    assert (row["grade"]) == (grade), row
    assert words in row["reason"], row
    assert (result.returncode) == (int(grade == "fail")), row


@pytest.mark.skipif(sys.platform == "win32", reason="uses a FIFO")
def test_a_hung_command_is_ended_with_its_children(check, tmp_path):
    os.mkfifo(tmp_path / "held")
    held = os.open(tmp_path / "held", os.O_RDONLY | os.O_NONBLOCK)
    code = f"""
import signal
pipe = open({str(tmp_path / "held")!r}, "wb", 0)
if os.fork() == 0:
    os.setsid()
    pipe.write(b"child")
signal.pause()
"""
    _, (row,) = check("--scenario", "stream-reset", "--timeout", "3", code=code)
    assert (row["grade"]) == ("fail")
    assert "hung" in row["reason"]
    assert (os.read(held, 9)) == (b"child")
    assert (select.select([held], [], [], 20)[0]) == ([held])
    assert (os.read(held, 9)) == (b"")  # no writer is left
    os.close(held)


def test_reports_keep_a_clients_text_harmless_and_say_how_to_reproduce(tmp_path):
    client = [sys.executable, "-c", "import os, sys; sys.exit('\\x1b[2J\\x00</failure> ' + os.environ['A2A_TOKEN'])"]
    scenarios = ["--scenario", "emissar", "--scenario", "bearer", "--timeout", "9.0"]
    result = cli("check", *scenarios, "--junit", tmp_path / "junit.xml", "--", *client)
    assert "\x1b" not in result.stdout
    assert "\\x1b[2J\\x00</failure> ***" in result.stdout
    assert f"reproduce: mockagent check --scenario emissar --timeout 9.0 -- {shlex.join(client)}\n" in result.stdout
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert [(case.get("name"), case[0].tag) for case in suite] == [("emissar", "failure"), ("bearer", "skipped")]
    assert (suite.get("tests")) == ("2")
    assert (suite.get("failures")) == ("1")


def test_tags_and_your_own_scenarios(check, tmp_path):
    folder = tmp_path / "scenarios"
    folder.mkdir()
    (folder / "mine.yaml").write_text("extends: bearer\ntags: [ours]\ncredentials: {bearer: only-this}")
    _, rows = check("--scenarios", folder, "--tag", "ours", "--tag", "discovery")
    assert [(row["scenario"], row["grade"]) for row in rows] == [("botnet", "pass"), ("mine", "pass")]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--scenario", "emissar", "--", "no-such-program"], "cannot run no-such-program"),
        (["--tag", "feild", "--", "true"], "The tags are"),
        (["--scenario", "emisar", "--", "true"], "Did you mean"),
        ([], "COMMAND"),
    ],
)
def test_bad_usage_exits_2(arguments, words):
    result = cli("check", *arguments)
    assert (result.returncode) == (2), result.stderr
    assert words in result.stderr, result.stderr


SHORT = "rules: [steps: [artifact: {text: abcdefghi, chunks: 3}]]"


@pytest.mark.parametrize(
    ("scenario", "code", "grade"),
    [
        (SHORT, "print(client.ask(text) + 'ghi')", "fail"),
        (SHORT, "print('abc', client.ask(text))", "fail"),
        ("rules: [reply: '4']", "print(client.ask(text), 'from task 1a4')", "pass"),
        ("rules: [reply: '4']", "print(client.ask(text) * 2)", "fail"),
        ("rules: [reply: {data: 42}]", "client.ask(text)", "fail"),
        ("rules: [when: {text: hello}]", "client.ask(text); print(text)", "fail"),
        ("rules: [when: {text: hello}]", "print(text, client.ask(text))", "pass"),
        ("rules: [steps: [artifact: A first part, artifact: A first part]]", "print(client.ask(text))", "pass"),
    ],
)
def test_short_echoed_and_wordless_answers(check, tmp_path, scenario, code, grade):
    (tmp_path / "mine.yaml").write_text(scenario)
    assert check("--scenario", tmp_path / "mine.yaml", code=code)[1][0]["grade"] == grade
