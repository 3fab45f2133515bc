"""Probes decide who is to blame, and a grade depends on nothing but the client and the scenario."""

import json
import socket
import sys
from collections import Counter

import pytest

from mockagent import MockAgent
from mockagent.check import trial, unblocker
from mockagent.check.marked import Marked
from tests.check.planted import LESSER, client_with, connect_to, driver_in, edits_of, grade
from tests.commands import cli
from tests.example_client import Client
from tests.helpers import ROOT, send

CLIENTS = {
    "sound": [],
    "lesser": LESSER["data"]["without"] + LESSER["context"]["without"],
    "buggy": edits_of("expects data to be an object") + edits_of("takes the context only from a task"),
}
SCENARIOS = {"data-that-is-no-object": "data", "say-more-after-a-reply": "context"}
EXPECTED = {"sound": "pass", "lesser": "gave-up", "buggy": "fail"}


def grades_of(driver, *options):
    ran = cli("check", "--driver", "--json=-", *options, "--", sys.executable, driver)
    return {row["scenario"]: row["grade"] for row in json.loads(ran.stdout)["results"]}


@pytest.mark.parametrize("kind", CLIENTS)
def test_a_scenario_gets_one_grade_alone_and_in_pytest(tmp_path, kind):
    driver = driver_in(tmp_path, CLIENTS[kind])
    for scenario in SCENARIOS:
        assert grades_of(driver, "--scenario", scenario) == {scenario: EXPECTED[kind]}
        assert grade(client_with(CLIENTS[kind]), scenario).grade == EXPECTED[kind]


IN_PYTEST = """
import pytest
from example_client import Client

@pytest.mark.mockagent_check(tags=["data", "context"])
def test_client(check_client):
    def connect(url, token):
        client = Client(url, token)
        return lambda message, parts, cancel_after, metadata: client.say(message, parts, cancel_after, None, metadata)

    check_client(connect=connect)
"""


@pytest.mark.sweep
@pytest.mark.parametrize("kind", CLIENTS)
def test_each_scenario_gets_one_grade_alone_under_its_tag_in_a_whole_run_and_in_pytest(pytester, kind):
    driver = driver_in(pytester.path, CLIENTS[kind])
    whole = grades_of(driver)
    assert {whole[name] for name in SCENARIOS} == {EXPECTED[kind]}
    tagged = {}
    for tag in SCENARIOS.values():
        tagged |= grades_of(driver, "--tag", tag)
    assert tagged.items() <= whole.items()
    for name in tagged:
        assert grades_of(driver, "--scenario", name) == {name: whole[name]}
    pytester.makepyfile(IN_PYTEST)
    calls = [each for each in pytester.inline_run().getreports("pytest_runtest_logreport") if each.when == "call"]
    by_name = {each.head_line.partition("[")[2][:-1]: dict(each.user_properties)["mockagent grade"] for each in calls}
    assert by_name == tagged


# It notes each agent's name, fails with most, and dies with those that are named in its arguments.
NOTING = """
import json, sys
sys.path.insert(0, sys.argv[1])
from example_client import Client
for line in sys.stdin:
    job = json.loads(line)
    client = Client(job["url"])
    name = client.read_card()["name"]
    print(name, file=open("jobs", "a"))
    if name in sys.argv[2:]:
        sys.exit("dead")
    result = client.say(job["turns"][0]["text"]) if name in ("v1-only", "data-answer") else {"error": "no " + name}
    print(json.dumps({"turns": [result]}), flush=True)
"""


def run_noting(folder, scenarios, *dies_in):
    options = ["--driver", "--jobs=1", "--json=-", *(f"--scenario={name}" for name in scenarios)]
    ran = cli("check", *options, "--", sys.executable, "-c", NOTING, ROOT / "tests", *dies_in, cwd=folder)
    return json.loads(ran.stdout)["results"], (folder / "jobs").read_text().split()


@pytest.mark.parametrize("selected", [[], ["data-answer"]])
def test_a_probe_runs_once_after_what_was_selected_and_adds_no_result(tmp_path, selected):
    scenarios = ["data-in-status", *selected, "data-replaced", "data-that-is-empty"]
    rows, jobs = run_noting(tmp_path, scenarios)
    assert [row["scenario"] for row in rows] == jobs[: len(scenarios)] == scenarios
    assert max(Counter(jobs).values()) == 1
    assert {"v1-only", "data-answer", "streaming-only"} <= set(jobs)
    assert [(row["grade"], row["lacks"]) for row in rows[-2:]] == [("gave-up", ["streaming"]), ("fail", [])]


def test_no_probe_runs_for_a_pass(tmp_path):
    assert run_noting(tmp_path, ["v1-only", "data-answer"])[1] == ["v1-only", "data-answer"]


def test_a_probes_trouble_is_put_on_no_other_scenario(tmp_path):
    (row,), _ = run_noting(tmp_path, ["emissar"], "v1-only", "v03-only")
    assert (row["grade"], row["rule"]) == ("fail", "no-answer")
    assert "no emissar" in row["reason"]


def test_in_pytest_a_probe_runs_once_for_each_client(pytester):
    pytester.makepyfile("""
        import collections, json, pytest, urllib.request
        JOBS = collections.Counter()

        @pytest.mark.parametrize("kind", ["one", "other"])
        @pytest.mark.mockagent_check("data-in-status", "data-answer", "data-that-is-empty")
        def test_client(check_client, kind):
            def ask(url):
                with urllib.request.urlopen(url + ".well-known/agent-card.json") as card:
                    JOBS[kind, json.load(card)["name"]] += 1
                raise ValueError("no luck")

            assert check_client(ask).lacks == ["data"]

        def test_counts():
            assert JOBS["one", "data-answer"] == JOBS["other", "data-answer"] == max(JOBS.values()) == 1
    """)
    pytester.runpytest().assert_outcomes(passed=7, failed=2)  # each of the two passes no scenario


