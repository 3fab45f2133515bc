"""Running the client's command, and ending it with everything that it started."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

import psutil

from mockagent.check.grade import Ran
from mockagent.limits import MIB

_KEPT_BYTES = 16 * MIB
"""Of the start of an output, and at least as much of its end."""


class Processes:
    def __init__(self) -> None:
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._stopped = False

    def run(self, command: list[str], variables: dict[str, str], seconds: float) -> Ran:
        """Raises OSError if the command cannot start."""
        with self._lock:
            if self._stopped:
                raise InterruptedError
            process = subprocess.Popen(
                resolved(command),
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
            self._running.add(process)
        outputs = bytearray(), bytearray()
        pipes = zip((process.stdout, process.stderr), outputs, strict=True)
        readers = [threading.Thread(target=_collect, args=pair, daemon=True) for pair in pipes]
        for reader in readers:
            reader.start()
        code = None
        with suppress(subprocess.TimeoutExpired):
            code = process.wait(seconds)
        with self._lock:
            self._running.discard(process)
        _end(process)
        process.wait()
        for reader in readers:
            reader.join(1)  # a daemon that it left behind can hold the pipe open
        return Ran(code, *(output.decode(errors="replace") for output in outputs))

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in self._running:
                _end(process)


def _collect(pipe: IO[bytes], output: bytearray) -> None:
    with pipe:
        while chunk := os.read(pipe.fileno(), 65536):
            output += chunk
            if len(output) > 3 * _KEPT_BYTES:
                del output[_KEPT_BYTES:-_KEPT_BYTES]


def resolved(command: Sequence[str]) -> list[str]:
    """Windows finds `npx`, which is `npx.cmd`, only by its whole name."""
    return [(shutil.which(command[0]) if sys.platform == "win32" else None) or command[0], *command[1:]]


def _end(process: "subprocess.Popen[bytes]") -> None:
    """Children can leave the process group, so they are also found by their parents."""
    family = []
    if process.poll() is None:
        with suppress(psutil.Error):
            family = [root := psutil.Process(process.pid), *root.children(recursive=True)]
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    for member in family:
        with suppress(psutil.Error):
            member.kill()
