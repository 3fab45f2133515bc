"""Preset tasks, counted and unexpected rules, error data, inserted events, JSON Patch and other spellings of JSON."""

import json

import pytest

from mockagent import MockAgent, MockAgentError, ScenarioError
from mockagent.scenario.loader import Loader
from tests.helpers import CARD, V1, answer, http, post, refusal, rpc, send, send_params, state, states, stream, streamed

TASKS = [
    {"id": "done", "status": {"state": "completed", "timestamp": "2020-01-01T00:00:00Z"}, "artifacts": ["{{ As typed"]},
    {"id": "busy", "contextId": "ours", "state": "working"},
    {"id": "asking", "status": {"state": "input-required", "message": "Which day?"}},
]


def test_any_caller_can_use_a_preset_task_and_a_reset_brings_it_back(start):
    agent = start("bearer", tasks=TASKS)
    for caller in ("a", "b"):
        login = {"Authorization": f"Bearer {caller}"}
        own = send(agent, headers=login)
        listed = rpc(agent, "ListTasks", {}, login)["tasks"]
        assert [task["id"] for task in listed] == [own["id"], "asking", "busy", "done"]
        assert answer(rpc(agent, "GetTask", {"id": "done"}, login)) == "{{ As typed"
        assert state(rpc(agent, "GetTask", {"id": "busy"}, login)) == "working"
        assert rpc(agent, "ListTasks", {"statusTimestampAfter": "2021-01-01T00:00:00Z"}, login)["totalSize"] == 3
        with stream(agent, "SubscribeToTask", {"id": "busy"}, login) as events:
            assert state(next(events)) == "working"
            rpc(agent, "CancelTask", {"id": "busy"}, login)
            assert states(events) == ["canceled"]
        assert answer(send(agent, "Monday", login, taskId="asking")) == "Monday"
        agent.reset()


def test_a_switch_adds_preset_tasks_and_a_message_moves_a_running_one(start):
    agent = start()
    agent.use({"tasks": TASKS})
    http.get(agent.url + CARD)
    assert answer(send(agent, "go on", taskId="busy", contextId="ours")) == "go on"
    agent.assert_conformant(strict=True)


def test_a_rule_holds_for_its_times_and_a_refused_message_does_not_count(start):
    agent = start(rules=[{"times": 2, "reply": "first"}, {"reply": "later"}])
    refusal(agent, "SendMessage", send_params(parts=[{"raw": "", "mediaType": "image/png"}]))
    for _ in range(2):
        replies = [rpc(agent, "SendMessage", send_params())["message"]["parts"][0]["text"] for _ in range(3)]
        assert replies == ["first", "first", "later"]
        agent.reset()


def test_an_unexpected_message_fails_the_test_and_names_the_nearest_rule():
    rules = [{"when": {"equals": text}} for text in ("the weather", "book a table", "hello")] + [{"unexpected": True}]
    with pytest.raises(MockAgentError, match=r'"book a table".*rules\[1\] differs in equals'):
        with MockAgent({"rules": rules}) as agent:
            assert refusal(agent, "SendMessage", send_params("book two tables"))["code"] == -32603


def test_an_error_has_its_data_on_every_binding(start):
    import grpc
    from a2a.types import a2a_pb2, a2a_pb2_grpc

    error = {"code": "InvalidParams", "data": {"field": "{{ input.text }}"}}
    agent = start("grpc", rules=[{"error": error}])
    assert refusal(agent, "SendMessage", send_params("seats"))["data"] == {"field": "seats"}
    rest = http.post(agent.url + "rest/message:send", json=send_params("seats"), headers=V1).json()
    assert [each.get("reason", each.get("value")) for each in rest["error"]["details"]] == [
        "INVALID_PARAMS",
        {"field": "seats"},
    ]
    message = a2a_pb2.Message(message_id="m", role=1, parts=[a2a_pb2.Part(text="seats")])
    with grpc.insecure_channel(agent.card["supportedInterfaces"][0]["url"]) as channel:
        with pytest.raises(grpc.RpcError) as caught:
            a2a_pb2_grpc.A2AServiceStub(channel).SendMessage(
                a2a_pb2.SendMessageRequest(message=message), metadata=[("a2a-version", "1.0")]
            )
        assert b"seats" in dict(caught.value.trailing_metadata())["grpc-status-details-bin"]


def test_inserted_events_have_the_tasks_ids_and_leave_it_alone(start):
    edits = [
        {"at": "artifact", "before": {"artifact": {"text": "draft", "chunks": 2}}},
        {"at": "artifact", "after": {"status": "working", "message": "Nearly"}},
    ]
    agent = start(faults=[{"events": edits}])
    events = streamed(agent)
    assert states(events) == ["submitted", "working", "artifact", "artifact", "artifact", "working", "completed"]
    assert {next(iter(event.values()))["taskId"] for event in events[1:]} == {events[0]["task"]["id"]}
    assert answer(agent.tasks[0]) == "hello"


