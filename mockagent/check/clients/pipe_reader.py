"""Reading a client's stdout or stderr in the background."""

import os
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import wait
from typing import IO

_CHUNK_BYTES = 65536
_CHUNKS_IN_A_PIPE = 16
"""The most that Linux lets a pipe hold."""
_CAN_LOOK_INTO_A_PIPE = sys.platform != "win32"


class PipeReader:
    def __init__(self, pipe: IO[bytes] | None, take: Callable[[bytes], None]) -> None:
        """`take` gets each chunk in order, and an empty one at the end."""
        assert pipe
        self._pipe = pipe
        self._take = take
        self._has_ended = False
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._read_to_the_end, daemon=True)
        self._thread.start()

    def catch_up(self) -> None:
        """Take all that has been written by now, however far behind the reading thread is."""
        if not _CAN_LOOK_INTO_A_PIPE:
            return
        with self._lock:
            for _ in range(_CHUNKS_IN_A_PIPE + 1):  # one more for the end
                if self._has_ended or not wait([self._pipe.fileno()], timeout=0):
                    return
                self._take_a_chunk()

    def finish(self) -> None:
        """For a client that has been ended. A daemon that it left behind can hold the pipe open."""
        self.catch_up()
        self._thread.join(1)

    def _read_to_the_end(self) -> None:
        with self._pipe:
            while not self._has_ended:
                if _CAN_LOOK_INTO_A_PIPE:
                    wait([self._pipe.fileno()])
                    self.catch_up()
                else:
                    self._take_a_chunk()

    def _take_a_chunk(self) -> None:
        chunk = os.read(self._pipe.fileno(), _CHUNK_BYTES)
        self._has_ended = not chunk
        self._take(chunk)
