"""The checks that span several keys. They run on the whole scenario, after `extends`."""

from collections.abc import Iterator

from mockagent.protocol import card as fields
from mockagent.protocol import dialects, operations, states, wire
from mockagent.protocol.jsontext import Json
from mockagent.scenario import cards, faults
from mockagent.scenario.content import check_content
from mockagent.scenario.errors import Place, Problem, exactly_one, suggest
from mockagent.scenario.schema import Rule, Scenario, Step
from mockagent.scenario.values import url_path

SCHEME_NEEDS = {fields.API_KEY: ("location", "name"), fields.HTTP_AUTH: ("scheme",)}


def check(scenario: Scenario) -> None:
    """Raises Problem."""
    card, extended = cards.public_card(scenario), cards.extended_card(scenario)
    _check_card(card, ("card",))
    if extended:
        _check_card(extended, ("extendedCard",))
    for name in scenario.credentials:
        _check_scheme_name(name, card.get("securitySchemes") or cards.DEFAULT_SCHEMES, ("credentials", name))
    _check_interfaces(scenario)
    skills = [skill["id"] for each in (card, extended or card) for skill in each["skills"]]
    for index, rule in enumerate(scenario.rules):
        _check_rule(rule, dict.fromkeys(skills), ("rules", index))
    for index, fault in enumerate(scenario.faults):
        faults.check(fault, scenario, ("faults", index))
    for path, route in scenario.routes.items():
        try:
            check_path(url_path(path), ("routes", path))
        except ValueError as error:
            raise Problem(("routes", path), str(error)) from None
        route.check(("routes", path))
    for index, point in enumerate(scenario.exercises or ()):
        if not isinstance(point, str) and (point.memory or point.turn):
            raise Problem(("exercises", index), "can see only the request, and not memory or turn. Match on its fields")
    if scenario.discovery.sign and scenario.discovery.card is not None:
        raise Problem(("discovery", "sign"), "cannot sign discovery.card, which is served verbatim. Use card")


def doubts(scenario: Scenario) -> Iterator[Problem]:
    """What loads, but is probably not what its author meant."""
    for key, card in (("card", scenario.card), ("extendedCard", scenario.extended_card or {})):
        for name, scheme in card.get("securitySchemes", {}).items():
            if len(flows := scheme.get(fields.OAUTH2, {}).get("flows", {})) > 1:
                message = f"has {' and '.join(flows)}, but a 1.0 client reads only one. Declare a scheme for each"
                yield Problem((key, "securitySchemes", name, fields.OAUTH2, "flows"), message)


def _check_scheme_name(name: str, schemes: Json, place: Place) -> None:
    if name not in schemes:
        advice = suggest(name, schemes) if schemes else "Declare it there."
        raise Problem(place, f'"{name}" is not in card.securitySchemes. {advice}')


def _check_card(card: Json, place: Place) -> None:
    schemes = card.get("securitySchemes", {})
    kinds = fields.Scheme.__struct_encode_fields__
    for name, scheme in schemes.items():
        here = (*place, "securitySchemes", name)
        exactly_one([kind for kind in kinds if kind in scheme], kinds, here)
        kind, settings = fields.scheme_parts(scheme)
        for key in SCHEME_NEEDS.get(kind, ()):
            if not settings.get(key):
                raise Problem((*here, kind), f'needs "{key}"')
    holders = [(card, place), *((skill, (*place, "skills", i)) for i, skill in enumerate(card["skills"]))]
    for holder, here in holders:
        for index, requirement in enumerate(fields.requirements_of(holder)):
            for name in requirement:
                _check_scheme_name(name, schemes, (*here, "securityRequirements", index))
    for index, extension in enumerate(card["capabilities"].get("extensions", [])):
        if not extension.get("uri"):
            raise Problem((*place, "capabilities", "extensions", index), 'needs "uri"')


