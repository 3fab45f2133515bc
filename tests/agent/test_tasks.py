"""How tasks move: pace, holds, waits, follow-ups, rules and seeds."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from mockagent import MockAgent, MockAgentError
from tests.helpers import answer, poll, refusal, rpc, send, send_params, state, states, stream, streamed


def steps(*written):
    return [{"steps": list(written)}]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ([], ["submitted", "completed"]),
        (["working", "artifact"], ["submitted", "working", "artifact", "completed"]),
        (["failed"], ["submitted", "failed"]),
        (["auth_required", "artifact"], ["submitted", "auth-required"]),
        ([{"wait": "1ms"}, "working", {"wait": "1ms"}], ["submitted", "working", "completed"]),
        ([{"artifact": {"text": "ab", "chunks": 5}}], ["submitted", "artifact", "artifact", "completed"]),
    ],
)
def test_steps_become_events(start, written, expected):
    assert states(streamed(start(rules=steps(*written)))) == expected


@pytest.mark.parametrize("pause", ["hold", {"wait": "1h"}])
def test_polls_never_pass_a_pause_but_advance_does(start, pause):
    agent = start(rules=steps("working", pause, "artifact"))
    task = send(agent, now=True)
    assert [state(poll(agent, task)) for _ in range(3)] == ["working"] * 3
    agent.advance(task["id"])
    assert state(poll(agent, task)) == "completed"
    with pytest.raises(MockAgentError, match="already completed"):
        agent.advance(task["id"])


def test_advance_releases_a_hold_that_is_not_yet_reached(start):
    agent = start(rules=steps("working", "hold", "hold"))
    task = send(agent, now=True)
    assert [state(agent.advance()) for _ in range(2)] == ["submitted"] * 2
    assert [state(poll(agent, task)) for _ in range(2)] == ["working", "completed"]


def test_a_blocking_send_stays_open_through_a_hold(start):
    agent = start(rules=steps("working", "hold", "artifact"))
    with ThreadPoolExecutor() as pool:
        pending = pool.submit(send, agent)
        assert agent.wait_for("SendMessage")[0]["open"]
        agent.advance()
        assert answer(pending.result()) == "hello"


def test_nothing_moves_an_unwatched_task(start):
    agent = start()
    send(agent, now=True)
    assert states(rpc(agent, "ListTasks")["tasks"] + agent.tasks) == ["submitted", "submitted"]


def test_a_stream_whose_client_left_no_longer_moves_its_task(start):
    agent = start(rules=steps("working", "hold", "artifact"))
    with stream(agent) as events:
        task = next(events)["task"]
        assert state(next(events)) == "working"
    agent.advance()
    assert states(streamed(agent, "SubscribeToTask", {"id": task["id"]})) == ["working", "artifact", "completed"]


def test_under_the_clock_tasks_run_by_themselves(start):
    agent = start(pace="clock", rules=[{"when": {"text": "slow"}, "steps": [{"wait": "20ms"}]}])
    assert state(send(agent, now=True)) == "submitted"
    assert states(agent.tasks) == ["completed"]
    send(agent, "slow", now=True)
    send(agent, "slow")  # it started later, so the first one's wait is over too
    send(agent, "slow")
    assert states(agent.tasks) == ["completed"] * 4


def test_a_subscription_outlasts_an_interruption(start):
    agent = start("input-required")
    task = send(agent)
    with stream(agent, "SubscribeToTask", {"id": task["id"]}) as events:
        assert state(next(events)) == "input-required"
        assert state(send(agent, "Monday", now=True, taskId=task["id"])) == "working"
        assert states(events) == ["working", "artifact", "completed"]


@pytest.mark.parametrize("interruption", ["input-required", "auth-required"])
def test_a_task_that_waits_for_its_client_can_be_canceled(start, interruption):
    agent = start(rules=steps(interruption))
    task = send(agent)
    assert state(task) == interruption
    assert state(rpc(agent, "CancelTask", {"id": task["id"]})) == "canceled"


@pytest.mark.parametrize("before", ["hold", "input-required"])
def test_a_cancel_is_answered_at_a_pause_among_its_steps_and_the_rest_follow(start, before):
    agent = start(rules=[{"steps": ["working", before], "onCancel": ["hold", {"artifact": "Half"}]}])
    ids = {"id": send(agent, now=before == "hold")["id"]}
    rpc(agent, "GetTask", ids)
    assert [state(rpc(agent, method, ids)) for method in ("CancelTask", "GetTask")] == ["working", "working"]
    agent.advance(ids["id"])
    task = rpc(agent, "GetTask", ids)
    assert (state(task), answer(task)) == ("canceled", "Half")


def test_a_follow_up_after_the_last_step_is_matched_afresh(start):
    agent = start(
        rules=[{"when": {"text": "ask"}, "steps": ["input-required"]}, {"when": {"text": "eh"}, "reply": "?"}]
    )
    task = send(agent, "ask")
    assert rpc(agent, "SendMessage", send_params("eh", taskId=task["id"]))["message"]["taskId"] == task["id"]
    assert state(send(agent, "ask again", taskId=task["id"])) == "input-required"
    assert answer(send(agent, "done", taskId=task["id"])) == "done"


def test_a_running_task_only_records_a_follow_up(start):
    agent = start()
    task = send(agent, "first", now=True)
    done = send(agent, "second", taskId=task["id"])
    assert answer(done) == "first"
    assert len(done["history"]) == 2


def test_a_repeated_message_id_makes_a_second_task(start):
    agent = start()
    assert send(agent, messageId="same")["id"] != send(agent, messageId="same")["id"]


def test_list_tasks_omits_what_was_not_asked_for(start):
    agent = start()
    old, new = send(agent, now=True), send(agent)
    page = rpc(agent, "ListTasks", {"historyLength": 0})
    assert [sorted(task) for task in page["tasks"]] == [["contextId", "id", "status"]] * 2
    assert page["nextPageToken"] == ""
    assert page["pageSize"] == 50
    assert rpc(agent, "ListTasks", {"includeArtifacts": True})["tasks"][1]["artifacts"] == []
    assert rpc(agent, "ListTasks", {"statusTimestampAfter": old["status"]["timestamp"]})["totalSize"] == 2
    assert rpc(agent, "ListTasks", {"statusTimestampAfter": "2999-01-01T00:00:00Z"})["tasks"] == []
    poll(agent, old)
    assert [task["id"] for task in rpc(agent, "ListTasks")["tasks"]] == [old["id"], new["id"]]


def test_tasks_older_than_the_filter_make_no_next_page(start):
    agent = start()
    send(agent)
    agent.advance_time(60)
    new = send(agent)
    page = rpc(agent, "ListTasks", {"statusTimestampAfter": new["status"]["timestamp"]})
    assert [task["id"] for task in page["tasks"]] == [new["id"]]
    assert page["nextPageToken"] == ""


def test_chunks_set_by_hand_are_sent_unchecked(start):
    first, more = {"id": "a", "text": "x"}, {"id": "a", "text": "y", "append": True}
    stray = {"id": "b", "text": "z", "append": True, "lastChunk": False}
    agent = start(rules=steps(*({"artifact": each} for each in (first, more, stray))))
    updates = [event["artifactUpdate"] for event in streamed(agent)[1:4]]
    assert [(each.get("append"), each.get("lastChunk")) for each in updates] == [
        (None, None),
        (True, True),
        (True, False),
    ]
    assert answer(agent.tasks[0]) == "xyz"


@pytest.mark.parametrize(
    ("when", "hit", "miss"),
    [
        ({"text": ["tea", "CAFÉ"]}, {"text": "un café"}, {"text": "water"}),
        ({"text": "cafe\u0301\u00a0noir"}, {"text": "café noir"}, {"text": "cafe noir"}),
        ({"regex": r"^\d+$"}, {"text": "42"}, {"text": "x42"}),
        ({"messageId": "job-"}, {"messageId": "job-1"}, {"messageId": "a-job-1"}),
        ({"mediaType": "application/*"}, {"parts": [{"data": 1}]}, {}),
        ({"extension": "urn:x"}, {"headers": {"A2A-Extensions": "urn:x"}}, {}),
        (
            {"headers": {"X-Mode": "1", "x-other": None}},
            {"headers": {"x-mode": "1"}},
            {"headers": {"x-mode": "1", "X-Other": "a"}},
        ),
        (
            {"data": {"a": {"b": 1}, "c": None}},
            {"parts": [{"data": {"a": {"b": 1, "z": 2}}}]},
            {"parts": [{"data": {"a": {"b": True}}}]},
        ),
        ({"request": {"message": {"contextId": "c"}}}, {"context_id": "c"}, {}),
        ({"text": "a", "binding": "jsonrpc", "version": 1.0, "path": "/"}, {"text": "a"}, {"text": "b"}),
    ],
)
def test_matchers(start, when, hit, miss):
    agent = start(rules=[{"when": when, "steps": ["rejected"]}])
    assert states([send(agent, **hit), send(agent, **miss)]) == ["rejected", "completed"]
    matched, unmatched = agent.calls()
    assert matched["rule"] == 0
    assert unmatched["rule"] is None
    assert f"rules[0] differs in {next(iter(when))}" in unmatched["note"]


@pytest.mark.parametrize(
    ("modes", "part", "passes"),
    [
        (["text/*"], {"text": "", "mediaType": "text/markdown"}, True),
        (["text/plain"], {"text": "", "mediaType": "TEXT/Plain; charset=utf-8"}, True),
        (["text"], {"text": ""}, True),
        (["json"], {"data": {}}, True),
        (["file"], {"url": "https://example.com/a", "mediaType": "text/plain"}, True),
        (["file"], {"text": ""}, False),
        (["application/pdf"], {"raw": "", "filename": "a.pdf"}, True),
        (["text/plain"], {"raw": ""}, False),
        (["text/plain"], {"data": {}}, False),
    ],
)
def test_input_modes(start, modes, part, passes):
    agent = start(card={"defaultInputModes": modes})
    if passes:
        assert state(send(agent, parts=[part])) == "completed"
    else:
        assert refusal(agent, "SendMessage", send_params(parts=[part]))["code"] == -32005


def test_any_skills_modes_pass_unless_the_rule_names_a_skill(start):
    skills = [{"id": "see", "inputModes": ["image/png"]}, {"id": "talk"}]
    agent = start(card={"skills": skills}, rules=[{"when": {"text": "talk"}, "skill": "talk"}])
    image = {"raw": "", "mediaType": "image/png"}
    assert state(send(agent, parts=[image])) == "completed"
    error = refusal(agent, "SendMessage", send_params(parts=[{"text": "talk"}, image]))
    assert error["code"] == -32005
    assert 'The skill "talk" does not take "image/png"' in error["message"]


def test_actual_modes_override_the_card(start):
    agent = start(actual={"inputModes": ["application/json"]})
    assert "text/plain" in agent.card["defaultInputModes"]
    assert refusal(agent, "SendMessage", send_params())["code"] == -32005


def test_the_same_seed_gives_the_same_ids_and_text():
    scenario = {"seed": 7, "rules": steps({"artifact": "{{ fake.name() }} {{ fake.uuid4() }}"})}

    def run(agent):
        return [(task["id"], task["contextId"], answer(task)) for task in (send(agent), send(agent))]

    with MockAgent(scenario) as one, MockAgent(scenario) as two, MockAgent(scenario, seed=8) as other:
        first = run(one)
        assert first == run(two) != run(other)
        assert first[0][2] != first[1][2]
        one.use(scenario)
        assert {each[0] for each in run(one)}.isdisjoint(each[0] for each in first)
        one.reset()
        assert run(one) == first
