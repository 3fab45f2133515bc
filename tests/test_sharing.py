"""One server for many tests: no agent, scenario or client may cost the others their service."""

import gc
import json
import select
import socket
import subprocess
import weakref
from contextlib import ExitStack, closing

import grpc
import pytest
from a2a.types import a2a_pb2, a2a_pb2_grpc
from google.protobuf.json_format import ParseDict

from mockagent.scenario import fake
from mockagent.server.options import Options
from mockagent.server.server import Server
from tests.helpers import CARD, connect, http, post, raw_request, read_all, refusal, rpc, send, send_params, serving


@pytest.fixture
def shared():
    """A server on which a scenario's failure does not fail the test."""
    with closing(Server("full", Options())) as server:
        yield server


def isolated(server, scenario):
    return http.post(server.url + "_mock/agents", json=scenario).raise_for_status().json()["url"]


def test_a_deleted_agent_frees_its_tasks_and_journal_at_once():
    with closing(Server("full", Options())) as server:
        url = isolated(server, {"faults": [{"delay": "0"}]})
        agent = list(server.context.fleet)[1]
        gc.disable()
        try:
            send(url)
            tasks = weakref.ref(agent._state.tasks)
            http.delete(server.url + "_mock/agents/" + agent.id)
            assert tasks() is None
        finally:
            gc.enable()
        assert agent.journal.entries() == []


def test_a_log_that_nobody_reads_holds_up_nothing():
    with serving(stderr=subprocess.PIPE) as server, connect(server) as sock:
        request = b"GET /%b HTTP/1.1\r\nHost: localhost\r\n\r\n" % (b"a" * 400)
        for _ in range(2500):
            sock.sendall(request)
            assert sock.recv(65536).startswith(b"HTTP/1.1 404")
        assert any("lines were dropped" in line for line in server.stderr)
        for _ in range(500):
            sock.sendall(request)
            sock.recv(65536)
        server.terminate()
        assert server.wait(20) == 0


def test_a_seed_gives_every_agent_the_same_chance_and_text(start):
    keys = {"seed": 7, "rules": [{"reply": "{{ fake.name() }} {{ fake.color() }}"}]}
    keys["faults"] = [{"when": {"operation": "ListTasks"}, "probability": 0.5, "http": 503}]
    local = start(**keys)

    def run(url):
        reply = rpc(url, "SendMessage", send_params())["message"]
        return reply["messageId"], (reply["parts"][0]["text"], *(post(url, "ListTasks").status_code for _ in range(12)))

    ids, runs = zip(*map(run, [local.url, isolated(local, keys), isolated(local, keys)]), strict=True)
    assert len(set(ids)) == 3
    assert len(set(runs)) == 1


@pytest.mark.filterwarnings("ignore")
def test_every_generator_that_does_not_read_the_time_follows_the_seed():
    def given(name):
        try:
            return fake.Fake("seed").generator(name, lambda: None)()
        except (TypeError, ImportError):  # it needs an argument, or another package
            return None

    by_the_time = ("time", "date", "iso8601", "uuid1", "uuid7", "profile", "am_pm", "passport")
    names = [name for name in fake.generators() if not any(word in name for word in by_the_time)]
    assert [name for name in names if given(name) != given(name)] == []


def test_agents_of_one_test_have_different_ids(mock_agent_factory):
    first, second = (send(mock_agent_factory("emissar")) for _ in range(2))
    assert first["id"] == "b7878a30-77df-4a25-a47b-594af69d1d78"
    assert not {first["id"], first["contextId"]} & {second["id"], second["contextId"]}


def test_a_full_server_names_the_remedies_and_one_call_clears_it(start):
    url = start(options={"limits": {"agents": 2}}).url
    *_, refused = (http.get(f"{url}agents/full~{number}/{CARD}") for number in range(3))
    assert refused.status_code == 429
    assert "DELETE _mock/agents all" in refused.text
    assert [each["idleSeconds"] >= 0 for each in http.get(url + "_mock/agents").json()["agents"]] == [True] * 3
    assert http.delete(url + "_mock/agents").status_code == 204
    assert [each["id"] for each in http.get(url + "_mock/agents").json()["agents"]] == ["default"]


BIG = "('a' * 900000)"


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("'{:>300000000}'['format']('a')", "1 MiB"),
        ("'{:>{}}'['format']('a', 300000000)", "1 MiB"),
        ("'{0:>{1}{1}{1}}'['format']('a', 300)", "width"),
        ("['{a:>300000000}'.format_map][0]({'a': 1})", "1 MiB"),
        ("fake.random_elements(['x' * 500000], length=5000)", "1 MiB"),
        ("fake.sentence(90000, ext_word_list=['x' * 5000])", "1 MiB"),
        ("fake.texts(100000)", "1 MiB"),
        (f"({' ~ '.join([BIG] * 30)}) | length", "1 MiB"),
        (f"[{', '.join([BIG] * 30)}] | join | length", "1 MiB"),
        ("}}{{".join([f"{BIG} | list | sort | length"] * 400), "limit of 2 s"),
    ],
    ids=lambda value: value[:40],
)
def test_a_template_is_refused_by_the_limit_that_it_passes(shared, expression, words):
    url = isolated(shared, {"rules": [{"reply": f"{{{{ {expression} }}}}"}]})
    assert words in refusal(url, "SendMessage", send_params())["message"]


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("'{:>3}'['format']('a')", "  a"),
        ("'%300000000d' is divisibleby(1)", "false"),
        ("4 is even and [1, {'a': 2 + 3}][1].a ~ 'x'", "5x"),
        (f"{BIG}.strip('b' * 900000 ~ 'a') ~ '-a-' | trim('-')", "a"),
    ],
)
def test_a_template_within_the_limits_keeps_its_meaning(start, expression, text):
    agent = start(rules=[{"reply": f"{{{{ {expression} }}}}"}])
    assert rpc(agent, "SendMessage", send_params())["message"]["parts"] == [{"text": text}]


