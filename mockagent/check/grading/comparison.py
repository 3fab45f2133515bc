"""Comparing the text, data and files that a client handed its caller with the agent's answer, or its question."""

from typing import NamedTuple

from mockagent.check.grading import exact, loose, parts
from mockagent.check.grading.answers import AgentAnswer, IsSeparate, Mismatch, status_parts, text_of
from mockagent.check.grading.conversation import SeenTurn
from mockagent.check.job import TurnResult
from mockagent.protocol.model import Task


class Comparison(NamedTuple):
    """The fields run from the worst to the mildest."""

    mismatch: Mismatch | None = None
    lacks_parts: bool = False
    """The answer has data or files, and the client does not show any."""
    is_doubled: bool = False
    """It gave the answer and a closing remark that only repeats it."""

    @property
    def badness(self) -> tuple[bool, bool, bool]:
        return self.mismatch is not None, self.lacks_parts, self.is_doubled


def compare(
    result: TurnResult, answer: AgentAnswer, turn: SeenTurn, is_separate: IsSeparate, is_loose: bool
) -> Comparison:
    if is_loose:
        mismatch = loose.mismatch(result.text, answer, turn.asked.text)
    else:
        mismatch = _exact_mismatch(result.text, answer, is_separate)
    if mismatch and mismatch.kind == "lost" and answer.is_of_status and not result.text.strip():
        mismatch = mismatch._replace(kind="status-lost")
    elif mismatch and mismatch.kind == "lost" and not mismatch.detail:
        mismatch = mismatch._replace(detail=_what_is_left(result.text, answer, turn))
    once = loose.squeezed(answer.text)
    return Comparison(
        mismatch=mismatch or _parts_mismatch(result, answer, turn),
        lacks_parts=bool(answer.other_parts) and result.parts is None,
        is_doubled=not is_loose and bool(once) and loose.squeezed(result.text) == once * 2,
    )


def _what_is_left(text: str, answer: AgentAnswer, turn: SeenTurn) -> str:
    """What the client has in place of the whole answer, if that can be told."""
    pieces = [loose.squeezed(part.text) for parts in answer.blocks for part in parts if part.text]
    left = loose.squeezed(text)
    if not left:
        return "It handed over no text at all"
    history = [message for task in turn.tasks for message in task.history or ()]
    if left not in pieces and left in [loose.squeezed(message.text) for message in history]:
        return "It has a message of the task's history in place of the answer"
    if len(pieces) < 2 or pieces[0] == pieces[-1]:
        return ""
    if left == pieces[0]:
        return "It has only the first artifact, chunk or part, and nothing that came later"
    if left == pieces[-1]:
        return "It has only the last artifact, chunk or part"
    return ""


def _exact_mismatch(text: str, answer: AgentAnswer, is_separate: IsSeparate) -> Mismatch | None:
    if answer.is_of_artifacts:
        return exact.mismatch(text, answer, is_separate)
    return exact.mismatch(text, answer, lambda part: True)


def _parts_mismatch(result: TurnResult, answer: AgentAnswer, turn: SeenTurn) -> Mismatch | None:
    wanted = answer.other_parts
    if result.parts is None:
        if wanted and not result.text.strip():
            return Mismatch("parts-lost", "It handed over nothing")
        return None
    for fair in (wanted + answer.remark, answer.remark + wanted):
        if parts.difference(fair, result.parts, turn.can_name_files) is None:
            return None
    difference = parts.difference(wanted, result.parts, turn.can_name_files)
    if difference is None:
        return None
    return Mismatch("parts-altered" if result.parts else "parts-lost", difference=difference)


def shows_question(text: str, task: Task) -> bool:
    question = loose.squeezed(text_of(status_parts(task)))
    return bool(question) and question in loose.squeezed(text)


def question_mismatch(text: str, task: Task, is_loose: bool) -> Mismatch | None:
    """How the text differs from a waiting task's question. Its artifacts so far may stand before or after that."""
    question = AgentAnswer([status_parts(task)], remark=[])
    if not question.text:  # a client may then ask in words of its own
        return None
    for artifact in task.artifacts or ():
        for run in exact.runs_of(artifact.parts):
            if run not in question.text:
                text = text.replace(run, "", 1)
    if is_loose and shows_question(text, task):
        return None
    mismatch = exact.mismatch(text, question, lambda part: True)
    if mismatch is None:
        return None
    if shows_question(text, task):
        return mismatch._replace(detail="That answer was the agent's question")
    return mismatch._replace(kind="question-lost")
