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
    """Whether the rule only repeats the task's question."""


ECHO = Choice(Rule())


def choose(context: HandlerContext, standing: Standing | None, conversation: Conversation) -> Choice:
    question = None
    if standing:
        question = standing.question
    rules = context.behaviour.scenario.rules
    if question and question.rules:
        rules = question.rules
    if not rules and not context.functions:
        return ECHO
    matching = context.behaviour.matching(context.call, lambda: conversation)
    for when, make_rule in context.functions:
        if context.call.message and not matching.mismatches(when):
            context.call.caller.waiter.before_waiting()
            if made := make_rule(context.call.message, context.behaviour.scenario):
                return Choice(made, note="a function answered", groups=matching.groups)
    if not rules:
        return ECHO

    nearest_number = 0
    nearest_missed: list[str] = []
    for number, rule in enumerate(rules):
        missed = matching.mismatches(rule.when)
        if not missed:
            note = None
            if question:
                note = "a rule of the question matched"
            return Choice(rule, number, note, matching.groups)
        if not nearest_missed or len(missed) < len(nearest_missed):
            nearest_number = number
            nearest_missed = missed

    difference = f"rules[{nearest_number}] differs in {', '.join(nearest_missed)}"
    if standing and question:
        again = Rule(skill=standing.skill, steps=[question])
        note = f"no rule of the question matched, so it is asked again; {difference}"
        return Choice(again, note=note, asks_again=True)
    return ECHO._replace(note=f"no rule matched; {difference}")
