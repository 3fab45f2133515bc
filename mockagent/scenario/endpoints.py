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
    path = interface.path or wire.BINDINGS[binding].default_path
    return Endpoint(binding, path, interface.tenant, interface.url)


def advertised(scenario: Scenario) -> list[Endpoint]:
    interfaces = scenario.interfaces or _DEFAULT_INTERFACES
    return [_endpoint(interface) for interface in interfaces]


def served(scenario: Scenario) -> list[Endpoint]:
    listed = advertised(scenario)
    alive = scenario.actual.interfaces
    if alive is None:
        return listed
    endpoints = [endpoint for endpoint in listed if endpoint.binding in alive]
    listed_bindings = {endpoint.binding for endpoint in listed}
    for binding in alive:
        if binding not in listed_bindings:
            endpoints.append(_endpoint(Interface(binding=binding)))
    return endpoints
