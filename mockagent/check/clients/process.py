"""Starting a client's processes, and ending them with everything that they started."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

import psutil

Process = subprocess.Popen[bytes]

_LOOPBACK = ("127.0.0.1", "localhost")
_RUN_VARIABLE = "A2A_CHECK_RUN"
"""Every process of one run inherits it, and so can be found even after it has detached itself."""


class Processes:
    def __init__(self, host: str) -> None:
        self._host = host
        self._running: set[Process] = set()
        self._lock = threading.Lock()
        self._stopped = False
        self._run_id = secrets.token_hex(8)

    def start(self, command: Sequence[str], variables: dict[str, str], stdin: int) -> Process:
        """Raises OSError if the command cannot start."""
        with self._lock:
            if self._stopped:
                raise InterruptedError
            process = subprocess.Popen(
                resolved(command),
                env=environment_with(variables | {_RUN_VARIABLE: self._run_id}, self._host),
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
            self._running.add(process)
        return process

    def end(self, process: Process) -> None:
        with self._lock:
            self._running.discard(process)
        kill_family(process)
        process.wait()

    def stop(self) -> None:
        """End them all, and start no more."""
        with self._lock:
            self._stopped = True
            for process in self._running:
                kill_family(process)
        self._kill_detached()

    def _kill_detached(self) -> None:
        with suppress(OSError):  # with no file left to open, the error that stopped the run must be the one to show
            for process in psutil.process_iter():
                with suppress(psutil.Error, OSError):
                    if process.environ().get(_RUN_VARIABLE) == self._run_id:
                        process.kill()


def environment_with(variables: dict[str, str], host: str = "localhost") -> dict[str, str]:
    """For a child that calls a mock on this machine, which a company's proxy cannot reach."""
    environment = os.environ | variables
    exempt = environment.get("no_proxy") or environment.get("NO_PROXY")
    if exempt != "*":  # many clients know the star only where it stands alone
        exempt = ",".join(dict.fromkeys(filter(None, [exempt, *_LOOPBACK, host])))
    return environment | {"no_proxy": exempt, "NO_PROXY": exempt}


def resolved(command: Sequence[str]) -> list[str]:
    """Windows finds `npx`, which is `npx.cmd`, only by its whole name."""
    program, *arguments = command
    if sys.platform == "win32":
        program = shutil.which(program) or program
    return [program, *arguments]


def kill_family(process: Process) -> None:
    """Children can leave the process group, so they are also found by their parents."""
    family = []
    if process.poll() is None:
        with suppress(psutil.Error, OSError):
            root = psutil.Process(process.pid)
            family = [root, *root.children(recursive=True)]
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    for member in family:
        with suppress(psutil.Error, OSError):
            member.kill()
