"""Content, as a scenario writes it: the parts of a message or an artifact."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from mockagent.scenario import values as v
from mockagent.scenario.errors import Place, Problem, exactly_one
from mockagent.scenario.keys import Choices, Model, doc


class PartContent(Model):
    """One of text, data, raw and url."""

    SHORT = "text"
    text: v.Template | None = None
    data: v.TemplatedData | UnsetType = UNSET
    raw: v.TemplatedBase64 | None = None
    url: v.Template | None = None
    filename: v.Template | None = None
    media_type: str | None = None
    metadata: dict[str, v.TemplatedData] | None = None

    @property
    def contents(self) -> list[str]:
        given = [name for name in ("text", "raw", "url") if getattr(self, name) is not None]
        if self.data is not UNSET:
            given.append("data")
        return given


class Content(PartContent):
    """One part written in place, or several under `parts`."""

    parts: Annotated[list[PartContent], Choices] | None = None
    extensions: Annotated[list[str], doc("The URIs of the extensions that it uses.")] = []
    reference_task_ids: list[v.Template] = []

    @property
    def has_content(self) -> bool:
        return bool(self.parts or self.contents)


class ArtifactContent(Content):
    """An artifact. With no content, it echoes the input."""

    id: Annotated[v.Template, doc("Sent unchecked.")] | None = None
    name: v.Template | None = None
    description: v.Template | None = None
    chunks: Annotated[int, Meta(ge=1, le=10_000), doc("Send it in this many appended pieces.")] = 1
    append: Annotated[bool, doc("Sent unchecked.")] | None = None
    last_chunk: Annotated[bool, doc("Sent unchecked.")] | None = None


def validate_content(content: Content, place: Place, needed: bool) -> None:
    kinds = ("text", "data", "raw", "url")
    given = list(content.contents)
    if content.parts:
        given.append("parts")
    if given or needed:
        exactly_one(given, (*kinds, "parts"), place)
    if not content.contents and (content.filename or content.media_type):
        raise Problem(place, "filename and mediaType belong beside a part's text, data, raw or url")
    if isinstance(content, ArtifactContent):
        if content.reference_task_ids:
            raise Problem((*place, "referenceTaskIds"), "belongs to a message, and an artifact has none. Use metadata")
    elif not given and (content.extensions or content.reference_task_ids):
        raise Problem(place, "extensions and referenceTaskIds belong to a message. Give it text, or other content")
    parts: list[PartContent] = content.parts or []
    for index, part in enumerate(parts):
        exactly_one(part.contents, kinds, (*place, "parts", index))
