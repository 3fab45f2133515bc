"""Choosing the rule that answers a message."""

from typing import NamedTuple

from mockagent.agent.handlers import HandlerContext
from mockagent.agent.tasks import Standing
from mockagent.scenario.matcher import Conversation
from mockagent.scenario.patterns import Groups
from mockagent.scenario.schema import Rule


class Choice(NamedTuple):
    rule: Rule
    number: int | None = None
    """Its place in its own list."""
    note: str | None = None
    groups: Groups | None = None
    asks_again: bool = False


ECHO = Choice(Rule())


def choose(context: HandlerContext, standing: Standing | None, conversation: Conversation) -> Choice:
    question = standing and standing.question
    rules = (question and question.rules) or context.behaviour.scenario.rules
    if not rules and not context.functions:
        return ECHO
    matching = context.behaviour.matching(context.call, lambda: conversation)
    for when, make_rule in context.functions:
        if context.call.message and not matching.mismatches(when):
            context.call.caller.waiter.before_waiting()
            if made := make_rule(context.call.message, context.behaviour.scenario):
                return Choice(made, None, "a function answered", matching.groups)
    if not rules:
        return ECHO
    nearest: tuple[int, list[str]] = (0, [])
    for number, rule in enumerate(rules):
        missed = matching.mismatches(rule.when)
        if not missed:
            return Choice(rule, number, "a rule of the question matched" if question else None, matching.groups)
        if not nearest[1] or len(missed) < len(nearest[1]):
            nearest = number, missed
    difference = f"rules[{nearest[0]}] differs in {', '.join(nearest[1])}"
    if standing and question:
        again = Rule(skill=standing.skill, steps=[question])
        return Choice(
            again, note=f"no rule of the question matched, so it is asked again; {difference}", asks_again=True
        )
    return ECHO._replace(note=f"no rule matched; {difference}")
