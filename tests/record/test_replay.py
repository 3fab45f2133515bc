"""A recording answers the next run, and whatever it cannot keep is listed."""

import json
import re
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import datetime
from zipfile import ZipFile

import httpx
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mockagent import MockAgent, MockAgentError
from mockagent.record import calls, scenario
from mockagent.record.proxy import Proxy
from tests.commands import MOCKAGENT, cli, cli_process
from tests.helpers import (
    CARD,
    V1,
    answer,
    envelope,
    http,
    post,
    refusal,
    rpc,
    send,
    send_params,
    state,
    states,
    stream,
    streamed,
)


def record(url, talk, **options):
    with closing(Proxy(url, 0, lambda remark: None, None)) as proxy:
        http.get(proxy.url + CARD)
        seen = talk(proxy.url)
    agent = calls.choose(calls.agents_in(proxy.exchanges), None)
    return seen, scenario.Draft(agent, scenario.RecordingOptions(**options), proxy.remarks).checked()


@pytest.fixture
def replay(start):
    """Records a talk, and holds it again with the recording. Returns the recording's scenario."""

    def run(real, talk, **options):
        seen, written = record(real.url, talk, **options)
        assert [each for each in written.remarks if "ends in `hold`" not in each] == []
        document = yaml.safe_load(written.text)
        with MockAgent(document, seed=7) as agent:
            assert talk(agent.url) == seen, written.text
        return document

    return run


def test_ids_and_times_are_matched_by_shape_and_repeated_anew(start, replay):
    rules = [
        {
            "when": {"turn": 1},
            "remember": {"ref": "{{ input.text }}"},
            "reply": {"parts": ["{{ input.text }}!", {"data": "{{ input.data }}"}]},
        },
        {"steps": [{"artifact": "{{ memory.ref }} in {{ task.id }}"}]},
    ]
    runs = iter(range(9))

    def talk(url):
        number = next(runs)
        text = f"book <uuid>, ref {uuid.uuid4()}"
        data = {"at": f"2026-01-0{number + 1}T09:00:00Z", "sent": 1_790_000_000 + number, "trace": uuid.uuid4().hex}
        reply = rpc(url, "SendMessage", send_params(parts=[{"text": text}, {"data": data}]))["message"]
        assert reply["parts"] == [{"text": text + "!"}, {"data": data}]
        task = send(url, "which ref", contextId=reply["contextId"])
        assert answer(task) == f"{text} in {task['id']}"

    first = replay(start(rules=rules), talk)["rules"][0]
    data = {"at": "<timestamp>", "sent": "<epoch>", "trace": "<hex>"}
    assert first["when"] == {"like": {"parts": ["book <<uuid>, ref <uuid>", {"data": data}]}}


@pytest.mark.parametrize(
    "parts",
    [
        [{"text": "Ref {id}"}, {"data": {"n": 1}}],
        [{"text": "ref 7"}, {"data": {"n": 1}}],
        [{"text": "ref {id}"}, {"data": {"n": 1, "more": 2}}],
        [{"text": "ref {id}"}, {"data": {"n": True}}],
        [{"text": "ref {id}"}],
    ],
)
def test_a_message_that_differs_in_anything_else_misses(start, parts):
    _, written = record(start().url, lambda url: send(url, parts=[{"text": f"ref {uuid.uuid4()}"}, {"data": {"n": 1}}]))
    with pytest.raises(MockAgentError, match="ref <uuid>"), MockAgent(yaml.safe_load(written.text)) as agent:
        refusal(
            agent, "SendMessage", send_params(parts=json.loads(json.dumps(parts).replace("{id}", str(uuid.uuid4()))))
        )


def test_literal_keeps_every_value(start, replay):
    text = f"ref {uuid.uuid4()}"
    assert replay(start(), lambda url: answer(send(url, text)), is_literal=True)["rules"][0]["when"] == {"like": text}


