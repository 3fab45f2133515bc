"""Nested rules, memory, and the keys and variables that came with them, on every binding and version."""

import json

import jsonschema
import pytest
import yaml

from mockagent import MockAgent, ScenarioError
from mockagent.scenario.json_schema import json_schema
from mockagent.scenario.loader import Loader
from tests.helpers import ROOT, answer, http, post, refusal, rpc, send, send_params, state, states, stream, streamed


def said(result):
    holder = result.get("message") or result["task"]["status"]["message"]
    return holder["parts"][0]["text"]


async def test_a_conversation_branches_and_asks_again(meet):
    _, peer = await meet("booking")
    task = await peer.send(send_params("a table"))

    async def say(text):
        return await peer.call("SendMessage", send_params(text, taskId=task["id"]))

    assert said(await say("yes")) == "Which day?"
    assert said(await say("on Friday")) == "Shall I book Friday?"
    assert said(await say("yes, maybe")) == "Shall I book Friday?"
    assert answer((await say(" YES\n"))["task"]) == "Booked for Friday."
    assert "Friday" in said(await peer.call("SendMessage", send_params("my booking", contextId=task["contextId"])))
    assert said(await peer.call("SendMessage", send_params("my booking"))) == "You have no booking."


async def test_the_variables_and_the_turn(meet):
    echo = "{{ match[1] }} {{ match.b }} {{ context.turn }} {{ context.id }} {{ call.headers['x-team'] }}"
    _, peer = await meet(rules=[{"when": {"turn": 2, "regex": r"(\w)-(?P<b>\w)"}, "steps": [{"artifact": echo}]}])
    first = await peer.send(send_params("p-q"))
    second = await peer.send(send_params("p-q", contextId=first["contextId"]), {"x-team": "blue"})
    assert [answer(first), answer(second)] == ["p-q", f"p q 2 {first['contextId']} blue"]


async def test_metadata_extensions_and_references(meet, way):
    message = {"text": "a", "extensions": "urn:a", "referenceTaskIds": "{{ task.id }}"}
    steps = [
        {"status": "working", "eventMetadata": {"n": "1"}, **message},
        {"artifact": {"extensions": "urn:b"}, "eventMetadata": {"n": "2"}},
    ]
    _, peer = await meet(rules=[{"taskMetadata": {"asked": "{{ input.text }}"}, "steps": steps}])
    task, working, artifact, _ = (
        next(iter(each.values())) for each in await peer.events("SendStreamingMessage", send_params())
    )
    assert [each["metadata"] for each in (task, working, artifact)] == [{"asked": "hello"}, {"n": "1"}, {"n": "2"}]
    assert [working["status"]["message"]["extensions"], artifact["artifact"]["extensions"]] == [["urn:a"], ["urn:b"]]
    assert way == "HTTP+JSON 0.3" or working["status"]["message"]["referenceTaskIds"] == [task["id"]]


@pytest.mark.parametrize(("how", "code"), [("ignored", None), ("refused", -32002)])
async def test_a_cancel_that_is_not_obeyed_lets_the_task_run(meet, how, code):
    _, peer = await meet(actual={"cancel": how})
    task = await peer.send(send_params(now=True))
    assert await peer.code("CancelTask", {"id": task["id"]}) == code
    assert state(await peer.get(task)) == "working"


async def test_keep_open_decides_for_streams_and_subscriptions(meet):
    agent, peer = await meet(
        rules=[
            {"steps": [{"status": "auth-required", "keepOpen": True}, {"status": "input-required", "keepOpen": False}]}
        ]
    )
    events = peer.stream("SendStreamingMessage", send_params())
    assert states([await anext(events), await anext(events)]) == ["submitted", "auth-required"]
    task = agent.advance()
    assert states([event async for event in events]) == ["working", "input-required"]
    assert states(await peer.events("SubscribeToTask", {"id": task["id"]})) == ["input-required"]


def test_a_reply_to_a_follow_up_leaves_the_task_waiting_with_its_rules(start):
    question = {
        "status": "input-required",
        "rules": [{"when": {"text": "price"}, "reply": "20"}, {"steps": ["canceled"]}],
    }
    agent = start(rules=[{"steps": [question]}])
    task = send(agent)
    assert said(rpc(agent, "SendMessage", send_params("price", taskId=task["id"]))) == "20"
    assert state(send(agent, taskId=task["id"])) == "canceled"


