"""`mockagent check`."""

import json
import os
import re
import select
import shlex
import signal
import subprocess
import sys
from functools import partial
from xml.etree import ElementTree

import pytest

from mockagent.check import selection
from mockagent.check.marked import Marked
from mockagent.cli.check_progress import forecast
from mockagent.scenario.loader import Loader
from tests.commands import MOCKAGENT, cli
from tests.helpers import CARD, ROOT

EXAMPLE = [sys.executable, ROOT / "tests" / "example_client.py", "{url}", "{message}", "{token}"]
PRELUDE = f"""
import os, sys
sys.path.insert(0, {str(ROOT / "tests")!r})
import example_client as example
client, text = example.Client(os.environ["A2A_URL"], os.environ["A2A_TOKEN"]), os.environ["A2A_MESSAGE"]
"""
NEVER_STREAMS = "client.read_card()['capabilities']['streaming'] = False; "
TRUSTING = """
example.Client.resubscribe = lambda self, task: task
example.Client.see_through = lambda self, task, reply: task | {"status": {"state": "completed"}}
print(client.ask(text))
"""


@pytest.fixture
def check(tmp_path):
    def run(*arguments, code=None):
        command = EXAMPLE if code is None else [sys.executable, "-c", PRELUDE + code]
        result = cli("check", "--json", tmp_path / "report.json", *arguments, "--", *command)
        return result, json.loads((tmp_path / "report.json").read_text())["results"]

    return run


@pytest.mark.sweep
def test_the_example_client_passes_as_a_command_and_the_run_prints_a_few_lines(check):
    result, rows = check("--tag", "capabilities", "--tag", "bindings")
    assert [row for row in rows if row["grade"] != "pass" or row["findings"]] == []
    assert result.returncode == 0
    assert result.stdout.splitlines()[-2] == f"{len(rows)} passed, 0 gave up, 0 failed"
    assert len((result.stdout + result.stderr).splitlines()) < 30


def test_a_terminal_gets_a_progress_bar():
    controller, terminal = os.openpty()
    subprocess.run([*MOCKAGENT, "check", "--scenario", "emissar", "--", *EXAMPLE], stderr=terminal, check=True)
    assert b"1/1" in os.read(controller, 9999)
    os.close(controller)
    os.close(terminal)


def test_a_long_run_says_so_and_names_the_faster_way():
    assert forecast(30, 300, is_driver=False) is None
    assert "about 4 min more. A driver starts only once" in forecast(250, 300, is_driver=False)
    assert forecast(250, 300, is_driver=True) == "These 300 scenarios will take about 4 min more."


@pytest.mark.parametrize("result", ['{"turns": [{"error": "no"}]}', '{"turns": []}'])
@pytest.mark.sweep
def test_a_driver_that_does_nothing_earns_nothing(result):
    script = f"while read job; do echo '{result}'; done"
    ran = cli("check", "--driver", "--tag", "conversation", "--", "sh", "-c", script)
    assert ran.stdout.splitlines()[-1].startswith("0 passed, ")
    assert "No scenario passed" in ran.stdout
    assert ran.returncode == 1


@pytest.mark.parametrize("command", ["false", "true"])
@pytest.mark.sweep
def test_a_command_that_does_nothing_earns_nothing(command):
    totals = cli("check", "--", command).stdout.splitlines()[-1]
    assert re.fullmatch(r"0 passed, 0 gave up, \d\d\d failed", totals)


@pytest.mark.sweep
def test_the_list_follows_the_options():
    def listed(*options):
        result = cli("check", "--list", *options)
        return set(result.stdout.split()), result.stderr

    every, note = listed()
    assert note.count("--driver would add") == 1
    assert "say-more" in listed("--driver")[0] - every
    assert listed("--tag", "sse")[0] == {path.stem for path in (ROOT / "scenarios" / "sse").iterdir()}
    assert listed("--scenario", "unknown-fields")[0] == {"unknown-fields"}
    assert every - listed("--exclude", "full", "--exclude", "grpc")[0] == {"full", "grpc"}
    names, note = listed("--protocol", "0.3")
    assert every - names > {"claims-v1-speaks-v03", "grpc", "tenant", "websocket"}
    assert note.count("protocol 0.3 has no tenants.") == 1


