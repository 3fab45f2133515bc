"""Server-Sent Events: an exchange's stream as a reply."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from mockagent.agent.exchange import Exchange
from mockagent.bindings.http import Reply, protocol_headers
from mockagent.protocol import wire
from mockagent.protocol.errors import A2AError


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

    def after() -> None:
        exchange.finish()
        exchange.replied()

    return Reply(200, headers, _frames(exchange, codec), after)


def _frames(exchange: Exchange, codec: Codec) -> Iterator[bytes]:
    try:
        if exchange.error:
            raise exchange.error
        with closing(exchange.events()) as events:
            for event in events:
                yield _frame(codec.event(event), None)
    except A2AError as error:
        yield _frame(codec.error(error), codec.error_name)


def _frame(data: bytes, name: bytes | None) -> bytes:
    return (b"event: %b\n" % name if name else b"") + b"data: %b\n\n" % data
