"""`sse`: Server-Sent Events in a framing that is legal but awkward."""

from functools import cached_property
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from mockagent.limits import MIB
from mockagent.protocol.http import Frame, Outgoing
from mockagent.protocol.jsontext import present
from mockagent.protocol.wire import Can
from mockagent.scenario.effects import Effect, Target
from mockagent.scenario.keys import Model, doc

_NEWLINES = {None: b"\n", "lf": b"\n", "crlf": b"\r\n", "cr": b"\r"}


class Sse(Model):
    """Legal but awkward framing."""

    newline: Literal["lf", "crlf", "cr"] | None = None
    comments: bool | None = None
    multiline: bool | None = None
    fields: Annotated[bool, doc("Adds event, id and retry fields.")] | None = None
    chunk_bytes: Annotated[int, Meta(ge=1), doc("The size of each write.")] | None = None
    pad_to: Annotated[int, Meta(ge=0, le=16 * MIB), doc("The least length of a data line.")] | None = None


class SseEffect(Effect[Sse]):
    @staticmethod
    def can_act(settings: Sse, target: Target) -> bool:
        return target.streams and Can.HTTP in target.can

    @cached_property
    def _style(self) -> Sse:
        """A later fault's keys override an earlier one's."""
        return Sse(**{key: item for each in self.due for key, item in present(**msgspec.structs.asdict(each)).items()})

    def frame(self, frame: Frame, written: bytes) -> bytes:
        style = self._style
        rows = msgspec.json.format(frame.data, indent=1).split(b"\n") if style.multiline else [frame.data]
        # Spaces between JSON's tokens make the line long and leave its meaning alone.
        rows[0] = rows[0][:1] + b" " * ((style.pad_to or 0) - len(rows[0])) + rows[0][1:]
        lines = [b": keep-alive", b"", b": a comment inside an event"] if style.comments else []
        if style.fields:
            lines += [b"event: " + (frame.name or b"message"), b"id: %d" % frame.number, b"retry: 1000"]
        elif frame.name:
            lines.append(b"event: " + frame.name)
        return _NEWLINES[style.newline].join([*lines, *(b"data: " + row for row in rows), b"", b""])

    def http(self, reply: Outgoing) -> Outgoing:
        size = self._style.chunk_bytes
        if size is None or isinstance(reply.body, bytes):
            return reply
        return reply._replace(body=(each[at : at + size] for each in reply.body for at in range(0, len(each), size)))


SseKey = Annotated[Sse, SseEffect]
