"""Reading the A2A in HTTP exchanges, and telling whose it is. Other traffic is passed over."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from msgspec import Struct, to_builtins

from mockagent.bindings import rest
from mockagent.clone.fetch import CloneError, FoundCard, read_card
from mockagent.limits import Limits
from mockagent.protocol import dialects, errors, operations, protojson, requests, wire
from mockagent.protocol.any_card import interfaces_in
from mockagent.protocol.dialects import Dialect
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json, as_list, as_object, loads
from mockagent.record.recorded import Ending, Recorded, RecordingError, decoded, why_unreadable

_LINE = re.compile(rb"([^\r\n]*)(\r\n|\r|\n|\Z)")
_BY_REASON = {kind.reason: kind for kind in errors.KINDS}
_STATUSES_OF_THEIR_OWN = (401, 403, 429, 503)
"""A client acts on these, whatever error the body has."""
_RECORD_AGAIN = "Record it again, with whole and plain bodies."
_FRAMING_BY_NEWLINE = {b"\r\n": "crlf", b"\r": "cr"}


class RecordedEvent(NamedTuple):
    """One result or event."""

    at: float
    event: Json
    """A 1.0 StreamResponse, or `{"error": {code, message, data}}`."""


class RecordedCall(Struct):
    exchange: Recorded
    binding: str
    dialect: Dialect
    operation: str
    endpoint: str
    """The interface's URL, with no closing slash."""
    request: requests.Request | None = None
    why_invalid: str = ""
    """If its request could not be read."""
    results: list[RecordedEvent] = []
    framing: str | None = None
    """For a stream: `lf`, `crlf`, `cr` or `ndjson`."""
    is_unterminated: bool = False
    documents: list[Any] = []
    """Its reply, or each of its events, as it was on the wire. What is not JSON is text."""

    @property
    def task_id(self) -> str:
        """Of the task that its request names."""
        if isinstance(self.request, requests.Send):
            return self.request.message.task_id
        if isinstance(self.request, requests.TaskRef):
            return self.request.id
        return ""

    @property
    def task_in_reply(self) -> str:
        """The id of the task that its first result belongs to."""
        event = self.results[0].event if self.results else {}
        ids = [as_object(event.get("task")).get("id"), *(as_object(each).get("taskId") for each in event.values())]
        return next((each for each in ids if isinstance(each, str)), "")

    @property
    def returns_at_once(self) -> bool:
        """Whether it is a send that asks not to wait for its task."""
        options = self.request.configuration if isinstance(self.request, requests.Send) else None
        return bool(options and options.return_immediately) and self.operation == operations.SEND

    @property
    def error(self) -> Json | None:
        """The protocol's error that it was refused with."""
        if self.results and self.exchange.status not in _STATUSES_OF_THEIR_OWN:
            return self.results[0].event.get("error")
        return None

    @property
    def is_cut(self) -> bool:
        """Whether its reply began, and broke off. A file shows that only by JSON that stops halfway."""
        exchange = self.exchange
        if not exchange.status:
            return False
        last = self.documents[-1] if self.documents else None
        stops_halfway = exchange.status == 200 and isinstance(last, str) and last.startswith("{") and last[-1] != "}"
        return exchange.ending is Ending.BROKEN or (stops_halfway and exchange.ending is Ending.WHOLE)


class RecordedAgent(Struct):
    url: str
    card: FoundCard | None = None
    calls: list[RecordedCall] = []
    remarks: list[str] = []
    other_exchanges: list[Recorded] = []
    """Those with its host that are no calls, as for its card. They may have credentials that a reply repeats."""


def card_base(url: str) -> str | None:
    """The base URL, if this is that of a card."""
    bare = url.partition("?")[0]
    for path in wire.WELL_KNOWN_PATHS:
        if bare.endswith(path):
            return bare.removesuffix(path)
    return None


def json_in(text: bytes) -> Any:
    with suppress(ValueError):
        return loads(text, Limits().json_depth - 20)  # a scenario holds it a few levels down
    return None


def call_in(exchange: Recorded, documents: list[Any] | None = None) -> RecordedCall | None:
    """With `documents`, those take the place of the reply's own."""
    recognised = _recognise(exchange)
    if recognised is None:
        return None
    call, params = recognised
    try:
        current_params = call.dialect.request(call.operation, params or {})
        request_type = operations.OPERATIONS[call.operation].request
        call.request, _ = protojson.parse(current_params, request_type)
    except A2AError as error:
        call.why_invalid = str(error)
    texts = [(at, text.strip()) for at, text in _texts(call) if text.strip()]
    call.documents = documents or [_document_in(text) for _, text in texts]
    for (at, _), document in zip(texts, call.documents, strict=True):
        call.results += [RecordedEvent(at, event) for event in _events(call, document)]
    return call


