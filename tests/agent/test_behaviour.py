"""What the agent does, over every binding and version."""

import asyncio
import itertools

import pytest

from mockagent import MockAgent
from tests.helpers import answer, send_params, state, states
from tests.peers import EVERYWHERE, WAYS, Refused, open_peer

FLAGS = ("streaming", "pushNotifications", "extendedAgentCard")
TOKEN = {"Authorization": "Bearer anything"}
HELD = [{"steps": ["working", "hold", {"artifact": "released"}]}]
EXTENSION = "https://example.com/extensions/receipts/v1"


async def rest_of(events):
    return [event async for event in events]


async def test_every_flag_combination_gates_every_operation(meet):
    agent, peer = await meet()
    base = agent.scenario
    for values in itertools.product((True, False, None), repeat=3):
        flags = {flag: value for flag, value in zip(FLAGS, values, strict=True) if value is not None}
        agent.use(base | {"card": {"capabilities": flags}})
        assert agent.card["capabilities"] == flags  # absent stays absent
        task = await peer.send(send_params(now=True))
        finished = await peer.send(send_params())
        hook = {"taskId": finished["id"], "id": "hook"}
        push = None if flags.get("pushNotifications") else -32003
        streaming = None if flags.get("streaming") else -32004
        expected = [
            ("SendStreamingMessage", send_params(), streaming),
            ("SubscribeToTask", {"id": task["id"]}, streaming),
            ("CreateTaskPushNotificationConfig", hook | {"url": agent.url}, push),
            ("GetTaskPushNotificationConfig", hook, push),
            ("ListTaskPushNotificationConfigs", {"taskId": finished["id"]}, push),
            ("DeleteTaskPushNotificationConfig", hook, push),
            ("GetExtendedAgentCard", {}, None if flags.get("extendedAgentCard") else -32004),
        ]
        for operation, params, code in expected:
            assert await peer.code(operation, params, TOKEN) == code, (flags, operation)


async def test_a_missing_capability_wins_over_an_unknown_task(meet):
    _, peer = await meet("emissar")
    assert await peer.code("SubscribeToTask", {"id": "nope"}) == -32004
    assert await peer.code("GetTaskPushNotificationConfig", {"taskId": "nope", "id": "x"}) == -32003
    assert await peer.code("GetTask", {"id": "nope"}) == -32001


async def test_a_push_config_inside_a_send_needs_the_capability(meet):
    agent, peer = await meet("streaming-only")
    params = send_params(configuration={"taskPushNotificationConfig": {"url": agent.url}})
    assert await peer.code("SendMessage", params) == -32003
    assert agent.tasks == []


async def test_the_extended_card(meet):
    agent, peer = await meet()
    card = await peer.call("GetExtendedAgentCard", {}, TOKEN)
    assert [skill["id"] for skill in card["skills"]] == ["echo", "audit"]
    with pytest.raises(Refused, match=r"401|UNAUTHENTICATED|Credentials are missing"):
        await peer.call("GetExtendedAgentCard", {})
    agent.use(agent.scenario | {"extendedCard": None})
    assert await peer.code("GetExtendedAgentCard", {}) == -32007


async def test_a_required_extension_must_be_declared(meet):
    _, peer = await meet("required-extension")
    assert await peer.code("SendMessage", send_params()) == -32008
    assert await peer.code("SendMessage", send_params(), {"A2A-Extensions": f"urn:other, {EXTENSION}"}) is None


async def test_media_types_follow_the_card(meet):
    _, peer = await meet("pdf-only")
    pdf = {"raw": "JVBERi0=", "mediaType": "application/pdf"}
    assert await peer.code("SendMessage", send_params()) == -32005
    assert state(await peer.send(send_params(parts=[pdf]))) == "completed"
    picky = send_params(parts=[pdf], configuration={"acceptedOutputModes": ["image/png"]})
    assert await peer.code("SendMessage", picky) == -32005


async def test_a_blocking_send_returns_the_finished_task(meet):
    _, peer = await meet()
    task = await peer.send(send_params("héllo ✓", contextId="mine"))
    assert state(task) == "completed"
    assert answer(task) == "héllo ✓"
    assert task["contextId"] == "mine"
    assert [entry["taskId"] for entry in task["history"]] == [task["id"]]


