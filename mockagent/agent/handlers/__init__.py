"""One function for each operation.

A handler takes a request that has been admitted, and its `HandlerContext`. It returns an `Outcome` or raises A2AError.
It never waits, and never sees the journal or the faults: where the answer takes time, it returns a stream or a pending
result for the pipeline to follow. A `Page` is the same for a plain HTTP reply, such as the card.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Call
from mockagent.agent.card.publisher import Freshness, Publisher
from mockagent.agent.dependencies import Dependencies
from mockagent.agent.sources.clock import Clock
from mockagent.agent.state.rule_counts import RuleCounts
from mockagent.agent.state.state import State
from mockagent.agent.tasks import Pending, Stream, Subscription
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import Document
from mockagent.protocol.model import Message
from mockagent.protocol.requests import Result
from mockagent.scenario.matcher import Conversation
from mockagent.scenario.schema import Rule, Scenario, When


class AnsweringFunction(NamedTuple):
    """A test's own code, which is tried before the rules."""

    when: When
    make_rule: Callable[[Message, Scenario, Callable[[], None]], Rule | None]
    """It calls its last argument if the function takes long."""


class HandlerContext(Struct, frozen=True, kw_only=True):
    call: Call
    owner: str | None
    """Whose tasks it may see."""
    state: State
    behaviour: Behaviour
    rule_counts: RuleCounts
    publisher: Publisher
    freshness: Freshness
    clock: Clock
    dependencies: Dependencies
    functions: Sequence[AnsweringFunction]
    as_sent: Callable[[Any], Any]
    """Gives what the faults make of some JSON, which is the same object if they leave it alone."""
    show_as_waiting: Callable[[], None]
    """Lets a test see the request before it has an answer."""


class Outcome(Struct, frozen=True):
    value: Result | Stream | Pending | A2AError
    task_id: str | None = None
    reply: Message | None = None
    """The direct reply to a message, which the value holds."""
    rule: int | None = None
    note: str | None = None
    subscription: Subscription | None = None
    """A push config to start delivering to, once the client has the reply."""
    headers: Sequence[tuple[str, str]] = ()
    """For a binding that has HTTP headers."""
    conversation: Conversation | None = None
    """What was known of a message's conversation."""


Page = Callable[[HandlerContext], Document]
