"""The baseline as the one gate, and `--require` as a floor under it: what must be red, and how it is told."""

import json
import shlex
import sys
from functools import partial

import pytest

from mockagent.check.baseline import Baseline, KnownGrade
from mockagent.scenario import extras
from tests.check.planted import LESSER, driver_in, edits_of
from tests.commands import cli, cli_process
from tests.helpers import ROOT

EXAMPLE = [sys.executable, ROOT / "tests" / "example_client.py", "{url}", "{message}"]
NO_POLLING = LESSER["polling"]["without"]
NUMBER_FOR_A_ROLE = edits_of("writes the role as a number")


@pytest.fixture
def check(tmp_path):
    """Runs the example driver with some edits, in a folder where the baseline is known.yaml."""

    def run(edits, scenarios, *options):
        names = [f"--scenario={name}" for name in scenarios.split()]
        command = [sys.executable, driver_in(tmp_path, edits)]
        return cli("check", "--driver", "--jobs=1", *names, *options, "--", *command, cwd=tmp_path)

    return run


@pytest.fixture
def gate(check):
    """Writes a baseline for one client, and runs another against it."""

    def run(before, after, scenarios, *options):
        assert check(before, scenarios, "--baseline=known.yaml", "--update-baseline").returncode == 0
        return check(after, scenarios, "--baseline=known.yaml", *options)

    return run


def in_order(text, *pieces):
    positions = [text.index(piece) for piece in pieces]
    return positions == sorted(positions)


def test_a_run_with_no_baseline_ends_with_the_options_that_write_one(check, tmp_path):
    options = check([], "emissar").stdout.splitlines()[-1].partition("add: ")[2].split()
    assert check([], "emissar", *options).returncode == 0
    assert (tmp_path / options[1]).read_text().endswith("\nemissar: pass\n")


def test_a_grade_that_fell_is_told_as_a_failure_is_and_the_way_to_accept_it_comes_last(gate, tmp_path):
    ran = gate([], NO_POLLING, "emissar stays-submitted returns-early", "--report=.")
    assert ran.returncode == 1
    told = ["no-answer", "It lacks polling", "the task is still running", "Returns a working task", "Poll a task that"]
    commands = ["mockagent check --scenario returns-early --driver", "--baseline known.yaml --update-baseline"]
    for text in (ran.stdout, (tmp_path / "summary.md").read_text(), (tmp_path / "index.html").read_text()):
        assert in_order(text[text.index("1. gave-up") :], *told, *commands)
        assert "worse: was pass, is gave-up" in text
    accept = shlex.split(ran.stdout.splitlines()[-1].partition("known.yaml: ")[2])
    assert cli(*accept[1:], cwd=tmp_path).returncode == 0
    assert Baseline(tmp_path / "known.yaml").entries["returns-early"] == KnownGrade("gave-up")


def test_a_run_in_which_grades_only_rose_says_so_first_and_then_how_to_update(gate, tmp_path):
    ran = gate(NO_POLLING, [], "emissar returns-early", "--report=.")
    assert ran.returncode == 1
    assert ran.stdout.startswith("The client does better than known.yaml says.\nreturns-early: better: was gave-up")
    assert "--baseline known.yaml --update-baseline" in ran.stdout.splitlines()[-1]
    for name in ("summary.md", "index.html"):
        text = (tmp_path / name).read_text()
        assert in_order(text, "did better than its baseline", "known.yaml --update-baseline", "Abilities")


@pytest.mark.parametrize(
    ("known", "new", "scenario", "rule"),
    [
        (edits_of("cuts a long text"), NUMBER_FOR_A_ROLE, "long-answer", "enum-as-number"),
        (NUMBER_FOR_A_ROLE, edits_of("cuts a long text"), "long-answer", "answer-lost"),
        (NUMBER_FOR_A_ROLE, NO_POLLING, "returns-early", "no-answer"),
        (NUMBER_FOR_A_ROLE, LESSER["streaming"]["without"], "sse-cr", "point-not-met"),
        (NUMBER_FOR_A_ROLE, edits_of("sends again under a new id"), "reply-lost", "work-done-twice"),
    ],
)
def test_a_known_failure_hides_no_other(gate, known, new, scenario, rule):
    ran = gate(known, known + new, f"v03-only {scenario}")
    assert ran.returncode == 1
    assert f"{scenario}: worse: was fail (" in ran.stdout
    assert f": {rule}: " in ran.stdout.splitlines()[0]