def test_several_answers_come_in_order_and_then_the_last_again(start, replay):
    error = {"code": -32050, "message": "Busy", "data": {"queue": 3}}
    real = start(rules=[{"times": 1, "error": error}, {"times": 2, "reply": "one"}, {"reply": "two"}])

    def talk(url, count=4):
        replies = [post(url, "SendMessage", send_params()).json() for _ in range(count)]
        return [each.get("error") or each["result"]["message"]["parts"][0]["text"] for each in replies]

    assert talk(start(**replay(real, talk)).url, 5) == [error, "one", "one", "two", "two"]


STOPS = {"steps": ["working", "hold"], "onCancel": [{"artifact": "Half"}, {"status": "canceled", "text": "Stopped"}]}


def cancel_after_leaving(url):
    with stream(url) as events:
        task = next(events)["task"]
        next(events)
    return task, []


def cancel_while_listening(url):
    with stream(url) as events:
        task = next(events)["task"]
        next(events)
        canceled = rpc(url, "CancelTask", {"id": task["id"]})
        return canceled, states(events)


def cancel_after_polling(url):
    task = send(url, now=True)
    return task, [state(rpc(url, "GetTask", {"id": task["id"]})) for _ in range(2)]


@pytest.mark.parametrize("begin", [cancel_after_leaving, cancel_while_listening, cancel_after_polling])
def test_a_task_waits_for_the_clients_cancel_and_then_says_what_the_agent_said(start, replay, begin):
    def talk(url):
        task, seen = begin(url)
        if state(task) != "canceled":
            task = rpc(url, "CancelTask", {"id": task["id"]})
        again = refusal(url, "CancelTask", {"id": task["id"]})["code"]
        return seen, state(task), task["status"]["message"]["parts"], answer(task), again

    replay(start(rules=[STOPS]), talk)


def test_a_cancel_that_takes_effect_later_does_so_again(start, replay):
    stopping = [{"status": "working", "text": "Stopping"}, {"wait": "0"}, *STOPS["onCancel"]]

    def talk(url):
        ids = {"id": send(url, now=True)["id"]}
        rpc(url, "GetTask", ids)
        shown = [rpc(url, method, ids) for method in ("CancelTask", "GetTask")]
        assert [state(task) for task in shown] == ["working", "canceled"]
        return [task["status"]["message"]["parts"] for task in shown], answer(shown[-1])

    replay(start(rules=[STOPS | {"onCancel": stopping}]), talk)


def test_a_redirect_of_a_call_is_listed_and_the_call_is_answered(start):
    def talk(url):
        endpoint = http.get(url + CARD).json()["supportedInterfaces"][0]["url"]
        reply = http.post(endpoint, json=envelope("SendMessage", send_params()), headers=V1, follow_redirects=True)
        return answer(reply.json()["result"]["task"])

    seen, written = record(start("rpc-redirect").url, talk)
    assert written.remarks == ["A redirect of SendMessage is left out. The mock answers at its card's URL."]
    assert talk(start(**yaml.safe_load(written.text)).url) == seen


@pytest.mark.parametrize("form", ["%Y%m%dT%H%M%SZ", "%a, %d %b %Y %H:%M:%S GMT"])
def test_other_forms_of_a_time_and_an_id_in_another_case_are_repeated_anew(start, replay, form):
    days = iter(range(1, 9))

    def talk(url):
        time = datetime(2026, 1, next(days)).strftime(form)
        key = str(uuid.uuid4())
        reply = rpc(url, "SendMessage", send_params(parts=[{"data": {"at": time, "key": key.upper()}}]))
        assert reply["message"]["parts"] == [{"text": f"{key} at {time}"}]

    replay(start(rules=[{"reply": "{{ input.data.key | lower }} at {{ input.data.at }}"}]), talk)


def test_tasks_from_before_the_recording_are_kept(start, replay):
    tasks = [{"id": "old", "state": "completed", "artifacts": ["Done"]}, {"id": "busy", "state": "working"}]

    def talk(url):
        unknown = refusal(url, "GetTask", {"id": "none"})
        return answer(rpc(url, "GetTask", {"id": "old"})), state(rpc(url, "CancelTask", {"id": "busy"})), unknown

    replay(start(tasks=tasks), talk)


