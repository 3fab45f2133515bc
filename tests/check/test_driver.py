"""`mockagent check --driver`: the example driver, and drivers that break the rules."""

import json
import sys
import threading
from contextlib import closing

import psutil
import pytest

from mockagent import suites
from mockagent.check.clients import pipe_reader
from mockagent.check.grading.observations import RunObservations
from mockagent.check.runner import Runner
from mockagent.check.settings import Settings
from mockagent.check.trial import Trial
from mockagent.scenario.loader import Loader
from mockagent.server.options import Options
from mockagent.server.server import Server
from tests.helpers import ROOT, cli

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
def test_the_example_driver_passes_everything_with_no_finding(tmp_path, protocol):
    result, rows = run(tmp_path, "--protocol", protocol, "--", sys.executable, DRIVER)
    assert [row for row in rows if row["grade"] != "pass" or row["findings"]] == []
    assert result.returncode == 0
    graded = {each["name"] for each in Loader().summaries() if each["expect"] and "opt-in" not in each["tags"]}
    for name in graded - {row["scenario"] for row in rows}:
        assert f"Left out {name}: " in result.stdout


def run_with_fault(tmp_path, fault, names=("first", "second", "third")):
    options = ["--jobs", "1", "--timeout", "3" if "pause" in fault else "30"]
    for name in names:
        (tmp_path / f"{name}.yaml").write_text(f"card: {{name: {name}}}\nrules: [reply: The {name} answer.]")
        options += ["--scenario", f"{name}.yaml"]
    code = MISBEHAVING.format(tests=str(ROOT / "tests"), fault=fault)
    return run(tmp_path, *options, "--", sys.executable, "-c", code)[1]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("print('Thinking'); signal.pause()", "it hung, and was ended at the timeout. The line was Thinking."),
        ("sys.exit('no luck')", "the driver exited 1 with no result: no luck"),
        ("os.kill(os.getpid(), 9)", "ended by signal 9"),
        ("while True: print('x' * 60000)", "more than 256 MiB"),
        ("while True: sys.stdout.write('x' * 60000)", "more than 256 MiB"),
        ("result = json.loads(result)", "not JSON in UTF-8"),
        ("result = json.dumps(json.loads(result), indent=2)", "alone on one line"),
        ("print('Thinking', end='')", 'The line was Thinking{"turns": ['),
        ("result = result[:-3]", 'The line was {"turns": [{"text": "The second'),
        ("""result = '{"text": "hi"}'""", 'it needs a list "turns". The line was {"text": "hi"}'),
        ("""print('{"text": "hi"}'); input()""", 'it needs a list "turns"'),
        ("""result = '{"turns": ["hi"]}'""", "a turn must be an object"),
        ("""result = '{"turns": [{"text": 1}]}'""", '"text" must be text'),
        ("""result = '{"turns": [{"text": "", "parts": [{"file": {}}]}]}'""", "as in 1.0"),
        ("""result = '{"turns": [{"text": "a"}, {"text": "b"}]}'""", "more turns than the job"),
        ("print(result)", "it answered one job twice"),
        ("print(result); result = result.replace('second', 'other')", "it answered one job twice"),
    ],
)
def test_a_driver_that_breaks_the_rules_fails_that_job_alone(tmp_path, fault, words):
    rows = run_with_fault(tmp_path, fault)
    assert [row["grade"] for row in rows] == ["pass", "fail", "pass"]
    assert words in rows[1]["reason"]
    assert 'Wanted: one line of {"turns": [' in rows[1]["reason"]
    assert [pid for pid in (tmp_path / "pids").read_text().split() if psutil.pid_exists(int(pid))] == []


def test_a_second_answer_that_is_read_late_is_charged_to_its_own_job(tmp_path, monkeypatch):
    """As on a busy machine, the reading thread stands still until the next job's agent has got its message."""
    may_read = threading.Event()
    may_read.set()
    wait = pipe_reader.wait
    see = RunObservations.see

    def late_wait(pipes, timeout=None):
        ready = wait(pipes, timeout)
        if timeout is None:
            may_read.wait()
        return ready

    def see_and_release(seen, observed):
        see(seen, observed)
        if seen.sends:
            may_read.set()

    class TrialWithALateReader(Trial):
        def begin(self):
            may_read.clear()

    monkeypatch.setattr(pipe_reader, "wait", late_wait)
    monkeypatch.setattr(RunObservations, "see", see_and_release)
    monkeypatch.chdir(tmp_path)
    once_the_next_job_is_given = "print(result); select.select([sys.stdin], [], [])"
    code = MISBEHAVING.format(tests=str(ROOT / "tests"), fault=once_the_next_job_is_given)
    loader = Loader()
    settings = Settings(suites.LATEST, is_loose=False, message="hello")
    runner = Runner([sys.executable, "-c", code], seconds=30, jobs=1)
    with closing(Server({}, Options(), loader)) as server, closing(runner):
        trials = []
        for name, kind in [("second", Trial), ("third", TrialWithALateReader)]:
            (tmp_path / f"{name}.yaml").write_text(f"card: {{name: {name}}}\nrules: [reply: The {name} answer.]")
            trials.append(kind(server, name, loader.load(f"{name}.yaml"), settings))
        runner.start_drivers(most=1)
        results = {result.scenario: result for result in runner.run(trials)}
    assert "it answered one job twice" in results["second"].reason
    assert results["third"].grade == "pass"


def test_a_second_answer_to_the_last_job_is_seen(tmp_path):
    rows = run_with_fault(tmp_path, "print(result); sys.stdin.read()", names=("first", "second"))
    assert [row["grade"] for row in rows] == ["pass", "fail"]


def test_a_driver_that_ends_after_its_result_harms_no_job(tmp_path):
    assert {row["grade"] for row in run_with_fault(tmp_path, "print(result); break")} == {"pass"}


def test_other_lines_are_the_log_of_their_job_and_one_process_does_all_jobs(tmp_path):
    rows = run_with_fault(tmp_path, """print(line, job, '{"level": "info", "text": "hi"}', sep='\\n')""")
    assert {row["grade"] for row in rows} == {"pass"}
    assert ['"level": "info"' in row["stdout"] for row in rows] == [False, True, False]
    assert len(set((tmp_path / "pids").read_text().split())) == 1


@pytest.mark.parametrize(
    "logged",
    [
        """json.dumps({"level": "info", "turns": 1})""",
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
