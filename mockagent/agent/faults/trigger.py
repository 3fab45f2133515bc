"""Which faults are due on a request: matching, counting, chance and stacking."""

import threading
from collections.abc import Callable
from typing import Any

from mockagent.agent.call.call import Call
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
    def __init__(self, fault: Fault) -> None:
        self.fault = fault
        (self.name,) = faults.effects_in(fault)
        self.effect = faults.EFFECTS[self.name]
        self.settings = getattr(fault, self.name)
        self.operations = frozenset(faults.operations_of(fault))
        self.seen = 0
        self.fired = 0

    def matches(self, call: Call, matching: Matching) -> bool:
        when = self.fault.when
        if call.payload.undecodable:
            # A method that the agent does not know is met only by a fault that names it.
            is_meant = bool(when and when.rpc_method)
        else:
            is_meant = call.operation in self.operations
        if not is_meant or not self.effect.can_act(self.settings, target_of(call)):
            return False
        return not matching.mismatches(when)

    def count(self, draw: Callable[[], float]) -> bool:
        """Count a matching request, and say whether the fault is due."""
        fault = self.fault
        self.seen += 1
        is_used_up = fault.times is not None and self.fired >= fault.times
        if self.seen <= fault.skip or is_used_up:
            return False
        return fault.probability is None or draw() < fault.probability


class Trigger:
    """One scenario's faults, with their counts since it was switched to."""

    def __init__(self, written: list[Fault]) -> None:
        self._faults = [_CountedFault(fault) for fault in written]
        self._lock = threading.Lock()

    def due(self, call: Call, request: Matching, draw: Callable[[], float], may_restart: bool) -> tuple[Due, Groups]:
        """With the groups of their regular expressions."""
        matched: dict[_CountedFault, Groups] = {}
        for fault in self._faults:
            if fault.matches(call, request):
                matched[fault] = request.groups  # those of the match just made
        with self._lock:
            due = [fault for fault in matched if fault.count(draw)]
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
