"""Each finding, with a client that commits it and one that does not."""

import pytest

from mockagent import WebhookReceiver
from mockagent.agent.findings import CHECKS
from tests.example_client import Client
from tests.helpers import CARD, V1, envelope, http, poll, post, send, send_params
from tests.peers import open_peer

EXTENSION = {"A2A-Extensions": "https://example.com/extensions/receipts/v1"}
CASES = {}


def case(name, extends="emissar", reads_card=True, **keys):
    """Registers a client, which commits the fault or avoids it as its second argument says."""
    return lambda client: CASES.setdefault(name, (client, extends, reads_card, keys)) and client


def checks(agent):
    return [finding["check"] for finding in agent.findings]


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


@pytest.mark.parametrize("commits", [True, False])
@pytest.mark.parametrize("name", CHECKS)
def test_a_finding_is_drawn_only_by_the_client_that_commits_it(start, name, commits):
    client, extends, reads_card, keys = CASES[name]
    agent = start(extends, **keys)
    if reads_card:
        http.get(agent.url + CARD)
    client(agent, commits)
    assert checks(agent) == [name] * commits


def test_a_finding_has_its_section_request_and_fix(start):
    agent = start("emissar")
    http.get(agent.url + CARD)
    post(agent, "SubscribeToTask", {"id": "a"})
    (finding,) = http.get(agent.url + "_mock/findings").json()["findings"]
    assert (finding["level"]) == ("error")
    assert (finding["section"]) == ("3.3.4")
    assert (finding["seq"]) == (2)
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
