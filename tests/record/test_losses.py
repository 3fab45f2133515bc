"""A recording keeps all that passed, and never takes the place of a better file."""

import json
import os
import socket
import subprocess
import sys
import uuid
from functools import partial

import pytest
import yaml

from mockagent import MockAgent, ScenarioError
from mockagent.cli import record as record_command
from mockagent.record import comparison, replay, scenario
from mockagent.record.proxy import Proxy
from mockagent.scenario.loader import Loader
from tests.commands import MOCKAGENT, cli, cli_process
from tests.example_client import Client
from tests.helpers import CARD, ROOT, V1, answer, envelope, http, poll, post, rpc, send, send_params, state, streamed
from tests.record.test_replay import har_entry, record
from tests.recording import converse, recorded

EXAMPLE = [sys.executable, ROOT / "tests" / "example_client.py", "{url}", "hello"]
ONLY_THE_CARD = [sys.executable, "-c", f"import sys, urllib.request as r; r.urlopen(sys.argv[1] + {CARD!r})", "{url}"]
GOOD = "rules: [reply: A good answer.]\n"


@pytest.mark.parametrize("kind", ["down", "only the card", "refused"])
def test_force_keeps_the_old_file_if_the_agent_answered_nothing(start, tmp_path, kind):
    (tmp_path / "real.yaml").write_text(GOOD)
    ignoring_errors = ["sh", "-c", '"$@" || true', "sh", *EXAMPLE]
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}" if kind == "down" else start("bearer").url
        client = ONLY_THE_CARD if kind == "only the card" else ignoring_errors
        assert cli("record", url, "-o", tmp_path / "real.yaml", "--force", "--", *client).returncode == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == [GOOD]


def test_force_writes_beside_a_good_file_if_the_client_failed_halfway(start, tmp_path):
    (tmp_path / "real.yaml").write_text(GOOD)
    failing = ["sh", "-c", '"$@"; exit 3', "sh", *EXAMPLE]
    assert cli("record", start().url, "-o", tmp_path / "real.yaml", "--force", "--", *failing).returncode == 3
    assert (tmp_path / "real.yaml").read_text() == GOOD
    assert "hello" in (tmp_path / "real-1.yaml").read_text()


def test_a_recording_is_on_disk_before_it_is_checked(start, tmp_path, monkeypatch):
    def killed(*arguments):
        raise KeyboardInterrupt

    proxy = Proxy(start().url, 0, lambda remark: None, None)
    send(proxy.url)
    proxy.close()
    monkeypatch.setattr(replay, "check", killed)
    with pytest.raises(KeyboardInterrupt):
        record_command._write(proxy, tmp_path / "real.yaml", False, scenario.RecordingOptions(), False)
    assert "before it had checked" in (tmp_path / "real.yaml").read_text()
    assert answer(send(start(tmp_path / "real.yaml"))) == "hello"


def test_a_task_of_200_turns_is_kept(start):
    asks = {"status": "input-required", "text": "Question {{ context.turn }}"}
    real = start(rules=[{"when": {"turn": 200}, "steps": [{"artifact": "Done"}]}, {"steps": [asks]}])

    def talk(url):
        tasks = [send(url, "next")]
        while state(tasks[-1]) == "input-required":
            tasks.append(send(url, "next", taskId=tasks[0]["id"], configuration={"historyLength": 0}))
        return [task["status"].get("message", {}).get("parts") or answer(task) for task in tasks]

    seen, written = record(real.url, talk)
    assert len(seen) == 200
    assert written.remarks == []
    with MockAgent(Loader().load_text(written.text).document) as agent:
        assert talk(agent.url) == seen


def test_failures_that_take_turns_with_answers_are_replayed_in_order(start):
    real = start(faults=[{"probability": 0.5, "http": 503}])

    def talk(url):
        return [post(url, "SendMessage", send_params(f"text {number % 2}")).status_code for number in range(40)]

    seen, written = record(real.url, talk)
    with MockAgent(yaml.safe_load(written.text)) as agent:
        assert talk(agent.url) == seen


