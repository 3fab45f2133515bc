"""`events`: edits to a stream as it leaves, or to a webhook's deliveries. The task itself is untouched."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType, to_builtins
from msgspec.structs import replace

from mockagent.protocol import states
from mockagent.protocol.jsontext import merge_patch
from mockagent.protocol.model import Event, Streamed
from mockagent.protocol.wire import Can
from mockagent.scenario import templates
from mockagent.scenario import values as v
from mockagent.scenario.content import Content, check_content
from mockagent.scenario.effects import Effect, Misleads, Target
from mockagent.scenario.errors import Place, Problem, exactly_one
from mockagent.scenario.keys import Choices, Model, Patch, Words, doc

_KINDS = {"task": "task", "message": "message", "status": "status_update", "artifact": "artifact_update"}
_PLACES = ["first", "last", *_KINDS, *map(states.short, states.STATES[1:])]


def _place(value: Any) -> str | int:
    if v.text(value).lstrip("-").isdecimal():
        if int(value) < 1:
            raise ValueError("positions count from 1. For the end, use last")
        return int(value)
    return v.choose(value, "event", _PLACES, v.STATE_ALIASES)


At = Annotated[
    str | int, v.ValueReader(_place, lambda: {"anyOf": [{"enum": _PLACES}, {"type": "integer", "minimum": 1}]})
]


class Insertion(Model):
    message: Content | None = None
    result: Annotated[v.TemplatedData, doc("Sent unchecked, as it is to be on the wire.")] | UnsetType = UNSET


Inserted = Annotated[Insertion | Literal["task"], Words("task")]


class Edit(Model):
    at: Annotated[list[At], Choices, doc("Which events, counted before any edit. Default: all.")] | None = None
    omit: bool = False
    repeat: Annotated[int, Meta(ge=1, le=1000), doc("Send it this many times in all.")] | None = None
    patch: Annotated[Patch, doc("A merge patch, inside the wrapper of 1.0.")] | None = None
    before: Inserted | None = None
    after: Inserted | None = None

    def picks(self, streamed: Streamed) -> bool:
        event = streamed.event
        names = [streamed.position, *(kind for kind, field in _KINDS.items() if getattr(event, field))]
        names += ["first"] * (streamed.position == 1) + ["last"] * streamed.is_final
        names += [states.short(event.status_update.status.state)] if event.status_update else []
        return self.at is None or not set(self.at).isdisjoint(names)

    @property
    def acts_without_json(self) -> bool:
        return bool(self.omit or self.repeat) or any(not _is_raw(each) for each in (self.before, self.after) if each)


def _is_raw(inserted: Inserted) -> bool:
    return isinstance(inserted, Insertion) and inserted.message is None


class EventsEffect(Effect[list[Edit]]):
    misleads = Misleads.ALTERED

    @staticmethod
    def check(settings: list[Edit], place: Place) -> None:
        for index, edit in enumerate(settings):
            if not (edit.omit or edit.repeat or edit.patch or edit.before or edit.after):
                raise Problem((*place, index), "does nothing. Give omit, repeat, patch, before or after")
            if edit.omit and (edit.repeat or edit.patch):
                raise Problem((*place, index), "omits an event that it also repeats or patches. Keep one")
            for key, inserted in (("before", edit.before), ("after", edit.after)):
                if isinstance(inserted, Insertion):
                    given = ["message"] * (inserted.message is not None) + ["result"] * (inserted.result is not UNSET)
                    exactly_one(given, ("message", "result"), (*place, index, key))
                    if inserted.message:
                        check_content(inserted.message, (*place, index, key, "message"), needed=True)

    @staticmethod
    def can_act(settings: list[Edit], target: Target) -> bool:
        is_expressible = Can.JSON in target.can or any(edit.acts_without_json for edit in settings)
        return (target.streams or target.is_webhook) and is_expressible

    def events(self, events: Iterator[Streamed]) -> Iterator[Streamed]:
        for streamed in events:
            edited = self._edited(streamed, [edit for edits in self.due for edit in edits if edit.picks(streamed)])
            for number, each in enumerate(edited, 1):
                yield replace(each, is_last=streamed.is_last and number == len(edited))

    def _edited(self, streamed: Streamed, edits: list[Edit]) -> list[Streamed]:
        """Insertions keep the order of their edits. `omit` wins, patches add up, and the last `repeat` counts."""
        patches = [edit.patch for edit in edits if edit.patch and Can.JSON in self.request.target.can]
        own = replace(streamed, rewrite=partial(self._patched, patches)) if patches else streamed
        times = 0 if any(edit.omit for edit in edits) else next((e.repeat for e in reversed(edits) if e.repeat), 1)
        before = [self._inserted(edit.before, streamed, 1) for edit in edits if edit.before]
        after = [self._inserted(edit.after, streamed, 0) for edit in edits if edit.after]
        return [each for each in (*before, *[own] * times, *after) if each]

    def _inserted(self, inserted: Inserted, beside: Streamed, back: int) -> Streamed | None:
        snapshot = beside.snapshot
        beside = replace(beside, is_final=False, snapshot=snapshot and (lambda _: snapshot(back)))
        if isinstance(inserted, str):
            return replace(beside, event=Event(task=snapshot(back))) if snapshot else None
        if inserted.message:
            return replace(beside, event=Event(message=self.request.agent_message(inserted.message)))
        if Can.JSON not in self.request.target.can:
            return None
        return replace(beside, rewrite=lambda _: templates.render(inserted.result, self.request.scope()))

    def _patched(self, patches: list[Patch], on_the_wire: Any) -> Any:
        result = to_builtins(on_the_wire)
        wrapper = next(iter(result)) if len(result) == 1 else None  # a bare event has several fields
        for patch in patches:
            rendered = templates.render(patch, self.request.scope())
            result = merge_patch(result, {wrapper: rendered} if wrapper else rendered)
        return result


EventsKey = Annotated[list[Edit], EventsEffect, Choices, doc("Edits to a stream, or to a webhook's deliveries.")]
