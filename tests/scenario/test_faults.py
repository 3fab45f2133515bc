"""Each fault, by what the client sees on a real socket, and how faults stack."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import httpx
import pytest

from mockagent import MockAgent, ScenarioError
from mockagent.agent.call.call import Base, Call, Caller, Decoded, HttpFields
from mockagent.agent.call.waiter import Waiter
from mockagent.agent.faults.trigger import Trigger
from mockagent.scenario.loader import Loader
from mockagent.scenario.matcher import Matching
from mockagent.server.options import Options
from mockagent.server.server import Server
from tests.helpers import (
    CARD,
    answer,
    connect,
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
from tests.peers import Refused

STREAMS = {"operation": "SendStreamingMessage"}
STREAM_REQUEST = raw_request("SendStreamingMessage", send_params("héllo"))
CHUNKED = [{"steps": ["working", {"artifact": {"chunks": 5}}]}]


def statuses(agent, count):
    return [post(agent, "ListTasks").status_code for _ in range(count)]


def body_of(agent):
    """A stream's body as the server chunked it."""
    rest, chunks = exchange_bytes(agent, STREAM_REQUEST).partition(b"\r\n\r\n")[2], []
    while size := int(rest[: rest.index(b"\r\n")], 16):
        rest = rest.partition(b"\r\n")[2]
        chunks.append(rest[:size])
        rest = rest[size + 2 :]
    return chunks


def test_a_delay_is_silence_before_the_headers_which_a_reset_ends(start):
    agent = start(faults=[{"delay": "1h"}])
    with connect(agent) as sock:
        sock.sendall(raw_request("SendMessage", send_params()))
        assert agent.wait_for("SendMessage")[0]["faults"] == ["delay"]
        sock.setblocking(False)
        with pytest.raises(BlockingIOError):
            sock.recv(1)
        sock.setblocking(True)
        agent.reset()
        assert b"was reset" in read_all(sock)
        assert agent.tasks == []


def test_a_delay_between_events_leaves_the_task_at_the_first(start):
    agent = start(faults=[{"delay": {"each": "1h"}}])
    with stream(agent) as events:
        assert state(next(events)) == "submitted"
        assert state(send(agent)) == "completed"
        assert states(agent.tasks) == ["submitted", "completed"]


def test_delays_add():
    faults = [{"delay": "1h"}, {"delay": {"before": "30m", "each": "2h"}}]
    with closing(Server({"extends": "full", "faults": faults}, Options())) as server, ThreadPoolExecutor() as pool:
        agent = server.context.fleet.default
        with ExitStack() as stack:
            opened = pool.submit(stack.enter_context, stream(server.url))
            http.get(server.url + "_mock/journal?count=1&timeout=20")
            agent.advance_time(89 * 60)
            assert http.get(server.url + "_mock/tasks").json()["tasks"] == []
            agent.advance_time(60)
            events = opened.result(20)
            assert state(next(events)) == "submitted"
            agent.advance_time(2 * 3600)
            assert state(next(events)) == "working"


def test_http_replaces_the_reply_and_skips_the_operation(start):
    reply = {
        "status": 302,
        "headers": {"Location": "{{ base.url }}x\r\nEvil: {{ input.text }}"},
        "body": {"port": "{{ base.port }}"},
    }
    agent = start(faults=[{"http": reply}])
    response = post(agent, "SendMessage", send_params())
    assert response.status_code == 302
    assert response.json() == {"port": response.url.port}
    assert agent.tasks == []
    assert response.headers["Location"] == f"{agent.url}x Evil: hello"
    assert http.get(agent.url + CARD).status_code == 200


async def test_errors_come_at_once_or_mid_stream_on_every_binding(meet):
    late = {"when": {"text": "late"}, "error": {"code": "Internal", "afterEvents": 2}}
    agent, peer = await meet(faults=[late, {"when": {"text": "now"}, "error": -32006}])
    assert await peer.code("SendMessage", send_params("now")) == -32006
    assert agent.tasks == []
    events = peer.stream("SendStreamingMessage", send_params("late"))
    assert states([await anext(events), await anext(events)]) == ["submitted", "working"]
    with pytest.raises(Refused, match="Internal error, as the scenario asks"):
        await anext(events)
    assert states(agent.tasks) == ["working"]
    assert agent.calls("SendStreamingMessage")[0]["error"]["code"] == -32603


def test_an_immediate_error_can_be_an_event(start):
    agent = start(faults=[{"error": {"code": -32050, "as": "event", "message": "No {{ input.text }}"}}])
    (event,) = streamed(agent)
    assert event["error"]["code"] == -32050
    assert event["error"]["message"] == "No hello"