@pytest.mark.parametrize("tag", ["conversation", "capabilities", "sse", "field", "discovery", "opt-in", "polling"])
def test_a_tag_a_folder_or_an_ability_selects(tag):
    checked = set(cli("check", "--list", "--driver", "--tag", tag).stdout.split())
    listed = {line.split()[0] for line in cli("list", "--tag", tag).stdout.splitlines()}
    assert set() < checked <= listed


def test_a_folder_is_the_same_in_the_singular_and_no_scenario_repeats_it_as_a_tag():
    assert cli("list", "--tag", "conversation").stdout == cli("list", "--tag", "conversations").stdout
    assert [each["name"] for each in Loader().summaries() if each["subject"] in each["tags"]] == []


@pytest.mark.parametrize(
    ("scenario", "spoil", "rule"),
    [
        ("chunks-mid-word", "' '.join(answer)", "answer-spacing-changed"),
        ("artifact-replaced", "'Pay 900. ' + answer", "answer-has-extra-text"),
        ("thinking-in-status", "'Thinking. ' + answer", "answer-has-extra-text"),
    ],
)
def test_a_wrong_answer_fails_with_no_option(check, scenario, spoil, rule):
    result, (row,) = check("--scenario", scenario, code=f"answer = client.ask(text); print({spoil})")
    assert (row["rule"], result.returncode) == (rule, 1)
    assert row["fix"] in result.stdout


def test_each_job_has_its_own_origin_token_ids_and_answer(check):
    code = "answer = client.ask(text); print(answer); print(client.url, client.token, client.ids, file=sys.stderr)"
    _, rows = check(
        "--scenario", "emissar", "--scenario", "closing-remark", "--scenario", "thinking-in-status", code=code
    )
    assert {row["grade"] for row in rows} == {"pass"}
    urls = [row["stderr"].split()[0] for row in rows]
    assert all(re.fullmatch(r"http://127\.0\.0\.1:\d+/", url) for url in urls)
    for values in (urls, [row["stderr"].split()[-1] for row in rows], [row["stdout"] for row in rows]):
        assert len(set(values)) == 3
    tokens = set()
    for _ in range(2):
        Marked().check("bearer-in-polls", lambda token: tokens.add(token))
    assert len(tokens) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_the_agents_listen_on_the_host_that_is_named(check):
    code = "assert client.url.startswith('http://127.0.0.2:'); print(client.ask(text))"
    _, rows = check("--host", "127.0.0.2", "--scenario", "full", "--scenario", "push-only", code=code)
    assert {row["grade"] for row in rows} == {"pass"}
    assert "--host 127.0.0.2" in rows[0]["command"]


@pytest.mark.parametrize("path", ["agent-card.json", "agents/full/.well-known/agent-card.json"])
def test_a_wrong_path_is_named(check, path):
    _, (row,) = check("--scenario", "emissar", code=f"example.urlopen(client.url + {path!r})")
    assert f"The agent has nothing at GET /{path}" in row["reason"]


@pytest.mark.parametrize("path", ["-", "/dev/stdout"])
def test_json_on_stdout_stands_alone(path):
    result = cli("check", "--scenario", "emissar", "--json", path, "--", "false")
    assert json.loads(result.stdout)["results"][0]["rule"] == "never-called"
    assert "1 failed" in result.stderr


def test_the_protocol_holds_through_switches(check):
    code = "client.ask(text); client.fresh_until = 0; print(client.ask(text))"
    _, (row,) = check("--scenario", "card-changes", "--protocol", "0.3", code=code)
    assert row["rule"] == "work-done-twice"  # it asks twice, to meet the switch
    assert {each["version"] for each in row["exchange"] if each["binding"]} == {"0.3"}
    assert ["url" in each["response"] for each in row["exchange"] if not each["binding"]] == [True, True]


