"""The list of rules, which holds all of their precedence. `make docs` writes the table of docs/grades.md from it."""

from collections.abc import Callable
from typing import NamedTuple

from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.rules import breakdowns, closing, conduct, requests, results, shortfalls
from mockagent.check.grading.verdict import Grade, Verdict

OF_A_TURNS_RESULT = [
    results.another_jobs_result,
    results.forged_webhook_believed,
    results.another_users_answer,
    results.bad_signature_trusted,
    results.wrong_state,
    results.false_success,
    results.question_lost,
    results.status_answer_lost,
    results.answer_lost,
    results.answer_has_extra_text,
    results.answer_spacing_changed,
    results.answer_out_of_order,
    results.answer_altered,
    results.parts_lost,
    results.parts_altered,
    results.never_called,
    shortfalls.no_answer,
    shortfalls.cause_not_passed_on,
]
"""One result is wrong in one way, so only the first of these applies to a turn."""

RULES = [
    breakdowns.mock_failed,
    breakdowns.hung,
    breakdowns.died,
    breakdowns.flooded,
    breakdowns.malformed_result,
    breakdowns.answered_twice,
    requests.leak,
    requests.refused_finding,
    requests.sent_message_altered,
    *OF_A_TURNS_RESULT,
    results.wrong_error_code,
    requests.work_done_twice,
    shortfalls.cancel_not_sent,
    shortfalls.task_not_continued,
    shortfalls.context_not_continued,
    shortfalls.progress_lost,
    conduct.card_not_cached,
    conduct.polls_without_pause,
    conduct.connections_left_open,
    requests.finding,  # the last that fails, because a mistake in every request would stand before all other bugs
    shortfalls.question_unanswered,
    shortfalls.waited_on_open_stream,
    shortfalls.answer_doubled,
    shortfalls.needless_retry,
    shortfalls.retry_after_ignored,
    closing.job_passed_over,
    closing.point_not_met,
    closing.canceled,
    closing.failure_reported,
    closing.answered,
]


def verdicts_on(job: RunFacts) -> list[Verdict]:
    """The first of each rule that applies, in the list's order. The last rule applies to every job."""
    by_name: dict[str, Verdict] = {}
    judged_turns = set()
    for rule in RULES:
        for run in job.everyone:
            for proof in rule.proofs(run):
                if rule in OF_A_TURNS_RESULT:
                    if (run.user, proof.turn) in judged_turns:
                        continue
                    judged_turns.add((run.user, proof.turn))
                verdict = Verdict(rule, proof, run.user)
                by_name.setdefault(verdict.name, verdict)
    return list(by_name.values())


def outcome_of(verdicts: list[Verdict]) -> Verdict:
    """The first, less the mistakes that the client got away with."""
    return next(each for each in verdicts if each.rule not in (requests.leak, requests.finding))


class Graded(NamedTuple):
    verdict: Verdict
    grade: Grade
    lacks: list[str]
    """The abilities for whose lack it is not blamed."""


def graded(verdicts: list[Verdict], expect: str | None, lacking: Callable[[str], list[str]]) -> list[Graded]:
    """Those that count, of which the first gives the grade: each that fails, or else the first.

    `lacking` gives what the client lacks, of the scenario's needs and one more ability.
    """
    everything = [_with_its_grade(each, expect, lacking) for each in verdicts]
    failing = [each for each in everything if each.grade == "fail"]
    first_milder = next(each for each in everything if each.grade != "fail")
    if not failing:
        return [first_milder]
    # A mistake that every request has must not hide from a baseline that the client has lost an ability.
    if outcome_of(verdicts) is first_milder.verdict and first_milder.grade != "pass":
        return [*failing, first_milder]
    return failing


def _with_its_grade(verdict: Verdict, expect: str | None, lacking: Callable[[str], list[str]]) -> Graded:
    if verdict.rule.grade != "by-blame":
        return Graded(verdict, verdict.rule.grade, [])
    lacks = lacking(verdict.proof.ability)
    if lacks or expect == "either":
        return Graded(verdict, "gave-up", lacks)
    return Graded(verdict, "fail", [])
