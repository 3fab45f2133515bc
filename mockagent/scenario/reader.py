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
from mockagent.scenario.keys import Like, Nested, Words, note
from mockagent.scenario.schema import Scenario

NEAR_MISS = 0.84
"""How like a card field an unknown one must be to count as a typo and not as a vendor's field."""

_NULL_MEANS_ABSENT = [("when", "headers"), ("exercises", "headers"), ("wire", "headers")]
_ROOT = shape_of(Scenario)
_TEMPLATE = shape_of(values.Template)


def read_document(tree: Any, keep_nulls: bool = False) -> Json:
    """Raises Problem."""
    document: Json = _Reader(keep_nulls).read({} if tree is None else tree, _ROOT, ())
    return document


def card_fields(struct: type[card.CardPart]) -> dict[str, Field]:
    """A scenario may also set the one capability that only a 0.3 card shows."""
    history = {fold(older_cards.HISTORY_FLAG): Field(older_cards.HISTORY_FLAG, shape_of(bool))}
    return fields_of(struct) | history if struct is card.Capabilities else fields_of(struct)


class _Reader:
    def __init__(self, keep_nulls: bool) -> None:
        self._keep_nulls = keep_nulls

    def read(self, value: Any, shape: Shape, place: Place) -> Any:
        try:
            return _within_bounds(self._convert(value, shape, place), shape)
        except ValueError as error:
            raise Problem(place, str(error)) from None

    def _convert(self, value: Any, shape: Shape, place: Place) -> Any:
        if written := note(shape.notes, values.ValueReader):
            return written.read(value)
        if note(shape.notes, Nested):
            return _Reader(True).read(value, _ROOT, place) if isinstance(value, dict) else values.text(value)
        if (words := note(shape.notes, Words)) and not isinstance(value, dict):
            return values.choose(value, "value", words.words)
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
        return {str: values.text, bool: values.flag, Any: values.data}[shape.kind](value)

    def _mapping(self, value: Any, item_shape: Shape, place: Place) -> Json:
        if not isinstance(value, dict):
            raise ValueError(f"expected a mapping, but found {values.describe(value)}")
        result = {}
        for key, item in value.items():
            if item is None and item_shape.kind is card.ScopeList:
                item = []
            if item is not None:
                result[values.text(key)] = self.read(item, item_shape, (*place, key))
            elif (
                self._keep_nulls
                or item_shape.kind is Any
                or tuple(step for step in place if isinstance(step, str))[-2:] in _NULL_MEANS_ABSENT
            ):
                result[values.text(key)] = None
        return result

    def _struct(self, value: Any, struct: Any, place: Place) -> Json:
        is_card = issubclass(struct, card.CardPart)
        fields = card_fields(struct) if is_card else fields_of(struct)
        value = _expand(value, struct)
        result: Json = {}
        seen: dict[str, str] = {}
        for key, item in value.items():
            is_free = key.lower().startswith("x-")
            field = None if is_free else fields.get(fold(key))
            if field is None:
                if not is_free and key != "$schema":
                    _check_unknown(key, struct, fields, place)
                if is_card:
                    result[values.text(key)] = values.data(item)
                continue
            if field.name in seen:
                raise Problem(place, f'"{seen[field.name]}" and "{key}" are one key. Keep one', key=key)
            seen[field.name] = key
            if item is not None:
                shape = _TEMPLATE if is_card and templates.is_url_field(field.name) else field.shape
                result[field.name] = self.read(item, shape, (*place, field.name))
            elif self._keep_nulls or field.shape.kind is Any:
                result[field.name] = None
        return result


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
        keys = ", ".join(list(struct.__struct_encode_fields__)[:4])
        hint = ". A key needs a colon and a space after it" if isinstance(value, str) and ":" in value else ""
        raise ValueError(f"expected a mapping with keys such as {keys}, but found {values.describe(value)}{hint}")
    return {short: value}


def _check_unknown(key: str, struct: type, fields: dict[str, Field], place: Place) -> None:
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