def test_a_json_patch_writes_null_removes_an_id_and_passes_over_what_is_absent(start):
    patch = [
        {"op": "replace", "path": "/task/artifacts/0/parts/0/text", "value": "{{ input.text }}!"},
        {"op": "add", "path": "/task/metadata", "value": None},
        {"op": "remove", "path": "/task/nothing/here"},
        {"op": "move", "from": "/task/id", "path": "/nowhere/id"},
    ]
    unmet = [{"op": "remove", "path": "/task/status"}, {"op": "test", "path": "/task/id", "value": "other"}]
    faults = [{"patch": patch}, {"patch": unmet}, {"wire": {"envelope": [{"op": "remove", "path": "/id"}]}}]
    agent = start(faults=faults, discovery={"patch": [{"op": "replace", "path": "/skills/0/tags", "value": None}]})
    reply = post(agent, "SendMessage", send_params()).json()
    task = reply["result"]["task"]
    assert ("id" in reply, "id" in task, "status" in task) == (False, True, True)
    assert (answer(task), task["metadata"], agent.card["skills"][0]["tags"]) == ("hello!", None, None)
    assert agent.calls()[0]["rpcMethod"] == "SendMessage"


def test_a_json_patch_cannot_copy_without_bound():
    doubling = [{"op": "copy", "from": "/task", "path": f"/task/copy{number}"} for number in range(40)]
    with pytest.raises(MockAgentError, match="more than 1 MiB"), MockAgent({"faults": [{"patch": doubling}]}) as agent:
        refusal(agent, "SendMessage", send_params())


@pytest.mark.parametrize(
    ("style", "sign"),
    [
        ("nulls", '"name":null'),
        ("defaults", '"extensions":[]'),
        ("unknown-fields", '"status":{"futureField"'),
        ("url-safe-bytes", '"raw":"-_8"'),
        ("enum-numbers", '"state":3'),
        ("proto-names", '"context_id"'),
        ("reversed", '"jsonrpc":"2.0"}'),
        ("escaped", "\\u003c\\u00e9\\/"),
        ("indented", '{\n  "jsonrpc"'),
    ],
)
def test_each_spelling_is_the_same_task_to_protobuf(start, style, sign):
    from a2a.types import Task
    from google.protobuf.json_format import ParseDict

    parts = ["<é/", {"raw": "+/8="}, {"data": {"camelCase": {"state": "TASK_STATE_WORKING"}}}]
    agent = start(rules=[{"steps": [{"artifact": {"parts": parts}}]}], faults=[{"json": style}])
    text = post(agent, "SendMessage", send_params()).text
    assert sign in text
    parsed = ParseDict(json.loads(text)["result"]["task"], Task(), ignore_unknown_fields=True)
    real = ParseDict(agent.tasks[0], Task())
    assert parsed.status.state == real.status.state
    assert [str(part).replace("metadata {\n}\n", "") for part in parsed.artifacts[0].parts] == [
        str(part) for part in real.artifacts[0].parts
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tasks:\n  - id: a", ":2: tasks[0]: needs one state"),
        ("tasks:\n  - {id: a, state: working}\n  - {id: a, state: failed}", ":3: tasks[1].id"),
        ("tasks: [{id: a, status: {state: working, timestamp: today}}]", "Write one such as"),
        ("tasks: [{id: a, state: working, artifacts: [{name: b}]}]", 'needs "parts"'),
        ("rules:\n  - {unexpected: true, reply: a}", ":2: rules[0].unexpected: refuses the message itself"),
        ("rules: [times: -1]", "must be at least 0"),
        ("turns:\n  - cancelAfter: 1s", ":2: turns[0]"),
        ("turns: [{text: a, cancelAfter: 1}]", "Give a number and a unit"),
        ("faults:\n  - patch:\n    - {op: add, path: /a}", ':3: faults[0].patch[0]: needs "value"'),
        ("discovery: {patch: [{op: remove, path: a}]}", "Start it with a slash"),
        ("faults: [wire: {envelope: [{op: delete, path: /a}]}]", "unknown value"),
        ("faults: [events: {after: {status: working, artifact: a}}]", "Give exactly one"),
    ],
)
def test_a_bad_key_gets_its_line_and_a_fix(text, words):
    with pytest.raises(ScenarioError) as caught:
        Loader().load_body(text.encode())
    assert words in str(caught.value)


def test_a_users_file_does_not_change_a_built_in_scenario_that_extends_its_name(tmp_path):
    (tmp_path / "streaming-only.yaml").write_text("card: {name: Mine}")
    assert Loader(tmp_path).load("sse-cr").document == Loader().load("sse-cr").document
