"""From an operation's name to the function that performs it."""

from collections.abc import Callable
from typing import Any

from mockagent.agent.auth import schemes as auth
from mockagent.agent.handlers import push, queries, send
from mockagent.agent.request import checks
from mockagent.agent.request.exchange import Exchange, Outcome
from mockagent.protocol import errors, requests
from mockagent.protocol import operations as names
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json


def perform(exchange: Exchange) -> Outcome:
    checks.admit(exchange)
    return _HANDLERS[exchange.call.operation](exchange, exchange.call.request)


def _get_extended_card(exchange: Exchange, request: requests.Request) -> Json:
    if exchange.behaviour.extended_card is None:
        message = "This agent declares an extended card but has none configured. Use the public card."
        raise A2AError(errors.EXTENDED_CARD_NOT_CONFIGURED, message)
    auth.require_identity(exchange)
    return exchange.publisher.build(exchange.behaviour.extended_card, exchange.call.base)


_HANDLERS: dict[str | None, Callable[[Exchange, Any], Outcome]] = {
    names.SEND: send.send,
    names.SEND_STREAMING: send.send,
    names.GET_TASK: queries.get_task,
    names.LIST_TASKS: queries.list_tasks,
    names.CANCEL: queries.cancel_task,
    names.SUBSCRIBE: queries.subscribe,
    names.CREATE_CONFIG: push.create_config,
    names.GET_CONFIG: push.get_config,
    names.LIST_CONFIGS: push.list_configs,
    names.DELETE_CONFIG: push.delete_config,
    names.GET_EXTENDED_CARD: _get_extended_card,
}
