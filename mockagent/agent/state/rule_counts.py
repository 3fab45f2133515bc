"""How often each rule that has `times` has answered, since its scenario was switched to."""

import threading

from mockagent.scenario.schema import Rule


class RuleCounts:
    def __init__(self) -> None:
        self._counts: dict[int, tuple[Rule, int]] = {}
        """By the rule's identity, because two rules may be equal. Holding the rule keeps that identity its own."""
        self._lock = threading.Lock()

    def is_used_up(self, rule: Rule) -> bool:
        _, count = self._counts.get(id(rule), (rule, 0))
        return count == rule.times

    def claim(self, rule: Rule) -> bool:
        """Whether it may answer once more."""
        return self._add(rule, 1)

    def release(self, rule: Rule) -> None:
        """It was claimed, but did not answer after all."""
        self._add(rule, -1)

    def _add(self, rule: Rule, change: int) -> bool:
        if rule.times is None:
            return True
        with self._lock:
            _, count = self._counts.get(id(rule), (rule, 0))
            if count + change > rule.times:
                return False
            self._counts[id(rule)] = (rule, count + change)
            return True