def _document_in(text: bytes) -> Any:
    document = json_in(text)
    return text.decode(errors="replace") if document is None else document


def _recognise(exchange: Recorded) -> tuple[RecordedCall, Any] | None:
    """The call and its params, if the request is A2A."""
    body = json_in(decoded(exchange.request_body, exchange.request_headers))
    url = exchange.url.partition("?")[0]
    method = as_object(body).get("method")
    if isinstance(method, str) and "jsonrpc" in body:
        dialect = dialects.BY_METHOD.get(method)
        if dialect is None:
            return None
        call = RecordedCall(exchange, wire.JSONRPC, dialect, dialect.methods[method], url.rstrip("/"))
        return call, body.get("params")
    route = rest.recognise(exchange.method, url)
    if not route:
        return None
    endpoint, dialect, operation, in_path = route
    call = RecordedCall(exchange, wire.REST, dialect, operation, endpoint)
    path_params = {key: unquote(each) for key, each in in_path.items()}
    return call, as_object(body) | path_params


def _texts(call: RecordedCall) -> Iterator[tuple[float, bytes]]:
    """The JSON of each result, with the time at which it was whole."""
    exchange = call.exchange
    content_type = exchange.headers.get("content-type", "").lower()
    body = decoded(bytes(exchange.body), exchange.headers).removeprefix(codecs.BOM_UTF8)
    arrivals = exchange.arrivals or [(0, exchange.began)]

    def time_at(offset: int) -> float:
        index = min(bisect_left(arrivals, (offset,)), len(arrivals) - 1)
        _, at = arrivals[index]
        return at

    if wire.SSE not in content_type and "ndjson" not in content_type:
        yield time_at(len(body)), body
        return
    data: list[bytes] = []
    for line in _LINE.finditer(body):
        text, newline = line.groups()
        if not call.framing:
            call.framing = _framing(content_type, newline)
        if call.framing == "ndjson":
            yield time_at(line.end()), text
        elif text.startswith(b"data:"):
            data.append(text.removeprefix(b"data:"))
        elif data and not text:
            whole = b"\n".join(data)
            call.is_unterminated = not newline and json_in(whole) is not None
            yield time_at(line.end()), whole
            data = []
    if data:
        yield time_at(len(body)), b"\n".join(data)


def _framing(content_type: str, newline: bytes) -> str:
    if "ndjson" in content_type:
        return "ndjson"
    return _FRAMING_BY_NEWLINE.get(newline, "lf")


def _events(call: RecordedCall, document: Any) -> list[Json]:
    """A page of ListTasks counts as an event for each of its tasks."""
    result = as_object(document)
    if call.binding == wire.JSONRPC:
        result = as_object(result.get("result"))
    if call.operation == operations.LIST_TASKS and "tasks" in result:
        return [{"task": task} for task in as_list(result["tasks"]) if isinstance(task, dict)]
    event = _event(call, document)
    return [event] if event else []


def _event(call: RecordedCall, document: Any) -> Json | None:
    if not isinstance(document, dict):
        return None
    if isinstance(document.get("error"), dict):
        return _error_event(document)
    result: Any = document
    if call.binding == wire.JSONRPC:
        result = document.get("result")
    if call.exchange.status != 200 or not isinstance(result, dict):
        return None
    is_task = call.operation in (operations.GET_TASK, operations.CANCEL)
    with suppress(A2AError, LookupError, TypeError, AttributeError):
        return call.dialect.read_event(result, is_task=is_task)
    return None


def _error_event(document: Json) -> Json | None:
    """None unless the error is the protocol's."""
    code = _error_code(document)
    if not isinstance(code, int):
        return None
    is_http_status = 100 <= code < 600
    if is_http_status or abs(code) >= 10**9:
        return None
    error = document["error"]
    kept = {"code": code, "message": str(error.get("message", ""))}
    data = error.get("data", error.get("details"))
    if _is_own_data(data):
        kept["data"] = data
    return {"error": kept}


def _error_code(document: Json) -> Any:
    error = document["error"]
    for detail in as_list(error.get("details")):
        reason = str(as_object(detail).get("reason"))
        if reason in _BY_REASON:
            return _BY_REASON[reason].code
    return document.get("code", error.get("code"))


