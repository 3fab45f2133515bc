"""The validation that spans several keys. It runs on the whole scenario, after `extends`."""

from collections.abc import Iterator

from msgspec import UNSET

from mockagent.protocol import card as fields
from mockagent.protocol import dialects, operations, states, wire
from mockagent.protocol.jsontext import Json
from mockagent.scenario import cards, faults, patches, preset_tasks
from mockagent.scenario.content import ArtifactContent, validate_content
from mockagent.scenario.errors import Place, Problem, exactly_one, suggest
from mockagent.scenario.schema import Interface, Route, Rule, Scenario, Step, TurnContent, When
from mockagent.scenario.values import url_path

SCHEME_NEEDS = {fields.API_KEY: ("location", "name"), fields.HTTP_AUTH: ("scheme",)}
_MOST_OTHERS = 16


def validate(scenario: Scenario) -> None:
    """Raises Problem."""
    card = cards.public_card(scenario)
    extended = cards.extended_card(scenario)
    _validate_card(card, ("card",))
    if extended:
        _validate_card(extended, ("extendedCard",))
    schemes = card.get("securitySchemes") or cards.DEFAULT_SCHEMES
    for name in scenario.credentials:
        _validate_scheme_name(name, schemes, ("credentials", name))
    _validate_interfaces(scenario)
    skills = list(card["skills"])
    if extended:
        skills += extended["skills"]
    skill_ids = dict.fromkeys(skill["id"] for skill in skills)
    for index, rule in enumerate(scenario.rules):
        _validate_rule(rule, skill_ids, ("rules", index))
    for index, fault in enumerate(scenario.faults):
        faults.validate(fault, scenario, ("faults", index))
    for path, route in scenario.routes.items():
        _validate_route(path, route)
    for index, point in enumerate(scenario.exercises or ()):
        if not isinstance(point, str) and (point.memory or point.turn):
            raise Problem(("exercises", index), "can see only the request, and not memory or turn. Match on its fields")
    preset_tasks.validate(scenario.tasks)
    patches.validate(scenario.discovery.patch, ("discovery", "patch"))
    for index, turn in enumerate(scenario.turns or ()):
        _validate_turn(turn, ("turns", index))
    _validate_others(scenario)
    if scenario.discovery.sign and scenario.discovery.card is not None:
        raise Problem(("discovery", "sign"), "cannot sign discovery.card, which is served verbatim. Use card")


def doubts(scenario: Scenario) -> Iterator[Problem]:
    """What loads, but is probably not what its author meant."""
    for key, card in (("card", scenario.card), ("extendedCard", scenario.extended_card or {})):
        for name, scheme in card.get("securitySchemes", {}).items():
            flows = scheme.get(fields.OAUTH2, {}).get("flows", {})
            if len(flows) > 1:
                message = f"has {' and '.join(flows)}, but a 1.0 client reads only one. Declare a scheme for each"
                yield Problem((key, "securitySchemes", name, fields.OAUTH2, "flows"), message)


def _validate_turn(turn: TurnContent, place: Place) -> None:
    validate_content(turn, place, needed=True)
    if turn.extensions or turn.reference_task_ids:
        raise Problem(place, "can have only parts, metadata and cancelAfter. The rest is the client's to write")


def _validate_others(scenario: Scenario) -> None:
    if scenario.together and not scenario.others:
        raise Problem(("together",), "needs more users. List them under others")
    if len(scenario.others) > _MOST_OTHERS:
        raise Problem(("others",), f"has more than {_MOST_OTHERS} users. Use fewer")
    said = {turn.text for turn in scenario.turns or ()}
    for index, other in enumerate(scenario.others):
        if not other.turns:
            raise Problem(("others", index), 'needs "turns"')
        if other.token not in (None, UNSET):
            raise Problem(("others", index, "token"), "can only be null, for no credential. Leave it out to get one")
        for number, turn in enumerate(other.turns):
            place = ("others", index, "turns", number)
            _validate_turn(turn, place)
            if turn.text and turn.text in said and other.agent is None:
                raise Problem(place, "is what another user says. One agent's users are told apart by text: reword it")
        said |= {turn.text for turn in other.turns if other.agent is None}


def _validate_route(path: str, route: Route) -> None:
    place = ("routes", path)
    try:
        validate_path(url_path(path), place)
    except ValueError as error:
        raise Problem(place, str(error)) from None
    route.validate(place)


def _validate_scheme_name(name: str, schemes: Json, place: Place) -> None:
    if name in schemes:
        return
    advice = "Declare it there."
    if schemes:
        advice = suggest(name, schemes)
    raise Problem(place, f'"{name}" is not in card.securitySchemes. {advice}')


def _validate_card(card: Json, place: Place) -> None:
    schemes = card.get("securitySchemes", {})
    for name, scheme in schemes.items():
        _validate_scheme(scheme, (*place, "securitySchemes", name))
    _validate_requirements(card, schemes, place)
    for index, skill in enumerate(card["skills"]):
        _validate_requirements(skill, schemes, (*place, "skills", index))
    for index, extension in enumerate(card["capabilities"].get("extensions", [])):
        if not extension.get("uri"):
            raise Problem((*place, "capabilities", "extensions", index), 'needs "uri"')


def _validate_scheme(scheme: Json, place: Place) -> None:
    kinds = fields.Scheme.__struct_encode_fields__
    given = [kind for kind in kinds if kind in scheme]
    exactly_one(given, kinds, place)
    kind, settings = fields.scheme_parts(scheme)
    for key in SCHEME_NEEDS.get(kind, ()):
        if not settings.get(key):
            raise Problem((*place, kind), f'needs "{key}"')


