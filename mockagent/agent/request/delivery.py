"""The way of one event to a webhook: through the fault stage, and into the journal."""

import hashlib
import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from msgspec import Raw

from mockagent.agent.call.call import Call
from mockagent.agent.call.waiter import ClientGone
from mockagent.agent.card import signing
from mockagent.agent.request.exchange import Exchange
from mockagent.agent.state.state import State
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
    about = state.tasks.about(config.task_id)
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
        message=about.turn.message if about else None,
        task_id=config.task_id,
        state=dialect.notified_state(streamed),
    )
    first = Exchange(agent, call, state)
    try:
        first.pass_faults()
        effects = first.effects
        edited = effects.events(iter([streamed]))
        payloads = [each.rewrite(call.sent if each is streamed else dialect.notification(each)) for each in edited]
        bodies = [dumps(effects.result(payload)) for payload in payloads]
        signs = first.served.behaviour.scenario.webhooks.sign
        deliveries = effects.deliveries(
            [Delivery(_signed(headers, body, agent) if signs else headers, body) for body in bodies]
        )
        if not deliveries:
            first.note("not sent")
        for number, delivery in enumerate(deliveries):
            exchange = Exchange(agent, call, state) if number else first
            exchange.entry.faults, exchange.observed.misled = first.entry.faults, effects.misleads
            _send(exchange, delivery, post)
    except ClientGone:  # its config was deleted during a delay
        first.note("not sent")
    except Exception as error:
        first.record_error(error)
    finally:
        first.finish()


def _signed(headers: dict[str, str], body: bytes, agent: "Agent") -> dict[str, str]:
    """As agents built on the samples of protocol 0.2 do it."""
    claims = {"iat": agent.clock.millis() // 1000, "request_body_sha256": hashlib.sha256(body).hexdigest()}
    return headers | {"Authorization": f"Bearer {signing.jwt(claims)}"}


def challenge(registration: Registration, get: Callable[[str], tuple[int, bytes]]) -> bool:
    """Whether the receiver echoes a token. The GET is journalled, with no operation, and meets no fault."""
    agent, state, made_by, subscription = registration
    token, url = secrets.token_hex(16), urlsplit(subscription.config.url)
    target = url._replace(query=f"{url.query}&validationToken={token}".lstrip("&")).geturl()
    call = Call(method="GET", path=target, base=made_by.base, headers={}, query={}, waiter=subscription.waiter)
    exchange, is_echoed = Exchange(agent, call, state), False
    try:
        exchange.entry.status, body = get(target)
        is_echoed = 200 <= exchange.entry.status < 300 and body.strip() == token.encode()
    except DeliveryError as error:
        exchange.entry.error = {"code": None, "name": error.name, "message": str(error)}
    exchange.note(f"a webhook's challenge, which was {'echoed' if is_echoed else 'not echoed'}")
    exchange.finish()
    return is_echoed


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