async def test_an_early_close_on_every_binding(meet):
    agent, peer = await meet("stream-ends-early")
    assert states(await peer.events("SendStreamingMessage", send_params())) == ["submitted", "working"]
    assert states(agent.tasks) == ["working"]


@pytest.mark.parametrize("how", ["reset", "cut"])
async def test_a_broken_stream_on_every_binding_that_can(meet, way, how):
    _, peer = await meet(faults=[{"drop": {"afterEvents": 2, "how": how}}])
    if way.startswith("GRPC"):
        assert len(await peer.events("SendStreamingMessage", send_params())) == 4
    else:
        with pytest.raises(Refused, match=r"Network communication error|closed with 1006"):
            await peer.events("SendStreamingMessage", send_params())


@pytest.mark.parametrize("options", [{}, {"tls": True}])
def test_a_reset_is_a_tcp_reset(start, options):
    agent = start("stream-reset", options)
    with pytest.raises(httpx.ReadError, match="reset") if not options else pytest.raises(httpx.TransportError):
        streamed(agent)
    assert len(agent.calls()[0]["events"]) == 2


def test_a_cut_ends_mid_body_and_a_close_ends_cleanly(start):
    replies = [
        exchange_bytes(start(faults=[{"drop": {"afterEvents": 1, "how": how}}]), STREAM_REQUEST)
        for how in ("cut", "close")
    ]
    assert [(reply.count(b"data: "), reply.endswith(b"0\r\n\r\n")) for reply in replies] == [(1, False), (1, True)]


def test_a_drop_after_bytes_and_after_no_event(start):
    assert b"".join(body_of(start(faults=[{"drop": {"afterBytes": 10, "how": "close"}}]))) == b'data: {"js'
    assert body_of(start(faults=[{"drop": {"afterEvents": 0, "how": "close"}}])) == []


@pytest.mark.parametrize(
    ("drop", "error", "words"),
    [
        ("reset", httpx.ReadError, "reset"),
        ("close", httpx.RemoteProtocolError, "without sending a response"),
        ("cut", httpx.RemoteProtocolError, "without sending complete message body"),
        ({"afterBytes": 9, "how": "close"}, json.JSONDecodeError, "Unterminated"),
    ],
)
def test_a_plain_call_is_performed_and_its_reply_dropped(start, drop, error, words):
    agent = start(faults=[{"drop": drop}])
    with pytest.raises(error, match=words):
        send(agent)
    assert states(agent.tasks) == ["completed"]


def test_a_stall_keeps_the_connection_open_and_the_task_at_rest(start):
    agent = start("stream-stalls")
    with stream(agent) as events:
        task = next(events)["task"]
        assert state(next(events)) == "working"
        assert states(agent.tasks) == ["working"]
        assert state(poll(agent, task)) == "completed"
        assert agent.calls()[0]["open"]
        agent.reset()
        with pytest.raises(httpx.RemoteProtocolError):
            next(events)


def test_a_task_can_finish_while_the_client_is_away(start):
    agent = start("finishes-while-away", rules=[{"steps": ["working", "hold", "artifact"]}])
    with pytest.raises(httpx.RemoteProtocolError):
        streamed(agent)
    (task,) = agent.tasks
    assert answer(task) == "hello"
    assert refusal(agent, "SubscribeToTask", {"id": task["id"]})["code"] == -32004


def test_after_any_drop_a_client_assembles_the_exact_answer_200_times_in_a_row(start):
    drops = [{"afterEvents": events, "how": how} for events in range(1, 8) for how in ("reset", "cut", "close")]
    faults = [{"when": STREAMS | {"text": f"<{number}>"}, "drop": drop} for number, drop in enumerate(drops)]
    agent = start(rules=CHUNKED, faults=faults)
    for round_number in range(200):
        number = round_number % len(drops)
        text, seen = f"round {round_number} with <{number}>", []
        try:
            with stream(agent, params=send_params(text)) as events:
                seen.extend(events)
        except httpx.TransportError:
            assert drops[number]["how"] != "close"
        assert len(seen) == drops[number]["afterEvents"]
        task = seen[0]["task"]
        if round_number % 2:
            assert answer([poll(agent, task), poll(agent, task)][-1]) == text
        else:
            snapshot, *rest = streamed(agent, "SubscribeToTask", {"id": task["id"]})
            assert answer(snapshot["task"]) == chunks_in(seen)
            assert chunks_in(seen + rest) == text


def chunks_in(events):
    return answer({"artifacts": [each["artifactUpdate"]["artifact"] for each in events if "artifactUpdate" in each]})


def test_sse_framings_stack_in_order(start):
    faults = [{"sse": {"newline": "cr", "comments": True}}, {"sse": {"newline": "crlf", "chunkBytes": 1}}]
    chunks = body_of(start(faults=faults))
    body = b"".join(chunks)
    assert {len(chunk) for chunk in chunks} == {1}
    assert body.count(b"\n") == body.count(b"\r\n")
    assert body.startswith(b": keep-alive\r\n\r\n")


