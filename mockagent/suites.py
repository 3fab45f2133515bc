"""Suites: which built-in scenarios and findings apply, and how answers are compared.

A suite is named after the release that brought it, and has all that the earlier ones have. A finding says `since`
which suite it applies, and a built-in scenario says so by a tag such as `since-0.2`.
"""

from collections.abc import Iterable
from typing import NamedTuple

_SINCE_TAG = "since-"


class Suite(NamedTuple):
    name: str
    has_exact_answers: bool

    def includes(self, since: str) -> bool:
        return SUITES.index(BY_NAME[since]) <= SUITES.index(self)


SUITES = [
    Suite("0.1", has_exact_answers=False),
    Suite("0.2", has_exact_answers=False),
    Suite("0.3", has_exact_answers=True),
]
FIRST = SUITES[0]
LATEST = SUITES[-1]
BY_NAME = {suite.name: suite for suite in SUITES} | {"latest": LATEST}

FOR_ALL = BY_NAME["0.2"]
"""What `--all` and its like stand for."""
FOR_DRIVERS = BY_NAME["0.3"]
"""What a driver gets if it names no suite."""


def named(name: object) -> Suite:
    """The name may be a number, as in `suite=0.3`. Raises ValueError."""
    suite = BY_NAME.get(str(name).strip().lower())
    if suite is None:
        raise ValueError(f'unknown suite "{name}". Give one of: {", ".join(BY_NAME)}')
    return suite


def chosen(name: object, wants_all: bool, default: Suite = FIRST) -> Suite:
    """From an option `suite`, which may be None, and an option `all`. Raises ValueError."""
    if name is None:
        return FOR_ALL if wants_all else default
    suite = named(name)
    if wants_all and suite is not FOR_ALL:
        raise ValueError(f'"all" means suite {FOR_ALL.name}, but suite {suite.name} is named. Leave out "all"')
    return suite


def since_of(tags: Iterable[str]) -> str:
    """The suite that brought a built-in scenario."""
    for tag in tags:
        if tag.startswith(_SINCE_TAG):
            return tag.removeprefix(_SINCE_TAG)
    return FIRST.name
