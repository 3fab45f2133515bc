"""Running the checks, and keeping what they find."""

import threading
from collections.abc import Callable

from mockagent import types
from mockagent.agent.findings.client import Client, Held, Seen
from mockagent.agent.findings.registry import CHECKS, ON_CALL, ON_END, ON_READ, Check, Review
from mockagent.agent.journal.report import masked_about
from mockagent.limits import Limits
from mockagent.protocol.model import Event


class Judge:
    def __init__(self, limits: Limits, is_after_reset: bool) -> None:
        self.witness: Callable[[Seen], None] | None = None
        """Is shown each exchange that is reviewed."""
        self.dropped = 0
        """The findings that were only counted, because their kind had reached the limit."""
        self._most = limits.findings
        self._client = Client(limits.tasks, is_after_reset)
        self._found: dict[str, list[tuple[int, str]]] = {}
        self._lock = threading.Lock()

    @property
    def held(self) -> Held | None:
        return self._client.held

    def review(self, seen: Seen) -> None:
        """When the exchange enters the journal, and again when it ends if that is later."""
        with self._lock:
            if seen.call.binding and not seen.is_reviewed:
                self._run(ON_CALL, seen)
                self._client.called(seen)
            seen.is_reviewed = True
            if seen.ended_millis:
                self._run(ON_END, seen)
                self._client.ended(seen)
            if self.witness:
                self.witness(seen)

    def card_was_listed(self) -> None:
        """The client may have taken the card from the registry."""
        self._client.has_asked_for_card = True

    def show(self, seen: Seen, event: Event) -> None:
        """An event is about to leave on a stream."""
        with self._lock:
            self._client.shown(seen, event)

    def _run(self, checks: list[tuple[Check, Review]], seen: Seen) -> None:
        client = self._client
        for check, review in checks:
            if problem := review(seen, client):
                found = self._found.setdefault(check.name, [])
                if len(found) < self._most:
                    found.append((seen.entry.seq, masked_about(seen.entry, problem)))
                else:
                    self.dropped += 1

    def findings(self, with_new: bool) -> list[types.Finding]:
        with self._lock:
            found = {name: list(problems) for name, problems in self._found.items()}
            for check, survey in ON_READ:
                found.setdefault(check.name, []).extend(survey(self._client))
        wanted = [check for check in CHECKS.values() if with_new or not check.is_new]
        rows = [(seq, check, problem) for check in wanted for seq, problem in found.get(check.name, ())]
        return [
            {
                "check": check.name,
                "level": check.level,
                "section": check.section,
                "message": f"{problem} {check.fix}",
                "fix": check.fix,
                "seq": seq,
            }
            for seq, check, problem in sorted(rows, key=lambda row: row[0])
        ]
