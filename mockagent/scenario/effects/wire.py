"""`wire`: how a real reply travels: its headers, its envelope, its encoding and its framing."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from msgspec import Meta

from mockagent.protocol import wire
from mockagent.protocol.http import Frame, Headers, Outgoing, in_chunks
from mockagent.protocol.jsontext import dumps, loads
from mockagent.protocol.wire import Can
from mockagent.scenario import patches, templates
from mockagent.scenario import values as v
from mockagent.scenario.effects import AffectedRequest, Effect, Misleads, Target
from mockagent.scenario.errors import Place, Problem
from mockagent.scenario.keys import Model, doc
from mockagent.scenario.patches import AnyPatch
from mockagent.scenario.scripted import validate_header_names


class WireSettings(Model):
    headers: Annotated[dict[str, v.Template | None], doc("Added or replaced. Null removes one.")] = {}
    envelope: Annotated[AnyPatch, doc("A patch on each JSON-RPC envelope. A null id is sent as null.")] = {}
    gzip: bool = False
    chunk_bytes: Annotated[int, Meta(ge=1), doc("Send the body in chunks of this size, with no length.")] | None = None
    framing: Literal["ndjson", "unterminated"] | None = None


class WireEffect(Effect[WireSettings]):
    def __init__(self, due: list[WireSettings], request: AffectedRequest) -> None:
        super().__init__(due, request)
        self._framing: str | None = None
        for settings in due:
            if settings.headers or settings.envelope:
                self.misleads = Misleads.ALTERED
            if settings.framing:
                self._framing = settings.framing

    @staticmethod
    def validate(settings: WireSettings, place: Place) -> None:
        if settings == WireSettings():
            raise Problem(place, "does nothing. Give headers, envelope, gzip, chunkBytes or framing")
        patches.validate(settings.envelope, (*place, "envelope"))
        validate_header_names(settings.headers, place)

    @staticmethod
    def can_act(settings: WireSettings, target: Target) -> bool:
        if settings.envelope and Can.ENVELOPE in target.can:
            return True
        if Can.HTTP not in target.can:
            return False
        if settings.headers or settings.gzip or settings.chunk_bytes:
            return True
        return settings.framing is not None and target.streams

    def envelope(self, envelope: bytes) -> bytes:
        for settings in self.due:
            if not settings.envelope:
                continue
            patch = settings.envelope
            patched = patches.apply(loads(envelope), patch, self.request.scope())
            if isinstance(patch, dict) and "id" in patch:  # a null one is sent, where a merge patch would remove it
                patched.setdefault("id", None)
            envelope = dumps(patched)
        return envelope

    def frame(self, frame: Frame, written: bytes) -> bytes:
        if self._framing == "ndjson":
            return frame.data + b"\n"
        if self._framing == "unterminated" and frame.is_last:
            if written.endswith(b"\r\n"):
                return written[:-2]
            return written[:-1]
        return written

    def http(self, reply: Outgoing) -> Outgoing:
        changes: dict[str, str | None] = {}
        if self._framing == "ndjson" and ("Content-Type", wire.SSE) in reply.headers:
            changes["Content-Type"] = "application/x-ndjson"
        if reply.body and any(settings.gzip for settings in self.due):
            changes["Content-Encoding"] = "gzip"
            reply = reply._replace(body=_zipped_body(reply.body))
        for settings in self.due:
            if settings.chunk_bytes and reply.body:
                reply = reply._replace(body=in_chunks(reply.body, settings.chunk_bytes))
        changes |= self._rendered_headers()
        return reply._replace(headers=_changed_headers(reply.headers, changes))

    def _rendered_headers(self) -> dict[str, str | None]:
        rendered: dict[str, str | None] = {}
        for settings in self.due:
            for name, value in settings.headers.items():
                if value:
                    value = templates.render_text(value, self.request.scope())
                rendered[name] = value
        return rendered


def _changed_headers(headers: Headers, changes: dict[str, str | None]) -> Headers:
    """None removes a header. Of two spellings of one name, the later counts."""
    latest = {name.lower(): (name, value) for name, value in changes.items()}
    result = [(name, value) for name, value in headers if name.lower() not in latest]
    for name, value in latest.values():
        if value is not None:
            result.append((name, " ".join(value.splitlines())))
    return result


def _zipped_body(body: bytes | Iterator[bytes]) -> bytes | Iterator[bytes]:
    if isinstance(body, bytes):
        return b"".join(_zipped([body]))
    return _zipped(body)


def _zipped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Each piece is flushed, so that a stream's events still arrive one by one."""
    zipper = zlib.compressobj(wbits=31)
    for piece in pieces:
        yield zipper.compress(piece) + zipper.flush(zlib.Z_SYNC_FLUSH)
    yield zipper.flush()


WireKey = Annotated[WireSettings, WireEffect, doc("How the real reply travels.")]
