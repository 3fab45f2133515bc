"""Protocol 0.3, and cards for one version or both."""

import pytest

from tests.helpers import (
    http,
    post,
    refusal,
    rpc,
    send_params,
    streamed,
)

NO_VERSION = {"A2A-Version": ""}
OLD_MESSAGE = {"kind": "message", "messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "hi"}]}
SECURED = {"securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "K"}}, "security": [{"key": []}]}


def test_a_03_card_has_only_03_fields(start):
    agent = start("legacy-v03", card=SECURED)
    card = agent.card
    assert card["protocolVersion"] == "0.3.0"
    assert card["url"] == agent.url
    assert card["preferredTransport"] == "JSONRPC"
    assert card["additionalInterfaces"][1] == {"url": agent.url + "rest", "transport": "HTTP+JSON"}
    assert card["capabilities"] == {"streaming": True, "pushNotifications": True, "stateTransitionHistory": False}
    assert card["supportsAuthenticatedExtendedCard"] is True
    assert {key: card[key] for key in SECURED} == SECURED
    assert not {"supportedInterfaces", "securityRequirements"} & set(card)


def test_a_10_card_has_none_of_them(start):
    card = start("legacy-v03", versions="1.0", card=SECURED).card
    assert not {"url", "protocolVersion", "security", "supportsAuthenticatedExtendedCard"} & set(card)
    assert "stateTransitionHistory" not in card["capabilities"]
    assert card["securitySchemes"] == {"key": {"apiKeySecurityScheme": {"location": "header", "name": "K"}}}


def test_a_dual_card_has_both(start):
    card = start("dual-version", card=SECURED).card
    assert [each["protocolVersion"] for each in card["supportedInterfaces"]] == ["1.0", "0.3"] * 2
    assert {"url", "security", "securityRequirements", "supportsAuthenticatedExtendedCard"} <= set(card)
    assert {"apiKeySecurityScheme", "type", "in"} <= set(card["securitySchemes"]["key"])


@pytest.mark.parametrize(
    ("name", "method", "header", "code"),
    [
        ("dual-version", "message/send", "", None),
        ("dual-version", "message/send", "0.3.0", None),
        ("dual-version", "message/send", "1.0", -32601),
        ("dual-version", "SendMessage", "", -32009),
        ("full", "message/send", "", -32009),
        ("legacy-v03", "SendMessage", "1.0", -32009),
        ("claims-v1-speaks-v03", "SendMessage", "1.0", -32601),
        ("claims-v1-speaks-v03", "message/send", "1.0", None),
        ("claims-v03-speaks-v1", "message/send", "", -32601),
        ("claims-v03-speaks-v1", "SendMessage", "1.0", None),
    ],
)
def test_versions_and_methods(start, name, method, header, code):
    params = {"message": OLD_MESSAGE} if "/" in method else send_params()
    assert post(start(name), method, params, {"A2A-Version": header}).json().get("error", {}).get("code") == code


def test_a_stream_has_kinds_and_ends_with_final(start):
    events = streamed(start("input-required", versions="0.3"), "message/stream", {"message": OLD_MESSAGE}, NO_VERSION)
    assert [(each["kind"], each["status"]["state"], each.get("final")) for each in events] == [
        ("task", "submitted", None),
        ("status-update", "working", False),
        ("status-update", "input-required", True),
    ]
    assert events[2]["status"]["message"]["role"] == "agent"


@pytest.mark.parametrize(
    "change", [{"role": "ROLE_USER"}, {"role": []}, {"parts": [{"kind": "file"}]}, {"parts": [3]}, {"parts": 3}]
)
def test_a_malformed_03_message_is_refused(start, change):
    assert refusal(start("legacy-v03"), "message/send", {"message": OLD_MESSAGE | change}, NO_VERSION)["code"] == -32602


def test_a_config_needs_no_id_and_gets_whole_tasks(start, webhook_receiver):
    agent = start("legacy-v03")
    options = {"blocking": False, "pushNotificationConfig": {"url": webhook_receiver.url}}
    task = rpc(agent, "message/send", {"message": OLD_MESSAGE, "configuration": options}, NO_VERSION)
    last = webhook_receiver.wait_for(4)[-1]
    assert last["headers"]["content-type"] == "application/json"
    assert last["body"]["status"]["state"] == "completed"
    config = rpc(agent, "tasks/pushNotificationConfig/get", {"id": task["id"]}, NO_VERSION)
    assert config["pushNotificationConfig"]["url"] == webhook_receiver.url


def test_the_old_extension_header(start):
    uri = "https://example.com/extensions/receipts/v1"
    agent = start("required-extension", versions="0.3")
    reply = post(agent, "message/send", {"message": OLD_MESSAGE}, NO_VERSION | {"X-A2A-Extensions": uri})
    assert reply.json()["result"]["kind"] == "task"
    assert reply.headers["X-A2A-Extensions"] == uri


def test_rest_is_protojson_with_its_own_spellings(start):
    url = start("legacy-v03").url + "rest/v1/"
    message = {
        "messageId": "m",
        "role": "ROLE_USER",
        "content": [{"data": {"data": {"a": 1}}}, {"file": {"fileWithBytes": "AP8Q", "mimeType": "text/plain"}}],
    }
    task = http.post(url + "message:send", json={"message": message, "configuration": {}}).json()["task"]
    assert task["history"][0]["content"] == message["content"]
    assert http.post(f"{url}tasks/{task['id']}:cancel").json()["status"]["state"] == "TASK_STATE_CANCELLED"
    assert [each["id"] for each in http.get(url + "tasks").json()] == [task["id"]]
    missing = http.get(url + "tasks/nope").json()
    assert missing["code"] == -32001
    assert missing["error"]["status"] == "NOT_FOUND"


@pytest.mark.parametrize(("name", "codes"), [("legacy-v03", [-32009, -32009]), ("legacy-v03-sdk", [-32601, -32001])])
def test_an_agent_that_ignores_the_version_header_goes_by_the_method(start, name, codes):
    agent = start(name)
    assert [refusal(agent, method, {"id": "a"})["code"] for method in ("GetTask", "tasks/get")] == codes


def test_the_old_extensions_header_means_nothing_in_a_new_request(start):
    old = {"X-A2A-Extensions": "https://example.com/extensions/receipts/v1"}
    assert refusal(start("required-extension"), "ListTasks", headers=old)["code"] == -32008


@pytest.mark.parametrize("key", ["configId", "config_id"])
def test_the_old_http_binding_follows_its_proto_file(start, key):
    url = start("legacy-v03", rules=[{"steps": [{"artifact": {"parts": [{"text": "a", "metadata": {"n": 1}}]}}]}]).url
    message = {"messageId": "m", "role": "ROLE_USER", "content": [{"text": "a"}]}
    task = http.post(
        url + "rest/v1/message:send", json={"message": message, "configuration": {"blocking": True}}
    ).json()["task"]
    assert task["artifacts"][0]["parts"] == [{"text": "a"}]
    path = f"rest/v1/tasks/{task['id']}/pushNotificationConfigs?{key}=mine"
    assert http.post(url + path, json={"pushNotificationConfig": {"url": url}}).json()["name"].endswith("/mine")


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
