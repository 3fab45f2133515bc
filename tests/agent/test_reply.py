"""The way out: whatever fails on it, the client is told, the entry closes and the test learns of it."""

import json
import socket
from contextlib import AsyncExitStack, ExitStack
from unittest.mock import patch

import pytest
from websockets.sync.client import connect as connect_websocket

from mockagent import MockAgent, create_app
from mockagent.protocol import operations
from mockagent.scenario.effects import Effect
from mockagent.scenario.faults import EFFECTS, target_of
from mockagent.scenario.loader import Loader
from tests import peers
from tests.helpers import V1, connect, envelope, http, post, refusal, rpc, send, send_params

INTERNAL_ERROR = -32603
HOOKS = ["before", "events", "result", "envelope", "frame", "event_as_sent", "http", "message", "deliveries"]
SETTINGS = {
    "events": {"at": "artifact", "repeat": 2},
    "delay": "0",
    "http": 503,
    "error": {"code": "Internal", "afterEvents": 2},
    "patch": {"extra": 1},
    "sse": {"comments": True},
    "wire": {"headers": {"X-A": "b"}, "envelope": {"extra": 1}},
    "drop": {"how": "close", "afterEvents": 99},
    "webhook": "duplicate",
    "expire": "tokens",
    "json": "nulls",
    "switch": {"extends": "full", **peers.EVERYWHERE},
}
PLAIN_SETTINGS = SETTINGS | {"error": "Internal", "drop": "close"}


class Broken(Exception):
    pass


def raising(hook, is_late, calls):
    """A hook that fails when it is called or, if `is_late`, once the stream that it wraps is under way."""

    def fail(*arguments):
        calls.append(hook)
        raise Broken

    def fail_after_one(items):
        yield next(iter(items))
        fail()

    def wrap(effect, value):
        if hook == "events":
            return fail_after_one(value)
        return value._replace(body=fail_after_one([value.body] if isinstance(value.body, bytes) else value.body))

    return wrap if is_late else fail


def loaded_settings(name, settings):
    return getattr(Loader().load({"faults": [{name: settings}]}).scenario.faults[0], name)


def test_this_file_knows_every_effect_and_hook():
    assert set(SETTINGS) == set(EFFECTS)
    methods = {name for name, member in vars(Effect).items() if type(member).__name__ == "function"}
    assert {name for name in methods if not name.startswith("__")} == set(HOOKS)


@pytest.mark.parametrize("operation", operations.SENDS)
async def test_any_hook_of_any_effect_may_raise(way, operation):
    """Every case is tried: there are few enough."""
    target = target_of(operation, way.split()[0])
    cases = [(hook, False) for hook in HOOKS] + [("events", True), ("http", True)]
    reached = set()
    with MockAgent({"extends": "full", **peers.EVERYWHERE}) as agent:
        async with AsyncExitStack() as stack:
            peer = None
            for name, settings in (SETTINGS if target.streams else PLAIN_SETTINGS).items():
                if not EFFECTS[name].can_act(loaded_settings(name, settings), target):
                    continue
                scenario = Loader().load({"extends": "full", **peers.EVERYWHERE, "faults": [{name: settings}]})
                for hook, is_late in cases:
                    calls = []
                    agent.reset()
                    agent.use(scenario)
                    if peer is None or way.startswith("WEBSOCKET"):  # whose socket a reset closes
                        peer = await stack.enter_async_context(peers.open_peer(agent.url, way))
                    with patch.object(EFFECTS[name], hook, raising(hook, is_late, calls)):
                        outcome = await outcome_of(peer, operation)
                    if calls:
                        reached.add(hook)
                        assert_failed_cleanly(agent, outcome, operation, (name, hook, is_late))
        agent._backend._agent.log.failures.clear()
    assert reached >= {"before", "result"}


async def outcome_of(peer, operation):
    """What the client raised, if anything."""
    perform = peer.events if operation == operations.SEND_STREAMING else peer.call
    try:
        await perform(operation, send_params())
    except Exception as error:
        return error
    return None


