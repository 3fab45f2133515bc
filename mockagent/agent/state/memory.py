"""What an agent knows of each conversation: how many messages it has had, and what its rules have remembered."""

import threading
from collections import OrderedDict

from mockagent.limits import Limits
from mockagent.protocol.jsontext import Json, dumps, merge_patch
from mockagent.scenario.errors import TemplateError
from mockagent.scenario.matcher import Conversation

_NOTHING: tuple[Json, int, int] = ({}, 0, 0)
_FIRST_TURN = Conversation({}, 1)


class Memory:
    """A conversation belongs to one caller and one contextId. At a limit, the one longest unused is forgotten."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._lock = threading.Lock()
        self._contexts: OrderedDict[int, tuple[Json, int, int]] = OrderedDict()
        """Its memory, its turns and its bytes, by a hash, because a client chooses the length of a contextId."""
        self._bytes = 0

    def recall(self, caller: str | None, context_id: str) -> Conversation:
        """For the next message."""
        known = self._contexts.get(hash((caller, context_id)))
        if known is None:
            return _FIRST_TURN
        memory, turns, size = known
        return Conversation(memory, turns + 1, size)

    def merged(self, memory: Json, patch: Json) -> Json:
        """Raises TemplateError."""
        result: Json = merge_patch(memory, patch)
        if len(dumps(result)) > self._limits.memory_bytes:
            limit = self._limits.memory_bytes
            raise TemplateError(f"a context would remember more than {limit} bytes. Raise the limit memory-bytes")
        return result

    def add_turn(self, caller: str | None, context_id: str, patch: Json | None) -> None:
        key = hash((caller, context_id))
        with self._lock:
            memory, turns, size = self._contexts.pop(key, _NOTHING)
            if patch:
                self._bytes -= size
                memory = merge_patch(memory, patch)
                size = len(dumps(memory))
                self._bytes += size
            self._contexts[key] = memory, turns + 1, size
            while len(self._contexts) > self._limits.tasks or self._bytes > self._limits.memory_bytes:
                _, oldest = self._contexts.popitem(last=False)
                _, _, oldest_size = oldest
                self._bytes -= oldest_size
