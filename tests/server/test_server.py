"""The socket server, and the app on another WSGI server."""

import gc
import os
import select
import socket
import threading

import pytest
from flask import Flask, request, session, url_for

from mockagent import MockAgent, create_app
from tests.helpers import (
    CARD,
    V1,
    connect,
    envelope,
    exchange_bytes,
    http,
    post,
    raw_request,
    read_all,
    send,
    send_params,
)


def test_pipelined_requests_share_a_connection(start):
    reply = exchange_bytes(start(), raw_request("ListTasks", extra=b"") * 2 + raw_request("ListTasks"))
    assert reply.count(b'"totalSize":0') == 3


def test_an_h2c_upgrade_is_ignored_and_its_body_read(start):
    extra = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AA\r\n"
    reply = exchange_bytes(start(), raw_request("SendMessage", send_params(), extra) + raw_request("ListTasks"))
    assert reply.count(b"HTTP/1.1 200") == 2
    assert b'"totalSize":1' in reply


def test_a_chunked_body_after_100_continue(start):
    body = b'{"jsonrpc":"2.0","id":1,"method":"ListTasks"}'
    with connect(start()) as sock:
        head = b"A2A-Version: 1.0\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
        sock.sendall(b"POST / HTTP/1.1\r\nHost: a\r\n" + head)
        assert sock.recv(99) == b"HTTP/1.1 100 Continue\r\n\r\n"
        sock.sendall(b"5\r\n%b\r\n%x\r\n%b\r\n0\r\n\r\n" % (body[:5], len(body) - 5, body[5:]))
        assert b'"totalSize":0' in read_all(sock)


def test_http_10_and_head(start):
    agent = start()
    head, _, body = exchange_bytes(agent, b"HEAD /%b HTTP/1.0\r\n\r\n" % CARD.encode()).partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 200")
    assert body == b""
    streamed = exchange_bytes(agent, raw_request("SendStreamingMessage", send_params()).replace(b"/1.1", b"/1.0"))
    assert streamed.partition(b"\r\n\r\n")[2].startswith(b"data: ")


@pytest.mark.parametrize(
    "data",
    [
        b"nonsense\r\n\r\n",
        b"\x16\x03\x01\x02\x00",
        b"GET / HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
        b"GET / HTTP/1.0\r\nHost: a b\r\n\r\n",
    ],
)
def test_a_bad_request_gets_400_and_others_carry_on(start, data):
    agent = start()
    assert exchange_bytes(agent, data).startswith(b"HTTP/1.1 400")
    assert send(agent)["id"]


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="counts descriptors in /proc")
def test_100_cycles_with_open_streams_leak_no_thread_or_descriptor():
    scenario = {"extends": "full", "pace": "clock", "rules": [{"steps": ["working", {"wait": "1h"}]}]}
    upgrade = b"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    upgrade += b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"

    def cycle():
        with MockAgent(scenario) as agent, connect(agent) as streaming, connect(agent) as blocked:
            with connect(agent) as following, connect(agent):
                hook = {"taskPushNotificationConfig": {"url": agent.url + "hook"}}
                streaming.sendall(raw_request("SendStreamingMessage", send_params(configuration=hook)))
                blocked.sendall(raw_request("SendMessage", send_params()))
                following.sendall(b"GET /_mock/events HTTP/1.1\r\nHost: localhost\r\n" + upgrade)
                assert streaming.recv(12) == b"HTTP/1.1 200"
                assert following.recv(12) == b"HTTP/1.1 101"
                agent.wait_for("SendMessage")
            agent.stop()

    def census():
        return set(threading.enumerate()), set(os.listdir("/proc/self/fd"))

    cycle()
    gc.collect()
    threads, descriptors = census()
    for _ in range(100):
        cycle()
    assert census()[0] <= threads
    assert len(census()[1]) <= len(descriptors)


def test_create_app_is_a_plain_flask_app():
    client = create_app("streaming-only").test_client()
    assert client.get(CARD).json["supportedInterfaces"][0]["url"] == "http://localhost/"
    reply = client.post("/", json=envelope("SendStreamingMessage", send_params()), headers=V1)
    assert reply.data.count(b"data: ") == 4
    assert client.put("/_mock/scenario", data="emissar").json["name"] == "emissar"


def test_the_app_takes_routes_and_hooks_like_any_other():
    app = create_app()
    app.add_url_rule("/mine/<name>", "mine", lambda name: name)

    @app.after_request
    def sign(response):
        response.headers["X-Mine"] = url_for("mine", name="a")
        return response

    replies = [app.test_client().get(path) for path in ("/mine/b", CARD)]
    assert replies[0].text == "b"
    assert replies[1].json["name"] == "emissar"
    assert replies[1].headers["X-Mine"] == "/mine/a"


def test_a_users_route_can_keep_a_session_and_hooks_see_all_traffic():
    app, seen = create_app(), []
    app.secret_key = "a secret"
    app.before_request(lambda: seen.append(request.path))

    @app.get("/visits")
    def visits():
        session["visits"] = session.get("visits", 0) + 1
        return str(session["visits"])

    client = app.test_client()
    assert [client.get("/visits").text for _ in range(2)] == ["1", "2"]
    for path in ("/" + CARD, "/_mock/health", "/nothing"):
        client.open(path, method="PROPFIND")
    assert seen[2:] == ["/" + CARD, "/_mock/health", "/nothing"]
    assert type(app) is Flask


def test_a_request_that_blocks_without_warning_holds_up_no_other():
    entered, released = threading.Event(), threading.Event()

    def log(line):
        if "ListTasks" in line:
            entered.set()
            released.wait(20)

    with MockAgent(log=log) as agent, connect(agent) as blocked:
        blocked.sendall(raw_request("ListTasks"))
        assert entered.wait(20)
        assert send(agent)["id"]
        assert not select.select([blocked], [], [], 0)[0]
        released.set()
        assert b'"totalSize":0' in read_all(blocked)


def test_http_details(start):
    agent = start()
    refused = http.get(agent.url)
    assert refused.status_code == 405
    assert refused.headers["Allow"] == "POST"
    assert exchange_bytes(agent, b"GET /llms.txt HTTP/1.1\r\n\r\n").startswith(b"HTTP/1.1 400")
    extended = post(agent, "GetExtendedAgentCard", headers={"Authorization": "Bearer a"})
    assert extended.headers["Cache-Control"] == "private, max-age=60"


@pytest.mark.parametrize("method", ["SendMessage", "SendStreamingMessage"])
def test_a_client_that_half_closes_gets_the_whole_reply(start, method):
    with connect(start(rules=[{"steps": [{"wait": "50ms"}, {"wait": "50ms"}]}])) as sock:
        sock.sendall(raw_request(method, send_params()))
        sock.shutdown(socket.SHUT_WR)
        reply = read_all(sock)
    assert reply.startswith(b"HTTP/1.1 200")
    assert b"TASK_STATE_COMPLETED" in reply
