"""The legal moves of a task, as one table.

Each row is a state, and lists what can happen to a task in that state, with where that takes it. What a row leaves out
is refused. A task that is running goes wherever its scenario's steps say, and that is what `BY_ITS_STEPS` stands for.
"""

from enum import Enum

from mockagent.protocol import states


class Cause(str, Enum):
    STEP = "whoever watches the task runs its next step"
    MESSAGE = "the client sends it a message"
    CANCEL = "the client cancels it"
    SUBSCRIBE = "the client subscribes to it"
    ADVANCE = "the test advances it"


STAYS = "it stays as it is"
BY_ITS_STEPS = "it goes where its steps say"

_WHILE_RUNNING = {
    Cause.STEP: BY_ITS_STEPS,
    Cause.MESSAGE: STAYS,
    Cause.CANCEL: states.CANCELED,
    Cause.SUBSCRIBE: STAYS,
    Cause.ADVANCE: BY_ITS_STEPS,
}
_WHILE_INTERRUPTED = {
    Cause.MESSAGE: states.WORKING,
    Cause.CANCEL: states.CANCELED,
    Cause.SUBSCRIBE: STAYS,
    Cause.ADVANCE: states.WORKING,
}
MOVES: dict[str, dict[Cause, str]] = {
    states.SUBMITTED: _WHILE_RUNNING,
    states.WORKING: _WHILE_RUNNING,
    states.INPUT_REQUIRED: _WHILE_INTERRUPTED,
    states.AUTH_REQUIRED: _WHILE_INTERRUPTED,
    states.COMPLETED: {},
    states.FAILED: {},
    states.CANCELED: {},
    states.REJECTED: {},
}


def allows(state: str, cause: Cause) -> bool:
    return cause in MOVES[state]


def resumes(state: str, cause: Cause) -> bool:
    """Whether this takes a task that waits for its client back to work."""
    return MOVES[state].get(cause) == states.WORKING
