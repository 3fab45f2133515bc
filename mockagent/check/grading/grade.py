"""Grading one run: by how it ended, what the client handed back, and what the agent saw."""

from mockagent import types
from mockagent.check.grading import sent
from mockagent.check.grading.evidence import Evidence
from mockagent.check.grading.turn import TurnGrader
from mockagent.check.grading.verdict import GRADES, Verdict, fail
from mockagent.check.job import ClientRun
from mockagent.protocol import errors


def grade(run: ClientRun, evidence: Evidence) -> Verdict:
    if run.breakdown:
        return fail(run.breakdown.cause, run.breakdown.detail)
    of_turns = _grade_turns(run, evidence)
    mistakes = [each for each in evidence.findings if each["level"] == "error" and not _is_excused(each, evidence)]
    if not mistakes:
        return of_turns

    # A mistake that the agent let pass caused no failure. One that is in every request would hide all other bugs.
    refused = {each.entry.seq for each in evidence.seen.failed}
    first = mistakes[0]
    if of_turns.grade == "fail" and all(each["seq"] not in refused for each in mistakes):
        return of_turns._replace(reason=f"{of_turns.reason.rstrip('.')}. It also has the finding {first['check']}")
    cause = f"{first['check']}: {first['fix']}"
    return Verdict("fail", f"{first['check']}: {first['message']}", cause, first["section"])


def _grade_turns(run: ClientRun, evidence: Evidence) -> Verdict:
    verdicts = []
    for number in range(len(run.turns)):
        of_message = _grade_message(number, run, evidence)
        if of_message:  # the agent was asked something else, so what follows shows nothing
            verdicts.append(_in_turn(number, of_message, evidence))
            return _worst(verdicts)
        grader = TurnGrader(number, run, evidence)
        verdict = grader.grade()
        if verdict.grade == "pass" and grader.passed_over_cancel:
            verdict = Verdict("untested", 'it waited for the end. It would have had to cancel after "cancelAfter"')
        if verdict.grade == "pass":
            verdict = sent.grade_work_done_twice(evidence.turns[number]) or verdict
        verdicts.append(_in_turn(number, verdict, evidence))

    has_stopped_early = len(run.turns) < len(evidence.turns)
    if has_stopped_early and all(verdict.grade == "pass" for verdict in verdicts):
        done = f"it stopped after {len(run.turns)} of {len(evidence.turns)} turns"
        return Verdict("untested", f"{done}. It would have had to say each turn to the same client")
    return _worst(verdicts)


def _is_excused(finding: types.Finding, evidence: Evidence) -> bool:
    """Where it is the agent's duty to refuse, a client may send and be refused. An agent may also take anything."""
    scenario = evidence.scenario
    if finding["check"] == "unsupported-media-type":
        takes_anything = scenario.actual.input_modes == ["*/*"]
        return takes_anything or (scenario.expect == "failure" and bool(scenario.exercises))
    if finding["check"] == "missing-extension":  # section 3.3.4
        refused = [each.entry.seq for each in evidence.seen.failed if each.refusal == errors.EXTENSION_REQUIRED.name]
        # A client that has had a message accepted knows the extension, and has no excuse from then on.
        accepted = [send.seq for send in evidence.seen.sends if send.was_accepted]
        return finding["seq"] in refused and all(seq > finding["seq"] for seq in accepted)
    return False


def _grade_message(number: int, run: ClientRun, evidence: Evidence) -> Verdict | None:
    if not run.is_by_driver:
        return None
    turn = evidence.turns[number]
    if of_content := sent.grade_content(turn):
        return of_content
    if number == 0 or evidence.seen.was_misled:
        return None
    return sent.grade_continuity(turn, before=evidence.turns[number - 1])


def _in_turn(number: int, verdict: Verdict, evidence: Evidence) -> Verdict:
    if len(evidence.turns) == 1:
        return verdict
    return verdict._replace(reason=f"turn {number + 1}: {verdict.reason}", turn=number)


def _worst(verdicts: list[Verdict]) -> Verdict:
    """The first failure, since later ones may follow from it. Of equal others, the last."""
    failures = [verdict for verdict in verdicts if verdict.grade == "fail"]
    if failures:
        return failures[0]
    return max(reversed(verdicts), key=lambda verdict: GRADES.index(verdict.grade))