@pytest.mark.parametrize("entry", ["fail", "fail (answer-lost)"])
def test_only_its_own_name_excuses_a_leak(check, tmp_path, entry):
    leaking = partial(check, edits_of("keeps the first token that it sent"), "bearer-in-polls bearer")
    (tmp_path / "known.yaml").write_text(f"bearer: {entry}")
    assert leaking("--baseline=known.yaml").returncode == 1
    (tmp_path / "known.yaml").write_text("bearer: fail (foreign-token)")
    assert leaking("--baseline=known.yaml").returncode == 0


def test_an_entry_with_no_rule_excuses_a_failure_and_gets_its_rule_at_an_update(check, tmp_path):
    (tmp_path / "known.yaml").write_text("sse-bom: fail  # the reader's\n")
    run = partial(check, edits_of("drops a direct reply"), "emissar sse-bom", "--baseline=known.yaml")
    assert run().returncode == run("--update-baseline").returncode == 0
    assert (tmp_path / "known.yaml").read_text() == "sse-bom: fail (answer-lost) # the reader's\nemissar: pass\n"


@pytest.mark.parametrize("written", ["fail (a, b)", "FAIL(A,b)", "fail ( a b ) ", '"fail (a, b)"'])
def test_rules_may_be_typed_in_any_way(tmp_path, written):
    (tmp_path / "known.yaml").write_text(f"full: {written}")
    assert Baseline(tmp_path / "known.yaml").entries == {"full": KnownGrade("fail", ("a", "b"))}


@pytest.mark.parametrize(("written", "words"), [("pass (now)", "only fail names"), ("fail (a", "write the rules as")])
def test_a_bad_entry_names_its_line_and_the_fix(tmp_path, written, words):
    (tmp_path / "known.yaml").write_text(f"emissar: pass\nfull: {written}")
    with pytest.raises(ValueError, match=f"known.yaml:2: full: {words}"):
        Baseline(tmp_path / "known.yaml")


def test_a_whole_run_notes_an_entry_whose_scenario_is_gone(tmp_path):
    (tmp_path / "known.yaml").write_text("emissar: pass\nretired-long-ago: pass")
    run = partial(cli, "check", "--list", "--baseline", tmp_path / "known.yaml")
    assert "known.yaml:2: retired-long-ago: is no scenario any more" in run().stderr
    assert "retired" not in run("--tag=sse").stderr


def test_the_mocks_own_failure_is_never_stored_or_excused(check, tmp_path):
    (tmp_path / "broken.yaml").write_text("rules: [reply: '{{ 1 // 0 }}']")
    (tmp_path / "known.yaml").write_text("broken.yaml: fail")
    for options in ([], ["--update-baseline"]):
        ran = check([], "emissar broken.yaml", "--baseline=known.yaml", *options)
        assert ran.returncode == 1
        assert "The mock itself failed in broken.yaml" in ran.stdout
    assert (tmp_path / "known.yaml").read_text() == "broken.yaml: fail"


@pytest.mark.skipif(sys.platform != "linux", reason="limits the number of files")
def test_a_run_that_has_too_few_files_names_the_limit_and_writes_no_baseline(tmp_path):
    import resource

    few_files = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (16, 16))
    options = ["--tag=sse", "--baseline=known.yaml", "--update-baseline"]
    ran = cli_process("check", *options, "--", *EXAMPLE, cwd=tmp_path, preexec_fn=few_files)
    assert ran.returncode != 0
    assert "ulimit -n" in ran.stdout + ran.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("edits", "scenarios", "ability", "words"),
    [
        (NO_POLLING, "returns-early", "polling", "is absent"),
        (LESSER["metadata"]["without"], "user-sends-metadata", "metadata", "the driver passes over what it takes"),
        (LESSER["context"]["without"], "card-changes", "card-refresh", "context"),
        (LESSER["streaming"]["without"], "stream-reset", "reconnect", "it takes streaming"),
        ([], "unavailable-then-ok", "polling", "none of its scenarios ran"),
    ],
)
def test_require_is_red_for_what_was_not_shown_even_at_an_update(check, edits, scenarios, ability, words):
    ran = check(edits, f"emissar {scenarios}", f"--require={ability}", "--baseline=known.yaml", "--update-baseline")
    assert ran.returncode == 1
    (line,) = [each for each in ran.stdout.splitlines() if each.startswith(f"{ability} is required")]
    assert words in line


@pytest.mark.parametrize("ability", ["context", "signatures"])
def test_require_is_red_for_scenarios_that_are_left_out(monkeypatch, ability):
    monkeypatch.setattr(extras, "is_installed", lambda extra: False)
    ran = cli("check", "--scenario=emissar", f"--tag={ability}", f"--require={ability}", "--", *EXAMPLE)
    assert ran.returncode == 1
    assert f"{ability} is required, and nothing could show it" in ran.stdout


