"""One running driver: a line to its stdin for each job, and the lines that come back."""

import codecs
import json
import subprocess
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue

from mockagent import realtime
from mockagent.check.clients.driver_result import LineKind, kind_of
from mockagent.check.clients.output import Output
from mockagent.check.clients.pipe_reader import PipeReader
from mockagent.check.clients.process import Processes
from mockagent.limits import MIB

_LONGEST_LINE = 32 * MIB
_MOST_RESULTS = 2
"""That are kept for one job: its own, and one too many."""


class DriverOutput:
    """What a driver has written during one job."""

    def __init__(self) -> None:
        self.stdout = Output()
        self.stderr = Output()
        self.results: list[bytes] = []
        self.near_miss = b""
        """The last line that looked like a result, and was none."""

    @property
    def is_flooded(self) -> bool:
        return self.stdout.is_flooded or self.stderr.is_flooded


class DriverProcess:
    def __init__(self, processes: Processes, command: Sequence[str]) -> None:
        """Raises OSError if the command cannot start."""
        self.output = DriverOutput()
        self.is_told_to_end = False
        self._note_progress: Callable[[str], None] = lambda text: None
        self._has_closed_stdout = False
        self._unfinished_line = bytearray()
        self._changed = threading.Condition()
        self._jobs: SimpleQueue[bytes | None] = SimpleQueue()
        self._processes = processes
        # Python would otherwise keep a printed result in its buffer, and read stdin in the locale's encoding.
        variables = {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
        self._process = processes.start(command, variables, stdin=subprocess.PIPE)
        self._readers = [
            PipeReader(self._process.stdout, self._take_stdout),
            PipeReader(self._process.stderr, self._take_stderr),
        ]
        threading.Thread(target=self._write_jobs, daemon=True).start()

    def write(self, job: bytes, note_progress: Callable[[str], None]) -> None:
        self._note_progress = note_progress
        self._jobs.put(job + b"\n")

    def wait_for_a_result(self, seconds: float) -> None:
        """Or for a line that looks like one."""
        self._wait_until(lambda: bool(self.output.results or self.output.near_miss), seconds)

    def read_to_the_end(self, seconds: float) -> None:
        """Close its stdin, and read all that it still has to say."""
        self.is_told_to_end = True
        self._jobs.put(None)
        self._wait_until(lambda: len(self.output.results) == _MOST_RESULTS, seconds)

    def _wait_until(self, is_done: Callable[[], bool], seconds: float) -> None:
        deadline = realtime.monotonic() + seconds
        with self._changed:
            while not (is_done() or self._has_closed_stdout or self.output.is_flooded):
                left = deadline - realtime.monotonic()
                if left <= 0:
                    break
                # In short waits, because a child of a driver that has died can keep its stdout open.
                is_dead = self._process.poll() is not None
                was_woken = self._changed.wait(min(left, 0.2))
                if is_dead and not was_woken:
                    break
        for reader in self._readers:  # so that a job's log is whole when its result is read
            reader.catch_up()

    def take_output(self) -> DriverOutput:
        """All since this was last called."""
        with self._changed:
            output = self.output
            self.output = DriverOutput()
        return output

    def end(self) -> int | None:
        """Its exit code, if it had ended by itself."""
        if self._has_closed_stdout:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
        code = self._process.poll()
        self._jobs.put(None)
        self._processes.end(self._process)
        for reader in self._readers:
            reader.finish()
        return code

    def _write_jobs(self) -> None:
        """On a thread of its own, because a driver that does not read would block a write."""
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as stdin:
            while job := self._jobs.get():
                stdin.write(job)
                stdin.flush()

    def _take_stderr(self, chunk: bytes) -> None:
        with self._changed:
            self.output.stderr.add(chunk)
            if self.output.is_flooded:
                self._changed.notify_all()

    def _take_stdout(self, chunk: bytes) -> None:
        with self._changed:
            self.output.stdout.add(chunk)
            self._has_closed_stdout = not chunk
            finished, newline, rest = chunk.rpartition(b"\n")
            if newline or self._has_closed_stdout:
                self._take_lines(bytes(self._unfinished_line) + finished)
                self._unfinished_line.clear()
            if len(self._unfinished_line) < _LONGEST_LINE:
                self._unfinished_line += rest
            self._changed.notify_all()

    def _take_lines(self, lines: bytes) -> None:
        if b"{" not in lines:  # then all are log, and a flood of short lines costs no loop
            return
        for written in lines.split(b"\n"):
            line = written.removeprefix(codecs.BOM_UTF8).strip()
            kind = kind_of(line)
            if kind is LineKind.PROGRESS:
                self._note_progress(json.loads(line)["progress"])
            elif kind is LineKind.NEAR_MISS:
                self.output.near_miss = line
            elif kind is LineKind.RESULT and len(self.output.results) < _MOST_RESULTS:
                self.output.results.append(line)
