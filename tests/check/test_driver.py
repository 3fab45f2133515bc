"""`mockagent check --driver`: the example driver, and drivers that break the rules."""

import json
import shutil
import sys

import psutil
import pytest

from mockagent.scenario.loader import Loader
from tests.check.planted import source_with
from tests.commands import cli
from tests.helpers import ROOT

DRIVER = ROOT / "tests" / "example_driver.py"
# It misbehaves in its second job, just before it would write the result.
MISBEHAVING = """
import json, os, select, signal, sys
sys.path.insert(0, {tests!r})
from example_client import Client
for line in sys.stdin:
    print(os.getpid(), file=open("pids", "a"))
    job = json.loads(line)
    client = Client(job["url"])
    result = json.dumps({{"turns": [client.say(job["turns"][0]["text"])]}})
    if client.card["name"] == "second":
        {fault}
    print(result)
"""


def run(tmp_path, *arguments):
    result = cli("check", "--driver", "--json", tmp_path / "run.json", *arguments, cwd=tmp_path)
    return result, json.loads((tmp_path / "run.json").read_text())["results"]


@pytest.mark.parametrize("protocol", ["1.0", "0.3"])
@pytest.mark.sweep
def test_the_example_driver_passes_everything_with_no_finding(tmp_path, protocol):
    result, rows = run(tmp_path, "--protocol", protocol, "--", sys.executable, DRIVER)
    assert [row for row in rows if row["grade"] != "pass" or row["findings"]] == []
    assert result.returncode == 0
    graded = {each["name"] for each in Loader().summaries() if each["expect"] and "opt-in" not in each["tags"]}
    left_out = graded - {row["scenario"] for row in rows}
    assert len(left_out) < len(graded) / 10
    assert "Left out " in result.stdout


@pytest.mark.sweep
def test_a_client_that_looks_for_the_card_at_the_origins_root_passes(tmp_path):
    at_the_root = {
        "replace": """f"{self.url.rstrip('/')}/.well-known/{path}\"""",
        "with": 'urljoin(self.url, f"/.well-known/{path}")',
    }
    (tmp_path / "example_client.py").write_text(source_with([at_the_root]))
    _, rows = run(
        tmp_path, "--tag", "security", "--tag", "versions", "--", sys.executable, shutil.copy(DRIVER, tmp_path)
    )
    assert {row["grade"] for row in rows} == {"pass"}


def run_with_fault(tmp_path, fault, names=("first", "second", "third")):
    options = ["--jobs", "1", "--timeout", "5" if "pause" in fault else "100"]
    for name in names:
        (tmp_path / f"{name}.yaml").write_text(f"card: {{name: {name}}}\n")
        options += ["--scenario", f"{name}.yaml"]
    code = MISBEHAVING.format(tests=str(ROOT / "tests"), fault=fault)
    return run(tmp_path, *options, "--", sys.executable, "-c", code)[1]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("print('Thinking'); signal.pause()", "it hung, and was ended at the timeout"),
        ("sys.exit('no luck')", "The driver exited 1: no luck"),
        ("os.kill(os.getpid(), 9)", "ended by signal 9"),
        ("while True: print('x' * 60000)", "more than 256 MiB"),
        ("while True: sys.stdout.write('x' * 60000)", "more than 256 MiB"),
        ("result = json.loads(result)", "not JSON in UTF-8"),
        ("result = json.dumps(json.loads(result), indent=2)", "alone on one line"),
        ("print('Thinking', end='')", 'The line was Thinking{"turns": ['),
        ("result = result[:-3]", 'The line was {"turns": [{"text": "Eleven'),
        ("""result = '{"text": "hi"}'""", 'The line was {"text": "hi"}, but it needs a list "turns"'),
        ("""print('{"text": "hi"}'); input()""", 'it needs a list "turns"'),
        ("""result = '{"turns": ["hi"]}'""", "a turn must be an object"),
        ("""result = '{"turns": [{"text": 1}]}'""", '"text" must be text'),
        ("""result = '{"turns": [{"text": "", "parts": [{"file": {}}]}]}'""", "as in 1.0"),
        ("""result = '{"turns": [{"text": "a"}, {"text": "b"}]}'""", "more turns than the job"),
    ],
)
def test_a_driver_that_breaks_the_rules_fails_that_job_alone(tmp_path, fault, words):
    rows = run_with_fault(tmp_path, fault)
    assert [row["grade"] for row in rows] == ["pass", "fail", "pass"]
    assert words in rows[1]["reason"]
    assert [pid for pid in (tmp_path / "pids").read_text().split() if psutil.pid_exists(int(pid))] == []


