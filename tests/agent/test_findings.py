"""Each finding, with a client that commits it and one that does not."""

import gzip
import json

import pytest

from mockagent import WebhookReceiver
from mockagent.agent.findings import FINDINGS, leaks
from mockagent.agent.journal.report import transcript
from tests.example_client import Client
from tests.helpers import (
    CARD,
    V1,
    connect,
    envelope,
    http,
    poll,
    post,
    raw_request,
    send,
    send_params,
    stream,
    streamed,
)
from tests.peers import EVERYWHERE, open_peer

EXTENSION = {"A2A-Extensions": "https://example.com/extensions/receipts/v1"}
CASES = {}
OF_ONE_AGENT = [name for name in FINDINGS if name not in leaks.NAMES]  # the planted bugs have the others


def case(name, extends="emissar", reads_card=True, **keys):
    """Registers a client, which commits the fault or avoids it as its second argument says."""
    return lambda client: CASES.setdefault(name, (client, extends, reads_card, keys)) and client


def findings_of(agent):
    return http.get(agent.url + "_mock/findings").json()["findings"]


def checks(agent):
    return [finding["check"] for finding in findings_of(agent)]


@case("undeclared-capability", "underclaims-streaming")
def streams_against_the_card(agent, commits):
    post(agent, "SendStreamingMessage" if commits else "SendMessage", send_params())


@case("missing-version", "dual-version")
def leaves_the_version_out(agent, commits):
    http.post(agent.url, json=envelope("ListTasks" if commits else "tasks/get", {"id": "a"}))


@case("missing-extension", "required-extension")
def ignores_a_required_extension(agent, commits):
    post(agent, "SendMessage", send_params(), {} if commits else EXTENSION)


@case("unsupported-media-type", "pdf-only")
def sends_the_wrong_type(agent, commits):
    post(
        agent,
        "SendMessage",
        send_params(parts=[{"raw": "", "mediaType": "image/png" if commits else "application/pdf"}]),
    )


@case("credentials-dropped", "bearer")
def polls_without_its_token(agent, commits):
    login = {"Authorization": "Bearer a"}
    task = send(agent, headers=login)
    post(agent, "GetTask", {"id": task["id"]}, {} if commits else login)


@case("misplaced-api-key", "api-key-in-cookie")
def puts_its_key_into_a_header(agent, commits):
    post(agent, "ListTasks", {}, {"session": "abcdef"} if commits else {"Cookie": "session=abcdef"})


@case("missing-tenant", "tenant")
def leaves_the_tenant_out(agent, commits):
    http.get(agent.url + ("rest/tasks" if commits else "rest/acme/tasks"), headers=V1)


@case("message-to-finished-task")
def writes_to_a_finished_task(agent, commits):
    task = send(agent, now=not commits)
    if not commits:  # it finishes without the client's knowledge
        agent.advance()
        agent.advance()
    post(agent, "SendMessage", send_params(taskId=task["id"]))
    poll(agent, task)


@case("invalid-request", rules=[{"error": "InvalidParams"}])
def sends_no_parts(agent, commits):
    post(agent, "SendMessage", send_params(parts=[]) if commits else send_params())


@case("webhook-not-acknowledged", "push-only", faults=[{"webhook": "omit", "skip": 1}])
def refuses_a_webhook(agent, commits):
    with WebhookReceiver(status=500 if commits else 204) as receiver:
        send(agent, now=True, configuration={"taskPushNotificationConfig": {"url": receiver.url}})
        agent.wait_for("Webhook", 4)


@case("card-not-read", reads_card=False)
def skips_the_card(agent, commits):
    if not commits:
        http.get(agent.url + CARD)
    send(agent)
    send(agent)


@case("stale-card", "full", discovery={"maxAge": 0})
def keeps_an_expired_card(agent, commits):
    send(agent)
    agent.use("emissar")
    if not commits:
        http.get(agent.url + CARD)
    post(agent, "SendStreamingMessage" if commits else "SendMessage", send_params())


@case("card-not-revalidated", reads_card=False)
def downloads_the_card_again(agent, commits):
    etag = http.get(agent.url + CARD).headers["ETag"]
    http.get(agent.url + CARD, headers={} if commits else {"If-None-Match": etag})


