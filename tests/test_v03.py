"""Protocol 0.3, and cards for one version or both."""

import pytest

from tests.helpers import http, post, refusal, rpc, send_params, streamed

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