@pytest.mark.parametrize("drop", ["reset", "cut", {"afterEvents": 2, "how": "cut"}, {"afterEvents": 2, "how": "close"}])
def test_a_broken_call_becomes_a_drop(start, replay, drop):
    method = "SendMessage" if isinstance(drop, str) else "SendStreamingMessage"

    def attempt(url):
        try:
            return len(re.findall('"result"', post(url, method, send_params()).text))
        except httpx.TransportError:
            return "broken"

    real = start(faults=[{"times": 1, "drop": drop}])
    document = replay(real, lambda url: [attempt(url), attempt(url)])
    assert "drop" in document["faults"][0]


def test_a_call_that_is_still_open_becomes_a_stall(start):
    real = start(rules=[{"steps": ["hold"]}])

    def blocking_send(url):
        with suppress(httpx.TransportError):
            send(url)

    with ThreadPoolExecutor(1) as pool:
        _, written = record(real.url, lambda url: pool.submit(blocking_send, url) and real.wait_for("SendMessage"))
    assert yaml.safe_load(written.text)["faults"][0]["drop"] == "stall"


def test_an_artifacts_id_is_kept_and_so_are_artifacts_with_none_and_an_answer_in_the_history(start, replay):
    steps = [
        {"artifact": {"id": "a", "text": "A"}},
        {"artifact": "B"},
        {"artifact": "C"},
        {"status": "working", "text": "D"},
    ]
    no_ids = [{"op": "remove", "path": f"/task/artifacts/{number}/artifactId"} for number in (1, 2)]

    def talk(url):
        task = send(url)
        return task["artifacts"][0]["artifactId"], answer(task), task["history"][-1]["parts"]

    replay(start(rules=[{"steps": steps}], faults=[{"patch": no_ids}]), talk)


def test_a_follow_up_with_no_opening_task_gains_none(start, replay):
    def talk(url):
        first = streamed(url)
        return states(first), states(streamed(url, params=send_params("Monday", taskId=first[0]["task"]["id"])))

    replay(start("input-required", faults=[{"when": {"text": "Monday"}, "events": {"at": "task", "omit": True}}]), talk)


def test_a_key_in_the_query_is_masked_and_no_recorded_webhook_is_called(start, webhook_receiver):
    real = start(
        "api-key-in-query",
        rules=[{"reply": "{{ call.query.api_key }}"}],
        card={"capabilities": {"pushNotifications": True}},
    )
    params = send_params(configuration={"taskPushNotificationConfig": {"url": webhook_receiver.url}})
    _, written = record(real.url, lambda url: rpc(url + "?api_key=S3CRET-1", "SendMessage", params))
    assert "S3CRET" not in written.text
    assert webhook_receiver.deliveries == []


@pytest.mark.parametrize("echo", ["https://a.example/1?sub=Zq9/8Kp%2bLm31", "see Zq9%2F8Kp%2BLm31", "Zq9/8Kp+Lm31"])
def test_a_key_is_masked_however_it_is_encoded(start, echo):
    scheme = {"apiKeySecurityScheme": {"location": "query", "name": "sub"}}
    real = start(card={"securitySchemes": {"key": scheme}}, rules=[{"reply": echo}])
    _, written = record(real.url, lambda url: rpc(url + "?sub=Zq9/8Kp%2BLm31", "SendMessage", send_params()))
    assert "Lm31" not in written.text


def test_the_recorder_follows_a_card_and_drops_the_headers_of_one_hop(start):
    real = start("card-redirect")
    with closing(Proxy(real.url, 0, lambda remark: None, None)) as proxy:
        card = http.get(proxy.url + CARD, headers={"Connection": "x-hop", "X-Hop": "1", "Proxy-Authorization": "a"})
    assert card.json()["supportedInterfaces"][0]["url"] == proxy.url
    assert {"x-hop", "proxy-authorization"}.isdisjoint(real.calls()[0]["headers"])