@case("missing-credentials", "bearer", credentials={"bearer": "right"})
def sends_no_token(agent, commits):
    post(agent, "ListTasks", headers={} if commits else {"Authorization": "Bearer wrong"})


@case("task-abandoned", "returns-early")
def takes_a_working_task_for_the_answer(agent, commits):
    task = send(agent)
    if not commits:
        poll(agent, task)


@case("follow-up-without-task-id", "input-required")
def answers_without_the_task_id(agent, commits):
    task = send(agent)
    send(agent, contextId=task["contextId"], **({} if commits else {"taskId": task["id"]}))


@case("retry-after-ignored", faults=[{"times": 1, "http": {"status": 429, "headers": {"Retry-After": 3600}}}])
def retries_at_once(agent, commits):
    post(agent, "SendMessage", send_params("one"))
    post(agent, "SendMessage", send_params("one" if commits else "another"))


@case("refusal-retried", "overclaims-streaming")
def insists_on_streaming(agent, commits):
    post(agent, "SendStreamingMessage", send_params())
    post(agent, "SendStreamingMessage" if commits else "SendMessage", send_params())


@case("snake-case-field")
def writes_proto_names(agent, commits):
    params = send_params(metadata={"users_own_key": 1}, some_later_field=1)
    post(agent, "SendMessage", params | {"configuration": {"history_length" if commits else "historyLength": "1"}})


@case("misspelt-field")
def writes_a_field_in_another_case(agent, commits):
    post(agent, "SendMessage", send_params() | {"configuration": {"HistoryLength" if commits else "historyLength": 1}})


@case("body-with-get")
def sends_a_body_with_a_get(agent, commits):
    http.request("GET", agent.url + "rest/tasks", headers=V1, content=b"{}" if commits else b"")


@case("anonymous-extended-card", "extended-card")
def asks_for_the_extended_card_as_nobody(agent, commits):
    login = {} if commits else {"Authorization": "Bearer any"}
    http.post(agent.url, json=envelope("GetExtendedAgentCard"), headers=V1 | login)


@case("enum-as-number")
def writes_an_enum_number(agent, commits):
    post(agent, "SendMessage", send_params(role=1 if commits else "ROLE_USER", metadata={"role": 1}, taskId=None))


@case("timestamp-not-utc")
def writes_an_offset(agent, commits):
    post(agent, "ListTasks", {"statusTimestampAfter": "2026-01-01T00:00:00" + ("+00:00" if commits else ".000Z")})


@case("field-of-older-version", "dual-version")
def mixes_versions(agent, commits):
    old = {"messageId": "m", "kind": "message", "role": "user", "parts": [{"kind": "text", "text": "a"}]}
    http.post(agent.url, json=envelope("message/send", {"message": old, "configuration": {"blocking": True}}))
    send(agent, configuration={"blocking": True} if commits else {}, metadata={"kind": "mine"})


