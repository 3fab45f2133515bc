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


class _Counted:
    def __init__(self, fault: Fault) -> None:
        self.fault = fault
        (self.name,) = faults.effects_in(fault)
        self.effect = faults.EFFECTS[self.name]
        self.settings = getattr(fault, self.name)
        self.operations = frozenset(faults.operations_of(fault))
        self.seen = self.fired = 0

    def matches(self, call: Call, matching: Matching) -> bool:
        when = self.fault.when
        # A method that the agent does not know is met only by a fault that names it.
        is_meant = bool(when and when.rpc_method) if call.payload.undecodable else call.operation in self.operations
        return is_meant and self.effect.can_act(self.settings, target_of(call)) and not matching.mismatches(when)

    def count(self, draw: Callable[[], float]) -> bool:
        """Count a matching request, and say whether the fault is due."""
        fault = self.fault
        self.seen += 1
        if self.seen <= fault.skip or (fault.times is not None and self.fired >= fault.times):
            return False
        return fault.probability is None or draw() < fault.probability


class Trigger:
    """One scenario's faults, with their counts since it was switched to."""

    def __init__(self, written: list[Fault]) -> None:
        self._faults = [_Counted(fault) for fault in written]
        self._lock = threading.Lock()

    def due(self, call: Call, request: Matching, draw: Callable[[], float], may_restart: bool) -> tuple[Due, Groups]:
        """With the groups of their regular expressions."""
        matching = {each: request.groups for each in self._faults if each.matches(call, request)}
        with self._lock:
            due = [each for each in matching if each.count(draw)]
            restarting = [each for each in due if each.effect.stacking is Stacking.RESTARTS]
            winner = next((each for each in due if each.effect.stacking is Stacking.EXCLUDES), None)
            stacked = [each for each in due if each is winner or each.effect.stacking is Stacking.ADDS]
            acting = restarting[:1] if restarting and may_restart else stacked
            for each in acting:
                each.fired += 1
        groups = {key: group for each in acting for key, group in matching[each].items()}
        return [(each.name, each.settings) for each in acting], groups
