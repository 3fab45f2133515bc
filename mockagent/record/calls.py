"""Reading the A2A in HTTP exchanges, and telling whose it is. Other traffic is passed over."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from msgspec import Struct, to_builtins

from mockagent.bindings import rest
from mockagent.clone.fetch import CloneError, Found, read_card
from mockagent.limits import Limits
from mockagent.protocol import dialects, errors, operations, protojson, requests, wire
from mockagent.protocol.any_card import interfaces_in
from mockagent.protocol.dialects import Dialect
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json, as_list, as_object, loads
from mockagent.record.recorded import Recorded, RecordingError, decoded

_LINE = re.compile(rb"([^\r\n]*)(\r\n|\r|\n|\Z)")
_BY_REASON = {kind.reason: kind for kind in errors.KINDS}


class Told(NamedTuple):
    """One result or event."""

    at: float
    event: Json
    """A 1.0 StreamResponse, or `{"error": {code, message, hasOwnData}}`."""


class Call(Struct):
    exchange: Recorded
    binding: str
    dialect: Dialect
    operation: str
    endpoint: str
    """The interface's URL, with no closing slash."""
    request: requests.Request | None = None
    told: list[Told] = []
    framing: str | None = None
    """For a stream: `lf`, `crlf`, `cr` or `ndjson`."""
    is_unterminated: bool = False


class Agent(Struct):
    url: str
    card: Found | None = None
    calls: list[Call] = []


def card_base(url: str) -> str | None:
    """The base URL, if this is that of a card."""
    bare = url.partition("?")[0]
    return next((bare.removesuffix(path) for path in wire.WELL_KNOWN_PATHS if bare.endswith(path)), None)


def _json(text: bytes) -> Any:
    with suppress(ValueError):
        return loads(text, Limits().json_depth - 20)  # a scenario holds it a few levels down
    return None


def call_in(exchange: Recorded) -> Call | None:
    body, url = _json(decoded(exchange.request_body, exchange.request_headers)), exchange.url.partition("?")[0]
    method = as_object(body).get("method")
    if isinstance(method, str) and "jsonrpc" in body:
        if (dialect := dialects.BY_METHOD.get(method)) is None:
            return None
        call, params = (
            Call(exchange, wire.JSONRPC, dialect, dialect.methods[method], url.rstrip("/")),
            body.get("params"),
        )
    elif found := rest.recognise(exchange.method, url):
        endpoint, dialect, operation, in_path = found
        call, params = (
            Call(exchange, wire.REST, dialect, operation, endpoint),
            as_object(body) | {key: unquote(each) for key, each in in_path.items()},
        )
    else:
        return None
    with suppress(A2AError):
        call.request, _ = protojson.parse(
            call.dialect.request(call.operation, params or {}), operations.OPERATIONS[call.operation].request
        )
    for at, text in _texts(call):
        if event := _event(call, _json(text)):
            call.told.append(Told(at, event))
    return call


def _texts(call: Call) -> Iterator[tuple[float, bytes]]:
    """The JSON of each result, with the time at which it was whole."""
    exchange, kind = call.exchange, call.exchange.headers.get("content-type", "")
    body, arrivals = decoded(bytes(exchange.body), exchange.headers), exchange.arrivals or [(0, exchange.began)]

    def time_at(offset: int) -> float:
        return arrivals[min(bisect_left(arrivals, (offset,)), len(arrivals) - 1)][1]

    if wire.SSE not in kind and "ndjson" not in kind:
        yield time_at(len(body)), body
        return
    data: list[bytes] = []
    for line in _LINE.finditer(body):
        call.framing = call.framing or (
            "ndjson" if "ndjson" in kind else {b"\r\n": "crlf", b"\r": "cr"}.get(line[2], "lf")
        )
        if call.framing == "ndjson":
            yield time_at(line.end()), line[1]
        elif line[1].startswith(b"data:"):
            data.append(line[1][5:])
        elif data and not line[1]:
            call.is_unterminated = not line[2] and _json(b"\n".join(data)) is not None
            yield time_at(line.end()), b"\n".join(data)
            data = []


def _event(call: Call, document: Any) -> Json | None:
    if not isinstance(document, dict):
        return None
    if isinstance(error := document.get("error"), dict):
        reasons = (_BY_REASON.get(str(as_object(each).get("reason"))) for each in as_list(error.get("details")))
        code = next((kind.code for kind in reasons if kind), document.get("code", error.get("code")))
        is_protocols = isinstance(code, int) and not 100 <= code < 600 and abs(code) < 10**9
        data = error.get("data")
        has_own_data = bool(data) and not all("@type" in as_object(each) for each in as_list(data) or [data])
        told = {"code": code, "message": str(error.get("message", "")), "hasOwnData": has_own_data}
        return {"error": told} if is_protocols else None
    result = document.get("result") if call.binding == wire.JSONRPC else document
    if call.exchange.status != 200 or not isinstance(result, dict):
        return None
    with suppress(A2AError, LookupError, TypeError, AttributeError):
        return call.dialect.read_event(result, is_task=call.operation in (operations.GET_TASK, operations.CANCEL))
    return None


def agents_in(exchanges: list[Recorded]) -> list[Agent]:
    """A call belongs to the card that lists its URL or else, since a card may be wrong, to the one on its host."""
    agents: dict[str, Agent] = {}
    for exchange in exchanges:
        if exchange.method == "GET" and exchange.status in (200, 304) and (base := card_base(exchange.url)):
            with suppress(CloneError):
                card = read_card(
                    decoded(bytes(exchange.body), exchange.headers), exchange.url.partition("?")[0][len(base) :]
                )
                agents.setdefault(base, Agent(base, card))
    listed = {
        "/".join(filter(None, (each["url"].partition("?")[0].rstrip("/"), tenant))): agent
        for agent in agents.values()
        if agent.card
        for _, each in interfaces_in(agent.card.card)
        for tenant in ("", each.get("tenant"))
    }
    with_cards = list(agents.values())
    for call in filter(None, map(call_in, exchanges)):
        if (owner := listed.get(call.endpoint)) is None:
            neighbours = [each for each in with_cards if _origin(each.url) == _origin(call.endpoint)]
            if len(neighbours) == 1:
                owner = neighbours[0]
            elif call.operation in operations.SENDS or call.endpoint in agents:  # many other APIs have a /tasks
                owner = agents.setdefault(call.endpoint, Agent(call.endpoint))
        if owner:
            owner.calls.append(call)
    return list(agents.values())


def _origin(url: str) -> str:
    try:
        return urlsplit(url).netloc
    except ValueError:
        return url


def choose(agents: list[Agent], wanted: str | None) -> Agent:
    """Raises RecordingError."""
    if not agents:
        raise RecordingError("found no A2A traffic: no Agent Card, and no message over JSON-RPC or HTTP+JSON")
    chosen = [
        each
        for each in agents
        if wanted is None or wanted.rstrip("/") in (each.url, each.card and each.card.card.get("name"))
    ]
    if len(chosen) != 1:
        names = "".join(f"\n  {each.url} ({len(each.calls)} calls)" for each in agents)
        raise RecordingError(f"choose one of these agents with --agent URL:{names}")
    return chosen[0]


def message_of(call: Call) -> Json | None:
    return to_builtins(call.request.message) if isinstance(call.request, requests.Send) else None