def _check_interfaces(scenario: Scenario) -> None:
    for index, interface in enumerate(scenario.interfaces or ()):
        place = ("interfaces", index)
        if interface.binding is None:
            raise Problem(place, 'needs "binding"')
        if not set(dialects.SPOKEN_OVER[interface.binding]) & set(scenario.versions):
            needed = dialects.SPOKEN_OVER[interface.binding][0]
            raise Problem(
                place, f'{interface.binding} is served for protocol {needed} only. Add "{needed}" to versions'
            )
        if interface.binding == wire.GRPC and interface.path:
            raise Problem((*place, "path"), "gRPC has a port and no path. Use --grpc-port, or advertise a url")
        check_path(interface.path or "", (*place, "path"))
    for index, path in enumerate(scenario.discovery.card_paths):
        check_path(path, ("discovery", "paths", index))


def is_reserved(path: str) -> bool:
    return path.split("/")[1:2] in (["_mock"], ["agents"]) or path == "/registry"


def check_path(path: str, place: Place) -> None:
    if is_reserved(path):
        raise Problem(place, f"{path} belongs to the server. Use a path outside /_mock, /agents and /registry")


def _check_rule(rule: Rule, skills: dict[str, None], place: Place) -> None:
    answers = ("reply", "error", "steps")
    if given := [name for name in answers if getattr(rule, name) is not None]:
        exactly_one(given, answers, place)
    if rule.skill is not None and rule.skill not in skills:
        raise Problem((*place, "skill"), f'the card has no skill "{rule.skill}". {suggest(rule.skill, skills)}')
    if rule.when and any(name not in operations.SENDS for name in rule.when.operation or ()):
        message = f"a rule answers only {' and '.join(operations.SENDS)}. For another operation, use a fault"
        raise Problem((*place, "when", "operation"), message)
    if rule.when and rule.when.state:
        raise Problem((*place, "when", "state"), "applies only to a fault")
    if rule.error:
        rule.error.check((*place, "error"))
    if rule.reply:
        check_content(rule.reply, (*place, "reply"), needed=True)
    if rule.task_metadata and (rule.reply or rule.error):
        raise Problem((*place, "taskMetadata"), "needs a task, which reply and error do not make. Use steps")
    final = None
    for index, step in enumerate(rule.steps or ()):
        if final:
            raise Problem((*place, "steps", index), f"can never run, because the task is {final} by then")
        _check_step(step, (*place, "steps", index))
        if step.rules and index + 1 < len(rule.steps or ()):
            message = "can never run, because the rules of the step before answer the follow-up. Move it into them"
            raise Problem((*place, "steps", index + 1), message)
        for number, nested in enumerate(step.rules or ()):
            _check_rule(nested, skills, (*place, "steps", index, "rules", number))
        final = states.short(step.status) if step.status in states.FINAL else None


def _check_step(step: Step, place: Place) -> None:
    kinds = ("status", "artifact", "wait", "hold")
    exactly_one([kind for kind in kinds if getattr(step, kind)], kinds, place)
    for key, value in (("rules", step.rules), ("keepOpen", step.keep_open)):
        if value is not None and step.status not in states.INTERRUPTED:
            raise Problem(
                (*place, key), "needs a step that interrupts. Give it status: input-required or auth-required"
            )
    if step.event_metadata and (step.wait or step.hold):
        raise Problem(
            (*place, "eventMetadata"), "needs an event, and a pause has none. Put it on a status or an artifact"
        )
    if step.status:
        check_content(step, place, needed=False)
    elif step.has_content or step.extensions or step.reference_task_ids:
        raise Problem(place, "has content but no status. Put it under artifact, or beside a status")
    if artifact := step.artifact:
        check_content(artifact, (*place, "artifact"), needed=False)
        parts = artifact.parts or [artifact]
        if artifact.chunks > 1 and len(parts) == 1 and parts[0].contents in (["data"], ["url"]):
            raise Problem((*place, "artifact", "chunks"), "can split text, raw or several parts, and no other")
