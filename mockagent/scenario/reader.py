"""Reading a tree against the schema: any spelling in, one canonical document out.

The result is plain JSON that reads back as itself. Nulls survive, for `extends` to act on.
"""

from typing import Any, Literal

from msgspec import Meta

from mockagent.protocol import card, older_cards
from mockagent.protocol.jsontext import Json, fold
from mockagent.protocol.shapes import Field, Shape, fields_of, shape_of
from mockagent.scenario import templates, values
from mockagent.scenario.errors import Place, Problem, closest, suggest
from mockagent.scenario.keys import Like, Nested, OrListOf, Words, note
from mockagent.scenario.schema import Scenario

NEAR_MISS = 0.84
"""How like a card field an unknown one must be to count as a typo and not as a vendor's field."""

_NULL_MEANS_ABSENT = [
    ("when", "headers"),
    ("exercises", "headers"),
    ("when", "query"),
    ("exercises", "query"),
    ("wire", "headers"),
]
_SCALAR_READERS = {str: values.text, bool: values.flag, Any: values.data}
_ROOT = shape_of(Scenario)
_TEMPLATE = shape_of(values.Template)


def read_document(tree: Any, keep_nulls: bool = False) -> Json:
    """Raises Problem."""
    if tree is None:
        tree = {}
    document: Json = _Reader(keep_nulls).read(tree, _ROOT, ())
    return document


def writable_fields(struct: Any) -> dict[str, Field]:
    """A struct's fields. A scenario may also set the one capability that only a 0.3 card shows."""
    fields = fields_of(struct)
    if struct is card.Capabilities:
        history = Field(older_cards.HISTORY_FLAG, shape_of(bool))
        return fields | {fold(history.name): history}
    return fields


class _Reader:
    def __init__(self, keep_nulls: bool) -> None:
        self._keep_nulls = keep_nulls

    def read(self, value: Any, shape: Shape, place: Place) -> Any:
        try:
            return _within_bounds(self._convert(value, shape, place), shape)
        except ValueError as error:
            raise Problem(place, str(error)) from None

    def _convert(self, value: Any, shape: Shape, place: Place) -> Any:
        if value_reader := note(shape.notes, values.ValueReader):
            return value_reader.read(value)
        if note(shape.notes, Nested):
            if isinstance(value, dict):
                return _Reader(keep_nulls=True).read(value, _ROOT, place)
            return values.text(value)
        words = note(shape.notes, Words)
        if words and not isinstance(value, dict):
            return values.choose(value, "value", words.words)
        or_list = note(shape.notes, OrListOf)
        if or_list and isinstance(value, list):
            return [self.read(item, shape_of(or_list.struct), (*place, index)) for index, item in enumerate(value)]
        if like := note(shape.notes, Like):
            return self._struct(value, like.struct, place)
        if shape.is_struct:
            return self._struct(value, shape.kind, place)
        if shape.kind is list:
            if not isinstance(value, list):
                return [self.read(value, shape.args[0], place)]
            return [self.read(item, shape.args[0], (*place, index)) for index, item in enumerate(value)]
        if shape.kind is dict:
            return self._mapping(value, shape.args[0], place)
        if shape.kind is Literal:
            return values.choose(value, "value", shape.args)
        if shape.kind in (int, float):
            return values.number(value, whole=shape.kind is int)
        return _SCALAR_READERS[shape.kind](value)

    def _mapping(self, value: Any, item_shape: Shape, place: Place) -> Json:
        if not isinstance(value, dict):
            raise ValueError(f"expected a mapping, but found {values.describe(value)}")
        result = {}
        for key, item in value.items():
            if item is None and item_shape.kind is card.ScopeList:
                item = []
            if item is not None:
                result[values.text(key)] = self.read(item, item_shape, (*place, key))
            elif self._keep_nulls or item_shape.kind is Any or _null_means_absent(place):
                result[values.text(key)] = None
        return result

    def _struct(self, value: Any, struct: Any, place: Place) -> Json:
        is_card = issubclass(struct, card.CardPart)
        fields = writable_fields(struct)
        value = _expand(value, struct)
        result: Json = {}
        seen: dict[str, str] = {}
        for key, item in value.items():
            is_free = key.lower().startswith("x-")
            field = fields.get(fold(key))
            if is_free or field is None:
                if not is_free and key != "$schema":
                    _refuse_unknown(key, struct, fields, place)
                if is_card:
                    result[values.text(key)] = values.data(item)
                continue
            if field.name in seen:
                raise Problem(place, f'"{seen[field.name]}" and "{key}" are one key. Keep one', key=key)
            seen[field.name] = key
            if item is not None:
                shape = field.shape
                if is_card and templates.is_url_field(field.name):
                    shape = _TEMPLATE
                result[field.name] = self.read(item, shape, (*place, field.name))
            elif self._keep_nulls or field.shape.kind is Any:
                result[field.name] = None
        return result


def _null_means_absent(place: Place) -> bool:
    keys = tuple(step for step in place if isinstance(step, str))
    return keys[-2:] in _NULL_MEANS_ABSENT


def _expand(value: Any, struct: Any) -> Json:
    """The mapping that a value stands for."""
    value = older_cards.upgraded(value, struct)
    if isinstance(value, dict):
        return value
    words: dict[str, Json] = getattr(struct, "WORDS", {})
    if isinstance(value, str) and value.lower() in words:
        return words[value.lower()]
    short = getattr(struct, "SHORT", None)
    if short is None or value is None:
        keys = ", ".join(struct.__struct_encode_fields__[:4])
        message = f"expected a mapping with keys such as {keys}, but found {values.describe(value)}"
        if isinstance(value, str) and ":" in value:
            message += ". A key needs a colon and a space after it"
        raise ValueError(message)
    return {short: value}


def _refuse_unknown(key: str, struct: type, fields: dict[str, Field], place: Place) -> None:
    """Refuse an unknown key, unless it is a vendor's field in a card."""
    names = [field.name for field in fields.values()]
    if struct in (Scenario, card.AgentCard) and fold(key) in fields_of(card.Capabilities):
        advice = "It belongs under card.capabilities."
    elif struct is Scenario and fold(key) in fields_of(card.AgentCard) and not closest(key, names, NEAR_MISS):
        advice = "It belongs under card. To serve a whole Agent Card, use `mockagent clone`."
    elif ":" in key and fold(key.partition(":")[0]) in fields:
        advice = "Put a space after the colon."
    elif not issubclass(struct, card.CardPart):
        advice = suggest(key, names)
    elif near := closest(key, names, NEAR_MISS):
        advice = f'Did you mean "{near}"? A vendor field this close to a real one needs the prefix x-.'
    else:
        return
    raise Problem(place, f'unknown key "{key}". {advice}', key=key)


def _within_bounds(value: Any, shape: Shape) -> Any:
    for meta in shape.notes:
        if isinstance(meta, Meta):
            if meta.ge is not None and value < meta.ge:
                raise ValueError(f"is {value}, but must be at least {meta.ge}")
            if meta.le is not None and value > meta.le:
                raise ValueError(f"is {value}, but must be at most {meta.le}")
            if meta.min_length and not value:
                raise ValueError("is empty. List at least one item, or leave the key out")
    return value
