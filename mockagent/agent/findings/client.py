"""The agent from the client's side: what it asked, which cards it holds, and what it was shown.

This is the one model of the client. The findings read it, and so do the rules of `mockagent check`.
"""

from collections import OrderedDict
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from msgspec import Struct

from mockagent.agent.call.call import Call
from mockagent.agent.journal.entry import JournalEntry
from mockagent.protocol import card as fields
from mockagent.protocol import errors, media, operations, requests, states
from mockagent.protocol.any_card import understand
from mockagent.protocol.http import Document
from mockagent.protocol.jsontext import Json, as_object, dumps, loads
from mockagent.protocol.model import Event, Message, Task, TaskPage, TaskStatus
from mockagent.scenario.effects import Misleads

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class BoundedDict(OrderedDict[K, V]):
    """A mapping that forgets its oldest keys."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most
        self.has_forgotten = False

    def put(self, key: K, value: V) -> None:
        self[key] = value
        if len(self) > self._most:
            self.popitem(last=False)
            self.has_forgotten = True


class CardFetch(Struct, frozen=True):
    """The request that delivered or confirmed the agent's own card."""

    seq: int
    path: str
    user_agent: str | None
    ended_millis: int
    cache_control: str
    card_mark: int


class HeldCards:
    """The cards that the client has. A new fetch makes a new one of these."""

    def __init__(self, public: bytes, extended: bytes | None, fetch: CardFetch | None) -> None:
        self.public = public
        self.extended = extended
        self.fetch = fetch
        """None if a route or a fault gave the card."""

    @cached_property
    def cards(self) -> list[Json]:
        """The public card and then any extended one. A finding must hold for all of them."""
        public = _understood(self.public)
        if public and self.extended:
            return public + _understood(self.extended)
        return public

    @cached_property
    def input_modes(self) -> list[str]:
        """Empty, if a client could not know what the cards take."""
        modes: list[str] = []
        for card in self.cards:
            modes += fields.modes_of(card, "Input")
        are_media_types = all("/" in media.essence(mode) or mode == "file" for mode in modes)
        if are_media_types and all(card.get("defaultInputModes") for card in self.cards):
            return modes
        return []

    def interfaces(self, binding: str | None, version: str) -> list[Json]:
        return self._interfaces.get((binding, version), [])

    @cached_property
    def _interfaces(self) -> dict[tuple[str | None, str], list[Json]]:
        found: dict[tuple[str | None, str], list[Json]] = {}
        for card in self.cards:
            for interface in card["supportedInterfaces"]:
                key = (interface["protocolBinding"], interface["protocolVersion"])
                found.setdefault(key, []).append(interface)
        return found


def _understood(card: bytes) -> list[Json]:
    """A list of the one card, or an empty list if the bytes are no card."""
    with suppress(ValueError):
        document = loads(card)
        if isinstance(document, dict) and "capabilities" in document:
            return [understand(document)]
    return []


class ObservedRequest(Struct):
    """One exchange, as far as it has come."""

    call: Call
    entry: JournalEntry
    held: HeldCards | None
    """What the client had when it made the request."""
    card_mark: int
    """Differs between two exchanges if the agent's card changed between them."""
    misled: frozenset[Misleads] = frozenset()
    result: requests.Result | None = None
    document: Document | None = None
    error_kind: errors.ErrorKind | None = None
    refusal: str | None = None
    """The name of an error that the request earned, and that no rule or fault made up."""
    shown_millis: int = 0
    """When its latest event left."""
    ended_millis: int = 0
    is_reviewed: bool = False
    attends: "KnownTask | None" = None
    """The task whose `open_calls` counts this request while it is open."""

    @property
    def cards(self) -> list[Json]:
        if self.held is None:
            return []
        return self.held.cards

    @property
    def card_fetch(self) -> CardFetch | None:
        if self.held is None:
            return None
        return self.held.fetch

    @property
    def subject(self) -> int:
        """What a retry of this request has in common with it."""
        call = self.call
        request = call.request
        asked: object = request
        if isinstance(request, requests.Send):
            asked = (request.message.parts, call.task_id, request.configuration)
        return hash((call.operation, call.binding, call.dialect.version, call.http.path, dumps(asked)))

    @property
    def tenant(self) -> Any:
        """As the client wrote it, and so with whatever a binding routes by."""
        return as_object(self.call.payload.sent).get("tenant")

    @property
    def is_batch(self) -> bool:
        sent = self.call.payload.sent
        return self.call.operation is None and isinstance(sent, list) and bool(sent)

    def reply_header(self, name: str) -> str:
        if self.document:
            for key, value in self.document.headers.items():
                if key.lower() == name:
                    return value
        return ""


class KnownMessage(Struct, gc=False):
    seq: int
    """Of the request that first had its id."""
    content: int
    """A hash of its parts."""
    context_id: str
    task_id: str | None


