"""The way of one event to a webhook: through the fault stage, and into the journal."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Raw

from mockagent.agent.request.call import Call
from mockagent.agent.request.exchange import Exchange
from mockagent.agent.request.waiter import ClientGone
from mockagent.agent.state import State
from mockagent.agent.tasks import Subscription
from mockagent.protocol.http import Delivery
from mockagent.protocol.jsontext import dumps
from mockagent.protocol.model import Streamed
from mockagent.protocol.operations import WEBHOOK

if TYPE_CHECKING:
    from mockagent.agent.agent import Agent

Post = Callable[[Delivery], int]
"""Gives the reply's status. Raises DeliveryError."""


class DeliveryError(Exception):
    """A webhook got no HTTP reply."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


class Registration(NamedTuple):
    """A push config, and the request that made it."""

    agent: "Agent"
    state: State
    call: Call
    subscription: Subscription


def deliver(registration: Registration, streamed: Streamed, headers: dict[str, str], post: Post) -> None:
    """Each POST has a journal entry of its own."""
    agent, state, made_by, subscription = registration
    dialect, config = made_by.dialect, subscription.config
    call = Call(
        method="POST",
        path=config.url,
        base=made_by.base,
        headers=_lower(headers),
        query={},
        waiter=subscription.waiter,
        operation=WEBHOOK,
        version=dialect.version,
        dialect=dialect,
        sent=dialect.notification(streamed),
        message=state.tasks.about(config.task_id)[1],
        task_id=config.task_id,
        state=dialect.notified_state(streamed),
    )
    first = Exchange(agent, call, state)
    try:
        first.pass_faults()
        effects = first.effects
        bodies = [
            call.sent if each is streamed else dialect.notification(each) for each in effects.events(iter([streamed]))
        ]
        deliveries = effects.deliveries([Delivery(headers, dumps(effects.result(body))) for body in bodies])
        for number, delivery in enumerate(deliveries):
            exchange = Exchange(agent, call, state) if number else first
            exchange.entry.faults, exchange.seen.misled = first.entry.faults, effects.misleads
            _send(exchange, delivery, post)
    except ClientGone:  # its config was deleted during a delay
        first.note("not sent")
    except Exception as error:
        first.record_error(error)
    finally:
        first.finish()


def _send(exchange: Exchange, delivery: Delivery, post: Post) -> None:
    entry = exchange.entry
    entry.headers, entry.request = _lower(delivery.headers), Raw(delivery.body)
    exchange.publish()
    try:
        if delivery.is_omitted:
            exchange.note("not sent")
        else:
            entry.status = post(delivery)
    except DeliveryError as error:
        entry.error = {"code": None, "name": error.name, "message": str(error)}
    exchange.finish()


def _lower(headers: dict[str, str]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items()}
