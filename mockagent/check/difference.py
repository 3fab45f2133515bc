"""Showing where a client's answer first differs from the agent's."""

import unicodedata
from typing import NamedTuple

from mockagent.agent.journal.report import printable
from mockagent.check.text import common_length

MARK = "▶"
_BEFORE = 60
_AFTER = 100


class Difference(NamedTuple):
    """Two texts that are equal up to the client's first mistake."""

    expected: str
    real: str


def marked(expected: str, real: str) -> str:
    at = common_length(expected, real)
    wanted = _character(expected, at)
    got = _character(real, at)
    return "\n".join(
        [
            f"expected: {_excerpt(expected, at)}",
            f"real:     {_excerpt(real, at)}",
            f"{MARK} marks character {at + 1}, which should be {wanted}, and is {got}.",
        ]
    )


def _excerpt(text: str, at: int) -> str:
    start = max(at - _BEFORE, 0)
    before = printable(text[start:at])
    if start:
        before = "..." + before
    return f'"{before}{MARK}{printable(text[at:], _AFTER)}"'


def _character(text: str, at: int) -> str:
    if at >= len(text):
        return "the end"
    character = text[at]
    if character.isascii() and character.isprintable() and character != " ":
        return f'"{character}"'
    name = unicodedata.name(character, printable(character))
    return f"U+{ord(character):04X} {name}"