def assert_failed_cleanly(agent, raised, operation, case):
    name, hook, is_late = case
    (entry,) = agent.calls(operation)
    assert raised is not None, case
    connection_is_closed = name == "drop" or (is_late and hook == "http")
    if not connection_is_closed:
        assert "The mock failed with Broken" in str(raised), case
    assert not entry["open"], case
    assert entry["error"]["code"] == INTERNAL_ERROR, case
    assert "Broken" in agent.errors[-1], case
    agent._backend._agent.log.failures.clear()


@pytest.mark.parametrize("hook", ["before", "events", "result", "deliveries"])
def test_a_hook_may_raise_on_a_webhook(webhook_receiver, hook):
    with ExitStack() as stack:
        stack.enter_context(patch.object(EFFECTS["webhook"], hook, raising(hook, False, [])))
        agent = MockAgent({"extends": "full", "faults": [{"webhook": "duplicate"}]}).start()
        stack.callback(agent.stop)
        send(agent, configuration={"taskPushNotificationConfig": {"url": webhook_receiver.url}})
        assert {entry["error"]["code"] for entry in agent.wait_for("Webhook", 4)} == {INTERNAL_ERROR}
        assert "Broken" in agent.errors[0]


@pytest.mark.parametrize("wire", [{"headers": {"X-A": "{{ 1 / 0 }}"}}, {"envelope": {"a": "{{ 1 / 0 }}"}}])
def test_a_failing_wire_template_is_an_internal_error(wire):
    agent = MockAgent({"faults": [{"wire": wire}]}).start()
    error = refusal(agent, "SendMessage", send_params())
    agent.stop()
    (entry,) = agent.calls()
    assert error["code"] == entry["error"]["code"] == INTERNAL_ERROR
    assert entry["response"] is None
    assert "ZeroDivisionError" in agent.errors[0]


def test_a_step_after_a_question_sees_the_follow_ups_call(start):
    agent = start(rules=[{"steps": ["input-required", {"artifact": "{{ call.method }} {{ call.headers['x-a'] }}"}]}])
    task = send(agent, taskId=send(agent)["id"], headers={"X-A": "second"})
    assert task["artifacts"][0]["parts"] == [{"text": "SendMessage second"}]


@pytest.mark.parametrize("leaves", [False, True])
def test_the_entry_of_a_delayed_upgrade_closes(start, leaves):
    agent = start("websocket", faults=[{"when": {"path": "/ws"}, "delay": "1h"}])
    handshake = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
    handshake += "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Protocol: a2a.v1\r\nA2A-Version: 1.0\r\n"
    with connect_websocket(f"ws{agent.url[4:]}_mock/events?updates=true") as updates, connect(agent) as sock:
        sock.sendall(f"GET /ws HTTP/1.1\r\nHost: localhost\r\n{handshake}\r\n".encode())
        assert json.loads(updates.recv(20))["open"]
        if leaves:
            sock.shutdown(socket.SHUT_RDWR)
        agent.advance_time(3600)
        assert not json.loads(updates.recv(20))["open"]


def test_the_entry_is_closed_before_the_last_event_is_written():
    client = create_app("full").test_client()
    with client.post("/", json=envelope("SendStreamingMessage", send_params()), headers=V1) as response:
        frames = response.iter_encoded()
        assert any(b"TASK_STATE_COMPLETED" in frame for frame in frames)
        (entry,) = client.get("/_mock/journal").json["entries"]
        assert not entry["open"]


def test_the_summary_shows_the_tasks_own_state(start):
    agent = start(rules=[{"steps": [{"artifact": {"data": {"state": "Texas"}}}, "hold"]}])
    task = send(agent, now=True)
    rpc(agent, "GetTask", {"id": task["id"]})
    with http.stream("POST", agent.url + "rest/message:stream", json=send_params(), headers=V1) as response:
        lines = response.iter_lines()
        assert any("Texas" in line for line in lines)
        summaries = [line for line in agent.report().splitlines() if line.startswith("#")]
    assert "200 submitted" in summaries[1]
    assert "texas" not in "".join(summaries).lower()


def test_a_request_that_was_open_at_a_reset_stays_out_of_the_new_journal(start):
    agent = start()

    @agent.answers()
    def reset_meanwhile(message):
        agent.reset()

    post(agent, "SendMessage", send_params())
    assert agent.calls() == []