async def test_each_poll_runs_through_one_status(meet):
    _, peer = await meet("emissar")
    task = await peer.send(send_params(now=True))
    polls = [await peer.get(task) for _ in range(3)]
    assert states([task, *polls]) == ["submitted", "working", "completed", "completed"]
    assert [answer(each) for each in polls] == ["", "hello", "hello"]


async def test_a_stream_opens_with_the_task_and_ends_with_its_final_status(meet):
    _, peer = await meet(rules=[{"steps": ["working", {"artifact": {"text": "abcdefg", "chunks": 3}}]}])
    events = await peer.events("SendStreamingMessage", send_params())
    assert states(events) == ["submitted", "working", "artifact", "artifact", "artifact", "completed"]
    chunks = [event["artifactUpdate"] for event in events[2:5]]
    assert [(each["artifact"]["parts"][0]["text"], each.get("append"), each.get("lastChunk")) for each in chunks] == [
        ("ab", None, None),
        ("cd", True, None),
        ("efg", True, True),
    ]
    assert answer(await peer.get(events[0]["task"])) == "abcdefg"


async def test_every_kind_of_part_survives_both_ways(meet, way):
    parts = [
        {"text": "a"},
        {"data": {"n": 1.5, "list": ["x"]}},
        {"raw": "AP8Q", "mediaType": "image/png"},
        {"url": "https://example.com/a.png", "mediaType": "image/png"},
    ]
    if way == "HTTP+JSON 0.3":
        del parts[2]  # there the official client encodes bytes twice, against the specification
    _, peer = await meet(card={"defaultInputModes": ["*/*"]}, rules=[{"steps": [{"artifact": {"parts": parts}}]}])
    task = await peer.send(send_params(parts=parts))
    assert task["artifacts"][0]["parts"] == parts
    assert task["history"][0]["parts"] == parts


async def test_a_direct_reply_makes_no_task(meet):
    agent, peer = await meet("direct-reply")
    reply = (await peer.call("SendMessage", send_params("hi")))["message"]
    assert reply["role"] == "ROLE_AGENT"
    assert reply["parts"] == [{"text": "You said: hi"}]
    assert "taskId" not in reply
    assert reply["contextId"]
    assert states(await peer.events("SendStreamingMessage", send_params())) == ["message"]
    assert agent.tasks == []


async def test_a_follow_up_resumes_an_interrupted_task(meet):
    _, peer = await meet("input-required")
    events = await peer.events("SendStreamingMessage", send_params("a table"))
    assert states(events) == ["submitted", "working", "input-required"]
    task = events[0]["task"]
    assert await peer.code("SendMessage", send_params(taskId=task["id"], contextId="other")) == -32602
    done = await peer.send(send_params("Friday", taskId=task["id"]))
    assert state(done) == "completed"
    assert answer(done) == "Booked for Friday"
    assert [each["parts"][0]["text"] for each in done["history"]] == ["a table", "Which day?", "Friday"]
    assert [each["parts"][0]["text"] for each in (await peer.get(task, historyLength=1))["history"]] == ["Friday"]
    assert await peer.code("SendMessage", send_params(taskId=task["id"])) == -32004
    assert await peer.code("SendMessage", send_params(taskId="nope")) == -32001


async def test_subscribers_all_get_the_same_events(meet):
    agent, peer = await meet(rules=HELD)
    task = await peer.get(await peer.send(send_params(now=True)))
    streams = [peer.stream("SubscribeToTask", {"id": task["id"]}) for _ in range(3)]
    assert states([await anext(each) for each in streams]) == ["working"] * 3
    agent.advance()
    first, *others = await asyncio.gather(*map(rest_of, streams))
    assert states(first) == ["artifact", "completed"]
    assert others == [first, first]
    assert await peer.code("SubscribeToTask", {"id": task["id"]}) == -32004


async def test_cancel_ends_a_held_blocking_send(meet):
    agent, peer = await meet(rules=HELD)
    blocked = asyncio.create_task(peer.send(send_params()))
    (entry,) = await asyncio.to_thread(agent.wait_for, "SendMessage")
    assert state(await peer.call("CancelTask", {"id": entry["taskId"]})) == "canceled"
    assert state(await blocked) == "canceled"
    assert await peer.code("CancelTask", {"id": entry["taskId"]}) == -32002


