"""Abilities: a correct client that lacks one is told so, and is not blamed."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

from mockagent.check import ability_summary
from mockagent.check.ability_summary import AbilityStanding, Evidence
from mockagent.check.clients.function import run_connect
from mockagent.check.grader import Grader
from mockagent.check.loader import CheckLoader
from mockagent.check.marked import Marked
from mockagent.check.settings import Settings
from mockagent.scenario import abilities
from mockagent.scenario.abilities import ABILITIES
from tests.check.planted import LESSER, client_with, connect_to, driver_in
from tests.commands import cli
from tests.helpers import ROOT

FALLBACKS = [name for name, ability in ABILITIES.items() if ability.group == abilities.FALLBACKS]
CATALOGUE = Marked().selection().chosen
NEEDS = {name: abilities.with_foundations(loaded.scenario.needs) for name, loaded in CATALOGUE.items()}
SLOW = {"slow-start", "works-for-seconds"}
# These have scenarios in which the ability on the left is the only way to the answer, or take the same code.
GOES_WITH = {"json-rpc": {"version-fallback"}, "polling": {"push-fallback", "webhooks"}}


def graded(edits, scenarios, lacking=()):
    client = client_with(edits)

    def run_client(job, seconds):
        name = job.scenario
        connect = connect_to(client)
        if "shared-client" in lacking and "shared-client" in NEEDS[name]:
            job = job._replace(others=[], together=False)
        if "quirks" in lacking and "quirks" in NEEDS[name]:
            connect = connect_to(client_with([{"before": "modes = list(", "insert": "raise Failure('not legal')\n"}]))
        run = run_connect(connect, job, seconds)
        failed = [number for number, turn in enumerate(run.turns) if turn.error or turn.state == "failed"]
        if "recovery" in lacking and failed:
            del run.turns[failed[0] + 1 :]
        return run

    grader = Grader(CheckLoader(None, None), Settings(keeps_exchange=False))

    def result(name):
        return grader.result(grader.trial(name, CATALOGUE[name], run_client), run_client)

    with ThreadPoolExecutor(12) as pool:
        return list(pool.map(result, scenarios))


def statuses(results):
    return {each.ability.name: each.status for each in ability_summary.sum_up(result.evidence for result in results)}


def failures(results):
    return {result.scenario: result.reason for result in results if result.grade == "fail"}


@cache
def sample_for(ability):
    """All of its own scenarios, and one for each other ability."""
    own = [name for name in NEEDS if ability in NEEDS[name]]
    others = {ABILITIES[each].probe for each in ABILITIES} - SLOW
    return sorted({*own, *others, "emissar"})


def test_each_ability_has_a_scenario_a_lesser_client_and_a_section_of_the_docs():
    assert {need for needs in NEEDS.values() for need in needs} == set(LESSER) == set(ABILITIES)
    page = (ROOT / abilities.DOCS).read_text()
    assert [name for name in ABILITIES if f"## {name}\n" not in page and f"| `{name}` |" not in page] == []
    assert [name for name in FALLBACKS if f"## {name}\n" not in page] == []


@pytest.mark.parametrize("ability", ABILITIES.values(), ids=ABILITIES)
def test_a_probe_is_about_its_ability_and_takes_a_driver_only_if_all_its_scenarios_do(ability):
    assert NEEDS[ability.probe][0] == ability.name
    own = [CATALOGUE[name].scenario for name in NEEDS if NEEDS[name][:1] == [ability.name]]
    if CATALOGUE[ability.probe].scenario.turns:
        assert all(each.turns or each.others for each in own)


@pytest.mark.sweep
@pytest.mark.parametrize("ability", ABILITIES)
def test_a_client_without_one_ability_is_told_so_and_never_blamed(ability):
    results = graded(LESSER[ability]["without"], sample_for(ability), [ability])
    assert failures(results) == {}
    found = statuses(results)
    passed_over = ability in (
        "metadata",
        "recovery",
        "shared-client",
    )  # which nothing tells from a driver that leaves them out
    assert found[ability] == ("untested" if passed_over else "absent")
    if ability == "protocol-1.0":  # which nearly every agent speaks alone
        return
    unrelated = [name for name in ABILITIES if ability not in NEEDS[ABILITIES[name].probe] and name != "patience"]
    changed = {name: found[name] for name in unrelated if found[name] != "works"}
    assert set(changed) <= GOES_WITH.get(ability, set()), changed


@pytest.mark.parametrize("ability", [name for name in ABILITIES if LESSER[name]["without"] and name != "patience"])
def test_require_names_the_ability_and_what_to_do(ability):
    scenario = ABILITIES[ability].probe
    connect = connect_to(client_with(LESSER[ability]["without"]))
    result, failure = Marked(require=ability).check(scenario, connect=connect)
    assert result.grade in ("gave-up", "untested")
    assert f"{ability} is required" in failure
    assert ABILITIES[ability].does in failure or "passes over" in failure


@pytest.mark.parametrize("fallback", FALLBACKS)
def test_a_half_broken_fallback_is_partly_there(fallback):
    own = [name for name in NEEDS if NEEDS[name][:1] == [fallback]]
    results = graded(LESSER[fallback]["half"], own)
    assert statuses(results)[fallback] == "partly"
    assert failures(results) == {}


SMALLEST = {
    "only 1.0": ["protocol-0.3"],
    "only 0.3": ["protocol-1.0"],
    "only JSON-RPC": ["http-json"],
    "only HTTP+JSON": ["json-rpc"],
    # A client that never refreshes a card has a cache.
    "no optional ability": [name for name in ABILITIES if name not in ("protocol-1.0", "json-rpc", "card-cache")],
}


@pytest.mark.sweep
@pytest.mark.parametrize("kind", SMALLEST)
def test_the_smallest_legal_clients_get_no_fail_and_no_empty_pass(kind):
    lacking = SMALLEST[kind]
    edits = [edit for name in lacking for edit in LESSER[name]["without"]]
    edits = [edit | {"ifThere": True} for edit in edits]  # two of them may take out the same line
    results = graded(edits, CATALOGUE, lacking)
    assert failures(results) == {}
    passed = [result for result in results if result.grade == "pass"]
    assert passed
    # To refuse a redirect to another origin is a pass.
    took_abilities = [result for result in passed if result.section != "RFC 9110, 15.4" or result.rule == "answered"]
    assert [result.scenario for result in took_abilities if set(result.needs) & set(lacking)] == []
    assert [result.scenario for result in results if result.grade != "pass" and not result.needs + result.lacks] == []


HAS = AbilityStanding("works")
LACKS = AbilityStanding("absent", "probe: no luck")


def evidence(grade, *needs, lacks=(), is_passed_over=False, **standings):
    return Evidence("a", grade, list(needs), list(lacks), is_passed_over, standings)


@pytest.mark.parametrize(
    ("results", "status"),
    [
        ([], "untested"),
        ([evidence("pass", "retry")], "works"),
        ([evidence("pass", "polling", "retry")], "untested"),
        ([evidence("pass", "retry", retry=LACKS)], "absent"),
        ([evidence("fail", "retry")], "untested"),
        ([evidence("fail", "retry", retry=HAS)], "partly"),
        ([evidence("pass", "retry"), evidence("gave-up", "retry", retry=HAS)], "partly"),
        ([evidence("pass", "retry"), evidence("gave-up", "retry", "polling", retry=HAS, polling=LACKS)], "works"),
        ([evidence("pass", "retry"), evidence("gave-up", "retry", lacks=["protocol-1.0"])], "works"),
        ([evidence("pass", "retry"), evidence("untested", "retry", is_passed_over=True)], "untested"),
        ([evidence("gave-up", "retry", "polling", retry=HAS, polling=LACKS)], "untested"),
    ],
)
def test_a_status_goes_by_the_probe_and_by_the_scenarios_whose_other_needs_the_client_has(results, status):
    (retry,) = [each for each in ability_summary.sum_up(results) if each.ability.name == "retry"]
    assert retry.status == status
    assert retry.why or status in ("works", "partly")


def test_a_stopped_run_says_of_no_ability_that_it_works():
    summary = ability_summary.sum_up([evidence("pass", "retry", retry=HAS)], was_stopped=True)
    assert {(each.status, each.why) for each in summary} == {("untested", "the run was stopped")}


def test_require_is_a_floor_and_changes_no_grade(tmp_path):
    def check(edits, *options):
        command = [sys.executable, driver_in(tmp_path, edits)]
        tags = ["--tag=old-card-path", "--tag=stream-fallback", "--scenario=api-key", "--scenario=emissar"]
        ran = cli("check", "--driver", *tags, "--report", tmp_path, *options, "--", *command)
        return ran, json.loads((tmp_path / "results.json").read_text())

    lesser = LESSER["stream-fallback"]["half"] + LESSER["api-key"]["without"]
    first, report = check(lesser, "--require", "old-card-path")
    assert first.returncode == 0
    assert "stream-fallback   partly     1 of 2  not stream-refused-by-event" in first.stdout
    assert "api-key           absent             api-key: " in first.stdout
    assert "HTTP 401" in report["abilities"]["api-key"]["why"]
    assert report["abilities"]["stream-fallback"]["status"] == "partly"
    assert sorted(report["abilities"]["stream-fallback"]["scenarios"]) == [
        "overclaims-streaming",
        "stream-refused-by-event",
    ]

    second, required = check(lesser, "--require", "api-key,stream-fallback", "--junit", tmp_path / "junit.xml")
    assert second.returncode == 1
    assert [row["grade"] for row in required["results"]] == [row["grade"] for row in report["results"]]
    for text in (second.stdout, *((tmp_path / name).read_text() for name in ("summary.md", "index.html", "junit.xml"))):
        assert f"api-key is required, and is absent. {ABILITIES['api-key'].does}" in text
        assert "stream-fallback is required, and works only partly" in text


def test_an_unknown_ability_is_a_usage_error_with_the_nearest_name():
    refused = cli("check", "--require", "polling,retries", "--", "true")
    assert refused.returncode == 2
    assert 'Did you mean "retry"?' in refused.stderr


def test_pytest_sums_up_and_requires(pytester):
    driver_in(pytester.path, LESSER["old-card-path"]["without"])
    pytester.makeini("[pytest]\nmockagent_require = old-card-path")
    pytester.makepyfile(
        """
        import pytest
        from example_client import Client

        @pytest.mark.mockagent_check("legacy-card-path", "slow-start")
        def test_client(check_client):
            check_client(lambda url, message: Client(url).ask(message))
        """
    )
    ran = pytester.runpytest("-k", "legacy")
    ran.assert_outcomes(failed=1)
    ran.stdout.fnmatch_lines(["*old-card-path is required*", "*mockagent abilities*", "  old-card-path * absent *"])
