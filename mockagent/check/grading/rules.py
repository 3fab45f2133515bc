"""Giving a grade. The first rule that applies to the run, or to any of its turns, decides.

`make docs` writes the table of docs/grades.md from the list of rules.
"""

from mockagent.agent.findings.registry import ADVICE
from mockagent.check.grading import failing_rules, milder_rules, usage
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.rule_list import Applies
from mockagent.check.grading.verdict import (
    AS_DESCRIBED,
    AS_THE_ABILITY_SAYS,
    OF_THE_SCENARIO,
    GradingRule,
    Proof,
    Verdict,
)
from mockagent.scenario.abilities import ABILITIES

RULES = [*failing_rules.RULES, *milder_rules.RULES]


def grade(job: RunFacts) -> Verdict:
    for rule, run_test, turn_test in RULES:
        for run in job.everyone:
            if run_test and (proof := run_test(run)):
                return _verdict(rule, proof, run, None)
            for turn in run.turns:
                if turn_test and (proof := turn_test(turn)):
                    return _verdict(rule, proof, run, turn.number)
    raise AssertionError("the last rule applies to every run")


def _verdict(rule: GradingRule, proof: Applies, run: RunFacts, turn: int | None) -> Verdict:
    if not isinstance(proof, Proof):
        proof = Proof(proof if isinstance(proof, str) else "")
    if finding := proof.finding:
        problem = finding["message"].removesuffix(finding["fix"]).strip()
        rule = GradingRule(finding["check"], rule.grade, finding["section"], rule.cause, finding["fix"])
        return Verdict(rule, problem, user=run.user)

    sentences = [rule.cause, proof.detail.rstrip(".")]
    if run.mistakes and not run.client.breakdown:
        sentences.append(f"It also has the finding {run.mistakes[0]['check']}")
    reason = ". ".join(filter(None, sentences))
    if turn is not None and len(run.seen_turns) > 1:
        reason = f"turn {turn + 1}: {reason}"
    if run.user:
        reason = f"user {run.user + 1}: {reason}"
    scenario = run.first.scenario
    if rule.section == OF_THE_SCENARIO or scenario.section == ADVICE:
        rule = rule._replace(section=scenario.section or ADVICE)
    if rule.fix == AS_DESCRIBED and scenario.description:
        rule = rule._replace(fix=" ".join(scenario.description.split()))
    if rule.fix == AS_THE_ABILITY_SAYS:
        rule = rule._replace(fix=" ".join(ABILITIES[name].does for name in usage.unused_needs(run)))
    return Verdict(rule, reason, proof.difference, turn, run.user)
