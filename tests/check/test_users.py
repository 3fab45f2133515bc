"""Several users in one job, what a driver keeps between jobs, and the drivers that ship."""

import asyncio
import json
import shlex
import sys

import pytest

from mockagent.check.marked import Marked
from mockagent.errors import ScenarioError
from mockagent.scenario.loader import Loader
from tests.check.planted import client_with, driver_in, edits_of, grade
from tests.commands import cli
from tests.example_client import Client
from tests.helpers import ROOT, http

OF_0_3_0 = """
import json, sys
from example_client import Client
for line in sys.stdin:
    job, results = json.loads(line), []
    client = Client(job["url"], job["token"])
    try:
        for turn in job["turns"]:
            results.append(client.say(turn["text"], turn.get("parts"), turn.get("cancelAfter")))
    except Exception as error:
        results.append({"error": str(error)})
    print(json.dumps({"turns": results}), flush=True)
"""


def test_a_driver_that_passes_over_what_is_new_gets_untested(tmp_path):
    driver = driver_in(tmp_path, [])
    (tmp_path / "example_driver.py").write_text(OF_0_3_0)
    tags = [f"--tag={name}" for name in ("shared-client", "metadata", "progress")]
    ran = cli(
        "check", "--driver", *tags, "--scenario=say-more-after-an-error", "--json=-", "--", sys.executable, driver
    )
    report = json.loads(ran.stdout)
    assert {row["grade"] for row in report["results"]} == {"untested"}
    assert {each["status"] for each in report["abilities"].values()} == {"untested"}


def test_a_leak_from_another_job_says_what_went_where_and_its_command_reproduces_it(tmp_path):
    command = ["--", sys.executable, driver_in(tmp_path, edits_of("keeps the first token that it sent"))]
    names = ["--scenario=bearer", "--scenario=emissar", "--scenario=bearer-in-polls"]
    *_, row = json.loads(cli("check", "--driver", "--jobs=1", *names, "--json=-", *command).stdout)["results"]
    assert row["reason"] == "The token of the job bearer came in the header authorization of SendMessage."
    again = cli(*shlex.split(row["command"])[1:])
    assert again.returncode == 1
    assert "foreign-token" in again.stdout


def test_a_token_is_known_in_a_cookie_too():
    edits = [
        {"before": "class Failure(", "insert": "SESSION = {}\n"},
        {"replace": '={self.token}"', "with": '={SESSION.setdefault(1, self.token)}"'},
    ]
    client = client_with(edits)
    assert [grade(client, "api-key-in-cookie").rule for _ in range(2)] == ["answered", "foreign-token"]


def test_one_users_answer_at_another_is_named():
    answers = []

    def connect(url, token):
        def say(message):
            answers.append(Client(url, token).say(message))
            return answers[0]

        return say

    result, _ = Marked().check("two-users-in-turn", connect=connect)
    assert result.rule == "another-users-answer"
    assert result.reason.startswith("user 2: ")
    assert "Your parcel is in Rome" in result.reason


def test_async_users_share_one_event_loop_and_run_at_once():
    loops = set()

    async def connect(url, token):
        loops.add(asyncio.get_running_loop())
        client = Client(url, token)
        return lambda message: asyncio.to_thread(client.say, message)

    assert Marked().check("two-users-at-once", connect=connect)[0].grade == "pass"
    assert len(loops) == 1


def test_a_client_that_polls_on_at_auth_required_gets_the_answer():
    edits = [
        {"replace": 'RUNNING = ("submitted", "working")', "with": 'RUNNING = ("submitted", "working", "auth-required")'}
    ]
    assert grade(client_with(edits), "auth-required-plain").grade == "pass"


def test_a_client_may_download_a_file_that_came_as_a_url():
    download = """
for part in others:
    with urlopen(part.pop("url")) as file:
        part["raw"] = base64.b64encode(file.read()).decode()
"""
    assert grade(client_with([{"before": 'outcome = {"text"', "insert": download}]), "file-by-url").grade == "pass"


def test_a_scenario_can_state_an_answer_that_stands_beside_unrelated_artifacts(tmp_path):
    scenario = tmp_path / "beside.yaml"
    scenario.write_text("answer: Done.\nrules: [steps: [artifact: A log., {status: completed, text: Done.}]]")
    from_the_status = client_with([{"replace": 'state == "completed" and result.get("artifacts")', "with": "False"}])
    assert [grade(each, str(scenario)).grade for each in (from_the_status, Client)] == ["pass", "fail"]


def test_an_agent_can_lose_the_body_of_a_request_that_offers_h2c(start):
    agent = start("emissar", faults=[{"when": {"headers": {"upgrade": "h2c"}}, "error": "JSONParse"}])
    call = {"jsonrpc": "2.0", "id": 1, "method": "ListTasks", "params": {}}
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    replies = [http.post(agent.url, json=call, headers={"A2A-Version": "1.0"} | more).json() for more in (offer, {})]
    assert [reply.get("error", {}).get("code") for reply in replies] == [-32700, None]
    assert [entry["headers"].get("upgrade") for entry in agent.calls()] == ["h2c", None]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"needs": ["poling"]}, 'Did you mean "polling"'),
        ({"together": True}, "needs more users"),
        ({"others": [{}]}, 'needs "turns"'),
        ({"others": [{"turns": ["Hi"], "agent": "emisar"}]}, 'Did you mean "emissar"'),
        ({"turns": ["Hi"], "others": [{"turns": ["Hi"]}]}, "told apart by text"),
    ],
)
def test_a_bad_key_for_grading_is_refused(keys, words):
    with pytest.raises(ScenarioError, match=words):
        Loader().load(keys)


def test_a_driver_is_printed_or_written_and_replaces_no_file(tmp_path):
    names = [line.split()[0] for line in cli("driver").stdout.splitlines()]
    assert sorted(names) == sorted(path.name for path in (ROOT / "mockagent" / "drivers").iterdir())
    assert cli("driver", "a2a-rs", "-o", tmp_path).returncode == 0
    assert (tmp_path / "src" / "main.rs").read_text() == cli("driver", "a2a-rs").stdout
    (tmp_path / "Cargo.toml").write_text("mine")
    assert "is there already" in cli("driver", "a2a-rs", "-o", tmp_path).stderr
    assert (tmp_path / "Cargo.toml").read_text() == "mine"
    assert 'Did you mean "a2a-python"' in cli("driver", "a2a-pyton").stderr
