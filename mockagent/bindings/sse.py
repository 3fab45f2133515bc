"""Server-Sent Events: an exchange's stream as a reply, in plain framing or in the awkward one of a fault."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

import msgspec

from mockagent.agent.request.exchange import Exchange
from mockagent.bindings.http import Reply, protocol_headers
from mockagent.protocol import wire
from mockagent.protocol.errors import A2AError
from mockagent.scenario.schema import Sse

_NEWLINES = {None: b"\n", "lf": b"\n", "crlf": b"\r\n", "cr": b"\r"}


class Codec(NamedTuple):
    """How a binding writes the data of an event."""

    event: Callable[[bytes], bytes]
    error: Callable[[A2AError], bytes]
    error_name: bytes | None
    """The `event` field of an error."""


def stream_reply(exchange: Exchange, codec: Codec) -> Reply:
    """The stream or, if the exchange has failed, a stream of just its error."""
    exchange.reply_with(200)
    headers = [*protocol_headers(exchange, wire.SSE), ("Cache-Control", "no-store"), ("X-Accel-Buffering", "no")]

    return Reply(200, headers, _writes(exchange, codec), exchange.end)


def _payloads(exchange: Exchange, codec: Codec) -> Iterator[tuple[bytes, bytes | None]]:
    try:
        if exchange.error:
            raise exchange.error
        with closing(exchange.events()) as events:
            for event in events:
                yield codec.event(event), None
    except A2AError as error:
        yield codec.error(error), codec.error_name


def _writes(exchange: Exchange, codec: Codec) -> Iterator[bytes]:
    style, drop = exchange.effects.sse, exchange.effects.drop
    room = drop.after_bytes if drop else None
    if drop:
        yield b""  # the headers go out even if no event does
    for number, (data, name) in enumerate(_payloads(exchange, codec), 1):
        frame = _awkward_frame(data, name, number, style) if style else _frame(data, name)
        if room is not None:
            frame, room = frame[:room], room - len(frame)
        size = (style and style.chunk_bytes) or len(frame) or 1
        yield from (frame[start : start + size] for start in range(0, len(frame), size))
        if room is not None and room <= 0:
            exchange.drop()
            return


def _frame(data: bytes, name: bytes | None) -> bytes:
    return (b"event: %b\n" % name if name else b"") + b"data: %b\n\n" % data


def _awkward_frame(data: bytes, name: bytes | None, number: int, style: Sse) -> bytes:
    rows = msgspec.json.format(data, indent=1).split(b"\n") if style.multiline else [data]
    # Spaces between JSON's tokens make the line long and leave its meaning alone.
    rows[0] = rows[0][:1] + b" " * ((style.pad_to or 0) - len(rows[0])) + rows[0][1:]
    lines = [b": keep-alive", b"", b": a comment inside an event"] if style.comments else []
    if style.fields:
        lines += [b"event: " + (name or b"message"), b"id: %d" % number, b"retry: 1000"]
    elif name:
        lines.append(b"event: " + name)
    return _NEWLINES[style.newline].join([*lines, *(b"data: " + row for row in rows), b"", b""])
