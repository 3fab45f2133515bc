"""`registry`: which agents can do something, answered from their cards alone."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Literal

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


def _with_plus(wanted: str) -> str:
    """An unescaped plus in a query arrives as a space."""
    return wanted.replace(" ", "+")


def _has_flag(name: str, card: Json, wanted: str) -> bool:
    claimed: bool = card["capabilities"].get(name, False)
    return claimed == flag_parameter(name, wanted)


def _has_mode(direction: Literal["Input", "Output"], card: Json, wanted: str) -> bool:
    return media.any_overlap([_with_plus(wanted)], fields.modes_of(card, direction))


def _has_extension(card: Json, wanted: str) -> bool:
    return wanted in fields.extensions_of(card)


def _has_skill(card: Json, wanted: str) -> bool:
    return any(skill.get("id") == wanted for skill in card.get("skills", []))


def _has_tag(card: Json, wanted: str) -> bool:
    return any(wanted in skill.get("tags", []) for skill in card.get("skills", []))


def _has_interface(key: str, card: Json, wanted: str) -> bool:
    listed = [fold(interface[key]) for interface in card["supportedInterfaces"]]
    return fold(_with_plus(wanted)) in listed


FILTERS: dict[str, Filter] = {
    **{flag: partial(_has_flag, flag) for flag in FLAGS},
    "inputMode": partial(_has_mode, "Input"),
    "outputMode": partial(_has_mode, "Output"),
    "extension": _has_extension,
    "skill": _has_skill,
    "tag": _has_tag,
    "binding": partial(_has_interface, "protocolBinding"),
    "version": partial(_has_interface, "protocolVersion"),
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
            flag_parameter(name, value)  # refuses a bad value, even if no card gets as far as this filter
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
