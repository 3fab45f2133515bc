"""Choosing the rule that answers a message."""

from typing import NamedTuple

from mockagent.agent.handlers import HandlerContext
from mockagent.agent.handlers.misses import Miss, unexpected
from mockagent.agent.tasks import Standing
from mockagent.scenario.matcher import Conversation, Matching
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
    """Raises UnexpectedMessageError."""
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
            if made := make_rule(context.call.message, context.behaviour.scenario, context.show_as_waiting):
                return Choice(made, note="a function answered", groups=matching.groups)
    if not rules:
        return ECHO

    assert context.call.message
    counts = context.rule_counts
    for number in context.behaviour.index_of(rules).candidates(context.call.message):
        rule = rules[number]
        if counts.is_used_up(rule) or matching.mismatches(rule.when) or not counts.claim(rule):
            continue
        if rule.unexpected:
            raise unexpected(context, _misses(rules[:number], matching))
        note = "a rule of the question matched" if question else None
        return Choice(rule, number, note, matching.groups)

    difference = min(_misses(rules, matching), key=lambda miss: len(miss.keys)).in_words
    if standing and question:
        again = Rule(skill=standing.skill, steps=[question])
        note = f"no rule of the question matched, so it is asked again; {difference}"
        return Choice(again, note=note, asks_again=True)
    return ECHO._replace(note=f"no rule matched; {difference}")


def _misses(rules: list[Rule], matching: Matching) -> list[Miss]:
    return [Miss(number, rule, matching.mismatches(rule.when)) for number, rule in enumerate(rules)]