def _validate_requirements(holder: Json, schemes: Json, place: Place) -> None:
    for index, requirement in enumerate(fields.requirements_of(holder)):
        for name in requirement:
            _validate_scheme_name(name, schemes, (*place, "securityRequirements", index))


def _validate_interfaces(scenario: Scenario) -> None:
    for index, interface in enumerate(scenario.interfaces or ()):
        _validate_interface(interface, scenario.versions, ("interfaces", index))
    for index, path in enumerate(scenario.discovery.card_paths):
        validate_path(path, ("discovery", "paths", index))


def _validate_interface(interface: Interface, versions: list[str], place: Place) -> None:
    if interface.binding is None:
        raise Problem(place, 'needs "binding"')
    spoken = dialects.SPOKEN_OVER[interface.binding]
    if set(spoken).isdisjoint(versions):
        needed = spoken[0]
        raise Problem(place, f'{interface.binding} is served for protocol {needed} only. Add "{needed}" to versions')
    if interface.binding == wire.GRPC and interface.path:
        raise Problem((*place, "path"), "gRPC has a port and no path. Use --grpc-port, or advertise a url")
    validate_path(interface.path or "", (*place, "path"))


def is_reserved(path: str) -> bool:
    if path == "/registry":
        return True
    segments = path.split("/")
    return len(segments) > 1 and segments[1] in ("_mock", "agents")


def validate_path(path: str, place: Place) -> None:
    if is_reserved(path):
        raise Problem(place, f"{path} belongs to the server. Use a path outside /_mock, /agents and /registry")


def _validate_rule(rule: Rule, skills: dict[str, None], place: Place) -> None:
    answers = ("reply", "error", "steps")
    given = [name for name in answers if getattr(rule, name) is not None]
    if given:
        exactly_one(given, answers, place)
    if given and rule.unexpected:
        raise Problem((*place, "unexpected"), f"refuses the message itself. Remove it, or remove {given[0]}")
    if rule.skill is not None and rule.skill not in skills:
        raise Problem((*place, "skill"), f'the card has no skill "{rule.skill}". {suggest(rule.skill, skills)}')
    if rule.when:
        _validate_rule_matcher(rule.when, (*place, "when"))
    if rule.error:
        rule.error.validate((*place, "error"))
    if rule.reply:
        validate_content(rule.reply, (*place, "reply"), needed=True)
    if rule.task_metadata and (rule.reply or rule.error):
        raise Problem((*place, "taskMetadata"), "needs a task, which reply and error do not make. Use steps")
    for index, step in enumerate(rule.on_cancel or ()):
        _validate_step(step, (*place, "onCancel", index))
        if step.rules:
            raise Problem((*place, "onCancel", index), "cannot have rules, since no message follows. Remove them")
    if rule.on_cancel and (rule.reply or rule.error):
        raise Problem((*place, "onCancel"), "needs a task, which reply and error do not make. Use steps")
    if rule.steps:
        _validate_steps(rule.steps, skills, (*place, "steps"))


def _validate_rule_matcher(when: When, place: Place) -> None:
    if any(name not in operations.SENDS for name in when.operation or ()):
        message = f"a rule answers only {' and '.join(operations.SENDS)}. For another operation, use a fault"
        raise Problem((*place, "operation"), message)
    if when.state:
        raise Problem((*place, "state"), "applies only to a fault")
    for index, like in enumerate(when.like or ()):
        preset_tasks.validate_parts(like.parts, (*place, "like", index))


def _validate_steps(steps: list[Step], skills: dict[str, None], place: Place) -> None:
    final_state = None
    for index, step in enumerate(steps):
        if final_state:
            raise Problem((*place, index), f"can never run, because the task is {final_state} by then")
        _validate_step(step, (*place, index))
        if step.rules and index + 1 < len(steps):
            message = "can never run, because the rules of the step before answer the follow-up. Move it into them"
            raise Problem((*place, index + 1), message)
        for number, nested in enumerate(step.rules or ()):
            _validate_rule(nested, skills, (*place, index, "rules", number))
        if step.status in states.FINAL:
            final_state = states.short(step.status)


def _validate_step(step: Step, place: Place) -> None:
    kinds = ("status", "artifact", "wait", "hold")
    given = [kind for kind in kinds if getattr(step, kind)]
    exactly_one(given, kinds, place)
    for key, value in (("rules", step.rules), ("keepOpen", step.keep_open)):
        if value is not None and step.status not in states.INTERRUPTED:
            message = "needs a step that interrupts. Give it status: input-required or auth-required"
            raise Problem((*place, key), message)
    if step.event_metadata and (step.wait or step.hold):
        message = "needs an event, and a pause has none. Put it on a status or an artifact"
        raise Problem((*place, "eventMetadata"), message)
    if step.status:
        validate_content(step, place, needed=False)
    elif step.has_content or step.extensions or step.reference_task_ids:
        raise Problem(place, "has content but no status. Put it under artifact, or beside a status")
    if step.artifact:
        _validate_artifact(step.artifact, (*place, "artifact"))


def _validate_artifact(artifact: ArtifactContent, place: Place) -> None:
    validate_content(artifact, place, needed=False)
    parts = artifact.parts or [artifact]
    is_indivisible = len(parts) == 1 and parts[0].contents in (["data"], ["url"])
    if artifact.chunks > 1 and is_indivisible:
        raise Problem((*place, "chunks"), "can split text, raw or several parts, and no other")
