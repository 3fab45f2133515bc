"""`registry`: which agents can do something, answered from their cards alone."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from flask import Blueprint, Response, request
from msgspec.structs import replace

from mockagent.agent.agent import Agent
from mockagent.control.context import base_of, current_context
from mockagent.control.replies import flag_parameter, json_reply, only_parameters
from mockagent.errors import ScenarioError
from mockagent.protocol import card as fields
from mockagent.protocol import media
from mockagent.protocol.any_card import understand
from mockagent.protocol.jsontext import Json, fold, loads
from mockagent.protocol.operations import CAPABILITIES
from mockagent.scenario.errors import TemplateError

routes = Blueprint("registry", __name__)

Filter = Callable[[Json, str], bool]
FLAGS = [capability.flag for capability in CAPABILITIES]


def _flag(name: str) -> Filter:
    return lambda card, wanted: card["capabilities"].get(name, False) == flag_parameter(name, wanted)


def _interface(key: str) -> Filter:
    # An unescaped plus in a query arrives as a space.
    return lambda card, wanted: (
        fold(wanted.replace(" ", "+")) in [fold(each[key]) for each in card["supportedInterfaces"]]
    )


FILTERS: dict[str, Filter] = {
    **{flag: _flag(flag) for flag in FLAGS},
    "inputMode": lambda card, wanted: media.any_overlap([wanted.replace(" ", "+")], fields.modes_of(card, "Input")),
    "outputMode": lambda card, wanted: media.any_overlap([wanted.replace(" ", "+")], fields.modes_of(card, "Output")),
    "extension": lambda card, wanted: wanted in fields.extensions_of(card),
    "skill": lambda card, wanted: any(skill.get("id") == wanted for skill in card.get("skills", [])),
    "tag": lambda card, wanted: any(wanted in skill.get("tags", []) for skill in card.get("skills", [])),
    "binding": _interface("protocolBinding"),
    "version": _interface("protocolVersion"),
}


def _agents() -> Iterator[Agent]:
    """The running agents, then each scenario as it would run. Asking makes no agent."""
    fleet = current_context().fleet
    only_planning = replace(fleet.dependencies, grpc_port=current_context().planned_grpc_port)
    running = {agent.id: agent for agent in fleet}
    yield from running.values()
    for name in fleet.dependencies.loader.names():
        if name not in running:
            with suppress(ScenarioError):  # a broken file, or a missing extra: it could not be served
                yield Agent(name, fleet.dependencies.loader.load_name(name), only_planning)


@routes.get("/registry")
def query() -> Response:
    only_parameters(FILTERS)
    wanted = list(request.args.items(multi=True))
    for name, value in wanted:
        if name in FLAGS:
            flag_parameter(name, value)
    found = []
    for agent in _agents():
        base = base_of(agent)
        with suppress(TemplateError):
            card = loads(agent.card(base))
            understood = understand(card)
            if all(FILTERS[name](understood, value) for name, value in wanted):
                current_context().fleet.card_was_listed(agent.id)
                found.append({"id": agent.id, "url": base.url, "card": card})
    return json_reply({"agents": found})
