"""Content, as a scenario writes it: the parts of a message or an artifact."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from mockagent.scenario import values as v
from mockagent.scenario.errors import Place, Problem, exactly_one
from mockagent.scenario.keys import Choices, Model, doc


class Part(Model):
    """One of text, data, raw and url."""

    SHORT = "text"
    text: v.Template | None = None
    data: v.TemplatedData | UnsetType = UNSET
    raw: v.Base64 | None = None
    url: v.Template | None = None
    filename: v.Template | None = None
    media_type: str | None = None
    metadata: dict[str, v.TemplatedData] | None = None

    @property
    def contents(self) -> list[str]:
        given = [name for name in ("text", "raw", "url") if getattr(self, name) is not None]
        return given if self.data is UNSET else [*given, "data"]


class Content(Part):
    """One part written in place, or several under `parts`."""

    parts: Annotated[list[Part], Choices] | None = None
    extensions: Annotated[list[str], doc("The URIs of the extensions that it uses.")] = []
    reference_task_ids: list[v.Template] = []

    @property
    def has_content(self) -> bool:
        return bool(self.parts or self.contents)


class Artifact(Content):
    """An artifact. With no content, it echoes the input."""

    id: Annotated[v.Template, doc("Sent unchecked.")] | None = None
    name: v.Template | None = None
    description: v.Template | None = None
    chunks: Annotated[int, Meta(ge=1, le=10_000), doc("Send it in this many appended pieces.")] = 1
    append: Annotated[bool, doc("Sent unchecked.")] | None = None
    last_chunk: Annotated[bool, doc("Sent unchecked.")] | None = None


def check_content(content: Content, place: Place, needed: bool) -> None:
    kinds = ("text", "data", "raw", "url")
    given = content.contents + (["parts"] if content.parts else [])
    if given or needed:
        exactly_one(given, (*kinds, "parts"), place)
    if not content.contents and (content.filename or content.media_type):
        raise Problem(place, "filename and mediaType belong beside a part's text, data, raw or url")
    if content.reference_task_ids and isinstance(content, Artifact):
        raise Problem((*place, "referenceTaskIds"), "belongs to a message, and an artifact has none. Use metadata")
    if (content.extensions or content.reference_task_ids) and not given and not isinstance(content, Artifact):
        raise Problem(place, "extensions and referenceTaskIds belong to a message. Give it text, or other content")
    parts: list[Part] = content.parts or []
    for index, part in enumerate(parts):
        exactly_one(part.contents, kinds, (*place, "parts", index))