class KnownTask(Struct, gc=False):
    state: str | None = None
    """The last that the client was shown, or None if a fault may have kept that from it."""
    seq: int = 0
    """Of the request that showed it."""
    finished_millis: int | None = None
    """When a plain reply told the client that it had finished. What is written to a stream may never be read."""
    first_shown_millis: int | None = None
    """When the client was first sent its id."""
    is_named: bool = False
    """Whether the client has named it in a request."""
    is_own: bool = False
    """Whether the client has sent it a message."""
    has_webhook: bool = False
    was_asked_to_cancel: bool = False
    statuses: list[tuple[int, TaskStatus]] | None = None
    """Each change of status that the client was shown, with its request's number. Only a history has them."""
    open_calls: int = 0
    """How many requests about it are open now."""
    was_passed_by: bool = False
    """Whether another message has come in its context since it asked its question."""
    bypassed_by: int = 0
    """The message that looked like the answer to its question, but came without its id."""


def _looks_like_an_answer(message: Message) -> bool:
    """A new task in the context of a waiting one is allowed (3.4.3), so only a few words that ask nothing count."""
    text = message.text
    if message.reference_task_ids or "?" in text:
        return False
    words = text.split(maxsplit=4)
    return 1 <= len(words) <= 4


def _may_hold_ids(observed: ObservedRequest) -> bool:
    """Whether a fault or a route made up a reply that a client could take a task or a context from."""
    made_up = observed.document
    if made_up is None or made_up.card is not None:
        return False
    return any(word in made_up.body for word in (b"ontextId", b"askId", b'"state"'))


