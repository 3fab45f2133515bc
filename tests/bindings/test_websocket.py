"""What only the WebSocket binding has."""

import json

import pytest
from websockets.asyncio.client import connect as connect_async
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.helpers import V1, envelope, send_params, state, states


def open_socket(agent, query="", subprotocols=("a2a.v1",), headers=V1, opener=connect, **options):
    url = agent.url.replace("http", "ws", 1) + "ws" + query
    return opener(url, subprotocols=list(subprotocols) or None, additional_headers=headers, **options)


def ask(socket, request):
    socket.send(request if isinstance(request, str) else json.dumps(request))
    return json.loads(socket.recv(20))


@pytest.mark.parametrize(
    ("options", "status"),
    [({"subprotocols": []}, 400), ({"headers": {"Authorization": "Bearer a"}}, 400), ({"headers": V1}, 401)],
)
def test_the_upgrade_is_checked(start, options, status):
    agent = start("bearer", interfaces=["WEBSOCKET"])
    with pytest.raises(InvalidStatus, match=str(status)):
        open_socket(agent, **options)
    assert agent.calls()[0]["status"] == status


def test_the_card_names_the_binding_and_the_version_may_be_in_the_query(start):
    agent = start("websocket")
    assert agent.card["supportedInterfaces"][0]["protocolBinding"].endswith("/experimental-websocket/v1")
    with open_socket(agent, "?a2a-version=1.0", headers={}) as socket:
        assert socket.subprotocol == "a2a.v1"
        assert ask(socket, envelope("ListTasks"))["result"]["totalSize"] == 0


def test_bad_messages_get_errors_and_the_connection_stays(start):
    listing = envelope("ListTasks")
    requests = [
        "{",
        "[]",
        envelope("ws/Authenticate"),
        listing | {"serviceParams": {"A2A-VERSION": "0.3"}},
        listing | {"serviceParams": {"a": "1", "A": "2"}},
    ]
    with open_socket(start("websocket")) as socket:
        socket.send(json.dumps({"jsonrpc": "2.0", "method": "ws/Unknown"}))
        assert [ask(socket, each)["error"]["code"] for each in requests] == [-32700, -32600, -32601, -32009, -32600]
        assert "result" in ask(socket, listing)


def test_cancelling_a_stream_leaves_its_task_running(start):
    agent = start("websocket", rules=[{"steps": ["hold"]}])
    with open_socket(agent) as socket:
        assert state(ask(socket, envelope("SendStreamingMessage", send_params(), "s"))["result"]) == "submitted"
        end = ask(socket, {"jsonrpc": "2.0", "method": "ws/CancelStream", "params": {"id": "s"}})
        assert end == {"jsonrpc": "2.0", "method": "ws/StreamEnd", "params": {"id": "s"}}
    assert states(agent.tasks) == ["submitted"]


def test_cancelling_a_stream_leaves_the_others_open(start):
    agent = start("websocket", rules=[{"steps": ["hold", "completed"]}])
    with open_socket(agent) as socket:
        kept = ask(socket, envelope("SendStreamingMessage", send_params(), "kept"))["result"]["task"]
        ask(socket, envelope("SendStreamingMessage", send_params(), "canceled"))
        end = ask(socket, {"jsonrpc": "2.0", "method": "ws/CancelStream", "params": {"id": "canceled"}})
        assert end["params"] == {"id": "canceled"}
        agent.advance(kept["id"])
        event = json.loads(socket.recv(20))
    assert event["id"] == "kept"
    assert state(event["result"]) == "completed"


@pytest.mark.parametrize(
    ("misbehave", "code"),
    [
        (lambda socket, agent: socket.send(b"{}"), 1003),
        (lambda socket, agent: socket.send(b"\xff", text=True), 1007),
        (lambda socket, agent: socket.send("a" * 2000), 1009),
        (lambda socket, agent: agent.stop(), 1001),
    ],
)
def test_close_codes(start, misbehave, code):
    agent = start("websocket", {"limits": {"body-bytes": 1000}})
    with open_socket(agent) as socket:
        ask(socket, envelope("ListTasks"))
        misbehave(socket, agent)
        with pytest.raises(ConnectionClosed):
            socket.recv(20)
        assert socket.close_code == code


async def test_over_tls_every_connection_closes_cleanly(start):
    agent = start("websocket", {"tls": True})
    context = agent.ssl_context()
    for _ in range(25):
        # Over TLS the threaded client races with its own reader as it closes, and then reports 1006.
        async with open_socket(agent, opener=connect_async, ssl=context) as socket:
            await socket.send(json.dumps(envelope("SendMessage", send_params("a" * 100_000))))
            assert state(json.loads(await socket.recv())["result"]) == "completed"
        assert socket.close_code == 1000


def test_each_message_that_is_not_served_has_an_entry_that_says_why(start):
    agent = start("websocket")
    with open_socket(agent) as socket:
        socket.send(json.dumps({"jsonrpc": "2.0", "method": "SendMessage"}))
        assert "Use one of: SendMessage" in ask(socket, envelope("ws/Unknown"))["error"]["message"]
        socket.send(b"{}")
        with pytest.raises(ConnectionClosed):
            socket.recv(20)
    report = agent.report()
    assert 'has no "id"' in report
    assert "must be text" in report
    assert "None" not in report
