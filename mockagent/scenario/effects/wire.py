"""`wire`: how a real reply travels: its headers, its envelope, its encoding and its framing."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from mockagent.protocol import wire
from mockagent.protocol.http import Frame, Outgoing
from mockagent.protocol.jsontext import dumps, loads, merge_patch
from mockagent.protocol.wire import Can
from mockagent.scenario import templates
from mockagent.scenario import values as v
from mockagent.scenario.effects import AffectedRequest, Effect, Misleads, Target
from mockagent.scenario.errors import Place, Problem
from mockagent.scenario.keys import Model, Patch, doc
from mockagent.scenario.scripted import check_header_names


class Wire(Model):
    headers: Annotated[dict[str, v.Template | None], doc("Added or replaced. Null removes one.")] = {}
    envelope: Annotated[Patch, doc("A merge patch on each JSON-RPC envelope. A null id is sent as null.")] = {}
    gzip: bool = False
    framing: Literal["ndjson", "unterminated"] | None = None


class WireEffect(Effect[Wire]):
    def __init__(self, due: list[Wire], request: AffectedRequest) -> None:
        super().__init__(due, request)
        self.misleads = Misleads.ALTERED if any(each.headers or each.envelope for each in due) else None
        self._framing = next((each.framing for each in reversed(due) if each.framing), None)

    @staticmethod
    def check(settings: Wire, place: Place) -> None:
        if settings == Wire():
            raise Problem(place, "does nothing. Give headers, envelope, gzip or framing")
        check_header_names(settings.headers, place)

    @staticmethod
    def can_act(settings: Wire, target: Target) -> bool:
        over_http = settings.headers or settings.gzip or (settings.framing and target.streams)
        return bool((over_http and Can.HTTP in target.can) or (settings.envelope and Can.ENVELOPE in target.can))

    def envelope(self, envelope: bytes) -> bytes:
        for patch in (each.envelope for each in self.due if each.envelope):
            rendered = templates.render(patch, self.request.scope())
            envelope = dumps(
                merge_patch(loads(envelope), rendered) | {key: rendered[key] for key in rendered if key == "id"}
            )
        return envelope

    def frame(self, frame: Frame, written: bytes) -> bytes:
        if self._framing == "ndjson":
            return frame.data + b"\n"
        if self._framing == "unterminated" and frame.is_last:
            return written[: -2 if written.endswith(b"\r\n") else -1]
        return written

    def http(self, reply: Outgoing) -> Outgoing:
        changes: dict[str, str | None] = {}
        if self._framing == "ndjson" and ("Content-Type", wire.SSE) in reply.headers:
            changes["Content-Type"] = "application/x-ndjson"
        if any(each.gzip for each in self.due) and reply.body:
            changes["Content-Encoding"] = "gzip"
            body = b"".join(_zipped([reply.body])) if isinstance(reply.body, bytes) else _zipped(reply.body)
            reply = reply._replace(body=body)
        for each in self.due:
            changes |= {
                name: value and templates.render_text(value, self.request.scope())
                for name, value in each.headers.items()
            }
        latest = {name.lower(): (name, value) for name, value in changes.items()}
        kept = [header for header in reply.headers if header[0].lower() not in latest]
        added = [(name, " ".join(value.splitlines())) for name, value in latest.values() if value is not None]
        return reply._replace(headers=kept + added)


def _zipped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Each piece is flushed, so that a stream's events still arrive one by one."""
    zipper = zlib.compressobj(wbits=31)
    for piece in pieces:
        yield zipper.compress(piece) + zipper.flush(zlib.Z_SYNC_FLUSH)
    yield zipper.flush()


WireKey = Annotated[Wire, WireEffect, doc("How the real reply travels.")]