async def test_push_configs_are_stored_and_delivered(meet, way, webhook_receiver):
    agent, peer = await meet()
    task = await peer.send(send_params(now=True))
    reference = {"taskId": task["id"], "id": "hook"}
    config = reference | {
        "url": webhook_receiver.url + "in?x=1",
        "token": "t0k",
        "authentication": {"scheme": "Bearer", "credentials": "s3cret"},
    }
    assert await peer.call("CreateTaskPushNotificationConfig", config) == config
    deliveries = await asyncio.to_thread(webhook_receiver.wait_for, 3)
    assert deliveries[0]["headers"]["x-a2a-notification-token"] == "t0k"
    assert deliveries[0]["headers"]["authorization"] == "Bearer s3cret"
    bodies = [each["body"] for each in deliveries]
    if way.endswith("0.3"):
        assert [(body["kind"], state(body)) for body in bodies] == [("task", "working")] * 2 + [("task", "completed")]
    else:
        assert states(bodies) == ["working", "artifact", "completed"]
    assert [entry["status"] for entry in agent.wait_for("Webhook", 3)] == [200] * 3

    assert await peer.call("GetTaskPushNotificationConfig", reference) == config
    assert (await peer.call("ListTaskPushNotificationConfigs", {"taskId": task["id"]}))["configs"] == [config]
    for _ in range(2):
        assert await peer.code("DeleteTaskPushNotificationConfig", reference) is None
    assert await peer.code("GetTaskPushNotificationConfig", reference) == -32001


async def test_list_tasks_pages_and_filters(meet, way):
    if way.endswith("0.3"):
        pytest.skip("the official client has no ListTasks in 0.3")
    _, peer = await meet()
    sent = [await peer.send(send_params(now=n % 2 == 0, contextId=f"c{n % 3}")) for n in range(7)]
    ids, token = [], ""
    for size in (3, 3, 1):
        page = await peer.call("ListTasks", {"pageSize": 3, "pageToken": token})
        assert len(page["tasks"]) == size
        assert page["totalSize"] == 7
        ids += [task["id"] for task in page["tasks"]]
        token = page.get("nextPageToken", "")
    assert ids == [task["id"] for task in reversed(sent)]
    assert token == ""
    query = {"contextId": "c0", "status": "TASK_STATE_COMPLETED", "includeArtifacts": True}
    assert [(task["id"], answer(task)) for task in (await peer.call("ListTasks", query))["tasks"]] == [
        (sent[3]["id"], "hello")
    ]
    assert await peer.code("ListTasks", {"pageSize": 101}) == -32602
    assert await peer.code("ListTasks", {"pageToken": "made-up"}) == -32602


async def test_a_task_begun_on_one_binding_is_visible_on_the_others(meet):
    agent, peer = await meet("input-required")
    task = await peer.send(send_params())
    for other in WAYS:
        async with open_peer(agent.url, other) as second:
            assert state(await second.get(task)) == "input-required"
    assert [f"{entry['binding']} {entry['version']}" for entry in agent.calls("GetTask")] == WAYS


async def test_an_isolated_agent_with_a_tenant_is_reachable(start, way):
    interfaces = [{"binding": binding, "tenant": "acme"} for binding in EVERYWHERE["interfaces"]]
    server = start()
    with MockAgent.connect(server.url, EVERYWHERE | {"interfaces": interfaces}) as agent:
        async with open_peer(agent.url, way) as peer:
            task = await peer.send(send_params())
            assert answer(await peer.get(task)) == "hello"
        assert len(agent.tasks) == 1
        assert server.tasks == []


async def test_a_rule_can_refuse(meet):
    _, peer = await meet(rules=[{"when": {"text": "FORBIDDEN"}, "error": "UnsupportedOperation"}])
    assert await peer.code("SendMessage", send_params("a forbidden thing")) == -32004
    assert await peer.code("SendStreamingMessage", send_params("forbidden")) == -32004
    assert await peer.code("SendMessage", send_params("fine")) is None
