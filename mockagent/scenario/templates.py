"""Templates: `{{ expression }}` inside a scenario's strings.

Only the scenario's own text is ever compiled. What a client sent reaches a template as a value.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from mockagent.protocol.card import AgentCard
from mockagent.protocol.jsontext import Json, dumps, loads
from mockagent.protocol.shapes import Shape, fields_of, shape_of
from mockagent.scenario import sandbox

Scope = Mapping[str, Any]


def is_template(text: str) -> bool:
    return "{{" in text or "{%" in text


def validate(value: Any) -> Any:
    """Raise ValueError for the first bad template in `value`, and otherwise return it."""
    map_strings(value, _validate_text)
    return value


def _validate_text(text: str) -> None:
    if is_template(text):
        _compile(text)


def render_text(text: str, scope: Scope) -> str:
    if not is_template(text):
        return text
    pieces = []
    room = sandbox.room(scope)
    for piece in _compile(text):
        if not isinstance(piece, str):
            piece = sandbox.as_text(piece(scope))
        pieces.append(piece)
        room -= len(piece)
        sandbox.fit(room)
    return "".join(pieces)


def render(value: Any, scope: Scope) -> Any:
    """JSON with its strings rendered. A string that is one expression gives that value, of any type."""
    if not value:
        return value
    room = sandbox.room(scope)

    def render_one(text: str) -> Any:
        nonlocal room
        if not is_template(text):
            return text
        encoded = sandbox.as_json(_evaluate(text, scope))
        room -= len(encoded)
        sandbox.fit(room)
        return loads(encoded)

    return map_strings(value, render_one)


def _evaluate(template: str, scope: Scope) -> Any:
    first, *rest = _compile(template)
    if rest or isinstance(first, str):
        return render_text(template, scope)
    return first(scope)


def render_card_urls(card: Json, scope: Scope) -> Json:
    """A card whose URL fields, the only ones that take templates, are rendered."""

    def walk(value: Any, shape: Shape) -> Any:
        if shape.is_struct:
            known = {field.name: field.shape for field in fields_of(shape.kind).values()}
            urls = {key: render_text(value[key], scope) for key in known if key in value and is_url_field(key)}
            walked = dict(value)
            for key, item in value.items():
                if key in known:
                    walked[key] = walk(item, known[key])
            return walked | urls
        if shape.kind is list:
            return [walk(item, shape.args[0]) for item in value]
        if shape.kind is dict:
            return {key: walk(item, shape.args[0]) for key, item in value.items()}
        return value

    rendered: Json = walk(card, shape_of(AgentCard))
    return rendered


def is_url_field(name: str) -> bool:
    return name == "url" or name.endswith("Url")


def escape(text: str) -> str:
    """A template that renders as `text`."""
    if is_template(text):
        return constant(text)
    return text


def constant(text: str) -> str:
    return f"{{{{ {dumps(text).decode()} }}}}"


def map_strings(value: Any, change: Callable[[str], Any]) -> Any:
    if isinstance(value, dict):
        return {key: map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_strings(item, change) for item in value]
    if isinstance(value, str):
        return change(value)
    return value


def _compile(text: str) -> list[str | sandbox.Expression]:
    # Long ones stay out of the cache, which outlives the scenarios that fill it.
    if len(text) >= 1024:
        return sandbox.compile_template(text)
    return _compile_cached(text)


@lru_cache(maxsize=8192)
def _compile_cached(text: str) -> list[str | sandbox.Expression]:
    return sandbox.compile_template(text)
