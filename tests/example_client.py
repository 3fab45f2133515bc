"""An A2A client with good fallbacks. It needs only the standard library, but joserfc for a signed card.

python example_client.py URL MESSAGE [TOKEN]
"""

import base64
import gzip
import hashlib
import json
import re
import secrets
import sys
import threading
import time
import uuid
from contextlib import ExitStack, suppress
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.error import HTTPError
from urllib.parse import quote, urlencode, urljoin, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener, urlopen

KNOWN_EXTENSIONS = {"https://example.com/extensions/receipts/v1"}
SET_WEBHOOK = "CreateTaskPushNotificationConfig"
# Each operation's JSON-RPC method in 0.3, and its HTTP+JSON verb and path.
OPERATIONS = {
    "SendMessage": ("message/send", "POST", "/message:send"),
    "SendStreamingMessage": ("message/stream", "POST", "/message:stream"),
    "GetTask": ("tasks/get", "GET", "/tasks/{id}"),
    "CancelTask": ("tasks/cancel", "POST", "/tasks/{id}:cancel"),
    "SubscribeToTask": ("tasks/resubscribe", "POST", "/tasks/{id}:subscribe"),
    "ListTasks": (None, "GET", "/tasks"),
    SET_WEBHOOK: ("tasks/pushNotificationConfig/set", "POST", "/tasks/{taskId}/pushNotificationConfigs"),
    "GetExtendedAgentCard": ("agent/getAuthenticatedExtendedCard", "GET", "/extendedAgentCard"),
}
PUBLIC_HEADERS = ("content-type", "a2a-version", "a2a-extensions", "x-a2a-extensions")
OPTIONAL_IN_A_CARD = ("extensions", "tenant", "examples", "inputModes", "outputModes", "securityRequirements")
RUNNING = ("submitted", "working")
STATES = ["unspecified", "submitted", "working", "completed", "failed", "canceled", "input-required", "rejected"]
ASKING = ("input-required", "auth-required")
# The fields of a file, as 1.0 names them, and then as 0.3 does over JSON-RPC and over HTTP+JSON.
FILE_FIELDS = [
    ("raw", "bytes", "fileWithBytes"),
    ("url", "uri", "fileWithUri"),
    ("filename", "name", "name"),
    ("mediaType", "mimeType", "mimeType"),
]


class Failure(Exception):
    def __init__(self, why, reason=None, code=None):
        super().__init__(why)
        self.reason = reason
        self.code = code