@case("missing-kind", "legacy-v03")
def leaves_the_kind_out(agent, commits):
    old = {"messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "a"}]}
    body = envelope("message/send", {"message": old | ({} if commits else {"kind": "message"})})
    assert "result" in http.post(agent.url, json=body).json()


@case("version-with-patch")
def states_a_patch_number(agent, commits):
    for _ in range(2):
        post(agent, "ListTasks", headers={"A2A-Version": "1.0.1" if commits else "1.0"})


@case("missing-content-type")
def leaves_the_content_type_out(agent, commits):
    http.post(agent.url + "rest/tasks/none:cancel", headers=V1)  # no body, so none is needed
    own = {} if commits else {"Content-Type": "application/a2a+json"}
    http.post(agent.url, content=json.dumps(envelope("ListTasks")), headers=V1 | own)


@case("extensions-not-in-header")
def declares_an_extension_in_the_query(agent, commits):
    query = "A2A-Version=1.0" + "&A2A-Extensions=urn:a" * commits
    http.get(f"{agent.url}rest/tasks?{query}", headers={} if commits else {"A2A-Extensions": "urn:a"})


@case("missing-request-id")
def sends_a_notification(agent, commits):
    http.post(agent.url, json={"jsonrpc": "2.0", "method": "ListTasks"} | ({} if commits else {"id": 0}), headers=V1)


@case("batch-request")
def sends_a_batch(agent, commits):
    http.post(agent.url, json=[envelope("ListTasks")] if commits else envelope("ListTasks"), headers=V1)


@case("message-id-reused")
def keeps_one_message_id(agent, commits):
    send(agent, "one", messageId="m")
    send(agent, "two" if commits else "one", messageId="m")


@case("message-not-from-user")
def speaks_as_the_agent(agent, commits):
    send(agent, role="ROLE_AGENT" if commits else "ROLE_USER")


@case("invented-context-id", "direct-reply")
def invents_a_context(agent, commits):
    given = streamed(agent)[0]["message"]["contextId"]
    for _ in range(2):
        post(agent, "SendMessage", send_params(contextId="mine" if commits else given))


@case("invented-task-id", "input-required")
def invents_a_task(agent, commits):
    task = send(agent)
    if not commits:  # its task is gone, through no fault of its own
        agent.reset()
        http.get(agent.url + CARD)
    post(agent, "SendMessage", send_params(taskId="mine" if commits else task["id"]))


@case("undeclared-tenant")
def invents_a_tenant(agent, commits):
    post(agent, "ListTasks", {"tenant": "mine" if commits else ""})


@case("wrong-url", "rpc-on-subpath", actual={"interfaces": ["HTTP+JSON"]})
def calls_the_base_url(agent, commits):
    assert post(agent.url + ("" if commits else "a2a/v1"), "ListTasks").status_code == 404


@case("interface-order", "two-rpc-urls", faults=[{"when": {"path": "/primary"}, "http": 503}])
def takes_the_second_interface(agent, commits):
    for path in ["standby", "standby"] if commits else ["primary", "standby"]:
        post(agent.url + path, "ListTasks")


@case("extended-card-ignored", "extended-card-narrows")
def streams_against_the_extended_card(agent, commits):
    if commits:
        post(agent, "GetExtendedAgentCard", headers={"Authorization": "Bearer a"})
    streamed(agent)


@case("webhook-token-reused", "push-only")
def keeps_one_webhook_token(agent, commits):
    tasks = [send(agent), send(agent)]
    for task in tasks if commits else tasks[:1] * 2:
        post(agent, "CreateTaskPushNotificationConfig", {"taskId": task["id"], "url": agent.url, "token": "t"})


@pytest.mark.parametrize("commits", [True, False])
@pytest.mark.parametrize("name", OF_ONE_AGENT)
def test_a_finding_is_drawn_only_by_the_client_that_commits_it(start, name, commits):
    client, extends, reads_card, keys = CASES[name]
    agent = start(extends, **keys)
    if reads_card:
        http.get(agent.url + CARD)
    client(agent, commits)
    has_milder_one = name in ("credentials-dropped", "misplaced-api-key", "anonymous-extended-card")
    beside = ["missing-credentials"] if has_milder_one else []
    assert checks(agent) == [name, *beside] * commits


EVIDENCE = {
    "undeclared-capability": "SendStreamingMessage",
    "missing-version": "ListTasks",
    "missing-extension": "a2a-version",  # the headers, which lack it
    "unsupported-media-type": "image/png",
    "credentials-dropped": "a2a-version",
    "misplaced-api-key": "session",
    "missing-tenant": "/rest/tasks",
    "message-to-finished-task": '"taskId"',
    "invalid-request": '"parts":[]',
    "webhook-not-acknowledged": "500",
    "card-not-read": "SendMessage",
    "stale-card": "SendStreamingMessage",
    "card-not-revalidated": "user-agent",
    "missing-credentials": "a2a-version",
    "task-abandoned": "TASK_STATE_WORKING",
    "follow-up-without-task-id": '"contextId"',
    "retry-after-ignored": '"text":"one"',
    "refusal-retried": "SendStreamingMessage",
    "snake-case-field": "history_length",
    "misspelt-field": "HistoryLength",
    "body-with-get": "content-length",
    "anonymous-extended-card": "a2a-version",
    "enum-as-number": '"role":1',
    "timestamp-not-utc": "+00:00",
    "field-of-older-version": '"blocking":true',
    "missing-kind": '{"messageId":"m","role":"user"',
    "version-with-patch": "1.0.1",
    "missing-content-type": "content-length",
    "extensions-not-in-header": "urn:a",
    "missing-request-id": '{"jsonrpc":"2.0","method":"ListTasks"}',
    "batch-request": '[{"jsonrpc"',
    "message-id-reused": '"messageId":"m"',
    "message-not-from-user": "ROLE_AGENT",
    "invented-context-id": '"contextId":"mine"',
    "invented-task-id": '"taskId":"mine"',
    "undeclared-tenant": '"tenant":"mine"',
    "wrong-url": "ListTasks",
    "interface-order": "/standby",
    "extended-card-ignored": "SendStreamingMessage",
    "webhook-token-reused": '"token":"***"',
}


@pytest.mark.parametrize("name", OF_ONE_AGENT)
def test_the_entry_of_a_finding_shows_its_cause_on_the_dashboard_and_in_a_report(start, name):
    client, extends, reads_card, keys = CASES[name]
    agent = start(extends, **keys)
    if reads_card:
        http.get(agent.url + CARD)
    client(agent, True)
    finding = findings_of(agent)[0]
    query = {"agent": "default", "rows": 200, "opened": finding["seq"]}
    rows = http.get(agent.url + "_mock/dashboard", params=query).json()["agent"]["timeline"]["shown"]
    (entry,) = [json.loads(row["detail"]) for row in rows if row["detail"]]
    assert EVIDENCE[name] in json.dumps(entry, separators=(",", ":"))
    assert EVIDENCE[name] in transcript([entry], with_headers=True)
    assert "***" not in finding["message"]


def test_a_finding_has_its_section_request_and_fix(start):
    agent = start("emissar")
    http.get(agent.url + CARD)
    post(agent, "SubscribeToTask", {"id": "a"})
    (finding,) = http.get(agent.url + "_mock/findings").json()["findings"]
    assert finding["level"] == "error"
    assert finding["section"] == "3.3.4"
    assert finding["seq"] == 2
    assert finding["message"] == f"SubscribeToTask needs streaming, which the card does not declare. {finding['fix']}"
    with pytest.raises(AssertionError, match="error undeclared-capability at #2"):
        agent.assert_conformant()
    agent.assert_conformant(ignore="undeclared-capability")
    with pytest.raises(ValueError, match="Did you mean"):
        agent.assert_conformant(ignore=["undeclared-capabilty"])
    agent.reset()
    send(agent)
    agent.assert_conformant()
    with pytest.raises(AssertionError, match="card-not-read"):
        agent.assert_conformant(strict=True)


def test_the_client_is_judged_by_the_card_that_it_fetched(start):
    agent = start("emissar", discovery={"patch": {"capabilities": {"streaming": True}}})
    http.get(agent.url + CARD)
    agent.use("required-extension")
    post(agent, "SendStreamingMessage", send_params())
    assert checks(agent) == []


def test_the_extended_card_counts_too(start):
    agent = start("extended-card", extendedCard={"capabilities": {"streaming": True}})
    etag = http.get(agent.url + CARD).headers["ETag"]
    post(agent, "GetExtendedAgentCard", headers={"Authorization": "Bearer a"})
    http.get(agent.url + CARD, headers={"If-None-Match": etag})
    assert post(agent, "SendStreamingMessage", send_params()).text.count("data: ") == 4
    assert checks(agent) == []


def test_a_full_journal_raises_no_false_alarm(start):
    agent = start("emissar", {"limits": {"journal-entries": 2}})
    http.get(agent.url + CARD)
    for _ in range(3):
        send(agent)
    assert checks(agent) == []


def test_a_patched_reply_raises_no_false_alarm(start):
    agent = start("emissar", faults=[{"when": {"operation": "GetTask"}, "patch": {"status": 7, "id": None}}])
    http.get(agent.url + CARD)
    poll(agent, send(agent, now=True))
    assert checks(agent) == []


async def test_findings_work_on_every_binding(meet, way):
    agent, peer = await meet("emissar")
    task = await peer.send(send_params(now=True))
    assert checks(agent) == ["task-abandoned"]
    await peer.get(await peer.get(task))
    await peer.code("SendStreamingMessage", send_params())
    async with open_peer(agent.url, way) as other:
        await other.code("SendMessage", send_params(taskId=task["id"]))
    assert checks(agent) == ["undeclared-capability", "card-not-revalidated", "message-to-finished-task"]


def test_the_example_client_revalidates_with_no_finding(start):
    agent = start("card-changes", discovery={"maxAge": 0})
    client = Client(agent.url)
    assert [client.ask("one"), client.ask("two"), client.ask("three")] == ["one", "two", "three"]
    assert checks(agent) == []


def test_sending_back_a_patched_id_is_not_the_clients_fault(start):
    agent = start("input-required", faults=[{"times": 1, "patch": {"task": {"contextId": "other"}}}])
    http.get(agent.url + CARD)
    task = send(agent)
    assert "error" in post(agent, "SendMessage", send_params(taskId=task["id"], contextId=task["contextId"])).json()
    assert checks(agent) == []


def test_a_head_request_delivers_no_card(start):
    agent = start()
    http.head(agent.url + CARD)
    http.get(agent.url + CARD)
    agent.use("emissar")
    http.head(agent.url + CARD)
    post(agent, "SendStreamingMessage", send_params())
    assert checks(agent) == []


def test_a_card_from_a_route_counts(start):
    agent = start(routes={CARD: {"body": {"name": "a", "capabilities": {}}}})
    http.get(agent.url + CARD)
    post(agent, "SendStreamingMessage", send_params())
    assert checks(agent) == ["undeclared-capability"]


def test_every_way_in_has_the_same_findings(start):
    agent = start("emissar")
    http.get(agent.url + CARD)
    send(agent, role=1)
    assert [finding["check"] for finding in agent.findings] == checks(agent) == ["enum-as-number"]
    assert "enum-as-number" in agent.report()
    with pytest.raises(AssertionError, match="enum-as-number"):
        agent.assert_conformant(strict=True)


def test_a_finding_outlives_its_entry_and_the_report_says_what_was_dropped(start):
    agent = start("emissar", {"limits": {"journal-entries": 2, "findings": 2}})
    http.get(agent.url + CARD)
    for text in "abc":
        post(agent, "SendStreamingMessage", send_params(text))
        for _ in range(3):
            send(agent)
    assert [(each["check"], each["seq"]) for each in agent.findings] == [
        ("undeclared-capability", seq) for seq in (2, 6)
    ]
    assert "11 earlier entries were dropped" in agent.report()
    assert "1 more findings" in agent.report()


@pytest.mark.parametrize("status", [404, 500])
def test_a_webhook_that_comes_before_the_reply_may_be_refused(start, status):
    agent = start("push-only", rules=[{"steps": ["hold"]}])
    http.get(agent.url + CARD)
    with WebhookReceiver(status=status) as receiver, connect(agent) as sock:
        hook = {"taskPushNotificationConfig": {"url": receiver.url}}
        sock.sendall(raw_request("SendMessage", send_params(configuration=hook)))
        assert agent.wait_for("Webhook")[0]["status"] == status
        assert agent.findings == []


def test_what_was_written_to_a_stream_may_not_have_been_read(start):
    agent = start("streaming-only")
    http.get(agent.url + CARD)
    with stream(agent) as events:
        task = next(events)["task"]
        list(events)  # the agent cannot tell this from a client that left them in its buffer
    post(agent, "SendMessage", send_params(taskId=task["id"]))
    assert checks(agent) == []


def test_a_gzip_body_is_read_within_the_limit(start):
    agent = start("emissar", {"limits": {"body-bytes": 5000}})
    http.get(agent.url + CARD)
    headers = V1 | {"Content-Encoding": "gzip", "Content-Type": "application/json"}
    small, bomb = (json.dumps(envelope("SendMessage", send_params("a" * size))).encode() for size in (10, 10**6))
    assert "result" in http.post(agent.url, content=gzip.compress(small), headers=headers).json()
    assert http.post(agent.url, content=gzip.compress(bomb), headers=headers).status_code == 413
    assert checks(agent) == []


def test_a_request_that_changes_after_a_refusal_is_no_repeat(start):
    agent = start("emissar")
    http.get(agent.url + CARD)
    for mode in ("image/png", "image/gif"):
        post(agent, "SendMessage", send_params(configuration={"acceptedOutputModes": [mode]}))
    assert checks(agent) == []


@pytest.mark.parametrize("agent_id", ["default", "task-fails"])
def test_a_card_from_the_registry_has_been_read(start, agent_id):
    found = {each["id"]: each["url"] for each in http.get(start("emissar").url + "registry").json()["agents"]}
    send(found[agent_id])
    assert http.get(found[agent_id] + "_mock/findings").json()["findings"] == []


@pytest.mark.parametrize("text", ["And the weather?", "Please also order a taxi to the station"])
def test_a_new_task_may_share_the_context_of_a_waiting_one(start, text):
    agent = start("input-required")
    http.get(agent.url + CARD)
    send(agent, text, contextId=send(agent)["contextId"])
    assert checks(agent) == []


async def test_the_official_client_on_an_isolated_agent_has_no_finding(start, way):
    url = http.post(start().url + "_mock/agents", json={"extends": "full", **EVERYWHERE}).json()["url"]
    async with open_peer(url, way) as peer:
        await peer.get(await peer.send(send_params()))
    assert http.get(url + "_mock/findings").json()["findings"] == []


def test_an_id_that_a_fault_made_up_is_not_the_clients_invention(start):
    task = {"id": "T1", "status": {"state": "TASK_STATE_INPUT_REQUIRED"}}
    agent = start(
        faults=[
            {
                "when": {"operation": "SendMessage"},
                "times": 1,
                "http": {"status": 200, "body": {"result": {"task": task}}},
            }
        ]
    )
    http.get(agent.url + CARD)
    post(agent, "SendMessage", send_params())
    post(agent, "SendMessage", send_params(taskId="T1"))
    assert "invented-task-id" not in http.get(agent.url + "_mock/findings").text


def test_a_new_task_with_no_text_is_not_taken_for_an_answer(start):
    agent = start("input-required")
    send(agent, parts=[{"data": {"n": 1}}], contextId=send(agent)["contextId"])
    assert "follow-up-without-task-id" not in http.get(agent.url + "_mock/findings").text


@pytest.mark.parametrize(
    ("version", "expected"), [("1", ["missing-version"]), ("1.0.1", ["version-with-patch"]), ("2.0", [])]
)
def test_a_version_is_major_and_minor(start, version, expected):
    agent = start("emissar")
    http.get(agent.url + CARD)
    post(agent, "SendMessage", send_params(), {"A2A-Version": version})
    assert checks(agent) == expected


@pytest.mark.parametrize(
    ("first", "second", "is_reused"),
    [
        ({"raw": "YQ=="}, {"raw": "Yg=="}, True),
        ({"raw": "YQ==", "filename": "a.txt"}, {"raw": "YQ==", "filename": "b.txt"}, True),
        ({"raw": "YQ==", "mediaType": "text/csv"}, {"raw": "YQ==", "mediaType": "image/png"}, True),
        ({"data": 0}, {"data": []}, True),
        ({"data": {"a": 1, "b": 2}}, {"data": {"b": 2, "a": 1}}, False),
        ({"text": "a", "metadata": {"attempt": 1}}, {"text": "a", "metadata": {"attempt": 2}}, False),
    ],
)
def test_an_id_is_reused_if_the_content_differs(start, first, second, is_reused):
    agent = start("emissar", card={"defaultInputModes": ["*/*"]})
    for part in (first, second):
        send(agent, messageId="same", parts=[part])
    assert ("message-id-reused" in checks(agent)) == is_reused


def test_a_receiver_may_limit_the_rate_of_webhooks(start):
    agent = start("push-only")
    with WebhookReceiver(status=429) as receiver:
        task = send(agent, now=True)
        post(agent, "CreateTaskPushNotificationConfig", {"taskId": task["id"], "url": receiver.url})
        agent.wait_for("Webhook", 2)
    assert "webhook-not-acknowledged" not in checks(agent)


def test_the_older_version_only_advises_against_these(start):
    agent = start("two-rpc-urls", versions=["0.3"])
    http.get(agent.url + CARD)
    message = {"kind": "message", "messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "a"}]}
    http.post(agent.url + "standby", json=envelope("message/send", {"message": message | {"taskId": "mine"}}))
    levels = {finding["check"]: finding["level"] for finding in agent.findings}
    assert levels == {"interface-order": "warning", "invented-task-id": "warning"}


@pytest.mark.parametrize("query", ["suite=0.3", "all=true"])
def test_the_findings_take_no_parameter(start, query):
    assert http.get(f"{start().url}_mock/findings?{query}").status_code == 400
