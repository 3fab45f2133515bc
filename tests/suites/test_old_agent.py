"""`legacy-v03-sdk` beside a real agent on a2a-sdk 0.3: the same requests get the same outcomes."""

import json

import pytest

from tests.helpers import V1, envelope, http, send_params


def old(text="hello", **fields):
    message = {"kind": "message", "messageId": "m", "role": "user", "parts": [{"kind": "text", "text": text}]}
    return {"message": message | fields}


HOOK = {"taskId": "TASK", "pushNotificationConfig": {"url": "http://127.0.0.1:1/"}}
REQUESTS = {
    "a send": (envelope("message/send", old()), {}),
    "a stream": (envelope("message/stream", old()), {}),
    "a send that states 1.0": (envelope("message/send", old()), V1),
    "a send that states an unknown version": (envelope("message/send", old()), {"A2A-Version": "7.1"}),
    "a 1.0 method": (envelope("SendMessage", send_params()), V1),
    "a 1.0 method with no version": (envelope("SendMessage", send_params()), {}),
    "an unknown method": (envelope("tasks/send", old()), {}),
    "a message with no kind": (
        envelope("message/send", {"message": {k: v for k, v in old()["message"].items() if k != "kind"}}),
        {},
    ),
    "a message with a 1.0 role": (envelope("message/send", old(role="ROLE_USER")), {}),
    "no message": (envelope("message/send", {}), {}),
    "a file that the card does not take": (
        envelope("message/send", old(parts=[{"kind": "file", "file": {"uri": "a.png"}}])),
        {},
    ),
    "a message to an unknown task": (envelope("message/send", old(taskId="none")), {}),
    "a message to a finished task": (envelope("message/send", old(taskId="TASK")), {}),
    "a poll": (envelope("tasks/get", {"id": "TASK"}), {}),
    "a poll of an unknown task": (envelope("tasks/get", {"id": "none"}), {}),
    "a cancel of a finished task": (envelope("tasks/cancel", {"id": "TASK"}), {}),
    "a cancel of an unknown task": (envelope("tasks/cancel", {"id": "none"}), {}),
    "a resubscribe to an unknown task": (envelope("tasks/resubscribe", {"id": "none"}), {}),
    "a resubscribe to a finished task": (envelope("tasks/resubscribe", {"id": "TASK"}), {}),
    "a push config": (envelope("tasks/pushNotificationConfig/set", HOOK), {}),
    "a list of push configs": (envelope("tasks/pushNotificationConfig/list", {"id": "TASK"}), {}),
    "the extended card": (envelope("agent/getAuthenticatedExtendedCard"), {}),
    "no jsonrpc version": (envelope("tasks/get", {"id": "TASK"}) | {"jsonrpc": "1.0"}, {}),
    "a batch": ([envelope("tasks/get", {"id": "TASK"})], {}),
    "bad JSON": ("{", {}),
}


def outcome(url, body, headers):
    task_id = http.post(url, json=envelope("message/send", old())).json()["result"]["id"]
    content = (body if isinstance(body, str) else json.dumps(body)).replace("TASK", task_id)
    own = {"Content-Type": "application/json", "Accept": "*/*, text/event-stream"}
    reply = http.post(url, content=content, headers=own | headers)
    texts = [line[5:] for line in reply.text.splitlines() if line.startswith("data:")] or [reply.text]
    seen = [reply.status_code, reply.headers["content-type"].partition(";")[0]]
    for each in map(json.loads, texts):
        result = each.get("result", {})
        seen.append(
            each["error"]["code"] if "error" in each else (result["kind"], result.get("status", {}).get("state"))
        )
    return seen


@pytest.mark.parametrize("name", REQUESTS)
def test_the_same_request_gets_the_same_outcome(start, real_agent, name):
    assert outcome(start("legacy-v03-sdk").url, *REQUESTS[name]) == outcome(real_agent("0.3"), *REQUESTS[name])


@pytest.mark.parametrize("path", ["", ".well-known/agent.json", ".well-known/agent-card.json"])
def test_the_same_pages_exist(start, real_agent, path):
    assert http.get(start("legacy-v03-sdk").url + path).status_code == http.get(real_agent("0.3") + path).status_code
