"""An A2A text client with good fallbacks, on the standard library alone.

python example_client.py URL MESSAGE [TOKEN]
"""

import json
import re
import sys
import time
import uuid
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

KNOWN_EXTENSIONS = {"https://example.com/extensions/receipts/v1"}
OLD_METHODS = {"SendMessage": "message/send", "SendStreamingMessage": "message/stream", "GetTask": "tasks/get"}
REST_PATHS = {"SendMessage": "/message:send", "SendStreamingMessage": "/message:stream", "GetTask": "/tasks/"}
RUNNING = ("submitted", "working")


class Failure(Exception):
    def __init__(self, why, reason=None):
        super().__init__(why)
        self.reason = reason


class Client:
    def __init__(self, url, token=None, patience=10):
        self.url, self.token, self.patience = url, token, patience
        self.card, self.etag, self.fresh_until = None, None, 0

    def ask(self, text, reply=None):
        """The agent's answer. `reply` answers the agent's questions."""
        card = self.read_card()
        modes = card["defaultInputModes"] + [mode for skill in card["skills"] for mode in skill.get("inputModes", [])]
        if not {"text", "text/plain", "text/*", "*/*"} & set(modes):
            raise Failure("the agent takes no text")
        self.streams = card["capabilities"].get("streaming", False)  # absent means false
        for self.interface in interfaces_of(card):
            try:
                result = self.send(text)
            except Failure as failure:
                if failure.reason == "METHOD_NOT_FOUND":
                    continue  # this interface is down, or speaks another version
                raise
            return self.see_through(result, reply)
        raise Failure("no interface works")

    def see_through(self, result, reply):
        for _ in range(600):
            if "status" not in result:
                return text_of(result)  # a direct message
            state, said = state_of(result), text_of(result["status"].get("message", {}))
            if state == "completed":
                return "".join(map(text_of, result.get("artifacts", []))) or said
            if state in RUNNING:  # whether it returned early or its stream broke, polling finds the end
                result = next(self.call("GetTask", {"id": result["id"]}))
                time.sleep(0.1 if state_of(result) == state else 0)
            elif state in ("input-required", "auth-required") and reply:
                result = self.send(reply(said), taskId=result["id"], contextId=result["contextId"])
            else:
                raise Failure(f"the task is {state}: {said}")
        raise Failure("the task does not end")

    def send(self, text, **ids):
        old = self.interface["protocolVersion"] == "0.3"
        message = {"messageId": str(uuid.uuid4()), "role": "ROLE_USER", "parts": [{"text": text}], **ids}
        if old:
            message |= {"kind": "message", "role": "user", "parts": [{"kind": "text", "text": text}]}
        task = None
        try:
            for event in self.call("SendStreamingMessage" if self.streams else "SendMessage", {"message": message}):
                task = apply(task, event)
        except (Failure, OSError, HTTPException) as error:
            if task is None and self.streams and getattr(error, "reason", None) == "UNSUPPORTED_OPERATION":
                self.streams = False  # the card overclaims
                return self.send(text, **ids)
            if task is None:  # with a task there is something to poll, and sending again would do the work twice
                raise
        if task is None:
            raise Failure("the stream was empty")
        return task

    def call(self, method, params):
        """Yields each result, without its wrapper."""
        url, version, tenant = (self.interface.get(key) for key in ("url", "protocolVersion", "tenant"))
        body = params | ({"tenant": tenant} if tenant else {})
        is_rest = self.interface["protocolBinding"] == "HTTP+JSON"
        if is_rest:
            url = url.rstrip("/") + (f"/{tenant}" if tenant else "") + REST_PATHS[method] + params.get("id", "")
            body = None if method == "GetTask" else body
        else:
            body = {
                "jsonrpc": "2.0",
                "id": 1,
                "method": OLD_METHODS[method] if version == "0.3" else method,
                "params": body,
            }
        with self.fetch(url, self.headers() | {"A2A-Version": version}, body) as response:
            if response.status == 404 and not is_rest:
                raise Failure("HTTP 404", "METHOD_NOT_FOUND")
            for text in (
                events_in(response) if "event-stream" in response.headers.get("Content-Type", "") else [response.read()]
            ):
                yield unwrap(text, response.status)

    def headers(self):
        headers = {"Content-Type": "application/json"}
        required = {each["uri"] for each in self.card["capabilities"].get("extensions", []) if each.get("required")}
        if required - KNOWN_EXTENSIONS:
            raise Failure(f"the agent requires an unknown extension: {required - KNOWN_EXTENSIONS}")
        if required:
            headers["A2A-Extensions"] = ",".join(required)
        for requirement in self.card.get("securityRequirements", [])[:1] if self.token else []:
            for name in requirement.get("schemes", {}):
                key = self.card["securitySchemes"][name].get("apiKeySecurityScheme")
                headers |= {key["name"]: self.token} if key else {"Authorization": f"Bearer {self.token}"}
        return headers

    def read_card(self):
        if time.monotonic() < self.fresh_until:
            return self.card
        headers = {"A2A-Version": "1.0"} | ({"If-None-Match": self.etag} if self.etag else {})
        for path in ("agent-card.json", "agent.json"):
            url = f"{self.url.rstrip('/')}/.well-known/{path}"
            for login in ({}, {"Authorization": f"Bearer {self.token}"}):
                with self.fetch(url, headers | login) as response:
                    if response.status in (200, 304):
                        self.card = json.load(response) if response.status == 200 else self.card
                        self.etag = response.headers.get("ETag")
                        age = re.search(r"max-age=(\d+)", response.headers.get("Cache-Control", ""))
                        self.fresh_until = time.monotonic() + (int(age[1]) if age else 0)
                        return self.card
                if response.status != 401 or not self.token:
                    break
        raise Failure(f"no Agent Card (HTTP {response.status})")

    def fetch(self, url, headers, body=None, attempt=0):
        try:
            return urlopen(Request(url, body and json.dumps(body).encode(), headers), timeout=self.patience)
        except HTTPError as response:
            if response.status not in (429, 503) or attempt == 3:
                return response
            response.close()
            time.sleep(float(response.headers.get("Retry-After", 0.05 * 2**attempt)))
            return self.fetch(url, headers, body, attempt + 1)


