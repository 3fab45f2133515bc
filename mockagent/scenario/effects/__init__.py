"""Fault effects: one module for each, with its settings, where it can act, and what it does.

A reply passes these stages, and an effect overrides the hooks of those that it cares for:

    before -> (the operation) -> events -> result -> envelope -> frame -> http, message or deliveries

`events` sees typed 1.0 events. From `result` on, everything is as on the wire. Each hook gets what the effect before
it returned, in the order of the fields of `Fault`. An effect knows nothing of triggers or of other effects: the
agent's fault stage decides which are due, and makes one instance of each kind for one request.

Effects live here and not in `agent`, because the loader needs their settings and their reach.
"""

from collections.abc import Iterator
from enum import Enum
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from mockagent.protocol.http import Delivery, Document, Frame, Outgoing
from mockagent.protocol.model import ArtifactUpdate, Message, Streamed, Task
from mockagent.protocol.wire import Can
from mockagent.scenario.content import ArtifactContent, Content
from mockagent.scenario.errors import Place
from mockagent.scenario.templates import Scope

S = TypeVar("S")


class Target(NamedTuple):
    """A kind of request."""

    can: Can
    streams: bool = False
    is_webhook: bool = False


class Stacking(Enum):
    ADDS = "acts beside the others"
    EXCLUDES = "only the first such fault acts, and the others keep their times"
    RESTARTS = "acts alone, and then the faults are matched afresh"


class Misleads(Enum):
    """Why a client may not know what the agent knows. Findings make allowance for it."""

    REPLACED = "it got something else in place of the operation's reply"
    ALTERED = "what it was told may be false"
    LOST = "the reply, or its end, may not have arrived"
    FORGED = "it has cause to refuse a delivery"


class AffectedRequest(Protocol):
    """What an effect can do to the request that it acts on."""

    @property
    def target(self) -> Target: ...

    def agent_message(self, content: Content) -> Message:
        """One for the request's task."""

    def artifact_updates(self, content: ArtifactContent, task: Task) -> list[ArtifactUpdate]:
        """Events for that task, which it does not take in."""

    def scope(self) -> Scope:
        """The variables of templates."""

    def now(self) -> float:
        """Seconds, on the agent's clock."""

    def sleep_until(self, deadline: float | None) -> None:
        """None is for ever. A reset ends it with an A2AError."""

    def note(self, text: str) -> None:
        """For the journal entry."""

    def finish(self) -> None:
        """Close the journal entry."""

    def step_task(self) -> None:
        """Move the request's task by one event."""

    def finish_task(self) -> None:
        """Run the request's task to its end, past any pause."""

    def expire_tokens(self) -> None:
        """Every access token that the agent has issued."""

    def switch(self, target: Any) -> None:
        """Change the agent's scenario."""


class Effect(Generic[S]):
    stacking: ClassVar[Stacking] = Stacking.ADDS
    misleads: Misleads | None = None
    is_for_webhooks: ClassVar[bool] = False
    """Whether its fault matches webhook deliveries without naming them."""

    def __init__(self, due: list[S], request: AffectedRequest) -> None:
        self.due = due
        """The settings of each fault of this kind that acts on the request, in the scenario's order."""
        self.request = request

    @staticmethod
    def validate(settings: S, place: Place) -> None:
        """At load. Raises Problem."""

    @staticmethod
    def can_act(settings: S, target: Target) -> bool:
        return True

    def before(self) -> Document | None:
        """A document that it returns, or an A2AError that it raises, takes the operation's place."""
        return None

    def events(self, events: Iterator[Streamed]) -> Iterator[Streamed]:
        """Asking for the next event is what moves the task."""
        return events

    def result(self, result: Any) -> Any:
        """Each result, event, card or webhook body, as JSON."""
        return result

    def envelope(self, envelope: bytes) -> bytes:
        """Each JSON-RPC reply, whole."""
        return envelope

    def frame(self, frame: Frame, written: bytes) -> bytes:
        """The bytes of one Server-Sent Event."""
        return written

    def event_as_sent(self, number: int, event: bytes) -> bytes:
        """For the journal: the JSON that shows what is left of this event of a stream, from 1."""
        return event

    def http(self, reply: Outgoing) -> Outgoing:
        return reply

    def message(self) -> None:
        """Just before a plain reply leaves over a binding that is not HTTP."""

    def deliveries(self, deliveries: list[Delivery]) -> list[Delivery]:
        """The POSTs that one event becomes."""
        return deliveries
