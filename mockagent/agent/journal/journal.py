"""What an agent was asked and what it answered, bounded in entries and in bytes."""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from itertools import takewhile

from mockagent import realtime
from mockagent.agent.call.waiter import Waiter
from mockagent.agent.journal.entry import JournalEntry
from mockagent.agent.journal.secrets import JournalSecrets
from mockagent.limits import Limits
from mockagent.masking import KnownSecrets
from mockagent.protocol.operations import NAMES, WEBHOOK
from mockagent.scenario.values import choose

_ENTRY_BYTES = 512
_SECRETS_IN_AN_ENTRY = 4
"""Past so many for each entry that it may keep, the secrets of dropped entries are forgotten."""

Observer = Callable[[JournalEntry | None, bool], None]
"""Told of an entry and whether it is new, or of a reset by None. It must not block."""


def operation_named(name: str | None) -> str | None:
    """Raises ValueError for a misspelt name, which would otherwise match nothing in silence."""
    if name is None:
        return None
    return choose(name, "operation", NAMES)


def _size_of(entry: JournalEntry) -> int:
    header_bytes = sum(map(len, entry.headers)) + sum(map(len, entry.headers.values()))
    header_bytes += sum(map(len, entry.query)) + sum(map(len, entry.query.values()))
    body_bytes = len(entry.envelope or b"") + len(entry.request or b"") + len(entry.response or b"")
    memory_bytes = entry.conversation.size if entry.conversation else 0
    return _ENTRY_BYTES + len(entry.path) + header_bytes + body_bytes + memory_bytes


class Journal:
    def __init__(self, limits: Limits) -> None:
        self.dropped = 0
        self.mark = secrets.token_hex(8)
        """Changes with each reset, and is another in each process."""
        self.observers: tuple[Observer, ...] = ()
        self._limits = limits
        self._epoch = 0
        self._lock = threading.Lock()
        self._entries: deque[JournalEntry] = deque()
        self._bytes = 0
        self._seq = 0
        self._secrets = JournalSecrets()

    def secrets(self) -> KnownSecrets:
        if len(self._secrets.known) > _SECRETS_IN_AN_ENTRY * self._limits.journal_entries:
            self._secrets = JournalSecrets()  # most are those of entries that were dropped
        with self._lock:
            journal_secrets = self._secrets
            entries = list(self._entries)
        journal_secrets.read(entries)
        return journal_secrets.known

    def add(self, entry: JournalEntry, epoch: int, review: Callable[[], None]) -> None:
        """`review` runs once the entry has its number, and before anyone is told of it."""
        size = _size_of(entry)
        with self._lock:
            if epoch != self._epoch:  # the request was open at a reset
                return
            self._seq += 1
            entry.seq = self._seq
            review()
            self._entries.append(entry)
            self._grow(entry, size)
            for observer in self.observers:
                observer(entry, True)

    def update(self, entry: JournalEntry, added_bytes: int = 0) -> None:
        with self._lock:
            if entry.is_kept:
                self._grow(entry, added_bytes)
                for observer in self.observers:
                    observer(entry, False)

    def _grow(self, entry: JournalEntry, size: int) -> None:
        entry.size += size
        self._bytes += size
        while len(self._entries) > self._limits.journal_entries or self._bytes > self._limits.journal_bytes:
            oldest = self._entries.popleft()
            self._bytes -= oldest.size
            oldest.size = 0
            self.dropped += 1

    def clear(self, epoch: int) -> None:
        with self._lock:
            self._epoch = epoch
            self.mark = secrets.token_hex(8)
            self._secrets = JournalSecrets()
            while self._entries:
                entry = self._entries.pop()
                entry.size = 0
            self._bytes = 0
            self._seq = 0
            self.dropped = 0
            for observer in self.observers:
                observer(None, False)

    def observe(self, observer: Observer) -> None:
        with self._lock:
            self.observers += (observer,)

    def ignore(self, observer: Observer) -> None:
        with self._lock:
            self.observers = tuple(each for each in self.observers if each is not observer)

    def entries(self, operation: str | None = None, since: int = 0) -> list[JournalEntry]:
        with self._lock:
            newer = list(takewhile(lambda entry: entry.seq > since, reversed(self._entries)))
        return [entry for entry in reversed(newer) if operation in (None, entry.operation)]

    def wait_for(
        self, waiter: Waiter, count: int, seconds: float, operation: str | None, since: int = 0
    ) -> list[JournalEntry]:
        """The entries, once there are `count` or the time is up. A webhook counts when it has arrived."""

        def wake(entry: JournalEntry | None, is_new: bool) -> None:
            if entry and operation in (None, entry.operation):
                waiter.wake()

        deadline = realtime.monotonic() + seconds
        self.observe(wake)
        try:
            while True:
                entries = self.entries(operation, since)
                entries = [entry for entry in entries if entry.operation != WEBHOOK or not entry.open]
                if len(entries) >= count or realtime.monotonic() >= deadline:
                    return entries
                waiter.wait(deadline - realtime.monotonic())
        finally:
            self.ignore(wake)
