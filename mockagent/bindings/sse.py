"""A reply as Server-Sent Events."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from mockagent.agent.call.call import Call
from mockagent.agent.request.reply import Reply
from mockagent.bindings.http import protocol_headers
from mockagent.protocol import wire
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import Frame, Outgoing


class Codec(NamedTuple):
    """How a binding writes the data of an event."""

    event: Callable[[bytes], bytes]
    error: Callable[[A2AError], bytes]
    error_name: bytes | None
    """The `event` field of an error."""


def stream_reply(call: Call, reply: Reply, codec: Codec) -> Outgoing:
    """The stream or, for a refusal, a stream of just its error."""
    headers = [*protocol_headers(call, reply, wire.SSE), ("Cache-Control", "no-store"), ("X-Accel-Buffering", "no")]
    return reply.over_http(Outgoing(200, headers, _frames(reply, codec)))


def _frames(reply: Reply, codec: Codec) -> Iterator[bytes]:
    number = 0
    try:
        with closing(reply.events()) as events:
            for number, (event, is_last) in enumerate(events, 1):
                yield reply.effects.frame(Frame(codec.event(event), None, number, is_last))
    except A2AError as error:
        yield reply.effects.frame(Frame(codec.error(error), codec.error_name, number + 1, True))