def test_require_beside_a_baseline_changes_no_grade(gate):
    lesser = edits_of("sends no cancel for a task whose id came late")
    ran = gate(lesser, lesser, "emissar user-cancels-early", "--require=cancel", "--json=-")
    assert [row["grade"] for row in json.loads(ran.stdout)["results"]] == ["pass", "gave-up"]
    assert "No grade differs" in ran.stderr
    assert "cancel is required, and works only partly" in ran.stderr


IN_PYTEST = """
import pytest
from example_client import Client

def ask(url, message):
    return Client(url).ask(message)

@pytest.mark.mockagent_check("emissar", "say-more", require="context")
def test_cannot_be_skipped(check_client):
    check_client(ask)

@pytest.mark.mockagent_check("tenant-in-polls", "returns-early", "rest-id-in-path", require="polling", protocol="0.3")
def test_may_lack_a_version_or_another_need(check_client):
    check_client(ask)

@pytest.mark.mockagent_check("emissar", "rest-only", baseline="known.yaml")
def test_fell(check_client):
    check_client(ask)
"""


def test_the_gate_in_pytest(pytester):
    driver_in(pytester.path, LESSER["http-json"]["without"])
    pytester.makefile(".yaml", known="rest-only: pass")
    pytester.makepyfile(IN_PYTEST)
    ran = pytester.runpytest()
    ran.assert_outcomes(passed=4, failed=2, skipped=1)
    ran.stdout.fnmatch_lines(
        [
            "context is required, and this scenario has turns*",
            "rest-only: worse: was pass, is gave-up",
            "no-answer: *It lacks http-json*no interface works. It stopped at the card",
            "about rest-only: Offers only HTTP+JSON*",
            "fix (advice): Speak HTTP+JSON*",
            "To accept this, put into *known.yaml: rest-only: gave-up",
        ]
    )


def test_a_marker_that_requires_what_none_of_its_scenarios_is_about_is_refused(pytester):
    pytester.makepyfile(IN_PYTEST.replace('require="context"', 'require="retry"'))
    driver_in(pytester.path, [])
    ran = pytester.runpytest()
    assert ran.ret != 0
    ran.stdout.fnmatch_lines(["*nothing could show retry*"])


def test_the_projects_require_is_red_if_no_test_was_about_the_ability(pytester):
    pytester.makepyfile(IN_PYTEST.replace(', baseline="known.yaml"', ""))
    driver_in(pytester.path, [])
    assert pytester.runpytest("-k", "fell", "-o", "mockagent_require=http-json").ret == 0
    ran = pytester.runpytest("-k", "fell", "-o", "mockagent_require=http-json,polling")
    assert ran.ret == 1
    ran.stdout.fnmatch_lines(["Nothing could show polling.*"])


def test_a_scenario_whose_name_is_not_ascii_belongs_to_the_same_client(pytester):
    (pytester.path / "grüße.yaml").write_text("{extends: rest-only, expect: either}")
    pytester.makepyfile(IN_PYTEST.replace('"rest-only", baseline="known.yaml"', '"grüße.yaml"'))
    driver_in(pytester.path, LESSER["http-json"]["without"])
    pytester.runpytest("-k", "fell").assert_outcomes(passed=2)


def test_require_is_red_if_a_scenario_about_the_ability_was_passed_over(check):
    silent_in_polls = [{"replace": "def show_progress(self, task):", "with": ONLY_IN_STREAMS}]
    ran = check(silent_in_polls, "progress-in-a-stream progress-while-polled", "--require=progress")
    assert ran.returncode == 1
    assert "the driver passed over a part of progress-while-polled" in ran.stdout


ONLY_IN_STREAMS = """def show_progress(self, task):
        if not self.can["streaming"]:
            return"""


def test_a_failure_that_breaks_one_rule_fewer_is_better(tmp_path):
    (tmp_path / "known.yaml").write_text("emissar: fail (missing-kind, never-called, no-answer)")
    ran = cli("check", "--scenario=emissar", "--baseline=known.yaml", "--", "false", cwd=tmp_path)
    assert "emissar: better: was fail (missing-kind, never-called, no-answer), is fail (never-called" in ran.stdout


def test_a_failure_that_goes_with_the_ability_it_needs_is_not_better(check, tmp_path):
    (tmp_path / "known.yaml").write_text("returns-early: pass\nstays-submitted: fail (no-answer)")
    ran = check(NO_POLLING, "emissar stays-submitted", "--baseline=known.yaml")
    assert "stays-submitted: worse: was fail (no-answer), is gave-up" in ran.stdout
