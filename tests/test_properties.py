"""Whatever comes in: no crash, no hang and no unasked-for 500. `make fuzz` runs these for much longer."""

import json
import socket
from contextlib import suppress

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mockagent import MockAgent, ScenarioError
from mockagent.protocol.dialects.v03 import METHODS
from mockagent.protocol.jsontext import nests_deeper
from mockagent.protocol.operations import OPERATIONS
from mockagent.scenario.json_schema import json_schema
from mockagent.scenario.loader import Loader
from tests.helpers import CARD, QUICK_YAML, ROOT, connect, envelope, http, raw_request, read_all, send, send_params
from tests.strategies import damaged, json_like, mutations_of, words_in

FILES = [path.read_bytes() for path in sorted((ROOT / "scenarios").glob("*/*"))]
KEYS = [word for word in words_in(json_schema()) if word.isalnum()]
TEMPLATES = ["{{ input.text }}", "{{ input.data.a[0] }}", "{{ fake.name() }}", "{{ base }}", "{{ fake }}", "{{"]
YAML_PIECES = [
    b"&a ",
    b"*a",
    b"<<: ",
    b"!!",
    b"? ",
    b"- ",
    b": ",
    b"\n",
    b"\t",
    b"{",
    b"[",
    b'"',
    b"'",
    b"|\n",
    b"---\n",
    b"\\ud800",
]

MESSAGE = {
    "messageId": "m",
    "role": "ROLE_USER",
    "parts": [{"text": "a"}, {"raw": "AA==", "mediaType": "a/b"}, {"data": {}}],
}
OLD_MESSAGE = {
    "messageId": "m",
    "role": "user",
    "parts": [{"kind": "file", "file": {"uri": "a"}}],
    "content": [{"data": {"data": {}}}],
}
# No sample has a URL: a mutation of one could name a server that this test did not start.
CONFIG = {"id": "c", "taskId": "TASK", "token": "t", "authentication": {"scheme": "a", "schemes": ["a"]}}
PARAMS = [
    {"message": MESSAGE | {"taskId": "TASK"}},
    {
        "message": MESSAGE,
        "configuration": {"historyLength": 1, "acceptedOutputModes": ["*/*"], "returnImmediately": True},
    },
    {"message": OLD_MESSAGE, "configuration": {"blocking": False}},
    {"message": OLD_MESSAGE | {"role": "ROLE_USER"}, "configuration": {"pushNotification": CONFIG}},
    {
        "id": "TASK",
        "taskId": "TASK",
        "pageSize": 1,
        "pageToken": "",
        "status": 1,
        "statusTimestampAfter": "0001-01-01T00:00:00Z",
    },
    CONFIG | {"pushNotificationConfig": CONFIG, "config": CONFIG},
]
REST_PATHS = [
    "message:send",
    "message:stream",
    "tasks",
    "tasks/TASK",
    "tasks/TASK:cancel",
    "tasks/TASK/pushNotificationConfigs",
]

UPGRADE = (
    b"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Protocol: a2a.v1\r\n"
)
UPGRADE += b"A2A-Version: 1.0\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n\x81\x82\0\0\0\0{}"
REQUESTS = [
    raw_request("SendStreamingMessage", send_params(messageId="m"), b"Upgrade: h2c\r\nConnection: Upgrade\r\n"),
    b"GET /%b?a=%%ff HTTP/1.1\r\nHost: [::1]:1\r\nIf-Modified-Since: 1 Jan 2020 00:00 GMT\r\nOrigin: a\r\n\r\n"
    % CARD.encode(),
    b"PUT /_mock/nothing HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n",
    b"GET http://a/agents/full~%00/rest/tasks/%0a?historyLength=1 HTTP/1.0\r\nAccept: */*;q=0\r\n\r\n",
    b"GET /agents/oauth2/oauth/token HTTP/1.1\r\nHost: a\r\nAuthorization: Basic \xff\r\n\r\n",
    b"GET /_mock/journal?since=1&masked=1 HTTP/1.1\r\nHost: localhost\r\nOrigin: http://localhost\r\n\r\n",
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\n" + UPGRADE,
    b"GET /_mock/events HTTP/1.1\r\nHost: localhost\r\n" + UPGRADE,
]
HTTP_PIECES = [b"\r\n", b"\n", b" ", b":", b"%", b"/", b"\0", b"\xff", b"9" * 30, b"-1", b"[", b"Content-Length: 1\r\n"]


@pytest.fixture(scope="module")
def agent():
    everything = {
        "interfaces": ["JSONRPC", "rest", "ws"],
        "versions": ["1.0", "0.3"],
        "card": {"defaultInputModes": ["*/*"]},
    }
    with MockAgent(
        {"extends": "input-required", **everything} | {"actual": {"capabilities": {"pushNotifications": True}}}
    ) as running:
        yield running


@given(damaged(FILES, YAML_PIECES))
def test_damaged_files_load_or_get_a_message(content):
    try:
        document = Loader().load_body(content).document
    except ScenarioError as error:
        assert str(error).encode()  # noqa: PT017
    else:
        assert Loader().load({"description": "", **document}).document == {"description": "", **document}


@given(mutations_of([yaml.load(content, QUICK_YAML) for content in FILES], KEYS + TEMPLATES))
def test_a_scenario_that_loads_can_be_served(agent, document):
    created = http.post(agent.url + "_mock/agents", json=document)
    assert created.status_code in (201, 400, 404), created.text
    if created.status_code == 201:
        url = created.json()["url"]
        scenario = http.get(url + "_mock/scenario").json()
        http.put(url + "_mock/scenario", json=scenario | {"description": "", "faults": []}).raise_for_status()
        for path in (CARD, "llms.txt", "_mock/card"):
            http.get(url + path)
        http.post(url, json=envelope("SendMessage", send_params(now=True)), headers={"A2A-Version": "1.0"})
        assert "Traceback" not in http.get(url + "_mock/errors").text  # a template may fail, and nothing else
        http.delete(f"{agent.url}_mock/agents/{created.json()['id']}")


@given(
    mutations_of(PARAMS), st.sampled_from([*OPERATIONS, *METHODS, *REST_PATHS, *(f"v1/{path}" for path in REST_PATHS)])
)
def test_any_params_get_a_result_or_a_proper_error(agent, params, method):
    agent.reset()
    task_id = send(agent)["id"]
    is_old = method in METHODS or method.startswith("v1/")
    is_rpc = method in OPERATIONS or method in METHODS
    url = agent.url + ("" if is_rpc else "rest/" + method.replace("TASK", task_id))
    body = json.dumps(envelope(method) | {"params": params} if is_rpc else params).replace("TASK", task_id)
    with http.stream("POST", url, content=body, headers={} if is_old else {"A2A-Version": "1.0"}) as reply:
        assert reply.status_code < 500
    assert agent.errors == []
    assert agent.report() != ""


@given(damaged(REQUESTS, HTTP_PIECES))
def test_any_bytes_get_a_reply_or_a_close(agent, data):
    with connect(agent) as sock, suppress(ConnectionError):
        sock.sendall(data)
        sock.shutdown(socket.SHUT_WR)
        assert b"HTTP/1.1 500" not in read_all(sock)
    assert agent.errors == []


@given(json_like(["[", "]", "{", '"', "\\", '\\"']), st.integers(0, 3))
def test_depth_is_measured_exactly(value, limit):
    def depth(item):
        children = item.values() if isinstance(item, dict) else item
        return 1 + max(map(depth, children), default=0) if isinstance(item, dict | list) else 0

    assert nests_deeper(json.dumps(value).encode(), limit) == (depth(value) > limit)
