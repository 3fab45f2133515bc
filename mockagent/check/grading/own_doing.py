"""Failures that the agent's oddity does not explain.

Under `expect: either` a client may give up, since it need not poll, retry or read what is not legal. One that has got
past all that, and whose last requests met no fault, has no such excuse.
"""

from mockagent.agent.findings import ObservedRequest
from mockagent.check.grading.conversation import TurnFacts
from mockagent.check.grading.observations import LAST_CALLS_KEPT, RunObservations
from mockagent.check.grading.verdict import Verdict, fail
from mockagent.protocol import errors, operations, states
from mockagent.protocol.errors import quote


def grade(error: str, turn: TurnFacts, seen: RunObservations) -> Verdict | None:
    if turn.task is None or turn.asked.cancel_after is not None:
        return None
    last = seen.last_calls[-1]
    is_about_its_task = last.call.task_id == turn.task.id
    if is_about_its_task and _state_shown(last) == states.COMPLETED:
        return fail("it fetched the completed task, and still failed", f"Its error was: {error}", "3.1.3")

    shown = [_state_shown(each) for each in seen.last_calls]
    if shown.count(states.INPUT_REQUIRED) == LAST_CALLS_KEPT:
        detail = f"Such a task waits for the user's answer. Its error was: {error}"
        return fail("it polled on past the agent's question, and never handed it over", detail, "3.4.3")

    named_an_unknown_task = last.refusal == errors.TASK_NOT_FOUND.name and not is_about_its_task
    if named_an_unknown_task and not seen.was_misled:
        detail = f"It sent {quote(last.call.task_id)} for {quote(turn.task.id)}"
        return fail("it asked for its task by another id", detail, "3.4.2")
    return None


def _state_shown(observed: ObservedRequest) -> str | None:
    """By a poll or a subscription that no fault touched."""
    is_query = observed.call.operation in (operations.GET_TASK, operations.SUBSCRIBE)
    if not is_query or observed.entry.faults or observed.entry.error:
        return None
    return observed.entry.state
