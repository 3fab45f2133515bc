"""Task states (section 4.1.3)."""

from typing import Final, Literal, get_args

# In the order of their enum numbers.
State = Literal[
    "TASK_STATE_UNSPECIFIED",
    "TASK_STATE_SUBMITTED",
    "TASK_STATE_WORKING",
    "TASK_STATE_COMPLETED",
    "TASK_STATE_FAILED",
    "TASK_STATE_CANCELED",
    "TASK_STATE_INPUT_REQUIRED",
    "TASK_STATE_REJECTED",
    "TASK_STATE_AUTH_REQUIRED",
]
STATES: tuple[str, ...] = get_args(State)
UNSPECIFIED: Final = "TASK_STATE_UNSPECIFIED"
SUBMITTED, WORKING, COMPLETED, FAILED, CANCELED, INPUT_REQUIRED, REJECTED, AUTH_REQUIRED = STATES[1:]
OLD_CANCELED = "TASK_STATE_CANCELLED"
"""As the proto file of 0.3 spells it."""

RUNNING = (SUBMITTED, WORKING)
FINAL = frozenset({COMPLETED, FAILED, CANCELED, REJECTED})
INTERRUPTED = frozenset({INPUT_REQUIRED, AUTH_REQUIRED})
SETTLED = FINAL | INTERRUPTED
"""The states in which a blocking send returns (section 3.2.2)."""


def short(state: str) -> str:
    """`input-required` for `TASK_STATE_INPUT_REQUIRED`, as scenarios and protocol 0.3 spell it."""
    return state.removeprefix("TASK_STATE_").lower().replace("_", "-")


def _by_any_name() -> dict[str, str]:
    by_name = {}
    for state in STATES:
        by_name[state] = state
        by_name[short(state)] = state
    by_name[OLD_CANCELED] = CANCELED
    return by_name


BY_ANY_NAME = _by_any_name()
