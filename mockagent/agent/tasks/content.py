"""A scenario's content as parts on the wire: rendered, echoed and cut into chunks."""

import base64
from collections.abc import Sequence
from typing import Any, TypeVar

from msgspec import UNSET

from mockagent.agent.request.call import Base
from mockagent.protocol import media
from mockagent.protocol.jsontext import Json, present
from mockagent.scenario.fake import Fake
from mockagent.scenario.schema import Content, Part
from mockagent.scenario.templates import Scope, render, render_text

S = TypeVar("S", str, bytes, list[Json])


def scope_for(base: Base, fake: Fake, message: Json | None = None, task_id: str = "", context_id: str = "") -> Scope:
    """The variables of a template."""
    message = message or {}
    parts = message.get("parts", [])
    return {
        "input": {
            "text": "\n".join([part["text"] for part in parts if "text" in part]),
            "data": next((part["data"] for part in parts if "data" in part), None),
            "parts": parts,
            "messageId": message.get("messageId", ""),
            "metadata": message.get("metadata", {}),
        },
        "task": {"id": task_id, "contextId": context_id},
        "base": {"url": base.url, "host": base.host, "port": base.port, "grpc": ""},
        "fake": fake,
    }


def optional_text(template: str | None, scope: Scope) -> str | None:
    return None if template is None else render_text(template, scope)


def parts_of(content: Content, scope: Scope) -> list[Json]:
    written: Sequence[Part] = content.parts or ([content] if content.contents else [])
    # Metadata beside inline content describes the message or artifact, and not its one part.
    return [_part(part, scope, None if part is content else part.metadata) for part in written]


def _part(part: Part, scope: Scope, metadata: Json | None) -> Json:
    data = {} if part.data is UNSET else {"data": render(part.data, scope)}
    return data | present(
        text=optional_text(part.text, scope),
        raw=part.raw,
        url=optional_text(part.url, scope),
        filename=optional_text(part.filename, scope),
        mediaType=part.media_type,
        metadata=render(metadata, scope),
    )


def echo(parts: list[Json]) -> list[Json]:
    """Text and data come back as they are. A file is acknowledged in words."""
    return [_echo_part(part) for part in parts]


def _echo_part(part: Json) -> Json:
    for key in ("text", "data"):
        if key in part:
            return {key: part[key]}
    return {"text": f"Received {part.get('filename') or 'a file'} ({part.get('mediaType', media.UNKNOWN)})."}


def in_chunks(parts: list[Json], count: int) -> list[list[Json]]:
    """At most `count` groups: pieces of a single text or file, or else runs of whole parts."""
    if count == 1:
        return [parts]
    only: Any = parts[0] if len(parts) == 1 else {}
    if "text" in only:
        return [[{**only, "text": piece}] for piece in _split(only["text"], count)]
    if "raw" in only:
        pieces = _split(base64.b64decode(only["raw"]), count)
        return [[{**only, "raw": base64.b64encode(piece).decode()}] for piece in pieces]
    return _split(parts, count)


def _split(whole: S, count: int) -> list[S]:
    count = max(min(count, len(whole)), 1)
    return [whole[len(whole) * index // count : len(whole) * (index + 1) // count] for index in range(count)]
