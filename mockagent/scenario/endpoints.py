"""Where a scenario's interfaces are: those that its card lists, and those that answer."""

from typing import NamedTuple

from mockagent.protocol import wire
from mockagent.scenario.schema import Interface, Scenario

_DEFAULT_INTERFACES = (Interface(binding=wire.JSONRPC), Interface(binding=wire.REST))


class Endpoint(NamedTuple):
    binding: str
    path: str
    tenant: str
    url: str | None
    """A template to advertise in place of the real URL."""


def _endpoint(interface: Interface) -> Endpoint:
    binding = interface.binding or wire.JSONRPC
    return Endpoint(binding, interface.path or wire.BINDINGS[binding].default_path, interface.tenant, interface.url)


def advertised(scenario: Scenario) -> list[Endpoint]:
    return [_endpoint(each) for each in scenario.interfaces or _DEFAULT_INTERFACES]


def served(scenario: Scenario) -> list[Endpoint]:
    listed, alive = advertised(scenario), scenario.actual.interfaces
    if alive is None:
        return listed
    unlisted = [binding for binding in alive if all(each.binding != binding for each in listed)]
    return [each for each in listed if each.binding in alive] + [_endpoint(Interface(binding=b)) for b in unlisted]
