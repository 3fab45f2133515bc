"""Each limit, and clients that are silent, slow or deaf."""

import json
import socket
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect as connect_websocket

from mockagent import MockAgent, ScenarioError, create_app
from mockagent.limits import Limits, read_limits
from tests.helpers import (
    CARD,
    V1,
    connect,
    envelope,
    exchange_bytes,
    http,
    poll,
    post,
    raw_request,
    read_all,
    refusal,
    rpc,
    send,
    send_params,
    state,
    states,
    stream,
    streamed,
)

POST = b"POST / HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture
def limited(start):
    return lambda limits, **keys: start(options={"limits": limits}, **keys)


def test_the_defaults_and_how_they_are_changed():
    assert Limits().body_bytes == 16 * 2**20
    assert Limits().tasks == 10_000
    assert Limits().connections == 4096
    assert read_limits({"body-bytes": "1.5 KiB", "socket_seconds": 0.5}) == Limits(body_bytes=1536, socket_seconds=0.5)
    for bad in ({"tasks": 0}, {"tasks": "many"}, {"json-depth": 5000}):
        with pytest.raises(ValueError, match="limit"):
            read_limits(bad)


@pytest.mark.parametrize(
    ("data", "status", "limit"),
    [
        (POST + b"Content-Length: 16777217\r\n\r\n", 413, b"body-bytes"),
        (POST + b"Content-Length: 99999999999\r\nExpect: 100-continue\r\n\r\n", 413, b"body-bytes"),
        (POST + b"Transfer-Encoding: chunked\r\n\r\n1000001\r\n" + b"a" * (2**24 + 1), 413, b"body-bytes"),
        (POST + b"X: " + b"a" * 70_000, 431, b"head-bytes"),
        (POST + b"X: a\r\n" * 12_000 + b"\r\n", 431, b"head-bytes"),
        (b"GET /" + b"a" * 70_000, 431, b"head-bytes"),
        (POST + b"Transfer-Encoding: chunked\r\n\r\n0\r\nTrailer: " + b"a" * 200_000, 431, b"head-bytes"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_too_much_is_refused_before_the_request_ends(start, data, status, limit):
    reply = exchange_bytes(start(), data)
    assert reply.startswith(b"HTTP/1.1 %d" % status)
    assert limit in reply


def test_a_body_at_the_limit_passes_and_another_wsgi_server_has_the_limit_too(limited):
    assert http.post(limited({"body-bytes": 100}).url, content=b" " * 100).status_code == 200
    assert create_app(limits={"body-bytes": 100}).test_client().post("/", data=b" " * 101).status_code == 413


def test_json_depth(start):
    agent = start()

    def nested(depth):
        return [nested(depth - 1)] if depth else "[" * 200 + '\\"'

    assert state(send(agent, parts=[{"data": nested(95)}])) == "completed"
    error = refusal(agent, "SendMessage", send_params(parts=[{"data": nested(96)}]))
    assert error["code"] == -32700
    assert "json-depth" in error["message"]
    assert agent.report() != ""


def test_scenario_size(limited):
    agent = limited({"scenario-bytes": 2000})
    assert "scenario-bytes" in http.put(agent.url + "_mock/scenario", content="description: " + "a" * 2000).text
    looped = {}
    looped["card"] = looped
    for bad, words in (({"description": "a" * 2000}, "scenario-bytes"), (looped, "json-depth")):
        with pytest.raises(ScenarioError, match=words):
            agent.use(bad)


def test_the_oldest_tasks_go_first_finished_before_unfinished(limited):
    agent = limited({"tasks": 3})
    ids = [send(agent, now=now)["id"] for now in (True, False, True, True)]
    assert [task["id"] for task in agent.tasks] == [ids[0], ids[2], ids[3]]
    rpc(agent, "ListTasks")
    ids.append(send(agent)["id"])
    assert [task["id"] for task in rpc(agent, "ListTasks")["tasks"]] == ids[:1:-1]


def test_task_bytes_and_the_stream_of_a_task_that_is_dropped(limited):
    agent = limited({"task-bytes": 25_000}, rules=[{"steps": ["hold"]}])
    with stream(agent, params=send_params("a" * 10_000)) as events:
        next(events)
        for _ in range(2):
            send(agent, "b" * 10_000, now=True)
        assert "task-bytes" in next(events)["error"]["message"]
    assert len(agent.tasks) == 2


@pytest.mark.parametrize("limits", [{"journal-entries": 2}, {"journal-bytes": 70_000}])
def test_the_journal_counts_what_it_drops(limited, limits):
    agent = limited(limits)
    for _ in range(5):
        send(agent, "a" * 10_000)
    journal = http.get(agent.url + "_mock/journal").json()
    assert [entry["seq"] for entry in journal["entries"]] == [4, 5]
    assert journal["dropped"] == 3


def test_push_configs(limited):
    agent = limited({"push-configs": 2})
    config = {"taskId": send(agent)["id"], "url": agent.url}
    replies = [post(agent, "CreateTaskPushNotificationConfig", config | {"id": name}).json() for name in "abac"]
    assert ["error" in reply for reply in replies] == [False, False, False, True]


@pytest.mark.parametrize(
    ("idle_seconds", "status", "kept"), [(3600, 429, ["full~1", "full~2"]), (0.000001, 200, ["full~1", "full~3"])]
)
def test_agents_and_the_idle_ones_that_make_room(limited, idle_seconds, status, kept):
    agent = limited({"agents": 2, "agent-idle-seconds": f"{idle_seconds:f}"})
    assert [http.get(f"{agent.url}agents/full~{n}/{CARD}").status_code for n in (1, 2, 1, 3)] == [200, 200, 200, status]
    assert [each["id"] for each in http.get(agent.url + "_mock/agents").json()["agents"]] == ["default", *kept]


def test_connections(limited):
    agent = limited({"connections": 3})
    with ExitStack() as stack:
        held = [stack.enter_context(connect(agent)) for _ in range(3)]
        refused = exchange_bytes(agent, b"")
        assert refused.startswith(b"HTTP/1.1 503")
        assert b"limit connections" in refused
        held[0].sendall(raw_request("ListTasks"))
        assert read_all(held[0]).startswith(b"HTTP/1.1 200")


@pytest.mark.parametrize(
    ("data", "reply"), [(b"", b""), (POST, b"HTTP/1.1 408"), (POST + b"Content-Length: 9\r\n\r\n{", b"HTTP/1.1 408")]
)
def test_silent_and_unfinished_requests_time_out(limited, data, reply):
    assert exchange_bytes(limited({"socket-seconds": 0.1}), data)[:12] == reply


def test_a_request_that_drips_does_not_keep_its_connection(limited):
    with connect(limited({"socket-seconds": 0.2})) as sock:
        sock.sendall(POST + b"X: ")
        sock.settimeout(0.02)
        for _ in range(1000):
            try:
                sock.sendall(b"a")
                assert sock.recv(12) == b"HTTP/1.1 408"
                return
            except TimeoutError:
                continue
    pytest.fail("the connection stayed open")


def test_every_unfinished_request_gets_its_408(limited):
    agent = limited({"socket-seconds": 1})
    with ExitStack() as stack:
        socks = []
        for _ in range(50):
            socks.append(stack.enter_context(connect(agent)))
            socks[-1].sendall(POST + b"X: ")
        assert [sock.recv(12) for sock in socks] == [b"HTTP/1.1 408"] * 50


def test_a_waiting_stream_is_not_timed_out(limited):
    agent = limited({"socket-seconds": 0.5}, rules=[{"steps": ["hold"]}])
    with stream(agent) as events:
        next(events)
        assert exchange_bytes(agent, b"") == b""  # this one has timed out meanwhile
        agent.advance()
        assert states(events) == ["completed"]


def test_a_subscriber_that_stops_reading_holds_up_nobody_and_is_cut_off(limited):
    flood = [{"artifact": {"id": "a", "text": "{{ 'a' * 1000000 }}"}}] * 20
    agent = limited({"socket-seconds": 1}, rules=[{"steps": ["hold", *flood]}])
    task = send(agent, now=True)
    with connect(agent) as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        deaf.sendall(raw_request("SubscribeToTask", {"id": task["id"]}))
        assert deaf.recv(12) == b"HTTP/1.1 200"
        agent.advance()
        assert states(streamed(agent, "SubscribeToTask", {"id": task["id"]}))[-1] == "completed"
        assert state(poll(agent, task)) == "completed"
        for _ in range(100):
            if agent.calls("SubscribeToTask")[0]["note"]:
                break
            exchange_bytes(agent, b"")  # lasts one timeout
        assert agent.calls("SubscribeToTask")[0]["note"] == "the client left"


def test_a_webhook_that_never_answers_times_out(limited):
    agent = limited({"webhook-seconds": 0.05})
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        send(agent, configuration={"taskPushNotificationConfig": {"url": f"http://127.0.0.1:{deaf.getsockname()[1]}/"}})
        assert ["timed out" in entry["error"]["message"] for entry in agent.wait_for("Webhook", 4, 20)] == [True] * 4


def test_a_websocket_has_a_bound_on_open_requests():
    with MockAgent({"interfaces": ["WEBSOCKET"], "rules": [{"steps": ["hold"]}]}) as agent:
        url = agent.card["supportedInterfaces"][0]["url"]
        with connect_websocket(url, subprotocols=["a2a.v1"], additional_headers=V1) as socket_:
            for number in range(257):
                socket_.send(json.dumps(envelope("SendMessage", send_params(), number)))
            reply = json.loads(socket_.recv(20))
    assert reply["id"] == 256
    assert "256 open requests" in reply["error"]["message"]


def test_a_follower_of_events_that_falls_behind_is_closed(start, monkeypatch):
    monkeypatch.setattr("mockagent.control.events._BACKLOG", 0)
    agent = start()
    with connect_websocket(agent.url.replace("http", "ws") + "_mock/events") as feed:
        assert state(send(agent)) == "completed"
        with pytest.raises(ConnectionClosed, match="1013"):
            feed.recv(20)


def test_the_memory_that_an_entry_keeps_counts_against_the_journal(start):
    remembers = [{"remember": {"log": "{{ memory.log }}{{ input.text }}"}, "reply": "ok"}]
    agent = start(rules=remembers, options={"limits": {"journal-bytes": "200KiB"}})
    for _ in range(40):
        post(agent, "SendMessage", send_params("x" * 1000, contextId="one"))
    assert 1 < len(agent.calls()) < 7  # each of the last ones keeps over 30 kB