def test_truncate_halves_the_data_of_one_event(start):
    whole = body_of(start(faults=[{"sse": {"truncate": 99}}]))
    first, second, *rest = body_of(start(faults=[{"sse": {"truncate": 2}}]))
    assert [len(event) for event in (first, *rest)] == [len(event) for event in (whole[0], *whole[2:])]
    assert second.startswith(b'data: {"jsonrpc"')
    assert second.endswith(b"\n\n")
    assert len(second.removeprefix(b"data: ").strip()) == len(whole[1].removeprefix(b"data: ").strip()) // 2


def test_the_other_sse_framings(start):
    assert b"\n" not in b"".join(body_of(start("sse-cr")))
    assert body_of(start("sse-multiline"))[1].startswith(
        b'event: message\nid: 2\nretry: 1000\ndata: {\ndata:  "jsonrpc"'
    )
    assert min(map(len, body_of(start("sse-huge-event")))) > 100_000
    assert chunks_in(streamed(start("sse-huge-event"))) == "hello"


def test_patches_apply_to_each_result_in_order(start):
    first = {"task": {"history": None, "x": 1, "status": {"state": "TASK_STATE_ODD"}}}
    agent = start(faults=[{"patch": first}, {"patch": {"task": {"x": "{{ task.id }}"}}}])
    task = send(agent)
    assert state(task) == "odd"
    assert "history" not in task
    assert task["x"] == task["id"]
    assert agent.calls()[0]["response"] == {"task": task}
    assert states(agent.tasks) == ["completed"]


def test_faults_reach_the_card_only_by_name(start):
    named = {"when": {"operation": "GetAgentCard"}}
    agent = start(faults=[named | {"times": 1, "http": 503}, named | {"skip": 1, "times": 1, "patch": {"name": None}}])
    refused, patched, plain = (http.get(agent.url + CARD) for _ in range(3))
    assert refused.status_code == 503
    assert "name" not in patched.json()
    assert "name" in plain.json()
    assert patched.headers["ETag"] != plain.headers["ETag"]


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        (
            {"webhook": "duplicate", "when": {"state": "working"}},
            ["submitted", "working", "working", "artifact", "completed"],
        ),
        ({"webhook": "omit", "when": {"state": "submitted"}}, ["working", "artifact", "completed"]),
        ({"webhook": "omit", "when": {"text": "hello"}, "skip": 1, "times": 2}, ["submitted", "completed"]),
    ],
)
def test_webhooks_are_doubled_and_lost(start, webhook_receiver, fault, expected):
    send(start(faults=[fault]), configuration={"taskPushNotificationConfig": {"url": webhook_receiver.url}})
    assert states(each["body"] for each in webhook_receiver.wait_for(len(expected))) == expected


def test_a_webhook_with_the_wrong_token(start, webhook_receiver):
    config = {"url": webhook_receiver.url, "token": "t", "authentication": {"scheme": "Bearer", "credentials": "c"}}
    send(start(faults=[{"webhook": "wrong-token", "times": 1}]), configuration={"taskPushNotificationConfig": config})
    headers = [
        (each["headers"]["x-a2a-notification-token"], each["headers"]["authorization"])
        for each in webhook_receiver.wait_for(2)
    ]
    assert headers[:2] == [("wrong-token", "Bearer wrong-token"), ("t", "Bearer c")]


def test_skip_and_times_and_the_loser_keeps_its_times(start):
    agent = start(faults=[{"skip": 1, "times": 2, "http": 503}, {"skip": 1, "times": 1, "http": 429}])
    assert statuses(agent, 5) == [200, 503, 503, 429, 200]
    agent.use(agent.scenario)
    assert statuses(agent, 2) == [200, 503]


def test_times_is_exact_when_two_requests_are_counted_at_once():
    trigger = Trigger(Loader().load({"faults": [{"times": 1, "probability": 1, "http": 503}]}).scenario.faults)
    fields = HttpFields(method="POST", path="/", base=Base("http://a/", "a", 80), headers={}, query={})
    plain = Call(http=fields, caller=Caller(Waiter()))
    call = plain.over("JSONRPC", "", Decoded(operation="ListTasks", sent={}))
    both = threading.Barrier(2, timeout=0.2)

    def draw():
        """Between the test of `times` and its count. Only the lock keeps the two threads from meeting here."""
        with suppress(threading.BrokenBarrierError):
            both.wait()
        return 0

    with ThreadPoolExecutor(2) as pool:
        assert sorted(
            len(due)
            for due, _ in (pool.map(trigger.due, [call] * 2, [Matching(call.subject())] * 2, [draw] * 2, [True] * 2))
        ) == [0, 1]


