"""`events`: edits to a stream as it leaves, or to a webhook's deliveries. The task itself is untouched."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType, to_builtins
from msgspec.structs import replace

from mockagent.protocol import states
from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Event, StatusUpdate, Streamed, Task, TaskStatus
from mockagent.protocol.wire import Can
from mockagent.scenario import patches, templates
from mockagent.scenario import values as v
from mockagent.scenario.content import ArtifactContent, Content, validate_content
from mockagent.scenario.effects import Effect, Misleads, Target
from mockagent.scenario.errors import Place, Problem, exactly_one
from mockagent.scenario.keys import Choices, Model, Words, doc
from mockagent.scenario.patches import AnyPatch

_KINDS = {"task": "task", "message": "message", "status": "status_update", "artifact": "artifact_update"}
_PLACES = ["first", "last", *_KINDS, *map(states.short, states.STATES[1:])]


def _place(value: Any) -> str | int:
    if v.text(value).lstrip("-").isdecimal():
        if int(value) < 1:
            raise ValueError("positions count from 1. For the end, use last")
        return int(value)
    return v.choose(value, "event", _PLACES, v.STATE_ALIASES)


def _place_schema() -> Json:
    return {"anyOf": [{"enum": _PLACES}, {"type": "integer", "minimum": 1}]}


At = Annotated[str | int, v.ValueReader(_place, _place_schema)]


class Insertion(Model):
    """One of these. A message beside a status is that status's message."""

    message: Content | None = None
    artifact: ArtifactContent | None = None
    status: v.TaskState | None = None
    result: Annotated[v.TemplatedData, doc("Sent unchecked, as it is to be on the wire.")] | UnsetType = UNSET


Inserted = Annotated[Insertion | Literal["task"], Words("task")]


class Edit(Model):
    at: Annotated[list[At], Choices, doc("Which events, counted before any edit. Default: all.")] | None = None
    omit: bool = False
    repeat: Annotated[int, Meta(ge=1, le=1000), doc("Send it this many times in all.")] | None = None
    patch: Annotated[AnyPatch, doc("A merge patch or a JSON Patch, inside the wrapper of 1.0.")] | None = None
    before: Inserted | None = None
    after: Inserted | None = None

    def picks(self, streamed: Streamed) -> bool:
        if self.at is None:
            return True
        return not _names_of(streamed).isdisjoint(self.at)

    @property
    def acts_without_json(self) -> bool:
        if self.omit or self.repeat:
            return True
        insertions = [inserted for inserted in (self.before, self.after) if inserted]
        return any(not _is_raw(inserted) for inserted in insertions)


def _names_of(streamed: Streamed) -> set[str | int]:
    """Every value of `at` that picks this event."""
    event = streamed.event
    names: set[str | int] = {streamed.position}
    names.update(kind for kind, field in _KINDS.items() if getattr(event, field))
    if streamed.position == 1:
        names.add("first")
    if streamed.is_final:
        names.add("last")
    if event.status_update:
        names.add(states.short(event.status_update.status.state))
    return names


def _is_raw(inserted: Inserted) -> bool:
    return isinstance(inserted, Insertion) and inserted.result is not UNSET


def _validate_edit(edit: Edit, place: Place) -> None:
    if not (edit.omit or edit.repeat or edit.patch or edit.before or edit.after):
        raise Problem(place, "does nothing. Give omit, repeat, patch, before or after")
    if edit.omit and (edit.repeat or edit.patch):
        raise Problem(place, "omits an event that it also repeats or patches. Keep one")
    patches.validate(edit.patch, (*place, "patch"))
    if isinstance(edit.before, Insertion):
        _validate_insertion(edit.before, (*place, "before"))
    if isinstance(edit.after, Insertion):
        _validate_insertion(edit.after, (*place, "after"))


