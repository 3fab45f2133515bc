"""The messages that an agent has accepted, so that it knows one that comes again (section 3.3.1)."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from mockagent.limits import Limits
from mockagent.protocol.jsontext import dumps
from mockagent.protocol.model import Message

Acceptance = str | Message
"""The id of the task that took a message, or the direct reply to it."""


class AcceptedMessages:
    """A message is known by its caller and its id. At a limit, the oldest is forgotten."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._lock = threading.Lock()
        self._known: OrderedDict[int, tuple[Acceptance, int]] = OrderedDict()
        """With its bytes, and by a hash, because a client chooses the length of a messageId."""
        self._bytes = 0
        self._being_answered: WeakValueDictionary[int, threading.Lock] = WeakValueDictionary()

    @contextmanager
    def alone_with(self, caller: str | None, message_id: str, before_waiting: Callable[[], None]) -> Iterator[None]:
        """Of two copies that come at once, the second waits until the first is accepted or refused."""
        with self._lock:
            lock = self._being_answered.setdefault(hash((caller, message_id)), threading.Lock())
        if lock.locked():
            before_waiting()
        with lock:
            yield

    def get(self, caller: str | None, message_id: str) -> Acceptance | None:
        acceptance, _ = self._known.get(hash((caller, message_id)), (None, 0))
        return acceptance

    def add(self, caller: str | None, message_id: str, acceptance: Acceptance) -> None:
        size = len(dumps(acceptance))
        if size > self._limits.task_bytes:  # it would push out all others, and then itself
            return
        with self._lock:
            self._known[hash((caller, message_id))] = acceptance, size
            self._bytes += size
            while len(self._known) > self._limits.tasks or self._bytes > self._limits.task_bytes:
                _, (_, oldest_size) = self._known.popitem(last=False)
                self._bytes -= oldest_size