class Client:
    def __init__(self, url, token=None, patience=10, cards=None):
        """`cards` is a dict in which the clients of several users share the public cards."""
        self.url = url
        self.token = token
        self.patience = patience
        self.cards = {} if cards is None else cards
        self.card = None
        self.etag = None
        self.fresh_until = 0
        self.refresh_token = None
        self.ids = {}  # what the next message carries: the context, and a task that waits for an answer
        self.waiting = None  # that task, with its artifacts so far

    def ask(self, text, reply=None, continues=False):
        """The agent's answer. `reply` answers its questions, and `continues` keeps the last conversation."""
        if not continues:
            self.ids = {}
        result = self.say(text, reply=reply)
        if result.get("state", "completed") != "completed":
            raise Failure(f"the task is {result['state']}: {result['text']}")
        return result["text"]

    def say(self, text, parts=None, cancel_after=None, reply=None, metadata=None, progress=None):
        """One turn of a conversation. Returns its `text`, its other `parts` and, for a task, its `state`."""
        self.metadata = {"metadata": metadata} if metadata else {}
        self.progress = progress
        card = self.read_card()
        if (flow := self.flow("clientCredentials")) and self.needs_credentials():
            self.get_token(flow, {"grant_type": "client_credentials", "client_id": "example", "client_secret": "any"})
        modes = list(card.get("defaultInputModes") or ["text/plain"])
        for skill in card.get("skills", []):
            modes += skill.get("inputModes", [])
        if not parts and not {"text", "text/plain", "text/*", "*/*"} & set(modes):
            raise Failure("the agent takes no text")
        self.give_up_at = None if cancel_after is None else time.monotonic() + cancel_after
        for self.interface in interfaces_of(card):
            try:
                self.can = self.capabilities()
                result = self.send(parts or [{"text": text}])
            except Failure as failure:
                if failure.reason == "METHOD_NOT_FOUND":
                    continue  # this interface is down, or speaks another version
                raise
            with ExitStack() as self.cleanup:
                return outcome_of(self.see_through(result, reply))
        raise Failure("no interface works")

    def needs_credentials(self):
        ways = self.ways_in()
        return ways and all(ways)

    def ways_in(self):
        listed = [each.get("schemes", each) for each in self.card.get("securityRequirements", [])]
        return listed or self.card.get("security", [])

    def capabilities(self):
        """The extended card replaces the public one, if it can be had. An absent flag is false."""
        card = self.card
        if self.token and (
            card["capabilities"].get("extendedAgentCard") or card.get("supportsAuthenticatedExtendedCard")
        ):
            with suppress(Failure):
                card = next(self.call("GetExtendedAgentCard", {}))
        return {flag: card["capabilities"].get(flag, False) for flag in ("streaming", "pushNotifications")}

    def see_through(self, result, reply):
        """Follows a task until it ends, asks the user something, or the user gives up."""
        news = self.watch(result) if state_of(result) in RUNNING else threading.Event()
        while True:
            state = state_of(result)
            self.ids = {"contextId": result["contextId"]} if result.get("contextId") else {}
            self.waiting = result if state in ASKING else None
            self.show_progress(result)
            if state in ASKING:
                self.ids["taskId"] = result["id"]
            if state in RUNNING and self.give_up_at and time.monotonic() > self.give_up_at:
                return next(self.call("CancelTask", {"id": result["id"]}))
            if state in RUNNING:  # whether it returned early or its stream broke, polling finds the end
                result = next(self.call("GetTask", {"id": result["id"]}))
                if state_of(result) == state and news.wait(0.1):
                    news.clear()
            elif state in ASKING and reply:
                result = self.send([{"text": reply(outcome_of(result)["text"])}])
            else:
                return result

    def show_progress(self, task):
        if self.progress and state_of(task) == "working" and "message" in task["status"]:
            self.progress(text_of(task["status"]["message"]))

    def watch(self, task):
        """A webhook only says that there is news. So one that comes twice does no harm, nor does one that is lost."""
        if not self.can["pushNotifications"]:
            return threading.Event()
        hook = self.cleanup.enter_context(Webhook(task["id"]))
        config = {"url": hook.url, "token": hook.token}
        with suppress(Failure):  # the card overclaims, and polling is enough
            next(
                self.call(
                    SET_WEBHOOK, {"taskId": task["id"], **({"pushNotificationConfig": config} if self.old else config)}
                )
            )
        return hook.news

    @property
    def old(self):
        return self.interface["protocolVersion"] == "0.3"

    def send(self, parts):
        message = {"messageId": str(uuid.uuid4()), "role": "ROLE_USER", **self.ids}
        message |= self.metadata
        if not self.old:
            message["parts"] = parts
        elif self.interface["protocolBinding"] == "JSONRPC":
            message |= {"kind": "message", "role": "user", "parts": [old_part(part) for part in parts]}
        else:
            message["content"] = [old_rest_part(part) for part in parts]
        streams = self.can["streaming"] and not self.give_up_at
        waits = streams  # a request that blocks for a long task would time out, so without a stream it polls
        params = {
            "message": message,
            "configuration": {"blocking": waits} if self.old else {"returnImmediately": not waits},
        }
        try:
            try:
                return self.deliver(params, streams)
            except (OSError, HTTPException):  # the id stays, so the agent can tell that it is the same message
                return self.deliver(params, streams)
        except Failure as failure:
            if not streams or failure.reason != "UNSUPPORTED_OPERATION":
                raise
        self.can["streaming"] = False  # the card overclaims
        return self.send(parts)

    def deliver(self, params, streams):
        task = None
        try:
            for event in self.call("SendStreamingMessage" if streams else "SendMessage", params):
                if task is None and self.waiting and "taskId" in event:  # a stream may have no opening Task
                    task = self.waiting | {"status": {"state": "working"}}
                task = apply(task, event)
                self.show_progress(task)
                if "taskId" in event and "status" in event and state_of(event) == "input-required":
                    break  # some agents keep the stream open
        except (Failure, OSError, HTTPException):
            if task is None:  # with a task there is something to poll, and sending again would do the work twice
                raise
        if task is None:
            raise ConnectionError("the stream was empty")
        return self.resubscribe(task) if streams else task

    def resubscribe(self, task):
        """A subscription opens with the whole task. If the agent refuses one, polling takes over."""
        for _ in range(3):
            if state_of(task) not in RUNNING:
                break
            try:
                for update in self.call("SubscribeToTask", {"id": task["id"]}):
                    task = apply(task, update)
                    self.show_progress(task)
                    if state_of(task) not in RUNNING:
                        break
            except Failure:
                break
            except (OSError, HTTPException):
                continue
        return task

    def tasks(self):
        """All of them, page by page."""
        self.interface, page = next(interfaces_of(self.read_card())), {"nextPageToken": None}
        while page["nextPageToken"] != "":
            page = next(self.call("ListTasks", {"pageToken": page["nextPageToken"] or ""}))
            yield from page["tasks"]

    def call(self, method, params):
        """Yields each result, without its wrapper."""
        url, version, tenant = (self.interface.get(key) for key in ("url", "protocolVersion", "tenant"))
        old_method, verb, path = OPERATIONS[method]
        body = params | ({"tenant": tenant} if tenant else {})
        is_rest = self.interface["protocolBinding"] == "HTTP+JSON"
        if is_rest:
            path = "/v1" + path.replace("extendedAgentCard", "card") if self.old else path
            in_path = {key: quote(str(value), safe="") for key, value in params.items()}
            url = url.rstrip("/") + (f"/{tenant}" if tenant else "") + path.format(**in_path)
            url, body = (f"{url}?{urlencode(params)}", None) if verb == "GET" else (url, body)
        else:
            body = {"jsonrpc": "2.0", "id": 1, "method": old_method if self.old else method, "params": body}
        headers = {"Content-Type": "application/json", "A2A-Version": version} | self.extension_headers()
        response = self.fetch(*self.with_credentials(method, url, headers), body)
        if response.status == 401 and (flow := self.flow("authorizationCode")):
            response.close()
            self.log_in(flow)
            response = self.fetch(*self.with_credentials(method, url, headers), body)
        with response:
            if response.status == 404 and not is_rest:
                raise Failure("HTTP 404", "METHOD_NOT_FOUND")
            kind = response.headers.get_content_type()
            if kind == "text/event-stream":
                texts = events_in(response)
            elif kind == "application/x-ndjson":
                texts = response
            else:
                texts = [body_of(response)]
            for text in texts:
                result = unwrap(text, response.status)
                yield with_plain_data(result) if is_rest and self.old else result

    def extension_headers(self):
        required = {each["uri"] for each in self.card["capabilities"].get("extensions", []) if each.get("required")}
        if required - KNOWN_EXTENSIONS:
            raise Failure(f"the agent requires an unknown extension: {required - KNOWN_EXTENSIONS}")
        if required:
            return {"X-A2A-Extensions" if self.old else "A2A-Extensions": ",".join(required)}
        return {}

    def with_credentials(self, method, url, headers):
        """The URL and the headers, with the token wherever the card's first usable way in wants it."""
        schemes = self.card.get("securitySchemes", {})
        ways = self.ways_in()
        if not ways and method == "GetExtendedAgentCard":
            ways = [list(schemes)[:1]]
        usable = [way for way in ways if not any(needs_certificate(schemes[name]) for name in way)]
        headers = dict(headers)
        for name in usable[0] if usable and self.token else []:
            key = schemes[name].get("apiKeySecurityScheme", schemes[name])
            place = key.get("location", key.get("in"))
            if place == "query":
                url += ("&" if "?" in url else "?") + urlencode({key["name"]: self.token})
            elif place == "cookie":
                headers["Cookie"] = f"{key['name']}={self.token}"
            elif place == "header":
                headers[key["name"]] = self.token
            else:
                headers["Authorization"] = f"Bearer {self.token}"
        return url, headers

    def flow(self, kind):
        """The card's OAuth2 flow of this kind, if it has one."""
        schemes = (each.get("oauth2SecurityScheme", each) for each in self.card.get("securitySchemes", {}).values())
        return next(filter(None, (each.get("flows", {}).get(kind) for each in schemes)), None)

    def log_in(self, flow):
        """Gets a new token. A real client would open a browser."""
        form = {"client_id": "example", "grant_type": "refresh_token", "refresh_token": self.refresh_token}
        if self.refresh_token is None:
            verifier, back = secrets.token_urlsafe(48), {"client_id": "example", "redirect_uri": "example:/done"}
            challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
            query = urlencode(
                back | {"response_type": "code", "code_challenge": challenge, "code_challenge_method": "S256"}
            )
            with self.fetch(f"{flow['authorizationUrl']}?{query}", {}) as redirect:
                code = re.search(r"code=([\w-]+)", redirect.headers["Location"])[1]
            form = back | {"grant_type": "authorization_code", "code": code, "code_verifier": verifier}
        self.get_token(flow, form)

    def get_token(self, flow, form):
        try:
            with urlopen(flow["tokenUrl"], urlencode(form).encode(), self.patience) as response:
                granted = json.load(response)
        except HTTPError as refusal:
            with refusal:
                raise Failure(f"no new token: {refusal.read().decode()}") from None
        self.token, self.refresh_token = granted["access_token"], granted.get("refresh_token")

    def read_card(self):
        if self.card is None and self.url in self.cards:
            self.card, self.etag, self.fresh_until = self.cards[self.url]
        if time.monotonic() < self.fresh_until:
            return self.card
        headers = {"A2A-Version": "1.0"} | ({"If-None-Match": self.etag} if self.etag else {})
        for path in ("agent-card.json", "agent.json"):
            url = f"{self.url.rstrip('/')}/.well-known/{path}"
            for login in ({}, {"Authorization": f"Bearer {self.token}"}):
                with self.fetch(url, headers | login) as response:
                    if response.status in (200, 304):
                        self.card = (
                            tidy(verified(json.loads(body_of(response)))) if response.status == 200 else self.card
                        )
                        self.card.setdefault("capabilities", {})
                        self.etag = response.headers.get("ETag")
                        age = re.search(r"max-age=(\d+)", response.headers.get("Cache-Control", ""))
                        self.fresh_until = time.monotonic() + (int(age[1]) if age else 0)
                        if not login:
                            self.cards[self.url] = (self.card, self.etag, self.fresh_until)
                        return self.card
                if response.status != 401 or not self.token:
                    break
        raise Failure(f"no Agent Card (HTTP {response.status})")

    def fetch(self, url, headers, body=None, attempt=0):
        try:
            return OPENER.open(Request(url, body and json.dumps(body).encode(), headers), timeout=self.patience)
        except HTTPError as response:
            if response.status not in (307, 308, 429, 503) or attempt == 3:
                return response
            response.close()
            if response.status in (307, 308):  # urllib does not repeat a POST by itself
                target = urljoin(url, response.headers["Location"])
                return self.fetch(target, headers_for(target, url, headers), body, attempt + 1)
            time.sleep(seconds_to_wait(response.headers.get("Retry-After"), attempt))
            return self.fetch(url, headers, body, attempt + 1)


