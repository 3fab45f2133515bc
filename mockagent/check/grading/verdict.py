"""A grade, and what it rests on."""

from typing import Literal, NamedTuple, get_args

Grade = Literal["pass", "gave-up", "untested", "fail"]
GRADES: tuple[Grade, ...] = get_args(Grade)
"""From best to worst."""


class Difference(NamedTuple):
    """Two texts that are equal up to the client's first mistake."""

    expected: str
    real: str


class Verdict(NamedTuple):
    grade: Grade
    reason: str
    cause: str = ""
    """Of a failure, in words that are the same in every scenario where one bug shows."""
    section: str = ""
    """Of the specification. Without one, the scenario's own applies."""
    difference: Difference | None = None
    turn: int | None = None
    """The one that it is about, from 0."""


def fail(cause: str, detail: str = "", section: str = "", difference: Difference | None = None) -> Verdict:
    reason = f"{cause}. {detail}" if detail else cause
    return Verdict("fail", reason, cause, section, difference)
