"""`sse`: Server-Sent Events in a framing that is legal but awkward."""

from collections.abc import Iterator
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
        keys = {}
        for settings in self.due:
            keys.update(present(**msgspec.structs.asdict(settings)))
        return Sse(**keys)

    def frame(self, frame: Frame, written: bytes) -> bytes:
        style = self._style
        lines = []
        if style.comments:
            lines += [b": keep-alive", b"", b": a comment inside an event"]
        if style.fields:
            lines.append(b"event: " + (frame.name or b"message"))
            lines.append(b"id: %d" % frame.number)
            lines.append(b"retry: 1000")
        elif frame.name:
            lines.append(b"event: " + frame.name)
        lines += [b"data: " + row for row in self._data_rows(frame.data)]
        newline = _NEWLINES[style.newline]
        return newline.join([*lines, b"", b""])

    def _data_rows(self, data: bytes) -> list[bytes]:
        rows = [data]
        if self._style.multiline:
            rows = msgspec.json.format(data, indent=1).split(b"\n")
        if self._style.pad_to:
            rows[0] = _padded(rows[0], self._style.pad_to)
        return rows

    def http(self, reply: Outgoing) -> Outgoing:
        size = self._style.chunk_bytes
        if size is None or isinstance(reply.body, bytes):
            return reply
        return reply._replace(body=_in_chunks(reply.body, size))


def _padded(row: bytes, length: int) -> bytes:
    """Spaces between JSON's tokens make the line long and leave its meaning alone."""
    spaces = b" " * (length - len(row))
    return row[:1] + spaces + row[1:]


def _in_chunks(pieces: Iterator[bytes], size: int) -> Iterator[bytes]:
    for piece in pieces:
        for start in range(0, len(piece), size):
            yield piece[start : start + size]


SseKey = Annotated[Sse, SseEffect]
