"""`when`: the one matcher of rules and faults."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, Protocol

from mockagent.protocol import media
from mockagent.protocol.model import Message
from mockagent.scenario.schema import When


class Subject(Protocol):
    """What a matcher can see of a request."""

    @property
    def operation(self) -> str | None: ...
    @property
    def binding(self) -> str | None: ...
    @property
    def version(self) -> str | None: ...
    @property
    def path(self) -> str: ...
    @property
    def state(self) -> str | None: ...
    @property
    def headers(self) -> Mapping[str, str]: ...
    @property
    def extensions(self) -> Sequence[str]: ...
    @property
    def message(self) -> Message | None: ...
    def canonical_params(self) -> Any: ...


def is_subset(pattern: Any, value: Any) -> bool:
    if isinstance(pattern, dict):
        value = {} if value is None and pattern else value
        return isinstance(value, dict) and all(is_subset(item, value.get(key)) for key, item in pattern.items())
    if isinstance(pattern, list):
        return isinstance(value, list) and all(any(is_subset(p, item) for item in value) for p in pattern)
    return pattern == value and isinstance(pattern, bool) == isinstance(value, bool)


def _on_message(test: Callable[[Any, Message], object]) -> Callable[[Any, Subject], object]:
    return lambda wanted, call: call.message is not None and test(wanted, call.message)


def _plain(text: str) -> str:
    """Text that looks the same matches, however its accents and spaces are stored."""
    return unicodedata.normalize("NFKC", text).casefold()


def _path(wanted: str, call: Subject) -> bool:
    return fnmatchcase(call.path, wanted) or (wanted != "/" and call.path.startswith(wanted.rstrip("/") + "/"))


_TESTS: dict[str, Callable[[Any, Subject], object]] = {
    "text": _on_message(lambda wanted, message: _plain(wanted) in _plain(message.text)),
    "regex": _on_message(lambda wanted, message: re.search(wanted, message.text)),
    "message_id": _on_message(lambda wanted, message: message.message_id.startswith(wanted)),
    "media_type": _on_message(lambda wanted, message: any(media.accepts([wanted], p) for p in message.parts)),
    "data": _on_message(lambda wanted, message: any(is_subset(wanted, data) for data in message.data)),
    "extension": lambda wanted, call: wanted in call.extensions,
    "operation": lambda wanted, call: wanted == call.operation,
    "binding": lambda wanted, call: wanted == call.binding,
    "version": lambda wanted, call: wanted == call.version,
    "state": lambda wanted, call: wanted == call.state,
    "path": _path,
    "headers": lambda wanted, call: all(call.headers.get(key.lower()) == item for key, item in wanted.items()),
    "request": lambda wanted, call: is_subset(wanted, call.canonical_params()),
}
_KEYS = list(zip(When.__struct_fields__, When.__struct_encode_fields__, strict=True))


def mismatches(when: When | None, call: Subject) -> list[str]:
    """The keys that do not hold, so that none means a match."""
    if when is None:
        return []
    return [
        key
        for name, key in _KEYS
        if (choices := getattr(when, name)) and not any(_TESTS[name](wanted, call) for wanted in choices)
    ]
