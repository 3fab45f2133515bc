"""The log of a server in the foreground. It never holds up a request, even if nobody reads it."""

import os
import sys
import threading
import time
from contextlib import suppress
from queue import Full, Queue

_MOST_QUEUED = 2000


class Log:
    def __init__(self) -> None:
        self._lines: Queue[str | None] = Queue(_MOST_QUEUED)
        self._dropped = 0
        self._lock = threading.Lock()
        self._writer = threading.Thread(target=self._write, name="mockagent-log", daemon=True)
        self._writer.start()

    def __call__(self, line: str) -> None:
        try:
            self._lines.put_nowait(f"{time.strftime('%H:%M:%S')} {line}\n")
        except Full:
            with self._lock:
                self._dropped += 1

    def _write(self) -> None:
        while (text := self._lines.get()) is not None:
            if self._dropped and self._lines.empty():
                with self._lock:
                    text += f"({self._dropped} lines were dropped, because stderr was not read)\n"
                    self._dropped = 0
            # Past sys.stderr's buffer, whose lock would keep the process from ending while this is blocked.
            with suppress(OSError, ValueError, AttributeError):
                data = text.encode(sys.stderr.encoding, "backslashreplace")
                while data:
                    written = os.write(sys.stderr.fileno(), data)
                    data = data[written:]

    def close(self) -> None:
        with suppress(Full):
            self._lines.put(None, timeout=0.5)
            self._writer.join(0.5)