def test_one_event_more_gives_one_remark_however_many_follow(start):
    steps = [{"status": "working", "text": "Counting."}, {"artifact": {"text": "abcdefghij" * 20, "chunks": 200}}]
    edits = [{"at": [1, 2], "omit": True}, {"at": 2, "after": "task"}]
    _, written = record(start(rules=[{"steps": steps}], faults=[{"events": edits}]).url, streamed)
    assert len(written.remarks) <= 1


def test_an_artifact_that_grew_between_polls_is_an_append(start):
    def talk(url):
        task = send(url)
        while state(task) != "completed":
            task = poll(url, task)

    _, written = record(start("grows-between-polls").url, talk)
    steps = yaml.safe_load(written.text)["rules"][0]["steps"]
    artifacts = [step["artifact"] for step in steps if isinstance(step, dict) and "artifact" in step]
    assert artifacts[1] == {"text": "The swift flies.", "id": "a", "append": True}


def test_a_message_that_the_history_lost_is_reported():
    said = {"role": "ROLE_AGENT", "parts": [{"text": "Counting."}]}
    (difference,) = comparison.differences({"history": [said, said]}, {"history": [said]})
    assert "and now lacks it" in difference


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of files")
def test_output_that_is_cut_short_is_an_error(start, tmp_path):
    import resource

    no_room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100, 100))
    environment = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    with (tmp_path / "out.yaml").open("w") as out:
        command = [*MOCKAGENT, "clone", start().url]
        result = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, env=environment, preexec_fn=no_room)
    assert result.returncode == 2
    assert b"cannot write the output" in result.stderr


def test_a_clone_names_the_urls_that_lead_to_no_mock(tmp_path):
    card = {"name": "a", "skills": [], "interfaces": [{"baseUrl": "https://a.example/a2a"}]}
    card |= {"inbox": "https://a.example/inbox", "documentationUrl": "https://a.example/docs", "capabilities": {}}
    (tmp_path / "card.json").write_text(json.dumps(card))
    result = cli("clone", tmp_path / "card.json")
    not_served, not_moved = result.stderr.splitlines()
    assert not_served.startswith("'interfaces[0].baseUrl' points at the mock, which answers 404 there.")
    assert not_moved.startswith("'inbox' still names the real agent's host.")
    assert result.stdout.startswith(f"# {not_served}")


def test_more_tasks_than_an_agent_keeps_are_refused():
    tasks = [{"id": str(number), "state": "working"} for number in range(3)]
    with pytest.raises(ScenarioError, match=r"has 3 tasks, and an agent keeps 2\. Raise the limit tasks"):
        MockAgent({"tasks": tasks}, limits={"tasks": 2}).start()


async def replayed_with(start, tmp_path, talk, **keys):
    """What `talk` gets from an agent of these keys, and from its recording."""
    real, written = await recorded(start("streaming-only", **keys).url, talk)
    (tmp_path / "real.yaml").write_text(written.text)
    return real, await talk(start(tmp_path / "real.yaml").url)


async def test_a_lone_parts_metadata_stays_on_the_part(start, tmp_path):
    rules = [{"steps": [{"artifact": {"parts": [{"text": "Herons.", "metadata": {"lang": "en"}}]}}]}]
    real, again = await replayed_with(start, tmp_path, partial(converse, texts=["hello"]), rules=rules)
    assert again == real
    assert real[0][0][2] == [{"parts": [{"text": "Herons.", "metadata": {"lang": "en"}}]}]


async def test_a_value_that_is_said_twice_is_repeated_from_its_first_saying(start, tmp_path):
    async def talk(url):
        order, client = str(uuid.uuid4()), Client(url)
        texts = (f"open {order}", "which", f"close {order}")
        return [client.say(text)["text"].replace(order, "ORDER") for text in texts]

    rules = [
        {"when": {"regex": "open (?P<id>.+)"}, "remember": {"id": "{{ match.id }}"}, "reply": "Opened."},
        {"reply": "It is {{ memory.id }}."},
    ]
    real, again = await replayed_with(start, tmp_path, talk, rules=rules)
    assert again == real == ["Opened.", "It is ORDER.", "It is ORDER."]


