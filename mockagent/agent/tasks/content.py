"""A scenario's content as messages and artifacts: rendered, echoed and cut into chunks."""

import base64
from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from mockagent.protocol import media
from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Message, Part
from mockagent.scenario import content as written
from mockagent.scenario.templates import Scope, render, render_text

S = TypeVar("S", str, bytes, list[Part])


def agent_message(content: written.Content, scope: Scope, new_id: Callable[[], str]) -> Message:
    parts = parts_of(content, scope)
    return Message(
        message_id=new_id(),
        role="ROLE_AGENT",
        parts=parts,
        context_id=scope["task"]["contextId"],
        task_id=scope["task"]["id"],
        metadata=render(content.metadata, scope),
        extensions=content.extensions,
        reference_task_ids=[render_text(each, scope) for each in content.reference_task_ids],
    )


def optional_text(template: str | None, scope: Scope) -> str | None:
    return None if template is None else render_text(template, scope)


def parts_of(content: written.Content, scope: Scope) -> list[Part]:
    parts: Sequence[written.PartContent] = content.parts or ([content] if content.contents else [])
    # Metadata beside inline content describes the message or artifact, and not its one part.
    return [_part(part, scope, None if part is content else part.metadata) for part in parts]


def _part(part: written.PartContent, scope: Scope, metadata: Json | None) -> Part:
    return Part(
        data=UNSET if part.data is UNSET else render(part.data, scope),
        text=optional_text(part.text, scope),
        raw=None if part.raw is None else base64.b64decode(part.raw),
        url=optional_text(part.url, scope),
        filename=render_text(part.filename or "", scope),
        media_type=part.media_type or "",
        metadata=render(metadata, scope),
    )


def echo(parts: list[Part]) -> list[Part]:
    """Text and data come back as they are. A file is acknowledged in words."""
    return [
        Part(text=f"Received {part.filename or 'a file'} ({part.media_type or media.UNKNOWN}).")
        if part.is_file
        else Part(text=part.text, data=part.data)
        for part in parts
    ]


def in_chunks(parts: list[Part], count: int) -> list[list[Part]]:
    """At most `count` groups: pieces of a single text or file, or else runs of whole parts."""
    if count == 1:
        return [parts]
    only = parts[0]
    if len(parts) == 1 and only.text is not None:
        return [[replace(only, text=piece)] for piece in _split(only.text, count)]
    if len(parts) == 1 and only.raw is not None:
        return [[replace(only, raw=piece)] for piece in _split(only.raw, count)]
    return _split(parts, count)


def _split(whole: S, count: int) -> list[S]:
    count = max(min(count, len(whole)), 1)
    return [whole[len(whole) * index // count : len(whole) * (index + 1) // count] for index in range(count)]
