"""What every group of scenario keys is made from."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from mockagent.protocol.jsontext import Json
from mockagent.scenario import values as v


class Like:
    """Annotates plain JSON with the struct that says how to read it."""

    def __init__(self, struct: type[Struct]) -> None:
        self.struct = struct


class OrListOf:
    """Annotates a mapping that may also be a list of some struct."""

    def __init__(self, struct: type[Struct]) -> None:
        self.struct = struct


class Nested:
    """Annotates a value that is a scenario's name, or a whole scenario."""


class Words:
    """Annotates a mapping that may also be one of some bare words, which are kept as they are."""

    def __init__(self, *words: str) -> None:
        self.words = words


def doc(description: str) -> Meta:
    return Meta(description=description)


class Model(Struct, rename="camel"):
    SHORT: ClassVar[str | None] = None
    """The key that a bare value stands for, as `reply: pong` does for `reply: {text: pong}`."""
    WORDS: ClassVar[dict[str, Json]] = {}
    """Bare words that stand for a whole mapping."""


Choices = Meta(min_length=1)
Count = Annotated[int, Meta(ge=0)]
Patch = dict[str, v.TemplatedData]


def note(notes: tuple[Any, ...], kind: type) -> Any:
    """The first annotation of a kind."""
    for annotation in notes:
        if isinstance(annotation, kind):
            return annotation
    return None
