"""`llms.txt`: an agent's routes, limits and replies, written from the scenario that it runs on."""

import msgspec

from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Base
from mockagent.limits import Limits
from mockagent.protocol import card, errors, states, wire
from mockagent.protocol.jsontext import dumps
from mockagent.scenario.schema import Rule, Step

PATH = "/llms.txt"


def write(behaviour: Behaviour, base: Base, limits: Limits) -> str:
    scenario = behaviour.scenario

    def link(name: str, path: str, detail: str) -> str:
        return f"[{name}]({base.url}{path.lstrip('/')}): {detail}"

    routes = [link("Agent Card", path, "GET") for path in scenario.discovery.card_paths]
    for binding, paths in behaviour.interfaces.items():
        detail = f"A2A {' and '.join(behaviour.spoken[binding])}"
        for path in paths:
            routes.append(
                f"{binding}: {detail}, at the card's address" if binding == wire.GRPC else link(binding, path, detail)
            )
    routes += [
        link(path, path, f"a fixed reply with status {route.status}") for path, route in behaviour.routes.items()
    ]

    bounds = [f"{flag}: {'yes' if offered else 'no'}" for flag, offered in behaviour.actual.items()]
    bounds += [f"Input: {', '.join(behaviour.modes('Input'))}", f"Output: {', '.join(behaviour.modes('Output'))}"]
    bounds += [f"Required extension: {uri}" for uri in behaviour.required_extensions]
    if ways := card.requirements_of(behaviour.card):
        bounds.append("Credentials: " + ", or ".join(" and ".join(way) or "none" for way in ways))
    bounds += [f"Request body: at most {limits.body_bytes} bytes", f"Tasks kept: at most {limits.tasks}"]
    bounds.append(f"Memory, over all contexts: at most {limits.memory_bytes} bytes")
    bounds += [f"Cancel: {scenario.actual.cancel}"] * (scenario.actual.cancel != "obeyed")

    last = next((index for index, rule in enumerate(scenario.rules) if rule.when is None), None)
    replies = [_rule(rule) for rule in ([*scenario.rules, Rule()] if last is None else scenario.rules[: last + 1])]

    lines = [f"# {_one_line(behaviour.card['name'])}", "", f"> {_one_line(behaviour.card['description'])}"]
    for title, items in {"Routes": routes, "Limits": bounds, "Replies": replies}.items():
        lines += ["", f"## {title}", "", *(f"- {_one_line(item)}" for item in items)]
    return "\n".join(lines) + "\n"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _rule(rule: Rule) -> str:
    given = {key: choices for key, choices in (msgspec.to_builtins(rule.when) or {}).items() if choices}
    # A header's value may be a credential.
    tests = [
        key if key == "headers" else f"{key} {' or '.join(dumps(each).decode() for each in given[key])}"
        for key in given
    ]
    if rule.error:
        outcome = f"the error {errors.kind_of(rule.error.code or 0).code}"
    elif rule.reply:
        outcome = "a direct message"
    else:
        outcome = "a task that echoes the input" if rule.steps is None else f"a task ({_steps(rule.steps)})"
    trigger = f"On {' and '.join(tests)}" if tests else "Otherwise"
    remembers = f", and remembers {' and '.join(rule.remember)}" if rule.remember else ""
    nested = rule.steps[-1].rules if rule.steps else None
    answers = f" [{' '.join(map(_rule, nested))} Anything else: the question again.]" if nested else ""
    return f"{rule.description} {trigger}: {outcome}{remembers}.{answers}"


def _steps(steps: list[Step]) -> str:
    shown = [states.short(step.status) if step.status else "artifact" if step.artifact else "pause" for step in steps]
    return ", ".join(shown if steps and steps[-1].status in states.SETTLED else [*shown, "completed"])
