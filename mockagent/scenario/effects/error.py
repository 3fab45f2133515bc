"""`error`: a protocol error, at once or in the middle of a stream."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import field

from mockagent.protocol.errors import A2AError
from mockagent.protocol.model import Streamed
from mockagent.scenario.effects import Effect, Stacking, Target
from mockagent.scenario.errors import Place, Problem
from mockagent.scenario.keys import Count
from mockagent.scenario.scripted import Refusal, scripted_error


class Error(Refusal):
    after_events: Count = 0
    sent_as: Literal["json", "event"] | None = field(default=None, name="as")


class ErrorEffect(Effect[Error]):
    stacking = Stacking.EXCLUDES

    @staticmethod
    def validate(settings: Error, place: Place) -> None:
        settings.validate(place)
        if settings.after_events and settings.sent_as == "json":
            raise Problem(place, "cannot be plain JSON once events are out. Use as: event")

    @staticmethod
    def can_act(settings: Error, target: Target) -> bool:
        if target.is_webhook:
            return False
        if settings.after_events or settings.sent_as == "event":
            return target.streams
        return True

    def before(self) -> None:
        if not self.due[0].after_events:
            raise self._error()

    def events(self, events: Iterator[Streamed]) -> Iterator[Streamed]:
        for count, streamed in enumerate(events, 1):
            yield streamed
            if count == self.due[0].after_events and not streamed.is_last:
                raise self._error()

    def _error(self) -> A2AError:
        settings = self.due[0]
        error = scripted_error(settings, self.request.scope())
        if settings.sent_as:
            error.as_event = settings.sent_as == "event"
        return error


ErrorKey = Annotated[Error, ErrorEffect]
