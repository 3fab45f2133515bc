"""Running the checks, and keeping what they find."""

import threading
from collections.abc import Callable

from mockagent import types
from mockagent.agent.findings.client import Client, HeldCards, ObservedRequest
from mockagent.agent.findings.registry import FINDINGS, ON_CALL, ON_END, ON_READ, FindingKind, Review
from mockagent.agent.journal.report import masked_about
from mockagent.limits import Limits
from mockagent.protocol.model import Event


class Judge:
    def __init__(self, limits: Limits, is_after_reset: bool) -> None:
        self.observer: Callable[[ObservedRequest], None] | None = None
        """Is shown each exchange that is reviewed."""
        self.dropped = 0
        """The findings that were only counted, because their kind had reached the limit."""
        self._most = limits.findings
        self._client = Client(limits.tasks, is_after_reset)
        self._found: dict[str, list[tuple[int, str]]] = {}
        self._lock = threading.Lock()

    @property
    def held(self) -> HeldCards | None:
        return self._client.held

    def review(self, observed: ObservedRequest) -> None:
        """When the exchange enters the journal, and again when it ends if that is later."""
        with self._lock:
            if observed.call.binding and not observed.is_reviewed:
                self._run(ON_CALL, observed)
                self._client.called(observed)
            observed.is_reviewed = True
            if observed.ended_millis:
                self._run(ON_END, observed)
                self._client.ended(observed)
            if self.observer:
                self.observer(observed)

    def card_was_listed(self) -> None:
        """The client may have taken the card from the registry."""
        self._client.has_asked_for_card = True

    def show(self, observed: ObservedRequest, event: Event) -> None:
        """An event is about to leave on a stream."""
        with self._lock:
            self._client.shown(observed, event)

    def _run(self, checks: list[tuple[FindingKind, Review]], observed: ObservedRequest) -> None:
        client = self._client
        for kind, review in checks:
            if problem := review(observed, client):
                found = self._found.setdefault(kind.name, [])
                if len(found) < self._most:
                    found.append((observed.entry.seq, masked_about(observed.entry, problem)))
                else:
                    self.dropped += 1

    def findings(self, with_new: bool) -> list[types.Finding]:
        with self._lock:
            found = {name: list(problems) for name, problems in self._found.items()}
            for kind, survey in ON_READ:
                found.setdefault(kind.name, []).extend(survey(self._client))
        findings = []
        for kind in FINDINGS.values():
            if kind.is_new and not with_new:
                continue
            for seq, problem in found.get(kind.name, ()):
                findings.append(_as_finding(kind, seq, problem))
        return sorted(findings, key=lambda finding: finding["seq"])


def _as_finding(kind: FindingKind, seq: int, problem: str) -> types.Finding:
    return {
        "check": kind.name,
        "level": kind.level,
        "section": kind.section,
        "message": f"{problem} {kind.fix}",
        "fix": kind.fix,
        "seq": seq,
    }