def _is_own_data(data: Any) -> bool:
    """Whether it says more than an ErrorInfo with its reason, which the mock adds by itself."""
    if isinstance(data, list) and len(data) == 1 and as_object(data[0]).get("reason") in _BY_REASON:
        return bool(data[0].get("metadata")) or data[0].get("domain") != errors.DOMAIN
    return data not in (None, [], {})


def agents_in(exchanges: list[Recorded]) -> list[RecordedAgent]:
    """A call belongs to the card that lists its URL or else, since a card may be wrong, to the one on its host."""
    agents = _agents_with_cards(exchanges)
    with_cards = list(agents.values())
    listed = _by_listed_endpoint(with_cards)
    for exchange in exchanges:
        call = call_in(exchange)
        if call is None:
            _note_unread_request(exchange, listed)
            for agent in with_cards:
                if _origin(agent.url) == _origin(exchange.url):
                    agent.other_exchanges.append(exchange)
            continue
        owner = listed.get(call.endpoint)
        if owner is None:
            neighbours = [each for each in with_cards if _origin(each.url) == _origin(call.endpoint)]
            if len(neighbours) == 1:
                owner = neighbours[0]
            elif call.operation in operations.SENDS or call.endpoint in agents:  # many other APIs have a /tasks
                owner = agents.setdefault(call.endpoint, RecordedAgent(call.endpoint))
        if owner:
            _add_call(owner, call)
    return list(agents.values())


def _add_call(agent: RecordedAgent, call: RecordedCall) -> None:
    if 300 <= call.exchange.status < 400:
        agent.remarks.append(f"A redirect of {call.operation} is left out. The mock answers at its card's URL.")
    elif why := why_unreadable(call.exchange):
        agent.remarks.append(f"A reply to {call.operation} {why}, and is left out. {_RECORD_AGAIN}")
    else:
        agent.calls.append(call)


def _note_unread_request(exchange: Recorded, listed: dict[str, RecordedAgent]) -> None:
    agent = listed.get(exchange.url.partition("?")[0].rstrip("/"))
    if agent and exchange.method == "POST":
        method = as_object(json_in(exchange.request_body)).get("method")
        name = f"The method {str(method)[:60]!a}" if method else "A request"
        agent.remarks.append(f"{name} is no operation of A2A, and is left out. An `http` fault can answer it.")


def _agents_with_cards(exchanges: list[Recorded]) -> dict[str, RecordedAgent]:
    agents: dict[str, RecordedAgent] = {}
    unreadable: dict[str, RecordedAgent] = {}
    for exchange in exchanges:
        if exchange.method != "GET" or exchange.status not in (200, 304):
            continue
        base = card_base(exchange.url)
        if not base:
            continue
        if why := why_unreadable(exchange):
            unreadable[base] = RecordedAgent(base, remarks=[f"The card {why}, and cannot be read. {_RECORD_AGAIN}"])
            continue
        content = decoded(bytes(exchange.body), exchange.headers)
        path = exchange.url.partition("?")[0].removeprefix(base)
        with suppress(CloneError):
            card = read_card(content, path)
            agents.setdefault(base, RecordedAgent(base, card))
    return unreadable | agents


def _by_listed_endpoint(agents: list[RecordedAgent]) -> dict[str, RecordedAgent]:
    listed = {}
    for agent in agents:
        if agent.card is None:
            continue
        for _, interface in interfaces_in(agent.card.card):
            endpoint = interface["url"].partition("?")[0].rstrip("/")
            listed[endpoint] = agent
            with_tenant = "/".join(filter(None, (endpoint, interface.get("tenant"))))
            listed[with_tenant] = agent
    return listed


def _origin(url: str) -> str:
    try:
        return urlsplit(url).netloc
    except ValueError:
        return url


def choose(agents: list[RecordedAgent], wanted: str | None) -> RecordedAgent:
    """Raises RecordingError."""
    if not agents:
        raise RecordingError("found no A2A traffic: no Agent Card, and no message over JSON-RPC or HTTP+JSON")
    chosen = [each for each in agents if wanted is None or _is_called(each, wanted.rstrip("/"))]
    if len(chosen) != 1:
        names = "".join(f"\n  {each.url} ({len(each.calls)} calls)" for each in agents)
        raise RecordingError(f"choose one of these agents with --agent URL:{names}")
    return chosen[0]


def _is_called(agent: RecordedAgent, url_or_name: str) -> bool:
    if agent.url == url_or_name:
        return True
    return agent.card is not None and agent.card.card.get("name") == url_or_name


def message_of(call: RecordedCall) -> Json | None:
    if not isinstance(call.request, requests.Send):
        return None
    message: Json = to_builtins(call.request.message)
    return message