def headers_for(target, url, headers):
    """Along a redirect, credentials stay with their origin: its scheme, its host and its port."""
    if urlsplit(target)[:2] == urlsplit(url)[:2]:
        return headers
    return {name: value for name, value in headers.items() if name.lower() in PUBLIC_HEADERS}


class CarefulRedirects(HTTPRedirectHandler):
    """urllib's own handler takes every header along."""

    def redirect_request(self, request, *details):
        following = super().redirect_request(request, *details)
        following.headers = headers_for(following.full_url, request.full_url, following.headers)
        return following


OPENER = build_opener(CarefulRedirects)


def seconds_to_wait(retry_after, attempt):
    if retry_after is None:
        return 0.05 * 2**attempt
    if retry_after.isdigit():
        return int(retry_after)
    return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0)


def needs_certificate(scheme):
    return "mtlsSecurityScheme" in scheme or scheme.get("type") == "mutualTLS"


class Webhook(HTTPServer):
    """Takes the notifications of one task, if they have its token."""

    def __init__(self, task_id):
        super().__init__(("127.0.0.1", 0), WebhookHandler)
        self.task_id, self.token, self.news = task_id, secrets.token_hex(16), threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        self.server_close()


class WebhookHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        """Some agents first ask for a token back."""
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.path.partition("validationToken=")[2].encode())

    def do_POST(self):
        event = unwrap(self.rfile.read(int(self.headers["Content-Length"])), 200)
        is_genuine = secrets.compare_digest(self.headers.get("X-A2A-Notification-Token", ""), self.server.token)
        is_expected = is_genuine and event.get("taskId", event.get("id")) == self.server.task_id
        self.send_response(204 if is_expected else 403)
        self.end_headers()
        if is_expected:
            self.server.news.set()

    def log_message(self, *details):
        pass