QUIRKS = st.sampled_from(
    [
        {"json": "nulls"},
        {"json": "unknown-fields"},
        {"sse": {"bom": True}},
        {"times": 1, "http": 503},
        {"skip": 1, "times": 1, "drop": "cut"},
        {"times": 1, "drop": {"afterEvents": 2, "how": "close"}},
        {"events": {"at": "artifact", "repeat": 2}},
        {"events": {"at": "working", "after": {"message": "Still busy"}}},
        {"events": {"at": "task", "omit": True}},
        {"patch": [{"op": "add", "path": "/task/status/vendor", "value": 1}]},
        {"error": {"code": "Internal", "afterEvents": 2}},
    ]
)
STEPS = st.sampled_from(
    [
        {"status": "working", "text": "Thinking"},
        {"artifact": {"id": "a", "text": "{{ input.text }}", "chunks": 2}},
        {"artifact": {"data": {"n": 1}, "name": "numbers"}},
        {"status": "input-required", "text": "Well?"},
    ]
)
RULES = st.one_of(
    st.builds(dict, times=st.just(1), steps=st.lists(STEPS, max_size=3)),
    st.sampled_from([{"times": 1, "reply": "Hi"}, {"times": 1, "error": {"code": -32050, "data": [1]}}]),
)
SENDS = st.lists(
    st.tuples(st.sampled_from("ab"), st.sampled_from(["SendMessage", "SendStreamingMessage"])), min_size=1, max_size=4
)


@pytest.mark.sweep
@settings(max_examples=60)
@example([], [{"patch": {"task": {"status": {"vendor": 1}}}}], [("a", "SendStreamingMessage")])
@example([{"steps": [{"status": "working", "text": "Thinking"}] * 2}], [], [("a", "SendMessage")])
@given(st.lists(RULES, max_size=3), st.lists(QUIRKS, max_size=1), SENDS)
def test_each_conversation_replays_or_is_listed(rules, quirks, sends):
    """What the client saw is told here by other means than the recorder's own: the words and states in the bytes."""

    def talk(url):
        seen = []
        waiting = {}
        for text, method in sends:
            body = envelope(method, send_params(text, **waiting))
            try:
                reply = http.post(url, json=body, headers=V1).text
            except httpx.TransportError:
                reply = "broken"
            asks = re.search(
                r'"(?:id|taskId)":"([\w-]{36})".*INPUT_REQUIRED', reply.splitlines()[-2:][0] if reply else ""
            )
            waiting = {"taskId": asks[1]} if asks else {}
            signs = r'"text":"[^"]*"|"n":1|"code":-\d+|vendor|futureField|broken|STATE_(?!SUB|WORK)\w+'
            seen.append(re.findall(signs, reply))
        return seen

    with MockAgent({"extends": "streaming-only", "rules": rules, "faults": quirks}) as real:
        seen, written = record(real.url, talk)
    again = MockAgent(yaml.safe_load(written.text)).start()
    try:
        is_listed = any(remark.startswith("Call ") for remark in written.remarks)
        assert talk(again.url) == seen or is_listed
        assert quirks or written.remarks == []
    finally:
        again.stop()


def har_entry(url, body, reply, **content):
    return {
        "request": {"method": "POST", "url": url, "postData": {"text": json.dumps(body)}},
        "response": {"status": 200, "content": {"text": reply, **content}},
    }


SEND = envelope("SendStreamingMessage", send_params("hi"))
REPLY = {
    "jsonrpc": "2.0",
    "id": 1,
    "result": {"message": {"messageId": "m", "role": "ROLE_AGENT", "parts": [{"text": "Ho"}]}},
}
EVENT = f"data: {json.dumps(REPLY)}\n\n"


