"""What the agent saw of one run. It is noted as it happens, so a full journal loses none of it."""

import threading
from collections import deque
from dataclasses import dataclass, field

from msgspec import Struct

from mockagent.agent.card.signing import KEY_SET_PATH
from mockagent.agent.findings import ObservedRequest
from mockagent.check.grading import exercises
from mockagent.protocol import errors, operations
from mockagent.protocol.jsontext import as_list, as_object, loads
from mockagent.protocol.model import Event, Message, Part, TaskPage, TaskStatus
from mockagent.scenario.effects import Misleads
from mockagent.scenario.schema import Point

_MOST_KEPT = 1000
"""Of requests, of sends and of failed requests."""
LAST_CALLS_KEPT = 3
"""So many polls that all find a question show that the client does not stop for one."""


class SeenSend(Struct):
    """A message from the client, and what came of it."""

    seq: int
    message: Message
    observed: ObservedRequest

    @property
    def seen_millis(self) -> int:
        return self.observed.entry.millis

    @property
    def task_id(self) -> str | None:
        """Of the task that took the message."""
        entry = self.observed.entry
        was_taken = entry.results or entry.events is not None or not (entry.error or self.observed.document)
        return entry.task_id if was_taken and not self.reply else None

    @property
    def reply(self) -> Message | None:
        """The agent's direct reply, as the client got it."""
        entry = self.observed.entry
        if not entry.results or entry.results[0].message is None:
            return None
        reply = entry.results[0].message
        if Misleads.ALTERED not in self.observed.misled:
            return reply
        on_the_wire = entry.events[0] if entry.events else entry.response
        return _altered_reply(reply, bytes(on_the_wire or b"null"))

    @property
    def was_accepted(self) -> bool:
        return bool(self.task_id or self.reply)


def _altered_reply(reply: Message, on_the_wire: bytes) -> Message:
    """A fault may have changed its text. A reply has no task that could say otherwise."""
    result = as_object(loads(on_the_wire))
    sent = as_object(result.get("message")) or result
    written = as_list(sent.get("parts") or sent.get("content"))
    texts = [as_object(part).get("text") for part in written]
    parts = [Part(text=str(text)) for text in texts if text is not None]
    parts += [part for part in reply.parts if part.text is None]
    return Message(reply.message_id, reply.role, parts, reply.context_id)


@dataclass
class Pauses:
    """What happened while a job's tasks stood still."""

    showed_progress: bool = False
    timely_progress: list[str] = field(default_factory=list)
    """What the client showed before its task ended."""
    users_overlapped: bool = False
    """Whether every user's task was under way at one moment."""
    was_approved: bool = False
    cut_a_stream: bool = False


class RunObservations:
    def __init__(self, exercised: list[Point] | None) -> None:
        self.requests: list[ObservedRequest] = []
        """The first ones."""
        self.met_point = False
        self.was_misled = False
        self.stated_a_version = False
        """Whether the client called in a version that states itself, or asked for the card in one."""
        self.sends: list[SeenSend] = []
        self.failed: list[ObservedRequest] = []
        """The requests that got an error or an HTTP failure."""
        self.last_calls: deque[ObservedRequest] = deque(maxlen=LAST_CALLS_KEPT)
        """Other than cancels, which a client may send as it gives up."""
        self.asked_to_cancel: set[str] = set()
        self.statuses: dict[str, list[tuple[int, TaskStatus]]] = {}
        """By task, each change of status that the client was shown, with its request's number."""
        self.got_webhooks = False
        self.unknown_paths: deque[str] = deque(maxlen=3)
        """The last requests that the agent had no page for, as a method and a path."""
        self._points = exercised
        self._separate_parts: dict[int, Part] = {}
        self._open: dict[int, ObservedRequest] = {}
        self._lock = threading.Lock()

    def see(self, observed: ObservedRequest) -> None:
        """When a request enters the journal, and again when it ends if that is later."""
        with self._lock:
            if self._open.pop(id(observed), None) is None:
                self._note_request(observed)
            if not self.met_point:
                self.met_point = self._points is None or any(exercises.meets(each, observed) for each in self._points)
            if observed.ended_millis:
                self._note_reply(observed)
            else:
                self._open[id(observed)] = observed

    def finish(self) -> None:
        """The client may have left a stream that the agent still holds open."""
        with self._lock:
            for observed in self._open.values():
                self._note_reply(observed)

    def open_requests(self) -> list[ObservedRequest]:
        with self._lock:
            return list(self._open.values())

    @property
    def was_contacted(self) -> bool:
        return bool(self.requests)

    @property
    def fetched_keys(self) -> bool:
        return any(each.call.http.path == KEY_SET_PATH for each in self.requests)

    def download_of(self, url: str) -> bytes | None:
        """What the client got, if it fetched this URL from the agent."""
        for each in self.requests:
            http = each.call.http
            if each.document and url.partition("?")[0] == http.base.url + http.path.lstrip("/"):
                return each.document.body
        return None

    def showed_as_separate(self, part: Part) -> bool:
        """Whether the client ever got this part in one list with the part before it, and not as an appended chunk."""
        return self.got_webhooks or id(part) in self._separate_parts

    def _note_request(self, observed: ObservedRequest) -> None:
        call = observed.call
        if len(self.requests) < _MOST_KEPT:
            self.requests.append(observed)
        if call.operation == operations.WEBHOOK:
            self.got_webhooks = True
        elif call.dialect.is_stated and (call.binding or call.stated_version):
            self.stated_a_version = True
        if call.operation == operations.CANCEL and call.task_id and len(self.asked_to_cancel) < _MOST_KEPT:
            self.asked_to_cancel.add(call.task_id)
        if call.binding and call.operation != operations.CANCEL:
            self.last_calls.append(observed)
        if call.binding and call.message and len(self.sends) < _MOST_KEPT:
            self.sends.append(SeenSend(observed.entry.seq, call.message, observed))

    def _note_reply(self, observed: ObservedRequest) -> None:
        entry = observed.entry
        if Misleads.ALTERED in observed.misled:
            self.was_misled = True
        has_failed = entry.error or (entry.status or 0) >= 400 or Misleads.REPLACED in observed.misled
        if has_failed and len(self.failed) < _MOST_KEPT:
            self.failed.append(observed)
        if observed.refusal == errors.METHOD_NOT_FOUND.name and not entry.binding:
            self.unknown_paths.append(f"{entry.method} {entry.path}")
        shown = list(entry.results)
        if isinstance(observed.result, TaskPage):
            shown += [Event(task=task) for task in observed.result.tasks]
        for event in shown:
            self._note_event(entry.seq, event)

    def _note_event(self, seq: int, event: Event) -> None:
        artifacts = []
        if event.task:
            self._note_status(seq, event.task.id, event.task.status)
            artifacts = event.task.artifacts or []
        elif event.status_update:
            self._note_status(seq, event.status_update.task_id, event.status_update.status)
        elif event.artifact_update:
            artifacts = [event.artifact_update.artifact]
        # A task, its events and its snapshots share their parts, so a part is known by its identity.
        for artifact in artifacts:
            for part in artifact.parts[1:]:
                self._separate_parts[id(part)] = part

    def _note_status(self, seq: int, task_id: str, status: TaskStatus) -> None:
        shown = self.statuses.setdefault(task_id, [])
        if not shown or shown[-1][1] != status:
            shown.append((seq, status))