def test_a_regex_from_the_network_has_a_time_limit_and_the_meaning_of_re(shared):
    rules = [{"when": {"regex": pattern}, "reply": pattern} for pattern in ("^b{e<=1}$", "(a+)+$")]
    url = isolated(shared, {"rules": rules})
    assert "limit of 2 s" in refusal(url, "SendMessage", send_params("a" * 40 + "!"))["message"]
    assert [next(iter(rpc(url, "SendMessage", send_params(text)))) for text in ("b{e<=1}", "c", "aa")] == [
        "message",
        "task",
        "message",
    ]


@pytest.mark.parametrize(
    ("pattern", "words"),
    [("(", "not a regular expression"), ("(?i)" + "[\\0-\\uffff]" * 50000, "limit of 2 s")],
    ids=["bad", "slow"],
)
def test_a_regex_from_the_network_is_compiled_within_that_limit(start, pattern, words):
    assert words in http.put(start().url + "_mock/scenario", json={"rules": [{"when": {"regex": pattern}}]}).text


def test_each_old_webhook_shows_the_task_as_it_was_then(start, webhook_receiver):
    agent = start(
        "legacy-v03", rules=[{"steps": [{"status": "working", "text": "On it"}, {"artifact": {"chunks": 2}}]}]
    )
    message = {"messageId": "m", "role": "user", "parts": [{"text": "ab"}]}
    params = {"message": message, "configuration": {"pushNotificationConfig": {"url": webhook_receiver.url}}}
    rpc(agent, "message/send", params, {"A2A-Version": "0.3"})
    tasks = [each["body"] for each in webhook_receiver.wait_for(5)]
    assert [task["status"]["state"] for task in tasks] == ["submitted", "working", "working", "working", "completed"]
    assert [len(task["artifacts"][0]["parts"]) if "artifacts" in task else 0 for task in tasks] == [0, 0, 1, 2, 2]
    assert [len(task["history"]) for task in tasks] == [1, 1, 1, 1, 2]


def test_the_journal_tells_what_a_grpc_client_got(start):
    deep = 1
    for _ in range(60):
        deep = {"a": deep}
    agent = start("grpc", rules=[{"reply": {"data": deep}}])
    with grpc.insecure_channel(agent.card["supportedInterfaces"][0]["url"]) as channel:
        request = ParseDict(send_params(), a2a_pb2.SendMessageRequest())
        with pytest.raises(grpc.RpcError, match="does not fit protobuf") as caught:
            a2a_pb2_grpc.A2AServiceStub(channel).SendMessage(request, metadata=[("a2a-version", "1.0")])
    (entry,) = agent.calls()
    assert caught.value.code() == grpc.StatusCode.INTERNAL
    assert [entry["status"], entry["error"]["name"], entry["response"]] == [500, "Internal", None]


def test_the_registry_opens_no_port(start):
    (found, _) = http.get(start().url + "registry?binding=GRPC").json()["agents"]
    assert found["card"]["supportedInterfaces"][0]["url"] == "127.0.0.1:0"
    assert http.get(found["url"] + CARD).json()["supportedInterfaces"][0]["url"] != "127.0.0.1:0"


def test_a_steady_reader_gets_a_reply_that_takes_longer_than_the_limit(start):
    agent = start(options={"limits": {"socket-seconds": 1}})
    with connect(agent) as sock, socket.create_server(("127.0.0.1", 0)) as metronome:
        sock.sendall(raw_request("SendMessage", send_params("a" * 3_000_000)))
        received = b""
        for _ in range(50):  # 400 KB a second, for 2.5 s
            received += sock.recv(20_000)
            select.select([metronome], [], [], 0.05)
        assert json.loads((received + read_all(sock)).partition(b"\r\n\r\n")[2])["result"]


@pytest.mark.parametrize("method", ["SendMessage", "SendStreamingMessage"])
def test_a_client_that_half_closes_gets_the_whole_reply(start, method):
    with connect(start(rules=[{"steps": [{"wait": "50ms"}, {"wait": "50ms"}]}])) as sock:
        sock.sendall(raw_request(method, send_params()))
        sock.shutdown(socket.SHUT_WR)
        reply = read_all(sock)
    assert reply.startswith(b"HTTP/1.1 200")
    assert b"TASK_STATE_COMPLETED" in reply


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
