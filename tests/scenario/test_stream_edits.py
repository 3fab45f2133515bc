"""The effects `events` and `wire`, and the field reports that they can reproduce."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mockagent import MockAgent
from tests.helpers import CARD, ROOT, V1, answer, envelope, http, poll, post, send, send_params, state, states, streamed

REPORTS = ROOT / "tests" / "field_reports"


@pytest.mark.parametrize(
    ("edits", "seen"),
    [
        ({"at": ["first", "working"], "omit": True}, "artifact completed"),
        ([{"at": 1, "omit": True}, {"at": 2, "repeat": 2}], "working working artifact completed"),
        ({"at": "last", "before": "task", "after": "task"}, "submitted working artifact working completed completed"),
        ({"at": "artifact", "before": {"message": "Soon"}}, "submitted working message artifact completed"),
    ],
)
async def test_edits_work_on_every_binding(meet, edits, seen):
    _, peer = await meet(faults=[{"events": edits}])
    assert states(await peer.events("SendStreamingMessage", send_params())) == seen.split()


def test_patch_and_result_are_as_on_the_wire(start):
    edits = [
        {"at": "working", "patch": {"taskId": None, "n": 1}},
        {"at": "last", "after": {"result": {"odd": "{{ input.text }}"}}},
    ]
    agent = start("dual-version", faults=[{"events": edits}])
    message = {"messageId": "m", "role": "user", "parts": [{"text": "hello"}]}
    new, old = streamed(agent), streamed(agent, "message/stream", {"message": message}, {"A2A-Version": "0.3"})
    for working in (new[1]["statusUpdate"], old[1]):
        assert working["n"] == 1
        assert "taskId" not in working
    assert new[-1] == old[-1] == {"odd": "hello"}
    assert old[-2]["final"] is True


def test_edits_reach_webhooks_by_name(start, webhook_receiver):
    edits = [{"at": "status", "omit": True}, {"at": 3, "repeat": 2}, {"at": "last", "after": "task"}]
    agent = start(faults=[{"when": {"operation": "Webhook"}, "events": edits}])
    send(agent, configuration={"taskPushNotificationConfig": {"url": webhook_receiver.url}})
    assert states(each["body"] for each in webhook_receiver.wait_for(4)) == [
        "submitted",
        "artifact",
        "artifact",
        "completed",
    ]


def test_a_drop_counts_the_edited_events(start):
    agent = start(faults=[{"drop": {"afterEvents": 3, "how": "close"}}, {"events": {"repeat": 2}}])
    assert states(streamed(agent)) == ["submitted", "submitted", "working"]


PLACES = st.sampled_from(["first", "last", 2, 3, "task", "status", "artifact", "working", "input-required"])
LIES = st.sampled_from(
    [{"status": {"state": "TASK_STATE_COMPLETED"}}, {"contextId": "other"}, {"id": "x", "taskId": "x"}]
)
INSERTED = st.one_of(st.just("task"), st.just({"message": "Hi"}), LIES.map(lambda lie: {"result": {"task": lie}}))
ACTIONS = st.one_of(
    st.just({"omit": True}),
    st.just({"repeat": 2}),
    st.builds(dict, patch=LIES),
    st.builds(dict, before=INSERTED),
    st.builds(dict, after=INSERTED),
)


@pytest.fixture(scope="module")
def agent():
    with MockAgent() as running:
        yield running


@given(
    st.lists(st.builds(lambda at, action: {"at": at, **action}, PLACES, ACTIONS), min_size=1, max_size=4), st.booleans()
)
def test_no_edit_changes_the_task_or_gets_a_trusting_client_blamed(agent, edits, asks):
    steps = ["working", {"artifact": {"chunks": 2}}, *["input-required"] * asks]
    agent.reset()
    agent.use({"extends": "full", "rules": [{"steps": steps}], "faults": [{"events": edits}]})
    http.get(agent.url + CARD)
    told = [next(iter(event.values())) for event in streamed(agent)]
    (task,) = agent.tasks
    for event in told:  # it believes every id that it was told
        ids = {"taskId": event.get("taskId") or event.get("id"), "contextId": event.get("contextId")}
        post(agent, "SendMessage", send_params("ok", **{key: value for key, value in ids.items() if value}))
        break
    assert agent.findings == []
    agent.reset()
    agent.use({"extends": "full", "rules": [{"steps": steps}], "faults": [{"events": edits}]})
    streamed(agent)
    polled = poll(agent, task)
    assert [state(polled), answer(polled), len(polled["history"])] == [
        "input-required" if asks else "completed",
        "hello",
        1,
    ]


def test_wire_changes_headers_envelope_and_encoding(start):
    first = {
        "headers": {"content-type": "text/plain", "X-Mine": "{{ call.id }}"},
        "envelope": {"id": None, "jsonrpc": None},
    }
    agent = start(faults=[{"wire": first}, {"wire": {"gzip": True, "headers": {"Content-Type": None}}}])
    with http.stream("POST", agent.url, json=envelope("ListTasks"), headers=V1) as reply:
        body = json.loads(gzip.decompress(b"".join(reply.iter_raw())))
    assert [reply.headers.get(name) for name in ("content-type", "x-mine")] == [None, "1"]
    assert body == {"id": None, "result": agent.calls()[0]["response"]}


def test_a_compressed_stream_still_comes_event_by_event(start):
    agent = start(rules=[{"steps": ["hold"]}], faults=[{"wire": {"gzip": True}}])
    with http.stream("POST", agent.url, json=envelope("SendStreamingMessage", send_params()), headers=V1) as reply:
        assert reply.headers["Content-Encoding"] == "gzip"
        assert "SUBMITTED" in next(reply.iter_lines())


def test_the_framings(start):
    lines, cut = (
        post(start(name), "SendStreamingMessage", send_params()) for name in ("ndjson-stream", "sse-unterminated")
    )
    assert lines.headers["Content-Type"] == "application/x-ndjson"
    assert state(json.loads(lines.text.splitlines()[3])["result"]) == "completed"
    assert cut.text.count("\n\n") == 3
    assert cut.text.endswith("}\n")
    both = start("sse-unterminated", faults=[{"sse": {"newline": "crlf"}}])
    assert post(both, "SendStreamingMessage", send_params()).text.endswith("}\r\n")


async def test_the_envelope_on_a_websocket(start):
    from websockets.asyncio.client import connect

    agent = start("websocket", faults=[{"wire": {"envelope": {"extra": 1}}}])
    async with connect(f"ws{agent.url[4:]}ws", subprotocols=["a2a.v1"], additional_headers=V1) as socket:
        await socket.send(json.dumps(envelope("ListTasks")))
        assert json.loads(await socket.recv())["extra"] == 1


def test_a_raw_body(start):
    assert http.get(start(routes={"/a": {"raw": "AP8="}}).url + "a").content == b"\0\xff"


# What must stand in the body of a stream, in this order.
SIGNS = {
    "last-chunk-replaces": ['"append":true', '"append":false'],
    "first-chunk-appends": ['"One"}]},"append":true'],
    "question-after-artifact": ["artifactUpdate", "INPUT_REQUIRED"],
    "data-says-canceled": ['{"status":"canceled"}', "Trailing", "COMPLETED"],
    "deltas-then-recap": ['"Hel"', '"lo"', '"Hello"'],
    "null-response-id": ['"id":null'],
    "url-is-one-operation": ["COMPLETED"],
    "message-mid-stream": ['"result":{"message"', "INPUT_REQUIRED"],
    "message-without-parts": ['"parts":[]'],
    "answer-while-working": ["WORKING", "The whole answer", "COMPLETED"],
}


@pytest.mark.parametrize("file", sorted(REPORTS.iterdir()), ids=lambda file: file.stem)
def test_a_field_report_is_a_short_scenario(start, file):
    url = start(file).card["supportedInterfaces"][0]["url"]
    rest = post(url, "SendStreamingMessage", send_params()).text
    for sign in SIGNS[file.stem]:
        assert sign in rest
        rest = rest.partition(sign)[2]
    assert post(url, "SendMessage", send_params()).status_code == (400 if file.stem == "url-is-one-operation" else 200)
    assert len(file.read_text().splitlines()) < 15
