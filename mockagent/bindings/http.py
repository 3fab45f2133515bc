"""What the bindings over HTTP share: reading JSON, and the headers and bodies of replies."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from mockagent.agent.call.call import Call
from mockagent.agent.request.reply import Reply
from mockagent.protocol import errors, media, wire
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.http import Headers, Outgoing
from mockagent.protocol.jsontext import dumps, loads

_JOURNALLED_TEXT = 4096


class MessageSocket(Protocol):
    def send(self, message: bytes) -> None: ...

    def close(self, code: int, reason: str) -> None: ...

    def drop(self, how: str) -> None: ...

    def messages(self) -> Iterator[str | bytes | None]: ...


class Upgrade(NamedTuple):
    """Asks for the connection to become a WebSocket."""

    converse: Callable[[MessageSocket], None]


def read_json(call: Call, body: bytes, max_depth: int) -> Any:
    content_type = call.headers.get("content-type")
    if content_type and not media.is_json(content_type):
        message = f"The request's Content-Type is {quote(content_type)}. Send {wire.JSON}."
        raise A2AError(errors.CONTENT_TYPE_NOT_SUPPORTED, message)
    return parse_json(body, max_depth)


def parse_json(body: bytes, max_depth: int) -> Any:
    try:
        return loads(body, max_depth)
    except ValueError as error:
        raise A2AError(errors.JSON_PARSE, f"Invalid JSON payload: {error}.") from None


def as_text(body: bytes) -> str | None:
    """What the journal keeps of a body that is not JSON."""
    return body[:_JOURNALLED_TEXT].decode(errors="replace") or None


def protocol_headers(call: Call, reply: Reply, content_type: str) -> Headers:
    headers = [("Content-Type", content_type)]
    if reply.error:
        headers += [("WWW-Authenticate", challenge) for challenge in reply.error.challenges]
        headers += [("Allow", ", ".join(reply.error.allowed))] * bool(reply.error.allowed)
    elif active := reply.extensions:
        headers.append((call.dialect.extensions_header, active))
    return [*headers, *reply.headers]


def document_reply(call: Call, reply: Reply) -> Outgoing:
    """For a reply that is a document or an error."""
    if error := reply.error:
        headers = protocol_headers(call, reply, wire.JSON)
        return reply.over_http(Outgoing(error.kind.http, headers, dumps(error.as_status())))
    assert reply.document
    return reply.over_http(Outgoing(reply.document.status, list(reply.document.headers.items()), reply.document.body))
