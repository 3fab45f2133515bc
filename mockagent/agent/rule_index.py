"""Finding the rules that could answer a message, so that a recording of any size answers as fast as a small one."""

from collections.abc import Iterator
from heapq import merge

from mockagent.protocol.model import Message
from mockagent.scenario import likeness
from mockagent.scenario.schema import Rule


class RuleIndex:
    def __init__(self, rules: list[Rule]) -> None:
        self._by_key: dict[bytes, list[int]] = {}
        self._others: list[int] = []
        for number, rule in enumerate(rules):
            key = None
            if rule.when and rule.when.like and len(rule.when.like) == 1:
                key = likeness.key_of_pattern(rule.when.like[0])
            if key is None:
                self._others.append(number)
            else:
                self._by_key.setdefault(key, []).append(number)

    def candidates(self, message: Message) -> Iterator[int]:
        """Their places in the list, in order. No other rule can hold."""
        if not self._by_key:
            return iter(self._others)
        return merge(self._by_key.get(likeness.key_of_message(message), ()), self._others)
