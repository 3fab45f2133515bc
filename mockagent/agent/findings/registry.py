"""The list of checks. A new finding is one function under `@check`."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from mockagent.agent.findings.history import History, Seen

Problems = Iterator[tuple[Seen, str]]
Run = Callable[[History], Problems]
Level = Literal["error", "warning"]


class Check(NamedTuple):
    level: Level
    section: str
    fix: str
    run: Run


CHECKS: dict[str, Check] = {}


def check(name: str, level: Level, section: str, fix: str) -> Callable[[Run], Run]:
    """`name` is the finding's public id."""

    def register(run: Run) -> Run:
        CHECKS[name] = Check(level, section, fix, run)
        return run

    return register
