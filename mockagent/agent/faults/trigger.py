"""The fault stage that every request passes: which faults fire, and how their effects stack."""

import random
import threading
from typing import Any

import msgspec

from mockagent.agent.request.call import Call
from mockagent.protocol.jsontext import Json
from mockagent.scenario import effects, matcher
from mockagent.scenario.schema import Delay, Drop, ErrorEffect, Fault, HttpReply, Sse
from mockagent.scenario.values import seconds

_EXCLUSIVE = ("http", "error", "drop", "webhook")
"""The first of these to fire wins. The others keep their `times`."""


class Dropped(Exception):
    """Asks whoever holds the socket to end it: with a TCP reset, or with a plain close."""

    def __init__(self, how: str) -> None:
        super().__init__(f"the scenario drops this connection ({how})")
        self.how = how


class Effects(msgspec.Struct):
    """What the faults do to one request. The exchange and the bindings carry it out."""

    names: tuple[str, ...] = ()
    switch: Any = None
    before: float = 0
    each: float = 0
    patches: list[Json] = []
    sse: Sse | None = None
    http: HttpReply | None = None
    error: ErrorEffect | None = None
    drop: Drop | None = None
    webhook: str | None = None

    def add(self, name: str, effect: Any) -> None:
        self.names += (name,)
        if isinstance(effect, Delay):
            self.before += seconds(effect.before or "0")
            self.each += seconds(effect.each or "0")
        elif isinstance(effect, Sse) and self.sse:
            given = {key: value for key, value in msgspec.structs.asdict(effect).items() if value is not None}
            self.sse = msgspec.structs.replace(self.sse, **given)
        elif name == "patch":
            self.patches.append(effect)
        else:
            setattr(self, name, effect)


NO_EFFECTS = Effects()


class _Counted:
    def __init__(self, fault: Fault) -> None:
        self.fault = fault
        (self.name,) = effects.effects_in(fault)
        self.effect = getattr(fault, self.name)
        self.operations = frozenset(effects.operations_of(fault))
        self.seen = self.fired = 0

    def matches(self, call: Call) -> bool:
        return (
            call.operation in self.operations
            and effects.ACTS_ON[self.name](self.effect, effects.target_of(call.operation, call.binding))
            and not matcher.mismatches(self.fault.when, call)
        )

    def count(self, chance: random.Random) -> bool:
        """Count a matching request, and say whether the fault is due."""
        fault = self.fault
        self.seen += 1
        if self.seen <= fault.skip or (fault.times is not None and self.fired >= fault.times):
            return False
        return fault.probability is None or chance.random() < fault.probability


class FaultStage:
    """One scenario's faults, with their counts since it was switched to."""

    def __init__(self, faults: list[Fault]) -> None:
        self._faults = [_Counted(fault) for fault in faults]
        self._lock = threading.Lock()

    def effects_for(self, call: Call, chance: random.Random, may_switch: bool) -> Effects:
        matching = [each for each in self._faults if each.matches(call)]
        result = Effects()
        with self._lock:
            due = [each for each in matching if each.count(chance)]
            switches = [each for each in due if each.name == "switch"]
            winner = next((each for each in due if each.name in _EXCLUSIVE), None)
            stacked = [each for each in due if each is winner or each.name not in ("switch", *_EXCLUSIVE)]
            for each in switches[:1] if switches and may_switch else stacked:
                each.fired += 1
                result.add(each.name, each.effect)
        return result