def verified(card):
    """A real client would also check that it trusts the host of `jku`."""
    if not card.get("signatures"):
        return card
    import rfc8785
    from joserfc import errors, jwk, jws

    signed = without_defaults(card)
    payload = rfc8785.dumps({key: item for key, item in signed.items() if key != "signatures"})
    for each in card["signatures"]:
        with urlopen(json.loads(base64.urlsafe_b64decode(each["protected"] + "=="))["jku"], timeout=10) as response:
            keys = jwk.KeySet.import_key_set(json.load(response))
        token = [each["protected"], base64.urlsafe_b64encode(payload).decode().rstrip("="), each["signature"]]
        with suppress(errors.JoseError, ValueError):
            jws.deserialize_compact(".".join(token), keys)
            return card
    raise Failure("the card's signature does not verify")


def without_defaults(value):
    if isinstance(value, list):
        return [without_defaults(item) for item in value]
    if isinstance(value, dict):
        return {key: without_defaults(item) for key, item in value.items() if item or key not in OPTIONAL_IN_A_CARD}
    return value


def interfaces_of(card):
    """Those that this client can use, in the card's order, and then JSON-RPC in the other version."""
    first = {"url": card.get("url"), "transport": card.get("preferredTransport", "JSONRPC")}
    old = [
        {"url": each["url"], "protocolBinding": each["transport"], "protocolVersion": "0.3"}
        for each in card.get("additionalInterfaces") or [first]
    ]
    listed = [each | {"protocolVersion": each["protocolVersion"][:3]} for each in card.get("supportedInterfaces", old)]
    listed = [each for each in listed if each["protocolVersion"] in ("1.0", "0.3")]
    yield from (each for each in listed if each["protocolBinding"] in ("JSONRPC", "HTTP+JSON"))
    for each in listed:
        if each["protocolBinding"] == "JSONRPC":
            yield each | {"protocolVersion": "0.3" if each["protocolVersion"] == "1.0" else "1.0"}


