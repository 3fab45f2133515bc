"""Grading the text, data and files that a client handed over as the agent's answer, or as its question."""

from mockagent.check.grading import exact, loose, parts
from mockagent.check.grading.answers import AgentAnswer, status_parts, text_of
from mockagent.check.grading.conversation import TurnFacts
from mockagent.check.grading.evidence import Evidence
from mockagent.check.grading.verdict import Verdict, fail
from mockagent.check.job import ClientRun, TurnResult
from mockagent.protocol.model import Task

_SHOW_PARTS = 'To show them, use a driver that gives the "parts" that its client hands over'


def grade_answer(
    result: TurnResult, answer: AgentAnswer, turn: TurnFacts, run: ClientRun, evidence: Evidence
) -> Verdict:
    if wrong := _grade_text(result.text, answer, turn, run, evidence):
        return wrong
    if result.parts is not None:
        if wrong := _grade_parts(result, answer, turn):
            return wrong
    elif answer.other_parts:
        if not result.text.strip():
            return fail("the answer's data or files are lost", f"It handed over nothing. {_SHOW_PARTS}", "4.1.6")
        return Verdict("untested", f"the answer has data or files, and only text was shown. {_SHOW_PARTS}")
    if not evidence.is_loose and _has_it_twice(result.text, answer):
        return Verdict("gave-up", "it gave the answer twice. It would have had to leave out a status that repeats it")
    if run.is_by_driver:
        return Verdict("pass", "it handed over the answer")
    return Verdict("pass", "it printed the answer")


def _grade_text(text: str, answer: AgentAnswer, turn: TurnFacts, run: ClientRun, evidence: Evidence) -> Verdict | None:
    if evidence.is_loose:
        problem = loose.problem_with(text, answer, turn.asked.text)
        if problem is None:
            return None
        return fail(f"{success_of(run)}, but {problem}", section="3.7")

    mismatch = exact.mismatch(text, answer, _separates(answer, evidence))
    if mismatch is None:
        return None
    hint = ""
    if loose.problem_with(text, answer, turn.asked.text) is None:
        hint = "--loose would pass this, as it looks for the answer among other output"
    return fail(mismatch.cause, hint, "3.7", mismatch.difference)


def _has_it_twice(text: str, answer: AgentAnswer) -> bool:
    """A closing remark may stand beside the answer, so one that only repeats it is no failure."""
    once = loose.squeezed(answer.text)
    return bool(once) and loose.squeezed(text) == once * 2


def _separates(answer: AgentAnswer, evidence: Evidence) -> exact.IsSeparate:
    if answer.is_of_artifacts:
        return evidence.seen.showed_as_separate
    return lambda part: True


def _grade_parts(result: TurnResult, answer: AgentAnswer, turn: TurnFacts) -> Verdict | None:
    real = result.parts or []
    wanted = answer.other_parts
    difference = parts.difference(wanted, real, turn.can_name_files)
    if difference is None:
        return None
    for with_remark in (wanted + answer.remark, answer.remark + wanted):
        if parts.difference(with_remark, real, turn.can_name_files) is None:
            return None
    if not real:
        return fail("the answer's data or files are lost", "", "4.1.6", difference)
    return fail("the answer's data or files are not the agent's", "", "4.1.6", difference)


def success_of(run: ClientRun) -> str:
    if run.is_by_driver:
        return "it reported success"
    return "it exited 0"


def shows_question(text: str, task: Task) -> bool:
    question = loose.squeezed(text_of(status_parts(task)))
    return bool(question) and question in loose.squeezed(text)


def grade_question(result: TurnResult, task: Task, evidence: Evidence) -> Verdict | None:
    """What the task has made so far may stand before or after its question."""
    question = AgentAnswer([status_parts(task)], remark=[])
    if not question.text:  # a client may then ask in words of its own
        return None
    text = result.text
    for artifact in task.artifacts or ():
        for run in exact.runs_of(artifact.parts):
            if run not in question.text:
                text = text.replace(run, "", 1)
    if evidence.is_loose and shows_question(text, task):
        return None
    mismatch = exact.mismatch(text, question, lambda part: True)
    if mismatch is None:
        return None
    if shows_question(text, task):
        return fail(mismatch.cause, "That answer was the agent's question", "3.7", mismatch.difference)
    return fail("the agent's question is lost", "", "3.4.3", mismatch.difference)
