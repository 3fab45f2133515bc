"""From an operation's name to the function that performs it."""

from collections.abc import Callable
from typing import Any

from mockagent.agent.handlers import HandlerContext, Outcome, push, queries, send
from mockagent.protocol import operations as names

HANDLERS: dict[str | None, Callable[[Any, HandlerContext], Outcome]] = {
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
    names.GET_EXTENDED_CARD: queries.get_extended_card,
}
