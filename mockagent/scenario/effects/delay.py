"""`delay`: silence before the reply, or between a stream's events."""

from collections.abc import Iterator
from typing import Annotated

from mockagent.protocol.model import Streamed
from mockagent.scenario import values as v
from mockagent.scenario.effects import Effect, Target
from mockagent.scenario.errors import Place, Problem
from mockagent.scenario.keys import Model, doc


class Delay(Model):
    SHORT = "before"
    before: Annotated[v.Duration, doc("Silence before the headers.")] | None = None
    each: Annotated[v.Duration, doc("Silence between a stream's events.")] | None = None


class DelayEffect(Effect[Delay]):
    @staticmethod
    def validate(settings: Delay, place: Place) -> None:
        if settings.before is None and settings.each is None:
            raise Problem(place, "is empty. Give a duration, or each: DURATION")

    @staticmethod
    def can_act(settings: Delay, target: Target) -> bool:
        return settings.before is not None or target.streams

    def before(self) -> None:
        seconds = sum(v.seconds(delay.before) for delay in self.due if delay.before)
        self.request.sleep_until(self.request.now() + seconds)

    def events(self, events: Iterator[Streamed]) -> Iterator[Streamed]:
        for streamed in events:
            seconds = sum(v.seconds(delay.each) for delay in self.due if delay.each)
            # Counted from before the event leaves, so that a test which has read it can move the clock at once.
            deadline = self.request.now() + seconds
            yield streamed
            if not streamed.is_last:
                self.request.sleep_until(deadline)


DelayKey = Annotated[Delay, DelayEffect]
