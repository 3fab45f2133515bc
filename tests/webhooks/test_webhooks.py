"""Webhook delivery on loopback, and the guard as a pure decision."""

import socket
from contextlib import ExitStack

import pytest

from mockagent import WebhookReceiver
from mockagent.webhooks.guard import Blocked, WebhookGuard
from tests.helpers import (
    isolated,
    refusal,
    rpc,
    send,
    send_params,
    state,
    states,
)

NAMES = {"app": ["172.18.0.3"], "public.test": ["203.0.113.9"], "mixed": ["10.0.0.1", "169.254.0.9"], "nowhere": []}


def hook(url, **fields):
    return {"taskPushNotificationConfig": {"url": url, **fields}}


def test_a_webhook_in_a_send_watches_the_task_through_a_wait(start, webhook_receiver):
    agent = start(rules=[{"steps": ["working", {"wait": "10ms"}, "artifact"]}])
    send(agent, now=True, configuration=hook(webhook_receiver.url))
    deliveries = webhook_receiver.wait_for(4)
    assert states(each["body"] for each in deliveries) == ["submitted", "working", "artifact", "completed"]
    assert deliveries[0]["headers"]["content-type"] == "application/a2a+json"
    assert agent.calls()[0]["operation"] == "SendMessage"


def test_a_receiver_that_hangs_holds_up_neither_the_task_nor_another_webhook(start, webhook_receiver):
    agent = start()
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        assert state(send(agent, configuration=hook(f"http://127.0.0.1:{deaf.getsockname()[1]}/"))) == "completed"
        send(agent, configuration=hook(webhook_receiver.url.replace("127.0.0.1", "localhost")))
        assert len(webhook_receiver.wait_for(4)) == 4
        agent.stop()


def test_a_redirect_is_journalled_and_not_followed(start):
    agent = start()
    with WebhookReceiver(status=307) as redirecting:
        send(agent, configuration=hook(redirecting.url))
        assert [entry["status"] for entry in agent.wait_for("Webhook", 4)] == [307] * 4
        assert len(redirecting.deliveries) == 4


def test_a_deleted_config_gets_nothing_more(start, webhook_receiver):
    agent = start(rules=[{"steps": ["working", "hold"]}])
    task = send(agent, now=True, configuration=hook(webhook_receiver.url + "gone", id="gone"))
    agent.wait_for("Webhook", 2)
    rpc(agent, "DeleteTaskPushNotificationConfig", {"taskId": task["id"], "id": "gone"})
    rpc(agent, "CreateTaskPushNotificationConfig", {"taskId": task["id"], "url": webhook_receiver.url + "kept"})
    agent.advance()
    assert [each["path"] for each in webhook_receiver.wait_for(3)] == ["/gone", "/gone", "/kept"]


def test_a_blocked_url_registers_but_does_not_watch(start, webhook_receiver, monkeypatch):
    def block(self, url):
        raise Blocked("blocked. Start the mock with --webhook-hosts private")

    monkeypatch.setattr(WebhookGuard, "addresses", block)
    agent = start()
    send(agent, now=True, configuration=hook(webhook_receiver.url))
    (entry,) = agent.wait_for("Webhook")
    assert entry["status"] is None
    assert "--webhook-hosts private" in entry["error"]["message"]
    assert states(agent.tasks) == ["submitted"]
    assert webhook_receiver.deliveries == []


@pytest.mark.parametrize(
    "config",
    [
        {"url": "ftp://localhost/"},
        {"url": "/x"},
        {"url": "http://localhost:x/"},
        {"url": "http://localhost/", "token": "a\r\nB: c"},
    ],
)
def test_an_unusable_config_is_refused(start, config):
    agent = start()
    assert refusal(agent, "SendMessage", send_params(configuration=hook(**config)))["code"] == -32602
    assert agent.tasks == []


@pytest.mark.parametrize(
    ("allowed", "host", "addresses"),
    [
        ("loopback", "localhost", ["127.0.0.1", "::1"]),
        ("loopback", "127.8.0.1", ["127.8.0.1"]),
        ("loopback", "[::ffff:127.0.0.1]", ["127.0.0.1"]),
        ("private", "app", ["172.18.0.3"]),
        ("private", "[fd00::1]", ["fd00::1"]),
        ("private, Public.Test", "public.test", ["203.0.113.9"]),
    ],
)
def test_the_guard_allows(allowed, host, addresses):
    assert WebhookGuard(allowed, NAMES.__getitem__).addresses(f"http://{host}:81/") == addresses


@pytest.mark.parametrize(
    ("allowed", "host", "words"),
    [
        ("loopback", "unlooked.test", "--webhook-hosts unlooked.test"),
        ("loopback", "localhost.unlooked.test", "--webhook-hosts"),
        ("loopback", "localhost@unlooked.test", "--webhook-hosts"),
        ("loopback", "2130706433", "--webhook-hosts"),
        ("loopback", "10.0.0.1", "--webhook-hosts private"),
        ("private", "public.test", "--webhook-hosts public.test"),
        ("private", "mixed", "never allowed"),
        ("private", "nowhere", "does not resolve"),
        ("private", "0.0.0.0", "never allowed"),
        ("private", "[::ffff:169.254.0.9]", "never allowed"),
        ("169.254.0.9", "169.254.0.9", "never allowed"),
        ("private", "[fe80::1]", "never allowed"),
    ],
)
def test_the_guard_blocks(allowed, host, words):
    with pytest.raises(Blocked, match=words):
        WebhookGuard(allowed, NAMES.__getitem__).addresses(f"http://{host}/")


def test_hung_receivers_hold_up_no_other_agent(start, webhook_receiver, monkeypatch):
    monkeypatch.setattr("mockagent.webhooks.queues.MOST_AT_ONCE", 2)
    server = start(options={"limits": {"webhook-seconds": 100}})
    with ExitStack() as stack:
        silent = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        for _ in range(3):
            send(
                server,
                configuration={"taskPushNotificationConfig": {"url": f"http://127.0.0.1:{silent.getsockname()[1]}"}},
            )
        send(isolated(server, "full"), configuration={"taskPushNotificationConfig": {"url": webhook_receiver.url}})
        assert len(webhook_receiver.wait_for(4, 20)) == 4
