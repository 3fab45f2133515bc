"""What the bindings over HTTP share: reading JSON, and the headers and bodies of replies."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from mockagent.agent.call.call import Call
from mockagent.agent.request.codec import Answer, BodyKind, HttpHead
from mockagent.protocol import errors, media, wire
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.http import Headers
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
    content_type = call.http.headers.get("content-type")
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


def reply_headers(call: Call, answer: Answer, content_type: str) -> Headers:
    headers = [("Content-Type", content_type)]
    if answer.error:
        headers += [("WWW-Authenticate", challenge) for challenge in answer.error.challenges]
        if answer.error.allowed:
            headers.append(("Allow", ", ".join(answer.error.allowed)))
    if answer.extensions:
        headers.append((call.dialect.extensions_header, ",".join(answer.extensions)))
    headers += answer.headers
    return headers


def stream_head(call: Call, answer: Answer) -> HttpHead:
    """For Server-Sent Events."""
    headers = reply_headers(call, answer, wire.SSE)
    headers.append(("Cache-Control", "no-store"))
    headers.append(("X-Accel-Buffering", "no"))
    return HttpHead(200, headers, BodyKind.EVENTS)


class PageCodec:
    """For a request that is no operation, such as for the card. Its answer is a document or an error."""

    has_envelope = False
    error_event_name = None

    def __init__(self, call: Call) -> None:
        self._call = call

    def head(self, answer: Answer) -> HttpHead:
        assert answer.error
        return HttpHead(answer.error.kind.http, reply_headers(self._call, answer, wire.JSON))

    def result(self, result: bytes) -> bytes:
        return result

    def error(self, error: A2AError) -> bytes:
        return dumps(error.as_status())