def _validate_insertion(insertion: Insertion, place: Place) -> None:
    given = [key for key in ("artifact", "status") if getattr(insertion, key)]
    if insertion.message and not insertion.status:
        given.append("message")
    if insertion.result is not UNSET:
        given.append("result")
    exactly_one(given, ("message", "artifact", "status", "result"), place)
    if insertion.artifact:
        validate_content(insertion.artifact, (*place, "artifact"), needed=True)
    if insertion.message:
        validate_content(insertion.message, (*place, "message"), needed=True)


def _times_to_send(edits: list[Edit]) -> int:
    """`omit` wins, and the last `repeat` counts."""
    if any(edit.omit for edit in edits):
        return 0
    for edit in reversed(edits):
        if edit.repeat:
            return edit.repeat
    return 1


class EventsEffect(Effect[list[Edit]]):
    misleads = Misleads.ALTERED

    @staticmethod
    def validate(settings: list[Edit], place: Place) -> None:
        for index, edit in enumerate(settings):
            _validate_edit(edit, (*place, index))

    @staticmethod
    def can_act(settings: list[Edit], target: Target) -> bool:
        if not (target.streams or target.is_webhook):
            return False
        return Can.JSON in target.can or any(edit.acts_without_json for edit in settings)

    def events(self, events: Iterator[Streamed]) -> Iterator[Streamed]:
        for streamed in events:
            edited = self._edited(streamed, self._edits_for(streamed))
            for number, outgoing in enumerate(edited, 1):
                is_last = streamed.is_last and number == len(edited)
                yield replace(outgoing, is_last=is_last)

    def _edits_for(self, streamed: Streamed) -> list[Edit]:
        picking = []
        for edits in self.due:
            picking += [edit for edit in edits if edit.picks(streamed)]
        return picking

    def _edited(self, streamed: Streamed, edits: list[Edit]) -> list[Streamed]:
        """Insertions keep the order of their edits, and patches add up."""
        patched = streamed
        if any(edit.patch for edit in edits) and Can.JSON in self.request.target.can:
            patched = replace(streamed, rewrite=partial(self._patched, edits))
        outgoing = []
        for edit in edits:
            if edit.before:
                outgoing += self._inserted(edit.before, streamed, events_back=1)
        outgoing += [patched] * _times_to_send(edits)
        for edit in edits:
            if edit.after:
                outgoing += self._inserted(edit.after, streamed, events_back=0)
        return outgoing

    def _inserted(self, inserted: Inserted, beside: Streamed, events_back: int) -> list[Streamed]:
        snapshot = beside.snapshot
        beside = replace(beside, is_final=False)
        if snapshot:
            beside = replace(beside, snapshot=lambda _: snapshot(events_back))
        if isinstance(inserted, Insertion) and _is_raw(inserted):
            if Can.JSON not in self.request.target.can:
                return []
            return [replace(beside, rewrite=lambda _: templates.render(inserted.result, self.request.scope()))]
        task = snapshot(events_back) if snapshot else None
        return [replace(beside, event=event) for event in self._events_of(inserted, task)]

    def _events_of(self, inserted: Inserted, task: Task | None) -> list[Event]:
        """Beside a direct reply there is no task, and so only a message can be inserted."""
        if isinstance(inserted, str):
            return [Event(task=task)] if task else []
        message = self.request.agent_message(inserted.message) if inserted.message else None
        if task and inserted.status:
            status = TaskStatus(inserted.status, task.status.timestamp, message)
            return [Event(status_update=StatusUpdate(task.id, task.context_id, status))]
        if task and inserted.artifact:
            return [Event(artifact_update=each) for each in self.request.artifact_updates(inserted.artifact, task)]
        return [Event(message=message)] if message else []

    def _patched(self, edits: list[Edit], on_the_wire: Any) -> Any:
        result = to_builtins(on_the_wire)
        wrapper = None
        if len(result) == 1:  # a bare event has several fields
            ((wrapper, result),) = result.items()
        for edit in edits:
            if edit.patch:
                result = patches.apply(result, edit.patch, self.request.scope())
        return {wrapper: result} if wrapper else result


EventsKey = Annotated[list[Edit], EventsEffect, Choices, doc("Edits to a stream, or to a webhook's deliveries.")]
