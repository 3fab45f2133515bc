"""`sse`: Server-Sent Events in an awkward framing. All of it is legal, but for `truncate`."""

import codecs
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from mockagent.limits import MIB
from mockagent.protocol.http import Frame, Outgoing, in_chunks
from mockagent.protocol.jsontext import present
from mockagent.protocol.wire import Can
from mockagent.scenario.effects import Effect, Target
from mockagent.scenario.keys import Model, doc

_NEWLINES = {None: b"\n", "lf": b"\n", "crlf": b"\r\n", "cr": b"\r"}


class Sse(Model):
    """Awkward framing."""

    newline: Literal["lf", "crlf", "cr"] | None = None
    comments: bool | None = None
    multiline: bool | None = None
    fields: Annotated[bool, doc("Adds event, id and retry fields.")] | None = None
    chunk_bytes: Annotated[int, Meta(ge=1), doc("The size of each write.")] | None = None
    pad_to: Annotated[int, Meta(ge=0, le=16 * MIB), doc("The least length of a data line.")] | None = None
    one_write: Annotated[bool, doc("Holds the events back until the stream ends.")] | None = None
    bom: Annotated[bool, doc("The stream starts with a byte order mark.")] | None = None
    space: Annotated[bool, doc("False leaves out the space after `data:`.")] | None = None
    before: Annotated[list[str], doc("Lines before each event's own. An empty one ends an event.")] | None = None
    after: Annotated[list[str], doc("Lines after each event's data.")] | None = None
    truncate: Annotated[int, Meta(ge=1), doc("The event, from 1, that loses half of its data.")] | None = None
    end: Annotated[list[str], doc("The lines of one more event, after the last.")] | None = None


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
        lines = _encoded(style.before)
        if style.comments:
            lines += [b": keep-alive", b"", b": a comment inside an event"]
        if style.fields:
            lines.append(b"event: " + (frame.name or b"message"))
            lines.append(b"id: %d" % frame.number)
            lines.append(b"retry: 1000")
        elif frame.name:
            lines.append(b"event: " + frame.name)
        field = b"data:" if style.space is False else b"data: "
        rows = self._data_rows(frame.data)
        if style.truncate == frame.number:
            rows = [_first_half(frame.data)]
        lines += [field + row for row in rows]
        lines += _encoded(style.after)
        if style.end and frame.is_last:
            lines += [b"", *_encoded(style.end)]
        written = _NEWLINES[style.newline].join([*lines, b"", b""])
        if style.bom and frame.number == 1:
            return codecs.BOM_UTF8 + written
        return written

    def event_as_sent(self, number: int, event: bytes) -> bytes:
        if self._style.truncate == number:
            return msgspec.json.encode(_first_half(event).decode(errors="replace"))
        return event

    def _data_rows(self, data: bytes) -> list[bytes]:
        rows = [data]
        if self._style.multiline:
            rows = msgspec.json.format(data, indent=1).split(b"\n")
        if self._style.pad_to:
            rows[0] = _padded(rows[0], self._style.pad_to)
        return rows

    def http(self, reply: Outgoing) -> Outgoing:
        body = reply.body
        if isinstance(body, bytes):
            return reply
        if self._style.one_write:
            body = _in_one_write(body)
        if self._style.chunk_bytes:
            body = in_chunks(body, self._style.chunk_bytes)
        return reply._replace(body=body)


def _encoded(lines: list[str] | None) -> list[bytes]:
    return [line.encode() for line in lines or ()]


def _first_half(data: bytes) -> bytes:
    text = data.decode()
    return text[: len(text) // 2].encode()


def _padded(row: bytes, length: int) -> bytes:
    """Spaces between JSON's tokens make the line long and leave its meaning alone."""
    spaces = b" " * (length - len(row))
    return row[:1] + spaces + row[1:]


def _in_one_write(pieces: Iterator[bytes]) -> Iterator[bytes]:
    yield b"".join(pieces)


SseKey = Annotated[Sse, SseEffect]