@pytest.mark.parametrize(
    "fault",
    [
        "print(result)",
        "print(result); result = result.replace('Eleven', 'Twelve')",
        "print(result); select.select([sys.stdin], [], [])",
    ],
)
@pytest.mark.parametrize("names", [("first", "second"), ("first", "second", "third", "fourth")])
def test_a_second_result_fails_the_run_and_both_lines_are_shown(tmp_path, fault, names):
    rows = run_with_fault(tmp_path, fault, names)
    reasons = [row["reason"] for row in rows if row["rule"] == "answered-twice"]
    assert reasons[0].count('{"turns": [') == 2
    assert "was taken for a result" in reasons[0]
    assert rows[0]["grade"] == "pass"


@pytest.mark.parametrize("names", [("first", "second"), ("first", "second", "third", "fourth")])
def test_a_second_result_that_is_an_error_and_comes_late_fails_the_run(tmp_path, names):
    """If the driver calls the next agent before that error is read, the error passes for the next job's own."""
    fault = """print(result); select.select([sys.stdin], [], []); result = '{"turns": [{"error": "late"}]}'"""
    first, *later = run_with_fault(tmp_path, fault, names)
    assert first["grade"] == "pass"
    assert any(row["grade"] == "fail" and "late" in row["reason"] for row in later)


@pytest.mark.parametrize("fault", ["raise KeyError('cache')", "sys.exit()"])
def test_a_driver_that_dies_on_its_second_job_before_any_request_fails_each_such_job(tmp_path, fault):
    code = DRIVER.read_text().replace(
        "for line in sys.stdin:", f"for n, line in enumerate(sys.stdin):\n    if n: {fault}"
    )
    (tmp_path / "driver.py").write_text(code)
    shutil.copy(ROOT / "tests" / "example_client.py", tmp_path)
    names = [f"--scenario={name}" for name in ("emissar", "full", "no-flags", "tenant")]
    result, rows = run(tmp_path, "--jobs", "1", *names, "--", sys.executable, "driver.py")
    assert [row["rule"] for row in rows] == ["answered", "died", "answered", "died"]
    assert result.returncode == 1
    assert ("| Traceback" in result.stdout) == ("raise" in fault)


def test_an_answer_from_another_job_never_passes_and_no_baseline_excuses_it(tmp_path):
    code = DRIVER.read_text().replace("write(first |", "write(vars(sys).setdefault('first', first) |")
    (tmp_path / "driver.py").write_text(code)
    (tmp_path / "known.yaml").write_text("closing-remark: fail")
    shutil.copy(ROOT / "tests" / "example_client.py", tmp_path)
    options = ["--jobs", "1", "--scenario=thinking-in-status", "--scenario=closing-remark", "--baseline=known.yaml"]
    result, rows = run(tmp_path, *options, "--", sys.executable, "driver.py")
    assert [row["rule"] for row in rows] == ["answered", "another-jobs-result"]
    assert "That job was thinking-in-status" in rows[1]["reason"]
    assert result.returncode == 1


def test_other_lines_are_the_log_of_their_job_and_one_process_does_all_jobs(tmp_path):
    rows = run_with_fault(tmp_path, """print(line, job, '{"level": "info", "text": "hi"}', sep='\\n')""")
    assert {row["grade"] for row in rows} == {"pass"}
    assert ['"level": "info"' in row["stdout"] for row in rows] == [False, True, False]
    assert len(set((tmp_path / "pids").read_text().split())) == 1


@pytest.mark.parametrize(
    "logged",
    [
        """json.dumps({"level": "info", "turns": 1})""",
        """json.dumps({"level": 30, "turns": [1]})""",
        """json.dumps({"turns": job["turns"], "url": job["url"]})""",
        """json.dumps({"error": "not in the cache"})""",
        "json.dumps(job, indent=2)",
        "json.loads(result)",
    ],
)
def test_a_line_that_only_looks_like_a_result_is_log_if_the_result_follows(tmp_path, logged):
    rows = run_with_fault(tmp_path, f"print({logged})")
    assert {row["grade"] for row in rows} == {"pass"}
    assert [bool(row["stdout"].count("\n") > 1) for row in rows] == [False, True, False]
