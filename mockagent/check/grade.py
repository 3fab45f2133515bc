"""Grading one run: by its exit code, what it printed, and what the agent saw."""

import re
from typing import Literal

from msgspec import to_builtins

from mockagent.agent.agent import Agent
from mockagent.check.process import Ran
from mockagent.protocol import operations, states
from mockagent.protocol.jsontext import Json, as_list, as_object, loads

Grade = Literal["pass", "gave-up", "fail"]
Answer = list[list[str]]
"""The texts of each artifact or message, chunk by chunk."""

# A piece shorter than this can turn up in a client's own words by chance.
_TELLING = 8


def grade(ran: Ran, expect: str, agent: Agent, findings: list[Json], message: str) -> tuple[Grade, str]:
    if agent.failures:
        return "fail", f"the mock itself failed: {agent.failures[0].strip().splitlines()[-1]}"
    if ran.code is None:
        return "fail", "it hung, and was ended at the timeout"
    if error := next((finding for finding in findings if finding["level"] == "error"), None):
        return "fail", f"{error['check']}: {error['message']}"
    if ran.code < 0:
        return "fail", f"it was ended by signal {-ran.code}"
    if ran.code:
        said = (ran.stderr.strip() or ran.stdout.strip() or "it printed nothing").splitlines()[-1]
        silent = "" if agent.journal.entries() else " without contacting the agent"
        outcome: Grade = "pass" if expect == "failure" else "gave-up" if expect == "either" else "fail"
        return outcome, f"exit {ran.code}{silent}: {said}"
    if expect == "failure":
        return "fail", "it exited 0, but there was no answer to get"
    problem = _problem_with(_squeezed(ran.stdout), agent, _squeezed(message))
    return ("fail", f"it exited 0, but {problem}") if problem else ("pass", "it printed the answer")


def _squeezed(text: str) -> str:
    """Without colours and white space, because a client may print each chunk on a line of its own."""
    return "".join(re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text).split())


def _texts(holder: Json) -> list[str]:
    parts = as_list(holder.get("parts") or holder.get("content"))
    return [_squeezed(str(as_object(part).get("text", ""))) for part in parts]


def _answers(agent: Agent) -> list[Answer]:
    """Each that the agent has finished: a client may fairly have made a second task."""
    answers = []
    for task in to_builtins(agent.tasks()):
        if task["status"]["state"] == states.COMPLETED:
            answers.append([_texts(each) for each in task.get("artifacts") or [task["status"].get("message", {})]])
    for entry in agent.journal.entries():
        if entry.operation in operations.SENDS:
            sent = [] if "http" in entry.faults else entry.events or filter(None, [entry.response])
            replies = (
                as_object(result.get("message")) or result for result in (as_object(loads(bytes(raw))) for raw in sent)
            )
            answers += [[_texts(reply)] for reply in replies if "messageId" in reply]
    return answers


def _problem_with(printed: str, agent: Agent, message: str) -> str | None:
    answers = _answers(agent)
    if not answers:
        tasks = to_builtins(agent.tasks())
        return f"the task is {states.short(tasks[-1]['status']['state'])}" if tasks else "the agent accepted no message"
    problems = [_problem_against(printed, answer, message) for answer in answers]
    return problems[-1] if all(problems) else None


def _problem_against(printed: str, answer: Answer, message: str) -> str | None:
    if not printed and any(answer):
        return "printed nothing"
    rest = printed
    # Data and files have no one printed form, so only text is looked for.
    for pieces in sorted(filter(any, answer), key=lambda pieces: -sum(map(len, pieces))):
        whole = "".join(pieces)
        before, found, after = rest.partition(whole)
        if not found:
            is_part = whole[:_TELLING] in rest or rest in whole
            return "printed only part of the answer" if is_part else "did not print the answer"
        if message not in whole or len(whole) > len(message):  # a client may show what it sent
            before, after = (side if whole in side else side.replace(message, "\0") for side in (before, after))
        # The same text may fairly be in two artifacts.
        is_repeated = sum(whole in "".join(other) for other in answer) > 1
        if not is_repeated and any(_is_doubled(piece, before, after) for piece in (whole, *pieces) if piece):
            return "printed the answer, or part of it, twice"
        rest = f"{before}\0{after}"
    return None


def _is_doubled(piece: str, before: str, after: str) -> bool:
    if len(piece) >= _TELLING:
        return piece in before or piece in after
    is_beside = before.endswith(piece) or after.startswith(piece)
    return is_beside and (len(piece) > 2 or not (before + after).replace(piece, ""))
