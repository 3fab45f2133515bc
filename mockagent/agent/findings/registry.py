"""The list of findings. A new finding is one function under `@finding(...)` and the moment at which it runs."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from mockagent import types
from mockagent.agent.findings.client import Client, ObservedRequest

ADVICE = "advice"
"""In place of a section, for a finding that is the project's own advice."""

Level = Literal["error", "warning"]
Review = Callable[[ObservedRequest, Client], str | None]
Survey = Callable[[Client], Iterator[tuple[int, str]]]


class FindingKind(NamedTuple):
    """Each method `on_...` is a decorator. The function returns the problem, or None."""

    name: str
    """The finding's public id."""
    level: Level
    section: str
    """The one that it rests on, or `ADVICE`."""
    fix: str
    level_in_older_version: Level
    """For a client of protocol 0.3, whose own text is sometimes milder."""

    def found(self, seq: int, level: Level, problem: str) -> types.Finding:
        return {
            "check": self.name,
            "level": level,
            "section": self.section,
            "message": f"{problem} {self.fix}",
            "fix": self.fix,
            "seq": seq,
        }

    def on_call(self, review: Review) -> Review:
        """When a request over a binding enters the journal."""
        ON_CALL.append((self, review))
        return review

    def on_end(self, review: Review) -> Review:
        """When any exchange has ended, and before the client's model takes it in."""
        ON_END.append((self, review))
        return review

    def on_read(self, survey: Survey) -> Survey:
        """Each time that findings are read. It yields each problem with its request's number."""
        ON_READ.append((self, survey))
        return survey


FINDINGS: dict[str, FindingKind] = {}
ON_CALL: list[tuple[FindingKind, Review]] = []
ON_END: list[tuple[FindingKind, Review]] = []
ON_READ: list[tuple[FindingKind, Survey]] = []


def finding(
    name: str, level: Level, section: str, fix: str, level_in_older_version: Level | None = None
) -> FindingKind:
    FINDINGS[name] = FindingKind(name, level, section, fix, level_in_older_version or level)
    return FINDINGS[name]