async def test_progress_that_a_later_turn_repeats_is_kept_in_the_history(start, tmp_path):
    async def talk(url):
        task = {}
        for text in ("book", "Friday"):
            params = send_params(text, taskId=task.get("id"))
            task = http.post(url, headers=V1, json=envelope("SendMessage", params)).json()["result"]["task"]
        return [message["parts"][0]["text"] for message in task["history"]]

    async def talk_after_the_card(url):
        http.get(url + CARD)
        return await talk(url)

    thinking = {"status": "working", "text": "Thinking"}
    rules = [{"steps": [thinking, {"status": "input-required", "text": "When?"}, thinking, {"artifact": "Booked."}]}]
    real, again = await replayed_with(start, tmp_path, talk_after_the_card, rules=rules)
    assert again == real == ["book", "Thinking", "When?", "Friday", "Thinking"]


@pytest.mark.skipif(sys.platform == "win32", reason="it takes signals")
def test_force_writes_beside_a_good_file_if_the_recorder_is_stopped_and_the_client_exits_with_0(start, tmp_path):
    (tmp_path / "real.yaml").write_text(GOOD)
    stopped = ["sh", "-c", 'trap "exit 0" TERM; "$@"; kill $PPID; while :; do :; done', "sh", *EXAMPLE]
    cli_process("record", start().url, "-o", tmp_path / "real.yaml", "--force", "--", *stopped)
    assert (tmp_path / "real.yaml").read_text() == GOOD
    assert "hello" in (tmp_path / "real-1.yaml").read_text()


def test_a_recording_with_the_name_of_a_json_file_is_json(start, tmp_path):
    real = start(rules=[{"reply": "Grüße"}])
    assert cli("record", real.url, "-o", tmp_path / "real.json", "--", *EXAMPLE).returncode == 0
    assert json.loads((tmp_path / "real.json").read_bytes())["rules"][0]["reply"] == "Grüße"


def cloned_from(tmp_path, *exchanges):
    entries = [har_entry("https://a.example/", request, json.dumps(REPLY | reply)) for request, reply in exchanges]
    (tmp_path / "page.har").write_text(json.dumps({"log": {"entries": entries}}))
    return cli("clone", tmp_path / "page.har")


REPLY = {"jsonrpc": "2.0", "id": 1}
TASK = {"id": "t", "contextId": "c", "status": {"state": "TASK_STATE_COMPLETED"}}
SENT = envelope("SendMessage", send_params()), {"result": {"task": TASK}}
REFUSED = {"error": {"code": -32602, "message": "Bad params"}}


def test_an_invalid_query_is_no_fault_of_the_valid_ones(tmp_path):
    asked = envelope("GetTask", {"id": "t"}), {"result": TASK}
    ran = cloned_from(tmp_path, SENT, (envelope("GetTask", {}), REFUSED), asked, asked)
    assert "Call 2 is no valid GetTask" in ran.stderr
    with MockAgent(yaml.safe_load(ran.stdout)) as agent:
        assert state(rpc(agent, "GetTask", {"id": send(agent)["id"]})) == state(TASK)


def test_a_refusal_among_answers_keeps_its_place(tmp_path):
    listed = envelope("ListTasks", {}), {"result": {"tasks": []}}
    ran = cloned_from(tmp_path, SENT, listed, (envelope("ListTasks", {"pageToken": "old"}), REFUSED), listed)
    with MockAgent(yaml.safe_load(ran.stdout)) as agent:
        assert ["error" in post(agent, "ListTasks", {}).json() for _ in range(4)] == [False, True, False, False]


def test_a_message_that_is_left_out_is_named_with_its_field(tmp_path):
    no_id = envelope("SendMessage", {"message": {"role": "ROLE_USER", "parts": [{"text": "hi"}]}})
    remarks = cloned_from(tmp_path, SENT, (no_id, SENT[1])).stderr.splitlines()
    assert any(each.startswith("Call 2 is no valid SendMessage") and "messageId" in each for each in remarks)
