"""The agent from the client's side: what it asked, which cards it holds, and what it was shown."""

from collections import OrderedDict
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from msgspec import Struct

from mockagent.agent.call.call import Call
from mockagent.agent.journal.entry import JournalEntry
from mockagent.protocol import card as fields
from mockagent.protocol import media, operations, requests, states
from mockagent.protocol.any_card import understand
from mockagent.protocol.http import Document
from mockagent.protocol.jsontext import Json, as_object, dumps, loads
from mockagent.protocol.model import Event, Message, Task, TaskPage
from mockagent.scenario.effects import Misleads

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Recent(OrderedDict[K, V]):
    """A mapping that forgets its oldest keys."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most
        self.has_forgotten = False

    def put(self, key: K, value: V) -> V:
        self[key] = value
        if len(self) > self._most:
            self.popitem(last=False)
            self.has_forgotten = True
        return value


class Fetch(Struct, frozen=True):
    """The request that delivered or confirmed the agent's own card."""

    seq: int
    path: str
    user_agent: str | None
    ended_millis: int
    cache_control: str
    card_mark: int


class Held:
    """The cards that the client has. A new fetch makes a new one of these."""

    def __init__(self, public: bytes, extended: bytes | None, fetch: Fetch | None) -> None:
        self.public = public
        self.extended = extended
        self.fetch = fetch
        """None if a route or a fault gave the card."""

    @cached_property
    def cards(self) -> list[Json]:
        """The public card and then any extended one. A finding must hold for all of them."""
        public = _understood(self.public)
        return public + _understood(self.extended) if public and self.extended else public

    @cached_property
    def input_modes(self) -> list[str]:
        """Empty, if a client could not know what the cards take."""
        modes = [mode for card in self.cards for mode in fields.modes_of(card, "Input")]
        is_clear = all("/" in media.essence(mode) or mode == "file" for mode in modes)
        return modes if is_clear and all(card.get("defaultInputModes") for card in self.cards) else []

    def interfaces(self, binding: str | None, version: str) -> list[Json]:
        return self._interfaces.get((binding, version), [])

    @cached_property
    def _interfaces(self) -> dict[tuple[str | None, str], list[Json]]:
        found: dict[tuple[str | None, str], list[Json]] = {}
        for interface in (each for card in self.cards for each in card["supportedInterfaces"]):
            found.setdefault((interface["protocolBinding"], interface["protocolVersion"]), []).append(interface)
        return found


def _understood(card: bytes) -> list[Json]:
    with suppress(ValueError):
        if isinstance(document := loads(card), dict) and "capabilities" in document:
            return [understand(document)]
    return []


class ObservedRequest(Struct):
    """One exchange, as far as it has come."""

    call: Call
    entry: JournalEntry
    held: Held | None
    """What the client had when it made the request."""
    card_mark: int
    """Differs between two exchanges if the agent's card changed between them."""
    misled: frozenset[Misleads] = frozenset()
    result: requests.Result | None = None
    document: Document | None = None
    refusal: str | None = None
    """The name of an error that the request earned, and that no rule or fault made up."""
    shown_millis: int = 0
    """When its latest event left."""
    ended_millis: int = 0
    is_reviewed: bool = False
    attends: "KnownTask | None" = None
    """The task that it keeps attended while it is open."""

    @property
    def cards(self) -> list[Json]:
        return self.held.cards if self.held else []

    @property
    def subject(self) -> int:
        """What a retry of this request has in common with it."""
        call = self.call
        request = call.request
        asked = (
            (request.message.parts, call.task_id, request.configuration)
            if isinstance(request, requests.Send)
            else request
        )
        return hash((call.operation, call.binding, call.dialect.version, call.http.path, dumps(asked)))

    @property
    def tenant(self) -> Any:
        """As the client wrote it, and so with whatever a binding routes by."""
        return as_object(self.call.payload.sent).get("tenant")

    @property
    def is_batch(self) -> bool:
        return self.call.operation is None and isinstance(self.call.payload.sent, list) and bool(self.call.payload.sent)

    def reply_header(self, name: str) -> str:
        headers = self.document.headers if self.document else {}
        return next((value for key, value in headers.items() if key.lower() == name), "")


class KnownTask(Struct, gc=False):
    state: str | None = None
    """The last that the client was shown, or None if a fault may have kept that from it."""
    seq: int = 0
    """Of the request that showed it."""
    finished_millis: int | None = None
    """When a plain reply told the client that it had finished. What is written to a stream may never be read."""
    told_millis: int | None = None
    """When the client was first sent its id."""
    is_named: bool = False
    """Whether the client has named it in a request."""
    is_own: bool = False
    """Whether the client has sent it a message."""
    is_attended: bool = False
    """Whether the client has given it a webhook, or asked to cancel it."""
    open_calls: int = 0
    was_passed_by: bool = False
    """Whether another message has come in its context since it asked its question."""
    bypassed_by: int = 0
    """The message that looked like the answer to its question, but came without its id."""


def _looks_like_an_answer(message: Message) -> bool:
    """A new task in the context of a waiting one is allowed (3.4.3), so only a few words that ask nothing count."""
    text = message.text
    return not message.reference_task_ids and 1 <= len(text.split(maxsplit=4)) <= 4 and "?" not in text


def _may_hold_ids(observed: ObservedRequest) -> bool:
    """Whether a fault or a route made up a reply that a client could take a task or a context from."""
    made_up = observed.document
    if made_up is None or made_up.card is not None:
        return False
    return any(word in made_up.body for word in (b"ontextId", b"askId", b'"state"'))