def test_chance_is_seeded_and_leaves_ids_alone(start):
    faults = [{"when": {"operation": "ListTasks"}, "probability": 0.5, "http": 503}]
    one, two, other = start(faults=faults), start(faults=faults), start(faults=faults, seed=1)
    pattern = statuses(one, 30)
    assert statuses(two, 30) == pattern != statuses(other, 30)
    assert set(pattern) == {200, 503}
    with MockAgent("full") as plain:
        assert send(one)["id"] == send(plain)["id"]


def test_a_switch_goes_first_and_brings_its_own_faults(start):
    target = {"extends": "emissar", "faults": [{"times": 1, "http": 418}]}
    agent = start(faults=[{"http": 503}, {"skip": 1, "switch": target}])
    assert statuses(agent, 3) == [503, 418, 200]
    assert agent.calls()[1]["faults"] == ["switch", "http"]
    assert agent.card["capabilities"]["streaming"] is False


def test_two_requests_that_trigger_one_switch_make_it_once(start, monkeypatch):
    agent = start(faults=[{"switch": {"extends": "full", "faults": [{"times": 1, "http": 418}]}}])
    load_switch = Loader.load_switch
    overtaking = []

    def load_after_another_request(*arguments):
        monkeypatch.setattr(Loader, "load_switch", load_switch)
        overtaking.extend(statuses(agent, 1))
        return load_switch(*arguments)

    monkeypatch.setattr(Loader, "load_switch", load_after_another_request)
    assert statuses(agent, 1) == [200]  # a second switch would count `times` afresh
    assert overtaking == [418]


def test_a_switch_can_take_the_interface_away(start):
    assert statuses(start(faults=[{"switch": "rest-only"}]), 2) == [404, 404]


def test_files_may_switch_to_each_other(start, tmp_path):
    for name, other in (("a", "b"), ("b", "a")):
        (tmp_path / f"{name}.yaml").write_text(f"faults: [switch: {other}]")
    with MockAgent(tmp_path / "a.yaml") as agent:
        assert [rpc(agent, "ListTasks") and agent.scenario["name"] for _ in range(3)] == ["b", "a", "b"]


def test_card_changes_after_the_first_task(start):
    agent = start("card-changes")
    tag = {"If-None-Match": http.get(agent.url + CARD).headers["ETag"]}
    assert http.get(agent.url + CARD, headers=tag).status_code == 304
    assert state(poll(agent, streamed(agent)[0]["task"])) == "completed"
    card = http.get(agent.url + CARD, headers=tag).json()
    assert card["name"] == "card-changes"
    assert card["capabilities"]["streaming"] is False
    assert refusal(agent, "SendStreamingMessage", send_params())["code"] == -32004


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"faults": [{"dealy": "1s"}]}, 'faults[0]: unknown key "dealy". Did you mean "delay"?'),
        ({"faults": [{"delay": "1s", "http": 503}]}, "has delay and http"),
        ({"faults": [{"times": 1}]}, "exactly one of"),
        ({"faults": [{"when": {"binding": "GRPC"}, "http": 503}]}, "GRPC cannot express"),
        ({"faults": [{"when": {"binding": ["JSONRPC", "WEBSOCKET"]}, "sse": {"comments": True}}]}, "WEBSOCKET cannot"),
        ({"interfaces": ["GRPC"], "faults": [{"drop": "reset"}]}, "GRPC cannot express"),
        ({"faults": [{"when": {"operation": "GetTask"}, "drop": {"afterEvents": 2}}]}, "GetTask over"),
        ({"faults": [{"when": {"operation": "GetTask"}, "webhook": "omit"}]}, "cannot express"),
        ({"faults": [{"switch": "emisar"}]}, 'Did you mean "emissar"?'),
        ({"faults": [{"switch": {"rules": [{"skill": "x"}]}}]}, "has no skill"),
        ({"faults": [{"probability": 30, "http": 503}]}, "at most 1"),
        ({"routes": {"/_mock/x": "a"}}, "belongs to the server"),
        ({"routes": {"/x": {"headers": {"Content-Length": 1}}}}, "set by the server"),
    ],
)
def test_a_fault_that_cannot_work_is_refused_at_load(keys, words):
    with pytest.raises(ScenarioError) as caught:
        MockAgent(keys).start()
    assert words in str(caught.value)


@pytest.mark.parametrize("switch", ["./full.yaml", {"extends": "../scenarios/full.yaml"}])
def test_a_switch_sent_over_http_can_read_no_file(start, switch):
    reply = http.put(start().url + "_mock/scenario", json={"faults": [{"switch": switch}]})
    assert reply.status_code == 400
    assert "can read no file" in reply.text
