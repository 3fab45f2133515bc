"""A scenario's content as messages and artifacts: rendered, echoed and cut into chunks."""

import base64
from collections.abc import Callable
from typing import TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from mockagent.protocol import media
from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Artifact, ArtifactUpdate, Message, Part
from mockagent.scenario import content as written
from mockagent.scenario.templates import Scope, is_template, render, render_text
from mockagent.scenario.values import standard_base64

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


def artifact_of(content: written.ArtifactContent, artifact_id: str, parts: list[Part], scope: Scope) -> Artifact:
    return Artifact(
        artifact_id=artifact_id,
        name=optional_text(content.name, scope),
        description=optional_text(content.description, scope),
        metadata=render(content.metadata, scope),
        extensions=content.extensions,
        parts=parts,
    )


def updates_of(
    whole: Artifact, content: written.ArtifactContent, scope: Scope, metadata: Json | None
) -> list[ArtifactUpdate]:
    """The events that carry it, for the scope's task."""
    task = scope["task"]
    updates = []
    for group in in_chunks(whole.parts, content.chunks):
        chunk = replace(whole, parts=group)
        updates.append(ArtifactUpdate(task["id"], task["contextId"], chunk, append=True, metadata=metadata))
    updates[0].append = content.append
    updates[-1].last_chunk = content.last_chunk
    return updates


def optional_text(template: str | None, scope: Scope) -> str | None:
    if template is None:
        return None
    return render_text(template, scope)


def parts_of(content: written.Content, scope: Scope) -> list[Part]:
    if content.parts:
        return [_part(part, scope, part.metadata) for part in content.parts]
    if content.contents:
        # Metadata beside inline content describes the message or artifact, and not its one part.
        return [_part(content, scope, metadata=None)]
    return []


def _part(part: written.PartContent, scope: Scope, metadata: Json | None) -> Part:
    data = part.data
    if data is not UNSET:
        data = render(data, scope)
    raw = None
    if part.raw is not None:
        raw = _bytes_of(part.raw, scope)
    return Part(
        data=data,
        text=optional_text(part.text, scope),
        raw=raw,
        url=optional_text(part.url, scope),
        filename=render_text(part.filename or "", scope),
        media_type=part.media_type or "",
        metadata=render(metadata, scope),
    )


def _bytes_of(encoded: str, scope: Scope) -> bytes:
    if is_template(encoded):  # any other was put into its standard form when it was loaded
        encoded = standard_base64(render_text(encoded, scope))
    return base64.b64decode(encoded)


def echo(parts: list[Part]) -> list[Part]:
    """Text and data come back as they are. A file is acknowledged in words."""
    return [_echo_of(part) for part in parts]


def _echo_of(part: Part) -> Part:
    if not part.is_file:
        return Part(text=part.text, data=part.data)
    name = part.filename or "a file"
    media_type = part.media_type or media.UNKNOWN
    return Part(text=f"Received {name} ({media_type}).")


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
    pieces = []
    for index in range(count):
        start = len(whole) * index // count
        end = len(whole) * (index + 1) // count
        pieces.append(whole[start:end])
    return pieces
