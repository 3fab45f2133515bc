"""Which faults are due on a request: matching, counting, chance and stacking."""

import threading
from collections import Counter
from collections.abc import Callable
from typing import Any

from mockagent.agent.call.call import Call
from mockagent.agent.matcher_index import MatcherIndex
from mockagent.protocol.jsontext import dumps
from mockagent.scenario import faults
from mockagent.scenario.effects import Stacking, Target
from mockagent.scenario.matcher import Matching
from mockagent.scenario.patterns import Groups
from mockagent.scenario.schema import Fault

Due = list[tuple[str, Any]]
"""The key and the settings of each effect, in the scenario's order."""


def target_of(call: Call) -> Target:
    return faults.target_of(call.operation, call.binding, is_unknown_method=call.payload.undecodable is not None)


class _CountedFault:
    def __init__(self, number: int, fault: Fault) -> None:
        self.number = number
        self.fault = fault
        (self.name,) = faults.effects_in(fault)
        self.effect = faults.EFFECTS[self.name]
        self.settings = getattr(fault, self.name)
        self.fired = 0

    @property
    def is_used_up(self) -> bool:
        return self.fault.times is not None and self.fired >= self.fault.times

    def is_past_its_skip(self, target: Target, requests: Counter[Target]) -> bool:
        """A fault counts only the requests that it can act on."""
        if not self.effect.can_act(self.settings, target):
            return False
        seen = sum(count for each, count in requests.items() if self.effect.can_act(self.settings, each))
        return seen > self.fault.skip


class _Series:
    """The faults that share a matcher. A recording has thousands that take turns, and only a few are ever looked at."""

    def __init__(self, members: list[_CountedFault]) -> None:
        self.when = members[0].fault.when
        self._operations = frozenset(faults.operations_of(members[0].fault))
        self._requests: Counter[Target] = Counter()
        self._waiting = sorted(members, key=lambda each: each.fault.skip, reverse=True)
        self._active: list[_CountedFault] = []

    def matches(self, call: Call, matching: Matching) -> bool:
        if call.payload.undecodable:
            # A method that the agent does not know is met only by a fault that names it.
            is_meant = bool(self.when and self.when.rpc_method)
        else:
            is_meant = call.operation in self._operations
        return is_meant and not matching.mismatches(self.when)

    def count(self, target: Target) -> list[_CountedFault]:
        """Count a matching request, and return the faults whose turn it is."""
        self._requests[target] += 1
        while self._waiting and self._waiting[-1].fault.skip < self._requests.total():
            self._active.append(self._waiting.pop())
        self._active = [each for each in self._active if not each.is_used_up]
        return [each for each in self._active if each.is_past_its_skip(target, self._requests)]


class Trigger:
    """One scenario's faults, with their counts since it was switched to."""

    def __init__(self, written: list[Fault]) -> None:
        by_matcher: dict[bytes, list[_CountedFault]] = {}
        for number, fault in enumerate(written):
            key = dumps((fault.when, faults.operations_of(fault)))
            by_matcher.setdefault(key, []).append(_CountedFault(number, fault))
        self._series = [_Series(members) for members in by_matcher.values()]
        self._index = MatcherIndex(series.when for series in self._series)
        self._lock = threading.Lock()

    def due(self, call: Call, request: Matching, draw: Callable[[], float], may_restart: bool) -> tuple[Due, Groups]:
        """With the groups of their regular expressions."""
        matched_series = []
        for number in self._index.candidates(call.message):
            if self._series[number].matches(call, request):
                matched_series.append((self._series[number], request.groups))  # those of the match just made
        with self._lock:
            matched = {each: found for series, found in matched_series for each in series.count(target_of(call))}
            in_order = sorted(matched, key=lambda each: each.number)
            due = [each for each in in_order if each.fault.probability is None or draw() < each.fault.probability]
            acting = _acting(due, may_restart)
            for fault in acting:
                fault.fired += 1
        groups: Groups = {}
        for fault in acting:
            groups.update(matched[fault])
        return [(fault.name, fault.settings) for fault in acting], groups


def _acting(due: list[_CountedFault], may_restart: bool) -> list[_CountedFault]:
    """The first that restarts acts alone. Otherwise all that add act, with the first of those that exclude."""
    if may_restart:
        for fault in due:
            if fault.effect.stacking is Stacking.RESTARTS:
                return [fault]
    exclusive = (fault for fault in due if fault.effect.stacking is Stacking.EXCLUDES)
    winner = next(exclusive, None)
    return [fault for fault in due if fault is winner or fault.effect.stacking is Stacking.ADDS]
