"""The JSON-RPC binding, byte for byte."""

import pytest

from tests.helpers import V1, envelope, http, message, post, refusal, rpc, send, send_params


@pytest.mark.parametrize(
    ("body", "code", "identifier"),
    [
        (b"", -32700, None),
        (b"{", -32700, None),
        (b'"\xff"', -32700, None),
        (b"[" * 5000, -32700, None),
        (b"[]", -32600, None),
        (b'{"id": 3, "method": "GetTask"}', -32600, 3),
        (b'{"jsonrpc": "2.0", "id": {}, "method": "GetTask"}', -32600, None),
        (b'{"jsonrpc": "2.0", "id": "a", "method": 1}', -32600, "a"),
        (b'{"jsonrpc": "2.0", "id": 0, "method": "getTask"}', -32601, 0),
        (b'{"jsonrpc": "2.0", "id": 1.5, "method": "GetTask", "params": []}', -32602, 1.5),
    ],
)
def test_malformed_requests(start, body, code, identifier):
    agent = start()
    reply = http.post(agent.url, content=body, headers=V1)
    assert reply.status_code == 200
    assert reply.json()["error"]["code"] == code
    assert reply.json()["id"] == identifier
    assert agent.calls()[0]["error"]["code"] == code


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({"messageId": None}, "message.messageId", "is required"),
        ({"parts": []}, "message.parts", "must not be empty"),
        ({"role": "user"}, "message.role", "ROLE_USER"),
        ({"parts": [{}]}, "message.parts[0]", "exactly one of"),
        ({"parts": [{"text": "a", "url": "b"}]}, "message.parts[0]", "exactly one of"),
        ({"parts": [{"raw": "*"}]}, "message.parts[0].raw", "base64"),
        ({"parts": [{"text": 1}]}, "message.parts[0].text", "of type str"),
    ],
)
def test_invalid_params_name_the_field(start, change, field, words):
    error = refusal(start(), "SendMessage", {"message": message() | change})
    assert error["code"] == -32602
    assert error["data"][1]["fieldViolations"][0]["field"] == field
    assert words in error["message"]


def test_every_protojson_spelling_is_accepted(start):
    agent = start(card={"defaultInputModes": ["*/*"]})
    parts = [{"raw": "-_8", "media_type": "a/b", "text": None}, {"data": None}, {"text": "x", "data": None, "kind": 1}]
    sent = {"message_id": "m", "context_id": "c", "role": 1, "parts": parts, "taskId": None, "vendor": True}
    params = {"message": sent, "configuration": {"history_length": "1", "return_immediately": True}}
    task = rpc(agent, "SendMessage", params)["task"]
    assert task["contextId"] == "c"
    assert task["status"]["state"] == "TASK_STATE_SUBMITTED"
    assert task["history"][0]["parts"] == [{"raw": "+/8=", "mediaType": "a/b"}, {"data": None}, {"text": "x"}]
    assert rpc(agent, "ListTasks", {"status": 1, "page_size": 1.0})["totalSize"] == 1


def test_a_refusal_has_details_and_says_what_to_do(start):
    error = refusal(start("emissar"), "SendStreamingMessage", send_params())
    assert "Use SendMessage and poll with GetTask" in error["message"]
    assert error["data"] == [
        {
            "@type": "type.googleapis.com/google.rpc.ErrorInfo",
            "reason": "UNSUPPORTED_OPERATION",
            "domain": "a2a-protocol.org",
            "metadata": {"capability": "streaming"},
        }
    ]


@pytest.mark.parametrize(("version", "code"), [("1.0.7", None), ("", -32009), ("0.3", -32009), ("2.0", -32009)])
def test_versions(start, version, code):
    reply = post(start(), "ListTasks", headers={"A2A-Version": version}).json()
    assert reply.get("error", {}).get("code") == code


def test_the_version_may_be_a_query_parameter(start):
    assert "result" in http.post(start().url + "?A2A-Version=1.0", json=envelope("ListTasks")).json()


def test_checks_run_in_their_order(start):
    card = {"capabilities": {"extensions": [{"uri": "urn:x", "required": True}]}, "defaultInputModes": ["a/b"]}
    card |= {"securitySchemes": {"b": {"type": "http", "scheme": "bearer"}}, "securityRequirements": [{"b": []}]}
    agent = start("emissar", card=card)
    headers, method, params = {"A2A-Version": "9"}, "SendStreamingMessage", {}
    codes = [refusal(agent, method, params, headers)["code"]]
    for fix in ({"Authorization": "Bearer x"}, V1):
        headers |= fix
        codes.append(refusal(agent, method, params, headers)["code"])
    codes.append(refusal(agent, "SendMessage", params, headers)["code"])
    headers["A2A-Extensions"] = "urn:x"
    typed = [{"text": "", "mediaType": "a/b"}]
    for params in ({}, send_params(taskId="nope"), send_params(taskId="nope", parts=typed)):
        codes.append(refusal(agent, "SendMessage", params, headers)["code"])
    assert codes == [-32000, -32009, -32004, -32008, -32602, -32005, -32001]


def test_a_body_that_is_not_json_by_its_type_is_refused(start):
    reply = http.post(start().url, content=b"{}", headers={"Content-Type": "text/plain"})
    assert reply.json()["error"]["code"] == -32005


def test_a_notification_is_performed_and_gets_no_result(start):
    agent = start()
    reply = http.post(agent.url, json={"jsonrpc": "2.0", "method": "SendMessage", "params": send_params()}, headers=V1)
    assert reply.status_code == 204
    assert reply.content == b""
    assert len(agent.tasks) == 1


def test_activated_extensions_are_echoed(start):
    agent, uri = start("optional-extension"), "https://example.com/extensions/citations/v1"
    reply = post(agent, "SendMessage", send_params(), {"A2A-Extensions": f"urn:unknown,{uri}"})
    assert reply.headers["A2A-Extensions"] == uri
    assert uri in reply.json()["result"]["task"]["artifacts"][0]["metadata"]
    assert "metadata" not in send(agent)["artifacts"][0]
