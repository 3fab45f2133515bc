"""`llms.txt`: an agent's routes, limits and replies, written from the scenario that it runs on."""

from collections.abc import Sequence

import msgspec

from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Base
from mockagent.limits import Limits
from mockagent.protocol import card, errors, states, wire
from mockagent.protocol.jsontext import dumps
from mockagent.scenario.schema import Rule, Step

PATH = "/llms.txt"


def write(behaviour: Behaviour, base: Base, limits: Limits) -> str:
    sections = {
        "Routes": _routes(behaviour, base),
        "Limits": _limits(behaviour, limits),
        "Replies": _replies(behaviour.scenario.rules),
    }
    name = _one_line(behaviour.card["name"])
    description = _one_line(behaviour.card["description"])
    lines = [f"# {name}", "", f"> {description}"]
    for title, items in sections.items():
        lines += ["", f"## {title}", ""]
        lines += [f"- {_one_line(item)}" for item in items]
    return "\n".join(lines) + "\n"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _routes(behaviour: Behaviour, base: Base) -> list[str]:
    def link(name: str, path: str, detail: str) -> str:
        return f"[{name}]({base.url}{path.lstrip('/')}): {detail}"

    routes = [link("Agent Card", path, "GET") for path in behaviour.scenario.discovery.card_paths]
    for binding, paths in behaviour.interfaces.items():
        detail = f"A2A {' and '.join(behaviour.spoken[binding])}"
        for path in paths:
            if binding == wire.GRPC:
                routes.append(f"{binding}: {detail}, at the card's address")
            else:
                routes.append(link(binding, path, detail))
    for path, route in behaviour.routes.items():
        routes.append(link(path, path, f"a fixed reply with status {route.status}"))
    return routes


def _limits(behaviour: Behaviour, limits: Limits) -> list[str]:
    items = []
    for flag, is_offered in behaviour.actual.items():
        answer = "yes" if is_offered else "no"
        items.append(f"{flag}: {answer}")
    items.append("Input: " + ", ".join(behaviour.modes("Input")))
    items.append("Output: " + ", ".join(behaviour.modes("Output")))
    items += [f"Required extension: {uri}" for uri in behaviour.required_extensions]
    if requirements := card.requirements_of(behaviour.card):
        alternatives = [" and ".join(schemes) or "none" for schemes in requirements]
        items.append("Credentials: " + ", or ".join(alternatives))
    items.append(f"Request body: at most {limits.body_bytes} bytes")
    items.append(f"Tasks kept: at most {limits.tasks}")
    items.append(f"Memory, over all contexts: at most {limits.memory_bytes} bytes")
    cancel = behaviour.scenario.actual.cancel
    if cancel != "obeyed":
        items.append(f"Cancel: {cancel}")
    return items


def _replies(rules: Sequence[Rule]) -> list[str]:
    """The rules up to the first that matches everything. If none does, the echo comes last."""
    replies = []
    for rule in rules:
        replies.append(_describe_rule(rule))
        if rule.when is None:
            return replies
    replies.append(_describe_rule(Rule()))
    return replies


def _describe_rule(rule: Rule) -> str:
    text = f"{rule.description} {_describe_condition(rule)}: {_describe_outcome(rule)}"
    if rule.remember:
        text += ", and remembers " + " and ".join(rule.remember)
    text += "."
    if rule.steps and rule.steps[-1].rules:
        answers = " ".join(_describe_rule(each) for each in rule.steps[-1].rules)
        text += f" [{answers} Anything else: the question again.]"
    return text


def _describe_condition(rule: Rule) -> str:
    when = msgspec.to_builtins(rule.when) or {}
    tests = []
    for key, choices in when.items():
        if not choices:
            continue
        if key == "headers":  # a header's value may be a credential
            tests.append(key)
        else:
            values = " or ".join(dumps(each).decode() for each in choices)
            tests.append(f"{key} {values}")
    if not tests:
        return "Otherwise"
    return "On " + " and ".join(tests)


def _describe_outcome(rule: Rule) -> str:
    if rule.unexpected:
        return "the message is refused as unexpected"
    if rule.error:
        kind = errors.kind_of(rule.error.code or 0)
        return f"the error {kind.code}"
    if rule.reply:
        return "a direct message"
    if rule.steps is None:
        return "a task that echoes the input"
    words = [_describe_step(step) for step in rule.steps]
    ends_settled = rule.steps and rule.steps[-1].status in states.SETTLED
    if not ends_settled:
        words.append("completed")
    return f"a task ({', '.join(words)})"


def _describe_step(step: Step) -> str:
    if step.status:
        return states.short(step.status)
    if step.artifact:
        return "artifact"
    return "pause"
