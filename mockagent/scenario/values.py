"""The scalar values of a scenario, and the ways in which people write each."""

import base64
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from mockagent.protocol import dialects, errors, operations, states, wire
from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import Json, fold
from mockagent.scenario import patterns, templates
from mockagent.scenario.abilities import ABILITIES
from mockagent.scenario.budget import Budget
from mockagent.scenario.errors import suggest
from mockagent.scenario.yaml_tree import Plain

_FLAGS = {"true": True, "yes": True, "on": True, "y": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "n": False, "0": False}
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,99})(\.\d+)?([eE][+-]?\d+)?", re.ASCII)
_DURATION = r"([0-9]{1,9}(?:\.[0-9]+)?|\.[0-9]+) ?(ms|s|m|h)"
DURATION_PATTERN = f"^(0|{_DURATION})$"
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


class ValueReader(NamedTuple):
    """Annotates a type with the function that reads it. The function raises ValueError."""

    read: Callable[[Any], Any]
    schema: Callable[[], Json]


def describe(value: Any) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list):
        return "a list"
    return quote(value)


def text(value: Any) -> str:
    if value is None or isinstance(value, dict | list):
        raise ValueError(f"expected text, but found {describe(value)}. If it is text, put it in quotes")
    written = str(value)
    if isinstance(value, bool):
        written = written.lower()
    if not written.isascii() and re.search("[\ud800-\udfff]", written):
        raise ValueError("has half of a surrogate pair. Write the whole character")
    return written


def flag(value: Any) -> bool:
    known = _FLAGS.get(str(value).strip().lower())
    if known is None:
        raise ValueError(f"expected true or false, but found {describe(value)}")
    return known


def number(value: Any, whole: bool) -> float:
    written = str(value).strip().removeprefix("+")
    if re.fullmatch(r"-?\d{1,30}(\.0*)?", written, re.ASCII):
        return int(written.partition(".")[0])
    if whole:
        raise ValueError(f"expected a whole number, but found {describe(value)}")
    if not re.fullmatch(r"-?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?", written, re.ASCII):
        raise ValueError(f"expected a number, but found {describe(value)}")
    return float(written)


def data(value: Any) -> Any:
    """User data, typed by JSON's rules alone: `NO`, `12:30`, `01234` and dates stay text."""
    if isinstance(value, dict):
        return {text(key): data(item) for key, item in value.items()}
    if isinstance(value, list):
        return [data(item) for item in value]
    if isinstance(value, Plain):
        return _plain_data(value)
    if isinstance(value, str):
        return text(value)
    return value


def _plain_data(value: Plain) -> bool | float | str:
    if value in ("true", "True", "TRUE"):
        return True
    if value in ("false", "False", "FALSE"):
        return False
    numeral = _NUMBER.fullmatch(value)
    if numeral is None or not math.isfinite(float(value)):
        return text(value)
    _, fraction, exponent = numeral.groups()
    if fraction or exponent:
        return float(value)
    return int(value)


def choose(value: Any, what: str, choices: Iterable[str], aliases: Mapping[str, str] | None = None) -> str:
    """The choice that `value` names, whatever its case and separators."""
    choices = list(choices)
    spellings = {fold(choice): choice for choice in choices}
    if aliases:
        spellings |= {fold(alias): choice for alias, choice in aliases.items()}
    written = text(value)
    if fold(written) not in spellings:
        raise ValueError(f"unknown {what} {quote(written)}. {suggest(written, choices)}")
    return spellings[fold(written)]


def one_of(what: str, choices: Iterable[str], aliases: Mapping[str, str] | None = None) -> ValueReader:
    names = list(choices)
    return ValueReader(lambda value: choose(value, what, names, aliases), lambda: {"enum": names})


@lru_cache(maxsize=256)
def seconds(duration: str) -> float:
    if duration == "0":
        return 0
    found = re.fullmatch(_DURATION, duration.strip().lower())
    if not found:
        raise ValueError(f"{quote(duration)} is no duration. Give a number and a unit, such as 200ms, 7s or 1m")
    amount, unit = found.groups()
    return float(amount) * _SECONDS[unit]