class Client:
    def __init__(self, most: int, is_after_reset: bool) -> None:
        self.held: Held | None = None
        self.has_asked_for_card = self.has_called = False
        self.was_misled = False
        """Whether a fault has told it something false, such as an id that it may now send back."""
        self.may_know_other_ids = is_after_reset
        """Whether it may have ids that this model lacks: from before a reset, or from a fault or a route."""
        self.contexts: Recent[str, None] = Recent(most)
        self.messages: Recent[int, tuple[int, int]] = Recent(most)
        """By the hash of a messageId, the request that first had it and the hash of its content."""
        self.tasks: Recent[str, KnownTask] = Recent(most)
        self.asking: Recent[str, str] = Recent(most)
        """For each context, the task that the client last saw waiting for it."""
        self.notes: Recent[Hashable, Any] = Recent(most)
        """What a check must remember. A key starts with the check's name."""

    def is_first(self, key: Hashable) -> bool:
        """For a finding that is worth making only once."""
        return key not in self.notes and self.notes.put(key, True)

    def _task(self, task_id: str) -> KnownTask:
        return self.tasks.get(task_id) or self.tasks.put(task_id, KnownTask())

    def called(self, observed: ObservedRequest) -> None:
        self.has_called = True
        call, entry = observed.call, observed.entry
        if named := self.tasks.get(call.task_id or ""):
            named.is_named = True
        if call.message and (waiting := self.tasks.get(self.asking.get(call.message.context_id, ""))):
            if not call.task_id and not waiting.was_passed_by and _looks_like_an_answer(call.message):
                waiting.bypassed_by = entry.seq
            waiting.was_passed_by = not call.task_id
        if not observed.ended_millis and entry.task_id:
            observed.attends = task = self._task(entry.task_id)
            task.open_calls += 1

    def ended(self, observed: ObservedRequest) -> None:
        call, entry = observed.call, observed.entry
        if Misleads.ALTERED in observed.misled:
            self.was_misled = True
            if task := self.tasks.get(entry.task_id or ""):
                task.state = None
        self.may_know_other_ids |= self.was_misled or _may_hold_ids(observed)
        if observed.attends:
            observed.attends.open_calls -= 1
        if call.binding and entry.task_id and (not entry.error or entry.task_id in self.tasks):
            self._worked_on(observed, self._task(entry.task_id))
        if call.operation == operations.GET_CARD:
            self.has_asked_for_card = True
        if observed.result is not None:
            self.shown(observed, observed.result)
        if Misleads.LOST not in observed.misled and not entry.error and call.http.method != "HEAD":
            self._take_card(observed)

    def _worked_on(self, observed: ObservedRequest, task: KnownTask) -> None:
        call, cancels = observed.call, observed.call.operation == operations.CANCEL
        if (call.message or cancels) and task.bypassed_by < observed.entry.seq:
            task.bypassed_by = 0
        task.is_own |= call.message is not None
        uses_push = call.operation and operations.PUSH in operations.capabilities_used(call.operation, call.request)
        task.is_attended |= cancels or bool(uses_push and not observed.entry.error)

    def shown(self, observed: ObservedRequest, result: requests.Result) -> None:
        if Misleads.ALTERED in observed.misled:
            self.was_misled = self.may_know_other_ids = True
        if isinstance(result, Event):
            if holder := result.task or result.status_update:
                task_id = holder.id if isinstance(holder, Task) else holder.task_id
                self._shown_state(observed, task_id, holder.context_id, holder.status.state)
            elif result.message:
                self.contexts.put(result.message.context_id, None)
        else:
            for task in [result] if isinstance(result, Task) else result.tasks if isinstance(result, TaskPage) else ():
                self._shown_state(observed, task.id, task.context_id, task.status.state)

    def _shown_state(self, observed: ObservedRequest, task_id: str, context_id: str, state: str) -> None:
        task = self._task(task_id)
        maybe_lost = Misleads.LOST in observed.misled and (state in states.SETTLED or not observed.call.streams)
        task.seq, task.state = observed.entry.seq, None if maybe_lost or Misleads.ALTERED in observed.misled else state
        if task.told_millis is None:
            task.told_millis = observed.ended_millis or observed.shown_millis
            self.contexts.put(context_id, None)
        if task.state in states.FINAL and task.finished_millis is None and not observed.call.streams:
            task.finished_millis = observed.ended_millis
        if task.state in states.INTERRUPTED:
            self.asking.put(context_id, task_id)
        elif self.asking.get(context_id) == task_id:
            del self.asking[context_id]

    def _take_card(self, observed: ObservedRequest) -> None:
        call, entry, held, document = observed.call, observed.entry, self.held, observed.document
        if document and document.card is not None:
            user_agent, age = call.http.headers.get("user-agent"), observed.reply_header("cache-control")
            age = "" if Misleads.ALTERED in observed.misled else age
            fetch = Fetch(entry.seq, call.http.path, user_agent, observed.ended_millis, age, observed.card_mark)
            self.held = Held(document.card, held.extended if held and held.public == document.card else None, fetch)
        elif document and call.operation == operations.GET_CARD and document.status == 200:
            self.held = Held(document.body, None, None)
        elif call.operation == operations.GET_EXTENDED_CARD and entry.response and held:
            self.held = Held(held.public, bytes(entry.response), held.fetch)
