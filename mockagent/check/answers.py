"""Looking for the agent's answer in what a client printed."""

from msgspec import to_builtins

from mockagent.check.cause import without_colours
from mockagent.protocol import states
from mockagent.protocol.jsontext import Json, as_list, as_object
from mockagent.protocol.model import Task

Answer = list[list[str]]
"""The texts of each artifact or message, chunk by chunk."""

# A piece shorter than this can turn up in a client's own words by chance.
_TELLING = 8


def _squeezed(text: str) -> str:
    """Without colours and white space, because a client may print each chunk on a line of its own."""
    return "".join(without_colours(text).split())


def _texts(holder: Json) -> list[str]:
    return [str(as_object(part).get("text", "")) for part in as_list(holder.get("parts") or holder.get("content"))]


def answers_in(tasks: list[Task], direct_replies: list[Json]) -> list[Answer]:
    """Each that the agent has finished: a client may fairly have made a second task."""
    finished = [to_builtins(task) for task in tasks if task.status.state == states.COMPLETED]
    groups = [task.get("artifacts") or [task["status"].get("message", {})] for task in finished]
    return [list(map(_texts, holders)) for holders in (*groups, *([reply] for reply in direct_replies))]


def shows_question(stdout: str, tasks: list[Task]) -> bool:
    """Whether the newest task waits for the client, which has printed what it asks."""
    status = tasks[-1].status if tasks else None
    question = (
        _squeezed(status.message.text) if status and status.state in states.INTERRUPTED and status.message else ""
    )
    return bool(question) and question in _squeezed(stdout)


def problem_with(stdout: str, message: str, tasks: list[Task], direct_replies: list[Json]) -> str | None:
    """None if it holds one whole answer, once."""
    answers = [[list(map(_squeezed, pieces)) for pieces in answer] for answer in answers_in(tasks, direct_replies)]
    if not answers:
        return f"the task is {states.short(tasks[-1].status.state)}" if tasks else "the agent accepted no message"
    printed = _squeezed(stdout)
    problems = [_problem_against(printed, answer, _squeezed(message)) for answer in answers]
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
            unprompted = rest.replace(message, "")  # an answer may quote the message, and a client may show it
            is_part = whole[:_TELLING] in unprompted or (len(unprompted) >= _TELLING and unprompted in whole)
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
