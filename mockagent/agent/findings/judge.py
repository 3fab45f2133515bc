"""Reviewing requests, and keeping what they find."""

import threading
from collections.abc import Iterable
from typing import NamedTuple

from mockagent import types
from mockagent.agent.findings.client import Client, HeldCards, ObservedRequest
from mockagent.agent.findings.registry import FINDINGS, ON_CALL, ON_END, ON_READ, FindingKind, Level, Review
from mockagent.agent.journal.report import masked_about
from mockagent.limits import Limits
from mockagent.protocol.model import Event


class _Found(NamedTuple):
    seq: int
    level: Level
    problem: str


class Judge:
    def __init__(self, limits: Limits, is_after_reset: bool) -> None:
        self.dropped = 0
        """The findings that were only counted, because their kind had reached the limit."""
        self._most = limits.findings
        self.client = Client(limits.tasks, is_after_reset)
        self._found: dict[str, list[_Found]] = {}
        self._lock = threading.Lock()

    @property
    def held(self) -> HeldCards | None:
        return self.client.held

    def review(self, observed: ObservedRequest) -> None:
        """When the exchange enters the journal, and again when it ends if that is later."""
        with self._lock:
            if not observed.is_reviewed:
                self.client.began(observed)
            if observed.call.binding and not observed.is_reviewed:
                self._run(ON_CALL, observed)
                self.client.called(observed)
            observed.is_reviewed = True
            if observed.ended_millis:
                self._run(ON_END, observed)
                self.client.ended(observed)

    def card_was_listed(self) -> None:
        """The client may have taken the card from the registry."""
        self.client.has_asked_for_card = True

    def allow_contexts(self, context_ids: Iterable[str]) -> None:
        """Those of the scenario's own tasks, which a client may know without being told."""
        with self._lock:
            for context_id in context_ids:
                self.client.contexts.put(context_id, None)

    def show(self, observed: ObservedRequest, event: Event) -> None:
        """An event is about to leave on a stream."""
        with self._lock:
            self.client.shown(observed, event)

    def _run(self, reviews: list[tuple[FindingKind, Review]], observed: ObservedRequest) -> None:
        client = self.client
        for kind, review in reviews:
            if problem := review(observed, client):
                self._keep(kind, observed, problem)

    def _keep(self, kind: FindingKind, observed: ObservedRequest, problem: str) -> None:
        found = self._found.setdefault(kind.name, [])
        if len(found) >= self._most:
            self.dropped += 1
            return
        level = kind.level if observed.call.dialect.is_stated else kind.level_in_older_version
        found.append(_Found(observed.entry.seq, level, masked_about(observed.entry, problem)))

    def findings(self) -> list[types.Finding]:
        with self._lock:
            by_name = {name: list(found) for name, found in self._found.items()}
            for kind, survey in ON_READ:
                surveyed = [_Found(seq, kind.level, problem) for seq, problem in survey(self.client)]
                by_name.setdefault(kind.name, []).extend(surveyed)
        findings = []
        for kind in FINDINGS.values():
            findings += [kind.found(*found) for found in by_name.get(kind.name, ())]
        return sorted(findings, key=lambda finding: finding["seq"])
