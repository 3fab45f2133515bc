"""The rules for a job that has no result to grade."""

from collections.abc import Iterator

from mockagent.agent.findings.registry import ADVICE
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.verdict import GradingRule, Proof, rule_of_a_run
from mockagent.check.job import BreakdownKind
from mockagent.check.text import advice_on_a_limit
from mockagent.protocol import states


@rule_of_a_run(
    "mock-failed", "fail", ADVICE, "the mock itself failed", "Mend the scenario, or report this as mockagent's bug."
)
def mock_failed(run: RunFacts) -> Iterator[Proof]:
    if run.mock_failure:
        yield Proof(run.mock_failure, fix=advice_on_a_limit(run.mock_failure))


def _rule_for(kind: BreakdownKind, cause: str, fix: str) -> GradingRule:
    def proofs(run: RunFacts) -> Iterator[Proof]:
        breakdown = run.client.breakdown
        if breakdown and breakdown.kind == kind and not (kind == "died" and run.balks_at_no_token):
            yield Proof(breakdown.detail or _last_request_in_words(run))

    return GradingRule(kind, "fail", ADVICE, cause, fix, proofs)


def _last_request_in_words(run: RunFacts) -> str:
    if not run.clients_requests:
        return ""
    last = run.clients_requests[-1].entry
    shown = f", which showed the task as {states.short(last.state)}" if last.state else ""
    return f"Its last request was {last.operation or last.path}{shown}"


hung = _rule_for(
    "hung",
    "it hung, and was ended at the timeout",
    "Give each wait a limit. A driver must write one line of result for each job, and flush it.",
)
died = _rule_for(
    "died",
    "it died with no result",
    "Mend a crash. If it is the client's own error, report it: in a template, name it in CLIENT_ERRORS. "
    "A driver must read jobs until its stdin ends.",
)
flooded = _rule_for("flooded", "it wrote too much output, and was ended", "Look for a loop that prints.")
malformed_result = _rule_for(
    "malformed-result",
    "its result is malformed",
    'Write one line of {"turns": [...]}, with {"text": "..."} or {"error": "..."} for each turn.',
)
answered_twice = _rule_for(
    "answered-twice",
    "it answered one job twice",
    'Write exactly one result for each job. A log that has a list "turns" belongs on stderr.',
)
