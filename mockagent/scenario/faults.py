"""Which effect a fault has, and which requests it can act on. It passes over the others, and does not count them."""

from typing import Any

from mockagent.protocol import wire
from mockagent.protocol.operations import GET_CARD, GET_TOKEN, OPERATIONS, WEBHOOK
from mockagent.protocol.shapes import fields_of
from mockagent.protocol.wire import Can
from mockagent.scenario import endpoints
from mockagent.scenario.effects import Effect, Target
from mockagent.scenario.errors import Place, Problem, exactly_one
from mockagent.scenario.keys import note
from mockagent.scenario.schema import Fault, Scenario

EFFECTS: dict[str, type[Effect[Any]]] = {
    field.name: effect for field in fields_of(Fault).values() if (effect := note(field.shape.notes, type))
}
"""By their keys, in the order in which they act."""

_PAGE = Target(Can.HTTP | Can.BREAK)
_OTHER_TARGETS: dict[str | None, Target] = {
    GET_CARD: Target(_PAGE.can | Can.JSON),
    WEBHOOK: Target(Can.JSON, is_webhook=True),
}


def target_of(operation: str | None, binding: str | None, is_unknown_method: bool = False) -> Target:
    if is_unknown_method and binding:
        return Target(wire.BINDINGS[binding].can)
    if operation in OPERATIONS and binding:
        return Target(wire.BINDINGS[binding].can, OPERATIONS[operation].streams)
    return _OTHER_TARGETS.get(operation, _PAGE)


def effects_in(fault: Fault) -> list[str]:
    return [name for name in EFFECTS if getattr(fault, name) is not None]


def operations_of(fault: Fault) -> list[str | None]:
    """The card, webhooks and tokens are affected only by name, and other pages (None) only by path."""
    if fault.when and fault.when.operation:
        return list(fault.when.operation)
    if EFFECTS[effects_in(fault)[0]].is_for_webhooks or (fault.when and fault.when.state):
        return [WEBHOOK]
    return [*OPERATIONS, *([None] if fault.when and fault.when.path else [])]


def check(fault: Fault, scenario: Scenario, place: Place) -> None:
    """Refuse a fault with bad settings, or one that could never fire on a binding or an operation that it names."""
    exactly_one(effects_in(fault), EFFECTS, place)
    (name,) = effects_in(fault)
    EFFECTS[name].check(getattr(fault, name), (*place, name))
    named_bindings = (fault.when and fault.when.binding) or []
    bindings = (
        named_bindings or list(dict.fromkeys(each.binding for each in endpoints.served(scenario))) or [wire.JSONRPC]
    )
    wanted = operations_of(fault)

    def acts(some_operations: list[str | None], some_bindings: list[str]) -> bool:
        targets = (target_of(operation, binding) for operation in some_operations for binding in some_bindings)
        return any(EFFECTS[name].can_act(getattr(fault, name), target) for target in targets)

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
    if fault.when and fault.when.state and not set(wanted) <= {WEBHOOK, *OPERATIONS}:
        raise Problem((*place, "when", "state"), f"applies only to {WEBHOOK}, and to operations that name a task")