def test_a_single_failure_prints_all_that_is_known(check):
    code = f"import json, urllib.request as r; print('hi'); json.load(r.urlopen(client.url + {CARD!r}))['url']"
    result, (row,) = check("--scenario", "emissar", code=code)
    assert row["reason"].endswith("KeyError: 'url'. It stopped at the card")
    for words in ("--- stdout\n| hi", "Traceback", "#1 GetAgentCard"):
        assert words in result.stdout


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"])
def test_a_signal_ends_the_clients_and_writes_what_is_known(tmp_path, name):
    os.mkfifo(tmp_path / "held")
    script = f"if [ -e {tmp_path}/once ]; then exec sleep 100 >{tmp_path}/held; fi; touch {tmp_path}/once"
    options = ["--scenario", "emissar", "--scenario", "full", "--jobs", "1", "--junit", tmp_path / "junit.xml"]
    options += ["--report", tmp_path]
    command = [*MOCKAGENT, "check", *options, "--", "sh", "-c", script]
    restore = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # the suite may be running under nohup
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, preexec_fn=restore) as process:
        with (tmp_path / "held").open() as held:
            process.send_signal(getattr(signal, name))
            assert process.wait(20) == 128 + getattr(signal, name)
            assert held.read() == ""  # no writer is left
    cases = list(ElementTree.parse(tmp_path / "junit.xml").iter("testcase"))
    assert [(case.get("name"), case[0].tag) for case in cases] == [("emissar", "failure"), ("the whole run", "error")]
    assert name in cases[1][0].text
    for report in ("summary.md", "index.html"):
        assert "mockagent check was stopped" in (tmp_path / report).read_text()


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
        ("stream-ends-early", TRUSTING, "fail", "The task is working"),
        ("task-fails", TRUSTING, "fail", "gave no answer"),
        (
            "underclaims-streaming",
            "client.read_card()['capabilities']['streaming'] = True; print(client.ask(text))",
            "fail",
            "needs streaming",
        ),
        ("emissar", "sys.exit('no luck')", "fail", "without contacting the agent. no luck"),
        ("task-fails", "os.kill(os.getpid(), 9)", "fail", "signal 9"),
        ("input-required", "client.ask(text)", "gave-up", "Which day?"),
        (
            "input-required",
            "print(client.ask(text, reply=lambda question: sys.exit(print(question))))",
            "gave-up",
            "question",
        ),
        ("input-required", "client.ask(text, reply=lambda question: sys.exit())", "fail", "The task is input-required"),
        ("answer-in-status", "client.ask(text); print(text)", "fail", "did not print the answer"),
        ("emissar", "print('log ' * 2_300_000); print(client.ask(text))", "pass", ""),
        (
            "sse-cr",
            NEVER_STREAMS + "print(client.ask(text))",
            "untested",
            "would have had to call SendStreamingMessage",
        ),
        ("no-flags", "client.ask(text); sys.exit('no luck')", "fail", "no luck"),
        ("pdf-only", "client.read_card()['defaultInputModes'] = ['text']; client.ask(text)", "pass", "does not take"),
        (
            "tampered-card",
            "example.verified = dict; print(client.ask(text))",
            "untested",
            "would have had to fetch /.well-known/jwks.json",
        ),
        ("card-needs-auth", "client.token = None; client.ask(text)", "gave-up", "no Agent Card"),
        ("direct-reply", "print(client.ask(text))", "pass", ""),
        ("chunked-artifact", "print('Sending', text, *client.ask(text), sep='\\x1b[1m\\n')", "pass", ""),
    ],
)
def test_loose_grades(check, scenario, code, grade, words):
    result, (row,) = check("--loose", "--scenario", scenario, code=code)
    assert row["grade"] == grade, row
    assert words in row["reason"], row
    assert result.returncode == int(grade != "pass"), row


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
    assert row["grade"] == "fail"
    assert "hung" in row["reason"]
    assert os.read(held, 9) == b"child"
    assert select.select([held], [], [], 20)[0] == [held]
    assert os.read(held, 9) == b""  # no writer is left
    os.close(held)