def test_memory_belongs_to_one_caller_is_bounded_and_goes_at_a_reset(start):
    rules = [
        {"when": {"text": "?"}, "reply": "{{ memory.it }}!"},
        {"remember": {"it": "{{ input.text }}"}, "reply": "ok"},
    ]
    agent = start("bearer", {"limits": {"memory-bytes": 30}}, rules=rules)

    def say(text, context="c", caller="a"):
        return said(
            rpc(agent, "SendMessage", send_params(text, contextId=context), {"Authorization": f"Bearer {caller}"})
        )

    assert [say("one"), say("?"), say("?", caller="b")] == ["ok", "one!", "!"]
    assert [say("x" * 15, "d"), say("?"), say("?", "d")] == ["ok", "!", "x" * 15 + "!"]
    agent.reset()
    assert say("?", "d") == "!"


def test_what_is_overwritten_no_longer_counts_against_the_limit(start):
    rules = [{"remember": {"it": "{{ input.text }}"}, "reply": "turn {{ context.turn }}"}]
    agent = start(options={"limits": {"memory-bytes": 30}}, rules=rules)
    for turn in range(1, 6):
        assert said(rpc(agent, "SendMessage", send_params("one", contextId="c"))) == f"turn {turn}"


def test_one_context_past_the_limit_is_an_error_that_names_it():
    agent = MockAgent({"rules": [{"remember": {"it": "{{ input.text }}"}}]}, limits={"memory-bytes": 10}).start()
    message = refusal(agent, "SendMessage", send_params())["message"]
    agent.stop()
    assert "memory-bytes" in message


def test_a_fault_sees_the_conversation_and_methods_that_the_agent_does_not_know(start):
    body = {"id": "{{ call.id }}", "got": "{{ call.method }} {{ call.params.n }}"}
    late = {
        "when": {"turn": 2, "memory": {"seen": True}, "regex": "(l+)"},
        "error": {"code": -32050, "message": "{{ match.1 }}"},
    }
    agent = start(
        rules=[{"remember": {"seen": True}}],
        faults=[{"when": {"rpcMethod": "tasks/send"}, "http": {"body": body}}, late],
    )
    assert post(agent, "tasks/send", {"n": 7}).json() == {"id": 1, "got": "tasks/send 7"}
    assert refusal(agent, "tasks/other")["code"] == -32601
    assert refusal(agent, "SendMessage", send_params(contextId=send(agent)["contextId"]))["message"] == "ll"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "rules:\n- steps:\n  - status: working\n    rules: [reply: a]",
            ":4: rules[0].steps[0].rules: needs a step that",
        ),
        (
            "rules:\n- steps:\n  - {status: input-required, rules: [reply: a]}\n  - artifact",
            ":4: rules[0].steps[1]: can never",
        ),
        (
            "rules:\n- steps:\n  - status: input-required\n    rules:\n    - skill: x",
            ":5: rules[0].steps[0].rules[0].skill",
        ),
        ("rules:\n- steps: [{status: working, keepOpen: true}]", "keepOpen: needs a step that interrupts"),
        ("rules:\n- steps: [{wait: 1s, eventMetadata: {a: 1}}]", "a pause has none"),
        ("rules:\n- {reply: a, taskMetadata: {a: 1}}", "needs a task"),
        ("rules:\n- steps: [artifact: {referenceTaskIds: a}]", "belongs to a message"),
        ("rules:\n- reply: '{{ context.trun }}'", 'Did you mean "turn"?'),
        (
            "faults:\n- events: {at: frist, omit: true}",
            ':2: faults[0].events.at: unknown event "frist". Did you mean "first"?',
        ),
        ("faults:\n- events: {at: 0, omit: true}", "count from 1"),
        ("faults:\n- events: {at: last}", "does nothing"),
        ("faults:\n- events: {after: {}}", "exactly one of: message, artifact"),
        ("faults:\n- {when: {binding: GRPC}, events: {patch: {a: 1}}}", "GRPC cannot express"),
        ("faults:\n- {when: {binding: rest}, wire: {envelope: {a: 1}}}", "HTTP+JSON cannot express"),
        ("faults:\n- http: {body: a, raw: AA==}", "has body and raw"),
    ],
)
def test_a_mistake_is_refused_at_load_with_its_line(text, words):
    with pytest.raises(ScenarioError) as caught:
        Loader().load_body(text.encode())
    assert words in str(caught.value)


def test_the_schema_and_llms_txt_know_conversations(start):
    jsonschema.validate(
        yaml.safe_load((ROOT / "scenarios" / "conversations" / "booking.yaml").read_text()), json_schema()
    )
    assert "keepOpen" in json.dumps(json_schema())
    assert (
        'On equals "yes": a task (artifact, completed), and remembers day'
        in http.get(start("booking").url + "llms.txt").text
    )


def test_a_subscription_stays_open_at_a_question_unless_told(start):
    agent = start("input-required")
    task = streamed(agent)[0]["task"]
    with stream(agent, "SubscribeToTask", {"id": task["id"]}) as events:
        next(events)
        send(agent, taskId=task["id"])
        assert states(events)[-1] == "completed"