def _duration(value: Any) -> str:
    seconds(text(value))
    return text(value)


_STATES = {states.short(state): state for state in states.STATES[1:]}
STATE_ALIASES = {state: name for name, state in _STATES.items()}
STATE_ALIASES |= dict.fromkeys(["cancelled", states.OLD_CANCELED], states.short(states.CANCELED))


def task_state(value: Any) -> str:
    return _STATES[choose(value, "state", _STATES, STATE_ALIASES)]


_ERRORS = [kind.name for kind in errors.KINDS]


def _error_code(value: Any) -> str | int:
    if re.fullmatch(r"-?\d{1,9}", text(value), re.ASCII):
        if 100 <= int(value) < 600:
            raise ValueError(f"{value} is an HTTP status. Use a fault with http: {{status: {value}}}")
        return int(value)
    return choose(value, "error", _ERRORS, {f"{name}Error": name for name in _ERRORS})


def version(value: Any) -> str:
    written = text(value).removeprefix("v")
    short = {each.removesuffix(".0"): each for each in dialects.BY_VERSION}
    return choose(wire.major_minor(written), "protocol version", dialects.BY_VERSION, short)


_network_budget: ContextVar[Budget | None] = ContextVar("network_budget", default=None)


@contextmanager
def from_network() -> Iterator[None]:
    """Inside the block, regular expressions are compiled where that can be stopped."""
    token = _network_budget.set(Budget())
    try:
        yield
    finally:
        _network_budget.reset(token)


def _regex(value: Any) -> str:
    if budget := _network_budget.get():
        budget.start()
        patterns.search(text(value), "", budget)
        return text(value)
    try:
        re.compile(text(value))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return text(value)


def standard_base64(value: Any) -> str:
    written = "".join(text(value).split()).rstrip("=")
    missing = -len(written) % 4
    padded = written.ljust(len(written) + missing, "=")
    try:
        content = base64.b64decode(padded.replace("-", "+").replace("_", "/"), validate=True)
    except ValueError:
        raise ValueError("must be base64, as on the wire. For readable content, use text") from None
    return base64.b64encode(content).decode()


def _base64_or_template(value: Any) -> str:
    if templates.is_template(text(value)):
        return str(templates.validate(value))
    return standard_base64(value)


def url_path(value: Any) -> str:
    written = text(value)
    if re.search(r"[?#\s]|://", written):
        raise ValueError(f"{quote(written)} is no path. Give one under the agent's base URL, such as /a2a")
    return "/" + written.lstrip("/")


def _templated(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: templates.validate(read(value))


def _string(**more: Any) -> Callable[[], Json]:
    return lambda: {"type": "string", **more}


def _state_schema() -> Json:
    return {"enum": [*_STATES, *_STATES.values()]}


def _error_code_schema() -> Json:
    return {"anyOf": [{"enum": _ERRORS}, {"type": "integer"}]}


def _version_schema() -> Json:
    return {"enum": [*dialects.BY_VERSION, *map(float, dialects.BY_VERSION)]}


Duration = Annotated[str, ValueReader(_duration, _string(pattern=DURATION_PATTERN))]
TaskState = Annotated[str, ValueReader(task_state, _state_schema)]
ErrorCode = Annotated[str | int, ValueReader(_error_code, _error_code_schema)]
Version = Annotated[str, ValueReader(version, _version_schema)]
AbilityName = Annotated[str, one_of("ability", ABILITIES)]
Binding = Annotated[str, one_of("binding", wire.BINDINGS, wire.BINDING_NAMES)]
OperationName = Annotated[str, one_of("operation", operations.NAMES)]
Regex = Annotated[str, ValueReader(_regex, _string())]
Base64 = Annotated[str, ValueReader(standard_base64, _string(contentEncoding="base64"))]
TemplatedBase64 = Annotated[str, ValueReader(_base64_or_template, _string())]
UrlPath = Annotated[str, ValueReader(url_path, _string())]
Template = Annotated[str, ValueReader(_templated(text), lambda: {"type": ["string", "number"]})]
TemplatedData = Annotated[Any, ValueReader(_templated(data), dict)]
