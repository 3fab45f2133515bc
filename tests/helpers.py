"""Plain HTTP and raw sockets, for tests that look at exact bytes."""

import json
import socket
import threading
import uuid
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import yaml

ROOT = Path(__file__).parent.parent
V1 = {"A2A-Version": "1.0"}
CARD = ".well-known/agent-card.json"
QUICK_YAML = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
"""The parser in C is ten times as fast, and each worker reads the same files."""


class PoolOfEachThread(threading.local, httpx.BaseTransport):
    """A shared pool can close an idle connection that it has just given to another thread."""

    def __init__(self):
        # It keeps no connection open, so that one test's server is never met by the next.
        limits = httpx.Limits(max_keepalive_connections=0)
        self.pool = httpx.HTTPTransport(verify=False, trust_env=False, limits=limits)

    def handle_request(self, request):
        return self.pool.handle_request(request)


http = httpx.Client(transport=PoolOfEachThread(), trust_env=False, timeout=20)


def read_table(path):
    """One of the tests' own YAML files."""
    return yaml.load(path.read_text(), QUICK_YAML)


def message(text="hello", **fields):
    return {"messageId": str(uuid.uuid4()), "role": "ROLE_USER", "parts": [{"text": text}], **fields}


def send_params(text="hello", now=False, configuration=None, **fields):
    return {"message": message(text, **fields), "configuration": {"returnImmediately": now, **(configuration or {})}}


def envelope(method, params=None, id=1):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params or {}}


def url_of(agent):
    return getattr(agent, "url", agent)


def post(agent, method, params=None, headers=None):
    return http.post(url_of(agent), json=envelope(method, params), headers=V1 | (headers or {}))


def rpc(agent, method, params=None, headers=None):
    reply = post(agent, method, params, headers).json()
    assert "error" not in reply, reply
    return reply["result"]


def refusal(agent, method, params=None, headers=None):
    return post(agent, method, params, headers).json()["error"]


def send(agent, text="hello", headers=None, **options):
    return rpc(agent, "SendMessage", send_params(text, **options), headers)["task"]


def poll(agent, task, headers=None):
    return rpc(agent, "GetTask", {"id": task["id"]}, headers)


@contextmanager
def stream(agent, method="SendStreamingMessage", params=None, headers=None, **options):
    """Yields an iterator of results, or of errors wrapped as {"error": ...}."""
    body = envelope(method, params or send_params())
    with http.stream("POST", url_of(agent), json=body, headers=V1 | (headers or {}), **options) as response:
        assert response.headers["content-type"] == "text/event-stream", response.read()
        replies = (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data:"))
        yield (reply.get("result", reply) for reply in replies)


def streamed(agent, *args, **options):
    with stream(agent, *args, **options) as events:
        return list(events)


def state(holder):
    """`working` from a task, or from an event that wraps one. `artifact` and `message` for those events."""
    inner = holder.get("task") or holder.get("statusUpdate") or holder
    if "status" not in inner:
        return next(iter(holder)).removesuffix("Update")
    return inner["status"]["state"].removeprefix("TASK_STATE_").lower().replace("_", "-")


def states(events):
    return [state(event) for event in events]


def answer(task):
    return "".join(part.get("text", "") for artifact in task.get("artifacts", []) for part in artifact["parts"])


def connect(agent):
    parts = urlsplit(url_of(agent))
    return socket.create_connection((parts.hostname, parts.port), timeout=20)


def read_all(sock):
    return b"".join(iter(lambda: sock.recv(65536), b""))


def raw_request(method, params=None, extra=b"Connection: close\r\n"):
    body = json.dumps(envelope(method, params)).encode()
    head = b"POST / HTTP/1.1\r\nHost: localhost\r\nA2A-Version: 1.0\r\nContent-Length: %d\r\n" % len(body)
    head += b"Content-Type: application/json\r\n"
    return head + extra + b"\r\n" + body


def exchange_bytes(agent, data):
    with connect(agent) as sock:
        sock.sendall(data)
        return read_all(sock)


def isolated(server, scenario):
    return http.post(server.url + "_mock/agents", json=scenario).raise_for_status().json()["url"]