@pytest.mark.parametrize(
    "content",
    [
        {"reply": "\ufeff" + EVENT, "mimeType": "Text/Event-Stream"},
        {"reply": None, "_file": "body.txt", "mimeType": "text/event-stream"},
    ],
)
def test_a_har_file_as_tools_really_save_it_even_through_a_pipe(tmp_path, content):
    (tmp_path / "body.txt").write_text(EVENT)
    entries = [{"request": {"url": "https://other.example/"}}, har_entry("https://a.example/", SEND, **content)]
    (tmp_path / "page.har").write_text(json.dumps({"log": {"entries": entries}}))
    result = cli("clone", tmp_path / "page.har")
    assert yaml.safe_load(result.stdout)["rules"][0]["reply"] == "Ho"
    assert "Call " not in result.stderr
    if "_file" not in content and sys.platform == "linux":
        assert cli_process("clone", "/dev/stdin", input=(tmp_path / "page.har").read_text()).stdout == result.stdout


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({"size": 200, "text": ""}, "was saved without its body"),
        ({"size": 0}, "was saved without its body"),
        ({"_file": "gone.txt"}, "has its body in the file 'gone.txt'"),
    ],
)
def test_a_body_that_a_har_file_lacks_is_listed_and_is_no_quirk_of_the_agent(tmp_path, content, words):
    lacking = har_entry("https://a.example/", SEND, "")
    lacking["response"]["content"] = content
    foreign = har_entry("https://other.example/", {"jsonrpc": "2.0", "method": "eth_blockNumber"}, "")
    del foreign["response"]
    (tmp_path / "page.har").write_text(json.dumps({"comment": "ours", "log": {"entries": [lacking, foreign]}}))
    result = cli("clone", tmp_path / "page.har")
    assert f"A reply to SendStreamingMessage {words}" in result.stderr
    assert "faults" not in yaml.safe_load(result.stdout)


def test_an_archive_and_an_empty_file_are_refused_by_name(tmp_path):
    (tmp_path / "page.har").touch()
    assert "it is empty" in cli("clone", tmp_path / "page.har").stderr
    with ZipFile(tmp_path / "page.zip", "w") as archive:
        archive.writestr("page.har", "{}")
    assert "a compressed archive. Unpack it" in cli("clone", tmp_path / "page.zip").stderr


def test_a_cassette_of_aiohttp_and_one_in_brotli(tmp_path):
    def clone(headers, body):
        request = {"method": "POST", "uri": "https://a.example/", "body": SEND}
        response = {"status": {"code": 200}, "headers": headers, "body": {"string": body}}
        (tmp_path / "tape").write_text(
            yaml.safe_dump({"interactions": [{"request": request, "response": response}], "version": 1})
        )
        return cli("clone", tmp_path / "tape")

    assert yaml.safe_load(clone({"Content-Type": ["text/event-stream"]}, EVENT).stdout)["rules"][0]["reply"] == "Ho"
    assert "is in Brotli" in clone({"Content-Encoding": ["br"]}, b"\x8b\x04\x80").stderr


@pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/stdin")
def test_a_card_through_a_pipe_and_a_pasted_reply(start, tmp_path):
    assert cli_process("clone", "/dev/stdin", input=json.dumps(start().card)).returncode == 0
    bare_task = '{"kind": "task", "id": "1", "contextId": "2", "status": {"state": "completed"}}'
    for pasted in (EVENT, json.dumps(REPLY), bare_task, '{"error": {"code": 404}}'):
        (tmp_path / "pasted").write_text(pasted)
        assert "this is an agent's reply or stream" in cli("clone", tmp_path / "pasted").stderr


@pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full")
def test_on_a_full_disk_the_recording_goes_to_stdout(start, tmp_path):
    (tmp_path / "full.yaml").symlink_to("/dev/full")
    fetch = f"import sys, urllib.request as r; r.urlopen(sys.argv[1] + {CARD!r})"
    command = [
        *MOCKAGENT,
        "record",
        start().url,
        "--force",
        "-o",
        tmp_path / "full.yaml",
        "--",
        sys.executable,
        "-c",
        fetch,
        "{url}",
    ]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, "rules:" in result.stdout, "No space left" in result.stderr) == (2, True, True)


def test_diff_sees_an_oauth2_endpoint_move(start, tmp_path):
    card = start("oauth2").card
    (tmp_path / "card.json").write_text(json.dumps(card))
    (tmp_path / "partner.yaml").write_text(cli("clone", tmp_path / "card.json").stdout)
    (tmp_path / "card.json").write_text(json.dumps(card).replace("/oauth/token", "/v2/token"))
    said = cli("diff", tmp_path / "partner.yaml", tmp_path / "card.json").stdout
    moved = "oauth2.clientCredentials.tokenUrl moved from /oauth/token to /v2/token"
    assert said == f"can break a client: the OAuth2 endpoint {moved}.\n"
