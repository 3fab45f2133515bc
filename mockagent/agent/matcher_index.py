"""Finding the matchers that could take a message, so that a recording of any size answers as fast as a small one."""

from collections.abc import Iterable, Iterator
from heapq import merge

from mockagent.protocol.model import Message
from mockagent.scenario import likeness
from mockagent.scenario.schema import When


class MatcherIndex:
    def __init__(self, matchers: Iterable[When | None]) -> None:
        self._by_key: dict[bytes, list[int]] = {}
        self._others: list[int] = []
        for number, when in enumerate(matchers):
            key = None
            if when and when.like and len(when.like) == 1:
                key = likeness.key_of_pattern(when.like[0])
            if key is None:
                self._others.append(number)
            else:
                self._by_key.setdefault(key, []).append(number)

    def candidates(self, message: Message | None) -> Iterator[int]:
        """Their places in the list, in order. No other matcher can hold."""
        if message is None or not self._by_key:
            return iter(self._others)
        return merge(self._by_key.get(likeness.key_of_message(message), ()), self._others)