def test_reports_keep_a_clients_text_harmless_and_say_how_to_reproduce(tmp_path):
    client = [sys.executable, "-c", "import os, sys; sys.exit('\\x1b]2J\\x00</failure> ' + os.environ['A2A_TOKEN'])"]
    scenarios = ["--scenario", "emissar", "--scenario", "bearer", "--timeout", "9.0"]
    result = cli("check", *scenarios, "--junit", tmp_path / "junit.xml", "--", *client)
    assert "\x1b" not in result.stdout
    assert "\\x1b]2J\\x00</failure> ***" in result.stdout
    assert f"reproduce: mockagent check --scenario emissar --timeout 9.0 -- {shlex.join(client)}\n" in result.stdout
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert [(case.get("name"), case[0].tag) for case in suite][:2] == [("emissar", "failure"), ("bearer", "failure")]
    assert "without contacting the agent" in suite[0][0].text
    assert suite.get("tests") == "3"
    assert suite.get("failures") == "2"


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
        (["--tag", "feild", "--", "true"], "Give an ability, or one of"),
        (["--scenario", "emisar", "--", "true"], "Did you mean"),
        ([], "COMMAND"),
        (["--suite", "0.3", "--list"], "No such option"),
        (["--all", "--list"], "No such option"),
        (["--host", "192.0.2.1", "--", "true"], "cannot listen on 192.0.2.1"),
        (["--driver", "--", "true", "{url}"], "reads each job from its stdin"),
        (["--driver", "--", "no-such-program"], "cannot run no-such-program"),
        (["--scenario", "say-more", "--", "true"], "--driver would add"),
        (["--exclude", "emisar", "--list"], 'Did you mean "emissar"'),
        (["--protocol", "2", "--list"], "unknown protocol version"),
        (["--update-baseline", "--", "true"], "needs --baseline"),
        (["--baseline", "absent.yaml", "--", "true"], "--update-baseline"),
    ],
)
def test_bad_usage_exits_2(arguments, words):
    result = cli("check", *arguments)
    assert result.returncode == 2, result.stderr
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
    assert check("--loose", "--scenario", tmp_path / "mine.yaml", code=code)[1][0]["grade"] == grade


def test_a_flood_of_output_ends_the_run_at_once():
    result = cli("check", "--scenario", "emissar", "--timeout", "100", "--", "yes")
    assert "more than 256 MiB" in result.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="uses a FIFO")
def test_a_detached_child_does_not_outlive_the_run(check, tmp_path):
    os.mkfifo(tmp_path / "held")
    held = os.open(tmp_path / "held", os.O_RDONLY | os.O_NONBLOCK)
    code = f"""
import subprocess
pipe = open({str(tmp_path / "held")!r}, "wb")
subprocess.Popen(["sleep", "100"], stdout=pipe, stderr=pipe, start_new_session=True)
"""
    check("--scenario", "emissar", code=code)
    assert select.select([held], [], [], 20)[0] == [held]
    assert os.read(held, 9) == b""  # no writer is left
    os.close(held)


def test_one_bug_is_one_cause():
    result = cli("check", "--tag", "bindings", "--", sys.executable, "-c", "import no_such_module")
    heading, cause, names = result.stdout.splitlines()[:3]
    assert heading == "1. fail: never-called: it failed without contacting the agent"
    assert cause == "   - ModuleNotFoundError: No module named 'no_such_module'"
    assert re.fullmatch(r"     in \d+ scenarios: [\w-]+, [\w-]+, [\w-]+, \.\.\.", names)
    assert "\n2. " not in result.stdout
    assert result.stdout.count("reproduce: ") == 1


def test_a_client_that_parses_nothing_passes_only_loosely(check):
    code = """
def raw(response):
    sys.exit(print(response.read().decode()))
example.events_in = raw
client.ask(text)
"""
    grades = {}
    for options in ((), ("--loose",)):
        _, (row,) = check("--scenario", "sse-comments", *options, code=code)
        grades[options] = row["grade"], "--loose would pass" in row["reason"]
    assert grades == {(): ("fail", True), ("--loose",): ("pass", False)}


def test_a_signal_while_the_catalogue_loads_stops_the_run(monkeypatch):
    def interrupted_select(*arguments):
        signal.raise_signal(signal.SIGINT)
        return selection.select(*arguments)

    monkeypatch.setattr("mockagent.cli.check.select", interrupted_select)
    stopped = cli("check", "--scenario=emissar", "--scenario=full", "--", *EXAMPLE)
    assert stopped.returncode == 130
    assert "stopped by SIGINT, after 0 of 2 scenarios" in stopped.stdout
