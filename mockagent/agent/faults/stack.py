"""The effects that act on one request, as one. Each method runs the hook of that name in `Effect`."""

from collections.abc import Iterator, Sequence
from typing import Any

from mockagent.agent.faults.trigger import Due
from mockagent.protocol.http import Delivery, Document, Frame, Outgoing
from mockagent.protocol.model import Streamed
from mockagent.scenario.effects import AffectedRequest, Effect, Stacking
from mockagent.scenario.faults import EFFECTS


class Stack:
    def __init__(self, effects: Sequence[Effect[Any]] = ()) -> None:
        self._effects = effects
        self.misleads = frozenset(each.misleads for each in effects if each.misleads)
        self.restarts = any(each.stacking is Stacking.RESTARTS for each in effects)

    @classmethod
    def of(cls, due: Due, request: AffectedRequest) -> "Stack":
        effects = []
        for name, effect in EFFECTS.items():
            settings = [each for key, each in due if key == name]
            if settings:
                effects.append(effect(settings, request))
        return cls(effects)

    def before(self) -> Document | None:
        for effect in self._effects:
            if document := effect.before():
                return document
        return None

    def events(self, events: Iterator[Streamed]) -> Iterator[Streamed]:
        for effect in self._effects:
            events = effect.events(events)
        return events

    def result(self, result: Any) -> Any:
        for effect in self._effects:
            result = effect.result(result)
        return result

    def envelope(self, envelope: bytes) -> bytes:
        for effect in self._effects:
            envelope = effect.envelope(envelope)
        return envelope

    def frame(self, frame: Frame) -> bytes:
        written = frame.plain()
        for effect in self._effects:
            written = effect.frame(frame, written)
        return written

    def event_as_sent(self, number: int, event: bytes) -> bytes:
        for effect in self._effects:
            event = effect.event_as_sent(number, event)
        return event

    def http(self, reply: Outgoing) -> Outgoing:
        for effect in self._effects:
            reply = effect.http(reply)
        return reply

    def message(self) -> None:
        for effect in self._effects:
            effect.message()

    def deliveries(self, deliveries: list[Delivery]) -> list[Delivery]:
        for effect in self._effects:
            deliveries = effect.deliveries(deliveries)
        return deliveries


NO_EFFECTS = Stack()
