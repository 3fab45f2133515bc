"""`when`: the one matcher of rules and faults."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from mockagent.protocol import media
from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Message
from mockagent.scenario import patterns
from mockagent.scenario.budget import Budget
from mockagent.scenario.patterns import Groups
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
    @property
    def rpc_method(self) -> str | None: ...

    def canonical_params(self) -> Any: ...


def is_subset(pattern: Any, value: Any, tick: Callable[[], None] = lambda: None) -> bool:
    if isinstance(pattern, dict):
        value = {} if value is None and pattern else value
        return isinstance(value, dict) and all(is_subset(item, value.get(key), tick) for key, item in pattern.items())
    if isinstance(pattern, list):
        return isinstance(value, list) and all(_is_among(item, value, tick) for item in pattern)
    return pattern == value and isinstance(pattern, bool) == isinstance(value, bool)


def _is_among(pattern: Any, values: list[Any], tick: Callable[[], None]) -> bool:
    for value in values:
        tick()
        if is_subset(pattern, value, tick):
            return True
    return False


class Conversation(NamedTuple):
    """What the agent knows of the conversation that a request belongs to."""

    memory: Json = {}
    turn: int = 0
    """Of the request's message. Zero if it has none."""


class Matching:
    """One request, held against any number of matchers."""

    def __init__(
        self, call: Subject, budget: Budget | None = None, conversation: Callable[[], Conversation] = Conversation
    ) -> None:
        """With a budget, the matchers are a stranger's, and raise TemplateError when it is spent."""
        self.call = call
        self.groups: Groups = {}
        """Those of the regular expression of the latest matcher."""
        self._budget = budget
        self._conversation = conversation

    def mismatches(self, when: When | None) -> list[str]:
        """The keys that do not hold, so that none means a match."""
        self.groups = {}
        if when is None:
            return []
        if self._budget:
            self._budget.start()
        return [
            key
            for name, key in _KEYS
            if (choices := getattr(when, name)) and not any(self._holds(name, wanted) for wanted in choices)
        ]

    def _holds(self, name: str, wanted: Any) -> object:
        self.tick()
        return _TESTS[name](wanted, self)

    def tick(self) -> None:
        if self._budget:
            self._budget.check("matchers")

    @cached_property
    def conversation(self) -> Conversation:
        return self._conversation()

    @cached_property
    def plain_text(self) -> str:
        return plain(self.call.message.text) if self.call.message else ""

    def search(self, pattern: str, text: str) -> bool:
        if self._budget:
            groups = patterns.search(pattern, text, self._budget)
        elif found := re.search(pattern, text):
            groups = {str(number): each for number, each in enumerate([found[0], *found.groups()])} | found.groupdict()
        else:
            groups = None
        self.groups = groups or {}
        return groups is not None


def _on_message(test: Callable[[Any, Message, Matching], object]) -> Callable[[Any, Matching], object]:
    return lambda wanted, it: it.call.message is not None and test(wanted, it.call.message, it)


def plain(text: str) -> str:
    """Text that looks the same matches, however its accents and spaces are stored."""
    return unicodedata.normalize("NFKC", text).casefold()


def _path(wanted: str, it: Matching) -> bool:
    return fnmatchcase(it.call.path, wanted) or (wanted != "/" and it.call.path.startswith(wanted.rstrip("/") + "/"))


_TESTS: dict[str, Callable[[Any, Matching], object]] = {
    "text": _on_message(lambda wanted, message, it: plain(wanted) in it.plain_text),
    "regex": _on_message(lambda wanted, message, it: it.search(wanted, message.text)),
    "equals": _on_message(lambda wanted, message, it: plain(wanted).strip() == it.plain_text.strip()),
    "memory": lambda wanted, it: is_subset(wanted, it.conversation.memory, it.tick),
    "turn": lambda wanted, it: wanted == it.conversation.turn,
    "rpc_method": lambda wanted, it: wanted == it.call.rpc_method,
    "message_id": _on_message(lambda wanted, message, it: message.message_id.startswith(wanted)),
    "media_type": _on_message(lambda wanted, message, it: any(media.is_one_of([wanted], p) for p in message.parts)),
    "data": _on_message(lambda wanted, message, it: _is_among(wanted, message.data, it.tick)),
    "extension": lambda wanted, it: wanted in it.call.extensions,
    "operation": lambda wanted, it: wanted == it.call.operation,
    "binding": lambda wanted, it: wanted == it.call.binding,
    "version": lambda wanted, it: wanted == it.call.version,
    "state": lambda wanted, it: wanted == it.call.state,
    "path": _path,
    "headers": lambda wanted, it: all(it.call.headers.get(key.lower()) == item for key, item in wanted.items()),
    "request": lambda wanted, it: is_subset(wanted, it.call.canonical_params(), it.tick),
}
_KEYS = list(zip(When.__struct_fields__, When.__struct_encode_fields__, strict=True))
