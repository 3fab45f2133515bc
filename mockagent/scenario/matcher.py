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
from mockagent.scenario import likeness, patterns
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
    def query(self) -> Mapping[str, str]: ...
    @property
    def extensions(self) -> Sequence[str]: ...
    @property
    def message(self) -> Message | None: ...
    @property
    def rpc_method(self) -> str | None: ...

    def canonical_params(self) -> Any: ...


def is_subset(pattern: Any, value: Any, tick: Callable[[], None] = lambda: None) -> bool:
    if isinstance(pattern, dict):
        if value is None and pattern:
            value = {}
        if not isinstance(value, dict):
            return False
        return all(is_subset(item, value.get(key), tick) for key, item in pattern.items())
    if isinstance(pattern, list):
        if not isinstance(value, list):
            return False
        return all(_is_among(item, value, tick) for item in pattern)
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
    size: int = 0
    """Of the memory, in bytes."""


class Matching:
    """One request, held against any number of matchers."""

    def __init__(
        self,
        call: Subject,
        budget: Budget | None = None,
        conversation: Callable[[], Conversation] = Conversation,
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
        failed = []
        for name, key in _KEYS:
            choices = getattr(when, name)
            if choices and not self._any_holds(name, choices):
                failed.append(key)
        return failed

    def _any_holds(self, name: str, choices: list[Any]) -> bool:
        test = _TESTS[name]
        for wanted in choices:
            self.tick()
            if test(wanted, self):
                return True
        return False

    def tick(self) -> None:
        if self._budget:
            self._budget.check("matchers")

    @cached_property
    def conversation(self) -> Conversation:
        return self._conversation()

    @cached_property
    def plain_text(self) -> str:
        message = self.call.message
        if message is None:
            return ""
        return plain(message.text)

    def is_like(self, like: likeness.LikeMessage, message: Message) -> bool:
        values = likeness.match(like, message)
        self.groups = self.groups | (values or {})
        return values is not None

    def search(self, pattern: str, text: str) -> bool:
        if self._budget:
            groups = patterns.search(pattern, text, self._budget)
        elif found := re.search(pattern, text):
            groups = _groups_of(found)
        else:
            groups = None
        self.groups = groups or {}
        return groups is not None


def _groups_of(match: re.Match[str]) -> Groups:
    in_order = [match[0], *match.groups()]
    by_number = {str(number): group for number, group in enumerate(in_order)}
    return by_number | match.groupdict()


def _on_message(test: Callable[[Any, Message, Matching], object]) -> Callable[[Any, Matching], object]:
    """A test that no request without a message passes."""

    def test_request(wanted: Any, matching: Matching) -> object:
        message = matching.call.message
        if message is None:
            return False
        return test(wanted, message, matching)

    return test_request


def plain(text: str) -> str:
    """Text that looks the same matches, however its accents and spaces are stored."""
    return unicodedata.normalize("NFKC", text).casefold()


def _path(wanted: str, matching: Matching) -> bool:
    path = matching.call.path
    if fnmatchcase(path, wanted):
        return True
    prefix = wanted.rstrip("/") + "/"
    return wanted != "/" and path.startswith(prefix)


def _media_type(wanted: str, message: Message, matching: Matching) -> bool:
    return any(media.is_one_of([wanted], part) for part in message.parts)


def _headers(wanted: dict[str, str | None], matching: Matching) -> bool:
    return all(matching.call.headers.get(name.lower()) == value for name, value in wanted.items())


_TESTS: dict[str, Callable[[Any, Matching], object]] = {
    "text": _on_message(lambda wanted, message, it: plain(wanted) in it.plain_text),
    "regex": _on_message(lambda wanted, message, it: it.search(wanted, message.text)),
    "equals": _on_message(lambda wanted, message, it: plain(wanted).strip() == it.plain_text.strip()),
    "like": _on_message(lambda wanted, message, it: it.is_like(wanted, message)),
    "memory": lambda wanted, it: is_subset(wanted, it.conversation.memory, it.tick),
    "turn": lambda wanted, it: wanted == it.conversation.turn,
    "rpc_method": lambda wanted, it: wanted == it.call.rpc_method,
    "message_id": _on_message(lambda wanted, message, it: message.message_id.startswith(wanted)),
    "media_type": _on_message(_media_type),
    "data": _on_message(lambda wanted, message, it: _is_among(wanted, message.data, it.tick)),
    "metadata": _on_message(lambda wanted, message, it: is_subset(wanted, message.metadata, it.tick)),
    "extension": lambda wanted, it: wanted in it.call.extensions,
    "operation": lambda wanted, it: wanted == it.call.operation,
    "binding": lambda wanted, it: wanted == it.call.binding,
    "version": lambda wanted, it: wanted == it.call.version,
    "state": lambda wanted, it: wanted == it.call.state,
    "path": _path,
    "headers": _headers,
    "query": lambda wanted, it: all(it.call.query.get(name) == value for name, value in wanted.items()),
    "request": lambda wanted, it: is_subset(wanted, it.call.canonical_params(), it.tick),
}
_KEYS = list(zip(When.__struct_fields__, When.__struct_encode_fields__, strict=True))
