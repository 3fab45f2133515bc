"""What the HTTP bindings share: a call from a WSGI request, and an exchange's outcome as a reply."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from mockagent.agent.faults.trigger import Dropped
from mockagent.agent.request.call import Base, Call
from mockagent.agent.request.exchange import Exchange
from mockagent.agent.request.waiter import Waiter
from mockagent.agent.scripted import Document
from mockagent.protocol import errors, media, wire
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.jsontext import dumps, loads

Environ = dict[str, Any]
Headers = list[tuple[str, str]]

# What the project's own socket server adds to the WSGI environment. Each is optional.
HEADERS_KEY = "mockagent.headers"
CONNECTION_KEY = "mockagent.connection"
CLIENT_NAME_KEY = "SSL_CLIENT_S_DN_CN"

_JOURNALLED_TEXT = 4096


class Reply(NamedTuple):
    status: int
    headers: Headers
    body: bytes | Iterator[bytes]
    after: Callable[[], None] | None = None
    """To call once the reply is written."""


def waiter_of(environ: Environ) -> Waiter:
    connection = environ.get(CONNECTION_KEY)
    return Waiter(connection and connection.has_left)


def call_from(environ: Environ, path: str, base: Base) -> Call:
    headers = environ.get(HEADERS_KEY)
    if headers is None:
        named = {key.removeprefix("HTTP_"): environ[key] for key in environ if key.startswith(("HTTP_", "CONTENT_"))}
        headers = {key.lower().replace("_", "-"): value for key, value in named.items() if value}
    query = environ.get("QUERY_STRING")
    call = Call(
        environ["REQUEST_METHOD"], path, base, headers, dict(parse_qsl(query)) if query else {}, waiter_of(environ)
    )
    call.client_name = environ.get(CLIENT_NAME_KEY)
    return call


def read_json(call: Call, body: bytes, max_depth: int) -> Any:
    content_type = call.headers.get("content-type")
    if content_type and not media.is_json(content_type):
        call.sent = as_text(body)
        message = f"The request's Content-Type is {quote(content_type)}. Send {wire.JSON}."
        raise A2AError(errors.CONTENT_TYPE_NOT_SUPPORTED, message)
    return parse_json(call, body, max_depth)


def parse_json(call: Call, body: bytes, max_depth: int) -> Any:
    """Raises A2AError, after keeping what was sent for the journal."""
    try:
        return loads(body, max_depth)
    except ValueError as error:
        call.sent = as_text(body)
        raise A2AError(errors.JSON_PARSE, f"Invalid JSON payload: {error}.") from None


def as_text(body: bytes) -> str | None:
    return body[:_JOURNALLED_TEXT].decode(errors="replace") or None


def json_document(status: int, body: Any, **headers: str) -> Document:
    return Document(status, {"Content-Type": wire.JSON, **headers}, dumps(body), is_json=True)


def protocol_headers(exchange: Exchange, content_type: str) -> Headers:
    headers = [("Content-Type", content_type)]
    call = exchange.call
    if exchange.error:
        headers += [("WWW-Authenticate", challenge) for challenge in exchange.error.challenges]
    elif active := exchange.active_extensions():
        headers.append((call.dialect.extensions_header, active))
    return headers


def whole_reply(exchange: Exchange, status: int, headers: Headers, body: bytes) -> Reply:
    drop = exchange.effects.drop
    if drop is None:
        exchange.reply_with(status)
        return Reply(status, headers, body, exchange.after_reply and exchange.replied)
    # With no byte count, a cut comes in mid-body, and the other kinds come before the headers.
    kept = len(body) // 2 if drop.after_bytes is None and drop.how == "cut" else drop.after_bytes
    exchange.reply_with(None if kept is None else status)
    length = min(kept, len(body)) if kept is not None and drop.how == "close" else len(body)

    def broken() -> Iterator[bytes]:
        if kept is not None:
            yield body[:kept]
        exchange.drop()
        if kept is None:
            raise Dropped("close")

    return Reply(status, [*headers, ("Content-Length", str(length))], broken(), exchange.end)


def document_reply(exchange: Exchange) -> Reply:
    """For an exchange that ended in a document or an error."""
    if error := exchange.error:
        return whole_reply(exchange, error.kind.http, protocol_headers(exchange, wire.JSON), dumps(error.as_status()))
    assert exchange.document is not None
    status, headers, body, _ = exchange.document
    return whole_reply(exchange, status, list(headers.items()), body)
