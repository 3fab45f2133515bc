"""A client's output, in bounded memory."""

from mockagent.check.job import Breakdown
from mockagent.limits import MIB

_KEPT_BYTES = 4 * MIB
"""Of the start of an output, and of its end."""
MOST_BYTES = 256 * MIB
"""What one job may write to stdout, and to stderr."""

FLOODED = Breakdown("flooded", f"That was more than {MOST_BYTES // MIB} MiB")


class Output:
    def __init__(self) -> None:
        self._kept = bytearray()
        self._written = 0

    @property
    def is_flooded(self) -> bool:
        return self._written > MOST_BYTES

    def add(self, chunk: bytes) -> None:
        self._written += len(chunk)
        self._kept += chunk
        if len(self._kept) > 3 * _KEPT_BYTES:
            del self._kept[_KEPT_BYTES:-_KEPT_BYTES]

    def text(self) -> str:
        return self._kept.decode(errors="replace")