def interfaces_of(card):
    """Those that this client can use, in the card's order, and then JSON-RPC in the other version."""
    old = {
        "url": card.get("url"),
        "protocolBinding": card.get("preferredTransport", "JSONRPC"),
        "protocolVersion": "0.3",
    }
    listed = [
        each | {"protocolVersion": each["protocolVersion"][:3]} for each in card.get("supportedInterfaces", [old])
    ]
    rpc = [each for each in listed if each["protocolBinding"] == "JSONRPC"]
    yield from (
        each
        for each in listed
        if each in rpc or (each["protocolBinding"], each["protocolVersion"]) == ("HTTP+JSON", "1.0")
    )
    yield from (each | {"protocolVersion": "0.3" if each["protocolVersion"] == "1.0" else "1.0"} for each in rpc)


def events_in(response):
    """The data of each Server-Sent Event. A line may end in LF, CRLF or CR, and an event may have several."""
    pending, data, after_cr = b"", [], False
    while chunk := response.read1():
        chunk, after_cr = chunk.removeprefix(b"\n") if after_cr else chunk, chunk.endswith(b"\r")
        *lines, pending = re.split(rb"\r\n|\r|\n", pending + chunk)
        for line in lines:
            if line.startswith(b"data:"):
                data.append(line[5:])
            elif not line and data:
                yield b"\n".join(data)
                data = []


def unwrap(text, status):
    try:
        reply = json.loads(text)
    except ValueError:
        raise Failure(f"HTTP {status} with a body that is not JSON") from None
    if error := reply.get("error"):
        by_code = {-32004: "UNSUPPORTED_OPERATION", -32601: "METHOD_NOT_FOUND"}
        reasons = [each.get("reason") for each in error.get("details", [])]
        raise Failure(error.get("message"), by_code.get(error.get("code"), next(iter(reasons), None)))
    result = reply.get("result", reply)
    return next((result[key] for key in ("task", "message", "statusUpdate", "artifactUpdate") if key in result), result)


def apply(task, event):
    """The task after one event."""
    if "artifact" in event:
        artifacts, artifact = task.setdefault("artifacts", []), event["artifact"]
        same = [each for each in artifacts if each["artifactId"] == artifact["artifactId"]]
        if same:
            same[0]["parts"] = (same[0]["parts"] if event.get("append") else []) + artifact["parts"]
        else:
            artifacts.append(artifact)
        return task
    return task | {"status": event["status"]} if task and "taskId" in event and "status" in event else event


def state_of(task):
    return task["status"]["state"].removeprefix("TASK_STATE_").lower().replace("_", "-")


def text_of(holder):
    return "".join(part.get("text", "") for part in holder.get("parts", []))


if __name__ == "__main__":
    base, question, *login = sys.argv[1:]
    try:
        print(Client(base, *login).ask(question, reply=lambda _: question))
    except (Failure, OSError, HTTPException) as problem:
        sys.exit(f"failed: {problem}")