def body_of(response):
    return gzip.decompress(response.read()) if response.headers.get("Content-Encoding") == "gzip" else response.read()


def events_in(response):
    """The data of each Server-Sent Event that is for A2A."""
    data = []
    name = b""
    for line in lines_in(response):
        field, _, value = line.removeprefix(b"\xef\xbb\xbf").partition(b":")
        if field == b"data":
            data.append(value.removeprefix(b" "))
        elif field == b"event":
            name = value.strip()
        elif not line:
            text = b"\n".join(data)
            if text not in (b"", b"[DONE]") and name != b"ping":
                yield text
            data = []
            name = b""


def lines_in(response):
    """A line may end in LF, CRLF or CR, and a read may end anywhere."""
    pending = b""
    after_cr = False
    while chunk := response.read1():
        rest = chunk.removeprefix(b"\n") if after_cr else chunk
        after_cr = chunk.endswith(b"\r")
        *lines, pending = re.split(rb"\r\n|\r|\n", pending + rest)
        yield from lines


def tidy(value):
    """As ProtoJSON reads it: null is absent, and a field may have its proto name. A user's own JSON stays as it is."""
    if isinstance(value, list):
        return [tidy(item) for item in value]
    if not isinstance(value, dict):
        return value
    tidied = {}
    for key, item in value.items():
        if key in ("data", "securitySchemes", "security", "schemes") and (item is not None or key == "data"):
            tidied[key] = item
        elif item is not None:
            tidied[re.sub("_([a-z])", lambda found: found[1].upper(), key)] = tidy(item)
    return tidied


