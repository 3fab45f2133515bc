"""Running the client's command, and ending it with everything that it started."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO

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
                command,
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


def _end(process: "subprocess.Popen[bytes]") -> None:
    is_running = process.poll() is None
    if sys.platform == "win32":
        if is_running:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        return
    strays = descendants(process.pid) if is_running else []
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    for pid in strays:
        with suppress(OSError):
            os.kill(pid, signal.SIGKILL)


def descendants(pid: int) -> list[int]:
    """Children can leave the process group, so they are also found by their parents."""
    parents = _parents()
    family = [pid]
    for parent in family:
        family += [child for child, its_parent in parents.items() if its_parent == parent]
    return family[1:]


def _parents() -> dict[int, int]:
    """From /proc where there is one, because a slim container has no ps."""
    parents = {}
    for name in filter(str.isdecimal, os.listdir("/proc") if os.path.isdir("/proc") else ()):
        with suppress(OSError, IndexError):
            parents[int(name)] = int(Path("/proc", name, "stat").read_bytes().rpartition(b")")[2].split()[1])
    if not parents:
        with suppress(OSError):
            table = subprocess.run(["ps", "-A", "-o", "pid=", "-o", "ppid="], capture_output=True).stdout.split()
            parents = dict(zip(map(int, table[::2]), map(int, table[1::2]), strict=True))
    return parents
