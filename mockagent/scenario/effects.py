"""Which requests each fault effect can act on. A fault passes over the others, and does not count them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mockagent.protocol.operations import GET_CARD, GET_TOKEN, OPERATIONS, WEBHOOK
from mockagent.protocol.wire import GRPC, JSONRPC, REST, WEBSOCKET
from mockagent.scenario import endpoints
from mockagent.scenario.errors import Place, Problem
from mockagent.scenario.schema import Delay, Drop, ErrorEffect, Fault, Scenario

PAGE = "a plain HTTP request"
_OVER_HTTP = (JSONRPC, REST, GET_CARD, PAGE)


class Target(NamedTuple):
    channel: str
    """A binding, GetAgentCard, Webhook or PAGE."""
    streams: bool = False


def target_of(operation: str | None, binding: str | None) -> Target:
    if operation in OPERATIONS and binding:
        return Target(binding, OPERATIONS[operation].streams)
    return Target(operation if operation in (GET_CARD, WEBHOOK) else PAGE)


def _delay(delay: Delay, target: Target) -> bool:
    return delay.before is not None or target.streams


def _error(error: ErrorEffect, target: Target) -> bool:
    return target.channel != WEBHOOK and (target.streams or not (error.after_events or error.sent_as == "event"))


def _drop(drop: Drop, target: Target) -> bool:
    if drop.after_events and not target.streams:
        return False
    if target.channel == GRPC:  # its library keeps the socket to itself
        return drop.after_bytes is None and (drop.how == "stall" or (drop.how == "close" and target.streams))
    return target.channel in _OVER_HTTP or (target.channel == WEBSOCKET and drop.after_bytes is None)


ACTS_ON: dict[str, Callable[[Any, Target], bool]] = {
    "switch": lambda _, target: True,
    "delay": _delay,
    "http": lambda _, target: target.channel in _OVER_HTTP,
    "error": _error,
    "drop": _drop,
    "sse": lambda _, target: target.streams and target.channel in (JSONRPC, REST),
    "patch": lambda _, target: target.channel not in (GRPC, PAGE),
    "webhook": lambda _, target: target.channel == WEBHOOK,
}


def effects_in(fault: Fault) -> list[str]:
    return [name for name in ACTS_ON if getattr(fault, name) is not None]


def operations_of(fault: Fault) -> list[str | None]:
    """The card, webhooks and tokens are affected only by name, and other pages (None) only by path."""
    if fault.when and fault.when.operation:
        return list(fault.when.operation)
    if fault.webhook or (fault.when and fault.when.state):
        return [WEBHOOK]
    return [*OPERATIONS, *([None] if fault.when and fault.when.path else [])]


def check_expressible(fault: Fault, scenario: Scenario, place: Place) -> None:
    """Refuse a fault that could never fire on a binding or an operation that it names."""
    (name,) = effects_in(fault)
    named_bindings = (fault.when and fault.when.binding) or []
    bindings = named_bindings or list(dict.fromkeys(each.binding for each in endpoints.served(scenario))) or [JSONRPC]
    wanted = operations_of(fault)

    def acts(some_operations: list[str | None], some_bindings: list[str]) -> bool:
        targets = (target_of(operation, binding) for operation in some_operations for binding in some_bindings)
        return any(ACTS_ON[name](getattr(fault, name), target) for target in targets)

    advice = "docs/faults.md lists what each effect can act on"
    for binding in named_bindings:
        if not acts([each for each in wanted if each in OPERATIONS] or wanted, [binding]):
            raise Problem((*place, name), f"{binding} cannot express this effect on these requests. {advice}")
    for operation in (fault.when and fault.when.operation) or []:
        if not acts([operation], bindings):
            over = "" if operation in (GET_CARD, WEBHOOK, GET_TOKEN) else f" over {' or '.join(bindings)}"
            raise Problem((*place, name), f"{operation}{over} cannot express this effect. {advice}")
    if not acts(wanted, bindings):
        raise Problem((*place, name), f"{' and '.join(bindings)} cannot express this effect. {advice}")
    if fault.when and fault.when.state and wanted != [WEBHOOK]:
        raise Problem((*place, "when", "state"), f"applies only to the operation {WEBHOOK}")