def unwrap(text, status):
    try:
        reply = tidy(json.loads(text))
    except ValueError:
        raise Failure(f"HTTP {status} with a body that is not JSON") from None
    if "error" in reply or status >= 400:
        raise failure_in(reply.get("error", reply), status)
    result = reply.get("result", reply)
    for key in ("task", "message", "statusUpdate", "artifactUpdate"):
        if key in result:
            return result[key]
    if not {"status", "artifact", "messageId", "tasks", "capabilities", "url", "taskId"} & set(result):
        raise Failure("the reply has no result")
    return result


def failure_in(error, status):
    if not isinstance(error, dict):
        return Failure(f"HTTP {status}: {error}")
    reasons = [each.get("reason") for each in error.get("details", [])]
    by_code = {-32004: "UNSUPPORTED_OPERATION", -32601: "METHOD_NOT_FOUND"}
    reason = by_code.get(error.get("code"), next(iter(reasons), None))
    return Failure(f"HTTP {status}: {error.get('message', error)}", reason, error.get("code"))


def apply(task, event):
    """The task after one event."""
    if "messageId" in event:
        return task or event  # a message in the middle of a task's stream is only a remark
    if "taskId" not in event:
        if task and "artifacts" in task:  # a Task may leave them out, and that takes none back
            event = {"artifacts": task["artifacts"]} | event
        return event  # a whole task
    if task is None:  # a stream may have no opening Task
        task = {"id": event["taskId"], "contextId": event["contextId"], "status": {"state": "working"}}
    if "status" in event:
        return task | {"status": event["status"]}
    artifacts = task.setdefault("artifacts", [])
    artifact = event["artifact"]
    known = next((each for each in artifacts if each["artifactId"] == artifact["artifactId"]), None)
    if known is None:
        artifacts.append(artifact)
    elif event.get("append"):
        known["parts"] = known["parts"] + artifact["parts"]
    else:
        known["parts"] = artifact["parts"]
    return task


def state_of(result):
    """None for a direct message."""
    if "status" not in result:
        return None
    state = result["status"]["state"]
    if isinstance(state, int):
        return [*STATES, "auth-required"][state]
    return state.removeprefix("TASK_STATE_").lower().replace("_", "-")


def outcome_of(result):
    """The answer is in the artifacts. Without any, and for a question or a failure, it is in the status."""
    state = state_of(result)
    if state is None:
        holders = [result]  # a direct message
    elif state == "completed" and result.get("artifacts"):
        holders = result["artifacts"]
    else:
        holders = [result["status"].get("message", {})]
    texts = [text_of(holder) for holder in holders]
    others = [new_part(part) for holder in holders for part in parts_of(holder) if "text" not in part]
    outcome = {"text": "\n".join(texts), "parts": others}
    return outcome | {"state": state} if state else outcome


def parts_of(holder):
    return holder.get("parts") or holder.get("content", [])


def text_of(holder):
    return "".join(part.get("text", "") for part in parts_of(holder))


def new_part(part):
    """A data or file part of either version, in its 1.0 form."""
    if "file" in part:
        file = part["file"]
        return {new: file.get(old, file.get(rest)) for new, old, rest in FILE_FIELDS if old in file or rest in file}
    return {key: value for key, value in part.items() if key != "kind"}


def old_part(part):
    for kind in ("text", "data"):
        if kind in part:
            return {"kind": kind, kind: part[kind]}
    return {"kind": "file", "file": {old: part[new] for new, old, _ in FILE_FIELDS if new in part}}


def with_plain_data(value):
    """HTTP+JSON of 0.3 wraps a data part's value once more."""
    if isinstance(value, list):
        return [with_plain_data(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: item.get("data", {}) if key == "data" else with_plain_data(item) for key, item in value.items()}


def old_rest_part(part):
    if "text" in part:
        return part
    if "data" in part:
        return {"data": part}
    return {"file": {rest: part[new] for new, _, rest in FILE_FIELDS if new in part and new != "filename"}}


if __name__ == "__main__":
    base, question, *login = sys.argv[1:]
    try:
        print(Client(base, *login).ask(question, reply=lambda _: question))
    except (Failure, OSError, HTTPException) as problem:
        sys.exit(f"failed: {problem}")