def test_a_client_of_the_older_version_lacks_the_newer_and_one_that_speaks_neither_has_a_bug():
    older = LESSER["protocol-1.0"]["without"]
    assert grade(client_with(older), "emissar").lacks == ["protocol-1.0"]
    assert grade(client_with(older + LESSER["polling"]["without"][1:]), "emissar").grade == "fail"


@pytest.fixture
def mine(tmp_path):
    def grade_mine(text, edits=()):
        (tmp_path / "mine.yaml").write_text(text)
        return grade(client_with(edits), str(tmp_path / "mine.yaml"))

    return grade_mine


@pytest.fixture
def short_grace(monkeypatch):
    for module in (unblocker, trial):
        monkeypatch.setattr(module, "GRACE_SECONDS", 0.1)


@pytest.mark.parametrize("needs", ["null", "[streaming]", "[context]"])
def test_needs_switches_no_rule_off(mine, needs):
    result = mine(f"extends: streaming-only\nturns: [One, Two]\nneeds: {needs}", LESSER["context"]["without"])
    assert (result.grade, result.rule, result.lacks) == ("gave-up", "context-not-continued", ["context"])


@pytest.mark.parametrize(
    "text",
    [
        "rules: [steps: [working, hold, {artifact: Done.}]]",
        "extends: streaming-only\nrules: [steps: [hold, working, hold, {artifact: Done.}]]",
        "rules: [steps: [{status: input-required, text: Well}, {artifact: Done.}]]",
        "rules: [{when: {text: never}, steps: [input-required]}, {when: {turn: 2}, unexpected: true}]",
        "discovery: {paths: [/a/b/.well-known/agent-card.json]}",
        "turns: [Book a table, Book a table for two]\nfaults: [{when: {turn: 1}, times: 1, error: InvalidParams}]",
        "turns: [Book a table, Book a table]\nfaults: [{when: {turn: 1}, times: 1, error: InvalidParams}]",
    ],
)
def test_the_example_passes_a_users_scenario_that_names_no_need(mine, short_grace, text):
    result = mine(text)
    assert result.grade == "pass", result.reason


def test_an_endpoint_moves_after_the_first_message_however_often_the_card_was_fetched():
    twice = [{"before": "card = self.read_card()", "insert": "self.read_card()\n"}]
    assert grade(client_with(twice), "endpoint-moves-between-turns").grade == "pass"


BELIEVES_ANY_WEBHOOK = [
    *edits_of("believes a webhook whatever its token")[:3],
    {"replace": "is_expected = is_genuine and", "with": "is_expected ="},
]


@pytest.mark.parametrize("scenario", ["webhook-with-wrong-token", "webhook-without-token"])
@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        (BELIEVES_ANY_WEBHOOK, "fail"),
        ([*BELIEVES_ANY_WEBHOOK, {"replace": ', "token": hook.token}', "with": "}"}], "pass"),
        ([{"replace": "204 if is_expected else 403", "with": "204"}], "pass"),
    ],
    ids=["believes it", "has given no credential", "drops it in silence"],
)
def test_a_forged_webhook_fails_only_a_client_that_could_tell_and_believes_it(scenario, edits, expected):
    result = grade(client_with(edits), scenario)
    assert result.grade == expected, result.reason


def be_held_up():
    """By another agent, for longer than the grace period."""
    with MockAgent({"faults": [{"delay": "600ms"}]}) as slow:
        send(slow)


def test_a_pause_between_turns_is_not_taken_for_waiting_on_an_authorization(short_grace):
    def connect(url):
        client = Client(url)

        def say(message):
            if client.ids:
                be_held_up()
            return client.say(message)

        return say

    assert Marked().check("auth-required", connect=connect)[0].grade == "pass"


def test_a_job_is_given_again_to_a_client_that_was_held_up_while_a_stopwatch_ran(short_grace):
    jobs = []

    class HeldUpOnce(Client):
        def show_progress(self, task):
            if self.url not in jobs:
                jobs.append(self.url)
                if len(jobs) == 1:
                    be_held_up()
            super().show_progress(task)

    result, _ = Marked().check("progress-in-a-stream", connect=connect_to(HeldUpOnce))
    assert result.grade == "pass"
    assert len(jobs) > 1


def test_another_agents_webhook_that_strays_into_a_job_is_not_the_clients_mistake(start):
    def ask(url, message):
        other = start()
        send(other, configuration={"taskPushNotificationConfig": {"url": url}})
        other.wait_for("Webhook", 4)
        return Client(url).ask(message)

    result, _ = Marked().check("emissar", ask)
    assert (result.grade, result.findings) == ("pass", [])


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"replace": "204 if is_expected else 403", "with": "500"}, "fail"),
        ({"replace": '"url": hook.url,', "with": '"url": DEAF_URL,'}, "untested"),
    ],
    ids=["refuses each notification", "does not listen"],
)
def test_the_probe_of_webhooks_takes_a_notification_that_was_answered(edit, expected):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        edit["with"] = edit["with"].replace("DEAF_URL", f'"http://127.0.0.1:{deaf.getsockname()[1]}/"')
        assert grade(client_with([edit]), "webhooks-on-offer").grade == expected


@pytest.mark.parametrize("scenario", ["data-in-progress", "question-with-a-form"])
def test_a_client_of_text_alone_is_not_blamed_for_data_in_a_status(scenario):
    refusal = 'if \'"data":\' in json.dumps(event):\n    raise RuntimeError("only text")\n'
    result = grade(client_with([{"before": "task = apply(task, event)", "insert": refusal}]), scenario)
    assert (result.grade, result.lacks) == ("gave-up", ["data"])
