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
from mockagent.scenario.schema import Fault, Scenario, When


def _effects_by_key() -> dict[str, type[Effect[Any]]]:
    effects = {}
    for field in fields_of(Fault).values():
        if effect := note(field.shape.notes, type):
            effects[field.name] = effect
    return effects


EFFECTS = _effects_by_key()
"""By their keys, in the order in which they act."""

_ALWAYS = When()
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
    when = fault.when or _ALWAYS
    if when.operation:
        return list(when.operation)
    name = effects_in(fault)[0]
    if EFFECTS[name].is_for_webhooks or when.state:
        return [WEBHOOK]
    if when.path:
        return [*OPERATIONS, None]
    return list(OPERATIONS)


def operations_reached(scenario: Scenario) -> list[str]:
    """Those that some fault of the scenario can act on."""
    reached = []
    for fault in scenario.faults:
        for operation in operations_of(fault):
            if operation and _can_act_on_any(fault, [operation], _served_bindings(scenario)):
                reached.append(operation)
    return list(dict.fromkeys(reached))


def validate(fault: Fault, scenario: Scenario, place: Place) -> None:
    """Refuse a fault with bad settings, or one that could never fire on a binding or an operation that it names."""
    exactly_one(effects_in(fault), EFFECTS, place)
    (name,) = effects_in(fault)
    EFFECTS[name].validate(getattr(fault, name), (*place, name))
    _validate_reach(fault, scenario, (*place, name))
    if fault.when and fault.when.state:
        if not set(operations_of(fault)) <= {WEBHOOK, *OPERATIONS}:
            raise Problem((*place, "when", "state"), f"applies only to {WEBHOOK}, and to operations that name a task")


def _validate_reach(fault: Fault, scenario: Scenario, place: Place) -> None:
    when = fault.when or _ALWAYS
    bindings = when.binding or _served_bindings(scenario)
    operations = operations_of(fault)
    a2a_operations: list[str | None] = [operation for operation in operations if operation in OPERATIONS]
    advice = "docs/faults.md lists what each effect can act on"
    for binding in when.binding or ():
        if not _can_act_on_any(fault, a2a_operations or operations, [binding]):
            raise Problem(place, f"{binding} cannot express this effect on these requests. {advice}")
    for operation in when.operation or ():
        if not _can_act_on_any(fault, [operation], bindings):
            subject = operation
            if operation not in (GET_CARD, WEBHOOK, GET_TOKEN):
                subject += f" over {' or '.join(bindings)}"
            raise Problem(place, f"{subject} cannot express this effect. {advice}")
    if not _can_act_on_any(fault, operations, bindings):
        raise Problem(place, f"{' and '.join(bindings)} cannot express this effect. {advice}")


def _served_bindings(scenario: Scenario) -> list[str]:
    bindings = [endpoint.binding for endpoint in endpoints.served(scenario)]
    if not bindings:
        return [wire.JSONRPC]
    return list(dict.fromkeys(bindings))


def _can_act_on_any(fault: Fault, operations: list[str | None], bindings: list[str]) -> bool:
    (name,) = effects_in(fault)
    settings = getattr(fault, name)
    for operation in operations:
        for binding in bindings:
            if EFFECTS[name].can_act(settings, target_of(operation, binding)):
                return True
    return False