class Client:
    """A model of what the client can know. The judge changes it, under its lock."""

    def __init__(self, most: int, is_after_reset: bool) -> None:
        self.requests: list[ObservedRequest] = []
        """The first ones, if it keeps a history."""
        self._most_requests = 0
        self.is_several_users = False
        self.held: HeldCards | None = None
        self.has_asked_for_card = False
        self.has_called = False
        self.was_misled = False
        """Whether a fault has told it something false, such as an id that it may now send back."""
        self.may_know_other_ids = is_after_reset
        """Whether it may have ids that this model lacks: from before a reset, or from a fault or a route."""
        self.contexts: BoundedDict[str, None] = BoundedDict(most)
        self.messages: BoundedDict[int, KnownMessage] = BoundedDict(most)
        """By the hash of a messageId."""
        self.tasks: BoundedDict[str, KnownTask] = BoundedDict(most)
        self.asking: BoundedDict[str, str] = BoundedDict(most)
        """For each context, the task that the client last saw waiting for it."""
        self.notes: BoundedDict[Hashable, Any] = BoundedDict(most)
        """What a check must remember. A key starts with the check's name."""

    def keep_history(self, most_requests: int) -> None:
        """For a grade, which is given afterwards. A full journal loses none of it."""
        self._most_requests = most_requests

    def began(self, observed: ObservedRequest) -> None:
        if len(self.requests) < self._most_requests:
            self.requests.append(observed)

    def task(self, task_id: str) -> KnownTask:
        """What it knows of a task, which may be nothing."""
        return self.tasks.get(task_id) or KnownTask()

    def is_first(self, key: Hashable) -> bool:
        """For a finding that is worth making only once."""
        if key in self.notes:
            return False
        self.notes.put(key, True)
        return True

    def _learn_of(self, task_id: str) -> KnownTask:
        task = self.tasks.get(task_id)
        if task is None:
            task = KnownTask()
            self.tasks.put(task_id, task)
        return task

    def called(self, observed: ObservedRequest) -> None:
        self.has_called = True
        call = observed.call
        entry = observed.entry
        if named := self.tasks.get(call.task_id or ""):
            named.is_named = True
            named.was_asked_to_cancel |= call.operation == operations.CANCEL
        if call.message:
            self._note_message_to_waiting_task(observed, call.message)
        if not observed.ended_millis and entry.task_id:
            task = self._learn_of(entry.task_id)
            task.open_calls += 1
            observed.attends = task

    def _note_message_to_waiting_task(self, observed: ObservedRequest, message: Message) -> None:
        waiting_id = self.asking.get(message.context_id, "")
        waiting = self.tasks.get(waiting_id)
        if waiting is None:
            return
        names_no_task = not observed.call.task_id
        if names_no_task and not waiting.was_passed_by and _looks_like_an_answer(message):
            waiting.bypassed_by = observed.entry.seq
        waiting.was_passed_by = names_no_task

    def ended(self, observed: ObservedRequest) -> None:
        call = observed.call
        entry = observed.entry
        if Misleads.ALTERED in observed.misled:
            self.was_misled = True
            if task := self.tasks.get(entry.task_id or ""):
                task.state = None
        is_gone = entry.error and entry.error["name"] == errors.TASK_NOT_FOUND.name
        if is_gone and entry.task_id and entry.task_id in self.tasks:  # there is nothing left to follow
            self.tasks[entry.task_id].state = None
        if self.was_misled or _may_hold_ids(observed):
            self.may_know_other_ids = True
        if observed.attends:
            observed.attends.open_calls -= 1
        if call.binding and entry.task_id:
            if not entry.error or entry.task_id in self.tasks:
                self._worked_on(observed, self._learn_of(entry.task_id))
        if call.operation == operations.GET_CARD:
            self.has_asked_for_card = True
        if observed.result is not None:
            self.shown(observed, observed.result)
        has_arrived = Misleads.LOST not in observed.misled
        if has_arrived and not entry.error and call.http.method != "HEAD":
            self._take_card(observed)

    def _worked_on(self, observed: ObservedRequest, task: KnownTask) -> None:
        call = observed.call
        cancels = call.operation == operations.CANCEL
        if (call.message or cancels) and task.bypassed_by < observed.entry.seq:
            task.bypassed_by = 0
        if call.message is not None:
            task.is_own = True
        if _gives_webhook(observed):
            task.has_webhook = True

    def shown(self, observed: ObservedRequest, result: requests.Result) -> None:
        if Misleads.ALTERED in observed.misled:
            self.was_misled = True
            self.may_know_other_ids = True
        if isinstance(result, Event):
            self._shown_event(observed, result)
        elif isinstance(result, Task):
            self._shown_status(observed, result.id, result.context_id, result.status)
        elif isinstance(result, TaskPage):
            for task in result.tasks:
                self._shown_status(observed, task.id, task.context_id, task.status)

    def _shown_event(self, observed: ObservedRequest, event: Event) -> None:
        if task := event.task:
            self._shown_status(observed, task.id, task.context_id, task.status)
        elif update := event.status_update:
            self._shown_status(observed, update.task_id, update.context_id, update.status)
        elif event.message:
            self.contexts.put(event.message.context_id, None)

    def _shown_status(self, observed: ObservedRequest, task_id: str, context_id: str, status: TaskStatus) -> None:
        task = self._learn_of(task_id)
        if self._most_requests:
            _add_to_statuses(task, observed.entry.seq, status)
        task.seq = observed.entry.seq
        if _may_have_missed(observed, status.state):
            task.state = None
        else:
            task.state = status.state
        if task.first_shown_millis is None:
            task.first_shown_millis = observed.ended_millis or observed.shown_millis
            self.contexts.put(context_id, None)
        if task.state in states.FINAL and task.finished_millis is None and not observed.call.streams:
            task.finished_millis = observed.ended_millis
        if task.state in states.INTERRUPTED:
            self.asking.put(context_id, task_id)
        elif self.asking.get(context_id) == task_id:
            del self.asking[context_id]

    def _take_card(self, observed: ObservedRequest) -> None:
        operation = observed.call.operation
        response = observed.entry.response
        document = observed.document
        held = self.held
        if document and document.card is not None:
            extended = None
            if held and held.public == document.card:
                extended = held.extended
            self.held = HeldCards(document.card, extended, _fetch_of(observed))
        elif document and operation == operations.GET_CARD and document.status == 200:
            self.held = HeldCards(document.body, extended=None, fetch=None)
        elif operation == operations.GET_EXTENDED_CARD and response and held:
            self.held = HeldCards(held.public, bytes(response), held.fetch)


def _add_to_statuses(task: KnownTask, seq: int, status: TaskStatus) -> None:
    if not task.statuses:
        task.statuses = [(seq, status)]
    elif task.statuses[-1][1] != status:
        task.statuses.append((seq, status))


def _gives_webhook(observed: ObservedRequest) -> bool:
    """Whether the request used push notifications, and succeeded."""
    call = observed.call
    if not call.operation or observed.entry.error:
        return False
    return operations.PUSH in operations.capabilities_used(call.operation, call.request)


def _may_have_missed(observed: ObservedRequest, state: str) -> bool:
    """Whether a fault may have kept this state of a task from the client."""
    if Misleads.ALTERED in observed.misled:
        return True
    if Misleads.LOST in observed.misled:
        return state in states.SETTLED or not observed.call.streams
    return False


def _fetch_of(observed: ObservedRequest) -> CardFetch:
    cache_control = ""
    if Misleads.ALTERED not in observed.misled:
        cache_control = observed.reply_header("cache-control")
    return CardFetch(
        seq=observed.entry.seq,
        path=observed.call.http.path,
        user_agent=observed.call.http.headers.get("user-agent"),
        ended_millis=observed.ended_millis,
        cache_control=cache_control,
        card_mark=observed.card_mark,
    )
