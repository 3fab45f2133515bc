"""`drop`: the operation is performed, and its connection breaks."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated, Literal

from mockagent.errors import Dropped
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import Outgoing
from mockagent.protocol.model import Streamed
from mockagent.protocol.wire import Can
from mockagent.scenario.effects import Effect, Misleads, Stacking, Target
from mockagent.scenario.errors import Place, Problem
from mockagent.scenario.keys import Count, Model, doc


class Drop(Model):
    SHORT = "how"
    after_events: Annotated[Count, doc("The opening Task counts.")] | None = None
    after_bytes: Annotated[Count, doc("Of the body.")] | None = None
    how: Literal["reset", "cut", "close", "stall"] = "reset"
    task: Annotated[Literal["rests", "moves", "finishes"], doc("While the client is away.")] = "rests"


class DropEffect(Effect[Drop]):
    stacking = Stacking.EXCLUDES
    misleads = Misleads.LOST

    @staticmethod
    def validate(settings: Drop, place: Place) -> None:
        if settings.after_events is not None and settings.after_bytes is not None:
            raise Problem(place, "has afterEvents and afterBytes. Keep one")

    @staticmethod
    def can_act(settings: Drop, target: Target) -> bool:
        if target.is_webhook:
            return False
        if settings.after_events and not target.streams:
            return False
        if settings.after_bytes is not None:
            return Can.HTTP in target.can
        if Can.BREAK in target.can or settings.how == "stall":
            return True
        return settings.how == "close" and target.streams

    def events(self, events: Iterator[Streamed]) -> Iterator[Streamed]:
        if self.due[0].after_bytes is not None:
            yield from events
            return
        left = self.due[0].after_events or 0
        for streamed in islice(events, left):
            left -= 1
            yield streamed
        if not left:  # a stream that ends first is not dropped
            self._drop()

    def message(self) -> None:
        self._drop()
        raise Dropped("close")

    def http(self, reply: Outgoing) -> Outgoing:
        drop = self.due[0]
        body = reply.body
        if not isinstance(body, bytes):
            return reply._replace(body=self._cut_stream(body))
        kept = drop.after_bytes
        # With no byte count, a cut comes in mid-body, and the other kinds come before the headers.
        if kept is None and drop.how == "cut":
            kept = len(body) // 2
        stated_length = len(body)
        if kept is not None and drop.how == "close":
            stated_length = min(kept, len(body))
        headers = [*reply.headers, ("Content-Length", str(stated_length))]
        return Outgoing(reply.status, headers, self._cut_body(body, kept), is_withheld=kept is None)

    def _cut_body(self, body: bytes, kept: int | None) -> Iterator[bytes]:
        if kept is None:
            self.message()
        yield body[:kept]
        self._drop()

    def _cut_stream(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        yield b""  # the headers go out even if no event does
        room = self.due[0].after_bytes
        for piece in pieces:
            yield piece[:room]
            if room is None:
                continue
            room -= len(piece)
            if room <= 0:
                self._drop()
                return

    def _drop(self) -> None:
        """It returns only for a clean close."""
        drop = self.due[0]
        request = self.request
        request.note(f"dropped: {drop.how}")
        if drop.task == "moves":
            request.step_task()
        elif drop.task == "finishes":
            request.finish_task()
        try:
            if drop.how == "stall":
                with suppress(A2AError):  # a reset ends it
                    request.sleep_until(None)
        finally:
            request.finish()
        if drop.how != "close":
            raise Dropped(drop.how)


DropKey = Annotated[Drop, DropEffect]
