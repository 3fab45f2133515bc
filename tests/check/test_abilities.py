"""Abilities: a correct client that lacks one is told so, and fails only under --require."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest

from mockagent.check import ability_summary
from mockagent.check.ability_summary import Evidence
from mockagent.check.clients.function import run_connect
from mockagent.check.loader import CheckLoader
from mockagent.check.marked import Marked
from mockagent.check.settings import Settings
from mockagent.check.trial import run_trial
from mockagent.scenario import abilities
from mockagent.scenario.abilities import ABILITIES
from tests.check.planted import client_with, connect_to, driver_in
from tests.commands import cli
from tests.helpers import ROOT, read_table

LESSER = read_table(Path(__file__).with_name("lesser_clients.yaml"))
FALLBACKS = [name for name, ability in ABILITIES.items() if ability.group == abilities.FALLBACKS]
CATALOGUE = Marked().selection().chosen
NEEDS = {name: abilities.with_foundations(loaded.scenario.needs) for name, loaded in CATALOGUE.items()}
SLOW = {"slow-start", "works-for-seconds"}
# These have scenarios in which the ability on the left is the only way to the answer, or take the same code.
GOES_WITH = {"json-rpc": {"version-fallback"}, "polling": {"push-fallback", "webhooks"}}


def plainest_for(ability):
    """The scenario that needs this ability, and the fewest others."""
    having = [name for name in NEEDS if NEEDS[name][:1] == [ability]] or [n for n in NEEDS if ability in NEEDS[n]]
    return min(having, key=lambda name: (len(NEEDS[name]), "-" in name, name))


def graded(edits, scenarios, lacking=()):
    client = client_with(edits)

    def run_client(name, job, seconds):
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

    def trial(name):
        return run_trial(
            CheckLoader(None, None), name, CATALOGUE[name], Settings(), lambda *job: run_client(name, *job)
        )

    with ThreadPoolExecutor(12) as pool:
        return list(pool.map(trial, scenarios))


def statuses(results):
    return {each.ability.name: each.status for each in ability_summary.sum_up(result.evidence for result in results)}


def failures(results):
    return {result.scenario: result.reason for result in results if result.grade == "fail"}


@cache
def sample_for(ability):
    """All of its own scenarios, and one for each other ability."""
    own = [name for name in NEEDS if ability in NEEDS[name]]
    others = {plainest_for(each) for each in ABILITIES} - SLOW
    return sorted({*own, *others, "emissar"})


def test_each_ability_has_a_scenario_a_lesser_client_and_a_section_of_the_docs():
    assert {need for needs in NEEDS.values() for need in needs} == set(LESSER) == set(ABILITIES)
    page = (ROOT / abilities.DOCS).read_text()
    assert [name for name in ABILITIES if f"## {name}\n" not in page and f"| `{name}` |" not in page] == []
    assert [name for name in FALLBACKS if f"## {name}\n" not in page] == []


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
    unrelated = [name for name in ABILITIES if ability not in NEEDS[plainest_for(name)] and name != "patience"]
    changed = {name: found[name] for name in unrelated if found[name] != "works"}
    assert set(changed) <= GOES_WITH.get(ability, set()), changed


@pytest.mark.parametrize("ability", [name for name in ABILITIES if LESSER[name]["without"] and name != "patience"])
def test_require_names_the_ability_and_what_to_do(ability):
    scenario = plainest_for(ability)
    connect = connect_to(client_with(LESSER[ability]["without"]))
    _, failure = Marked(require=NEEDS[scenario]).check(scenario, connect=connect)
    assert f"{NEEDS[scenario][0]} is required" in failure


@pytest.mark.parametrize("fallback", FALLBACKS)
def test_a_half_broken_fallback_is_partly_there(fallback):
    own = [name for name in NEEDS if NEEDS[name][:1] == [fallback]]
    assert statuses(graded(LESSER[fallback]["half"], own))[fallback] == "partly"


SMALLEST = {
    "only 1.0": ["protocol-0.3"],
    "only 0.3": ["protocol-1.0"],
    "only JSON-RPC": ["http-json"],
    "only HTTP+JSON": ["json-rpc"],
    "no optional ability": [name for name in ABILITIES if name not in ("protocol-1.0", "json-rpc")],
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
    assert [result.scenario for result in passed if set(result.needs) & set(lacking)] == []
    assert [result.scenario for result in results if result.grade != "pass" and not result.needs] == []


def test_a_miss_counts_against_the_need_that_was_short_and_only_where_the_others_are_shown():
    summary = ability_summary.sum_up(
        [
            Evidence("a", "pass", ["polling"], "", False),
            Evidence("b", "pass", ["retry"], "", False),
            Evidence("c", "gave-up", ["retry", "polling"], "retry", False),
            Evidence("d", "gave-up", ["reconnect", "streaming"], "reconnect", False),
            Evidence("e", "untested", ["streaming"], "streaming", False),
            Evidence("f", "untested", ["metadata"], "metadata", True),
        ]
    )
    found = {each.ability.name: each.status for each in summary if each.evidence}
    assert found == {"polling": "works", "retry": "partly", "streaming": "absent", "metadata": "untested"}


def test_require_adds_no_failure_and_keeps_what_works(tmp_path):
    def check(edits, *options):
        command = [sys.executable, driver_in(tmp_path, edits)]
        own = [name for name in NEEDS if NEEDS[name][:1] in (["old-card-path"], ["stream-fallback"], ["api-key"])]
        tags = [f"--scenario={name}" for name in own]
        return cli("check", "--driver", *tags, *options, "--", *command)

    lesser = LESSER["stream-fallback"]["half"] + LESSER["api-key"]["without"]
    first = check(lesser, "--report", str(tmp_path / "report"))
    assert first.returncode == 0
    assert "stream-fallback   partly     1 of 2  not overclaims-streaming" in first.stdout
    assert "api-key           absent             Put the key where the card says." in first.stdout
    line = "--require old-card-path"
    assert check(lesser, *line.split()).returncode == 0

    worse = check(lesser + LESSER["old-card-path"]["without"], *line.split())
    assert worse.returncode == 1
    assert "old-card-path is required" in worse.stdout
    assert ABILITIES["old-card-path"].does in worse.stdout

    written = json.loads((tmp_path / "report" / "results.json").read_text())["abilities"]
    assert written["stream-fallback"]["status"] == "partly"
    assert sorted(written["stream-fallback"]["scenarios"]) == ["overclaims-streaming", "stream-refused-by-event"]


def test_an_unknown_ability_is_a_usage_error_with_the_nearest_name():
    refused = cli("check", "--require", "polling,retries", "--", "true")
    assert refused.returncode == 2
    assert 'Did you mean "retry"?' in refused.stderr


def test_pytest_sums_up_and_requires(pytester):
    pytester.makeini("[pytest]\nmockagent_require = old-card-path")
    pytester.makepyfile(
        """
        import json, urllib.request, pytest

        @pytest.mark.mockagent_check("legacy-card-path", "slow-start")
        def test_client(check_client):
            check_client(lambda url: json.load(urllib.request.urlopen(url + ".well-known/agent-card.json"))["nothing"])
        """
    )
    ran = pytester.runpytest("-k", "legacy")
    ran.assert_outcomes(failed=1)
    ran.stdout.fnmatch_lines(["*old-card-path is required*", "*mockagent abilities*", "  old-card-path * absent *"])
