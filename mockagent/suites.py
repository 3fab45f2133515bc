"""Suites: a filter on the built-in scenarios and the findings, so that a pinned job meets no new ones.

A suite is named after the release that brought it, and has all that the earlier ones have. It never changes how a run
is graded. A later built-in scenario has a tag such as `since-0.4`, and a later finding says `since="0.4"`.
"""

from collections.abc import Iterable

SUITES = ("0.3", "0.4")
OLDEST = SUITES[0]
LATEST = SUITES[-1]
NAMES = (*SUITES, "latest")
_SINCE_TAG = "since-"


def named(name: object) -> str:
    """The suite of this name, which may be a number as in `suite=0.3`. None gives the newest. Raises ValueError."""
    written = str(name).strip().lower()
    if name is None or written == "latest":
        return LATEST
    if written not in SUITES:
        raise ValueError(f'unknown suite "{name}". Give one of: {", ".join(NAMES)}')
    return written


def includes(suite: str, since: str) -> bool:
    return SUITES.index(since) <= SUITES.index(suite)


def since_of(tags: Iterable[str]) -> str:
    """The suite that brought a built-in scenario."""
    for tag in tags:
        if tag.startswith(_SINCE_TAG):
            return tag.removeprefix(_SINCE_TAG)
    return OLDEST
