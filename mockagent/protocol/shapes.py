"""Reading type annotations, for the code that walks a value beside its declared type."""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

import msgspec

from mockagent.protocol.jsontext import fold


class Shape(NamedTuple):
    """An annotation with `Annotated` and `| None` taken off."""

    kind: Any
    """A class, `Any` or `Literal`."""
    args: tuple[Any, ...]
    notes: tuple[Any, ...]

    @property
    def is_struct(self) -> bool:
        return isinstance(self.kind, type) and issubclass(self.kind, msgspec.Struct)


class Field(NamedTuple):
    name: str
    shape: Shape


def shape_of(annotation: Any) -> Shape:
    notes: tuple[Any, ...] = ()
    while True:
        origin = get_origin(annotation)
        args = get_args(annotation)
        if origin is Annotated:
            annotation = args[0]
            notes += args[1:]
        elif origin in (Union, UnionType):
            annotation = next(arg for arg in args if arg not in (NoneType, msgspec.UnsetType))
        elif origin in (list, dict):
            return Shape(origin, (shape_of(args[-1]),), notes)
        else:
            return Shape(origin or annotation, args, notes)


@cache
def fields_of(struct: type[msgspec.Struct]) -> dict[str, Field]:
    """A struct's fields, by their folded names."""
    return {
        fold(field.encode_name): Field(field.encode_name, shape_of(field.type))
        for field in msgspec.structs.fields(struct)
    }
