"""A driver as the client: write a job, read one result, and count whatever else happens.

A driver that dies or hangs fails its job, and is started again for the next. A result names no job. But each job has
answers of its own, so a second result for one job cannot pass for the next job's.
"""

import json
from collections.abc import Sequence

from msgspec import to_builtins

from mockagent.check.clients.cause import cause_in
from mockagent.check.clients.driver_process import DriverProcess
from mockagent.check.clients.driver_result import read_result, shown
from mockagent.check.clients.output import FLOODED
from mockagent.check.clients.process import Processes
from mockagent.check.job import Breakdown, ClientRun, Job

_SECONDS_TO_EXIT = 5


class Driver:
    def __init__(self, processes: Processes, command: Sequence[str]) -> None:
        """It starts at once, so that its imports run while the scenarios load. Raises OSError."""
        self._processes = processes
        self._command = command
        self._process: DriverProcess | None = DriverProcess(processes, command)
        self._last_result = b""
        """Of the process that is running."""
        self.last_job: str | None = None
        self._last_job_with_a_request: str | None = None

    def run(self, job: Job, seconds: float) -> ClientRun:
        """Raises OSError if the command cannot start."""
        process = self._process or DriverProcess(self._processes, self._command)
        self._process = process
        process.write(_line_of(job), job.note_progress)
        process.wait_for_a_result(seconds)
        earlier = self._last_result
        first = next(iter(process.output.results), b"")
        may_be_left_over = bool(earlier and first) and not job.could_lead_to(first.decode(errors="replace"))
        if may_be_left_over or (process.output.near_miss and not first):
            process.read_to_the_end(seconds)  # the job's real result may still follow

        exit_code = None
        if len(process.output.results) != 1 or process.output.is_flooded or process.is_told_to_end:
            self._process = None
            exit_code = process.end()
        output = process.take_output()
        self._last_result = first if self._process else b""

        run = ClientRun(stdout=output.stdout.text(), stderr=output.stderr.text())
        run.job_before = self._last_job_with_a_request
        self.last_job = job.scenario
        if job.could_lead_to(""):
            self._last_job_with_a_request = job.scenario
        if len(output.results) > 1:
            run.breakdown = _answered_twice(earlier, first) if may_be_left_over else _answered_twice(*output.results)
        elif output.is_flooded:
            run.breakdown = FLOODED
        elif output.results or output.near_miss:
            _read_into(run, output.results[0] if output.results else output.near_miss, job)
        elif exit_code is None:
            run.breakdown = Breakdown("hung")
        else:
            run.breakdown = Breakdown("died", _death_in_words(exit_code, run))
        return run

    def close(self) -> Breakdown | None:
        """Ends it. Returns the breakdown if it had one more result than it had jobs."""
        process = self._process
        if process is None:
            return None
        self._process = None
        if self._last_result:
            process.read_to_the_end(_SECONDS_TO_EXIT)
        process.end()
        surplus = process.take_output().results
        return _answered_twice(self._last_result, surplus[0]) if surplus else None


def _line_of(job: Job) -> bytes:
    """In ASCII, which no locale can misread."""
    written = to_builtins(job.user)
    if job.others:
        written["others"] = to_builtins(job.others)
    if job.together:
        written["together"] = True
    return json.dumps(written).encode()


def _read_into(run: ClientRun, line: bytes, job: Job) -> None:
    try:
        run.turns, run.others = read_result(line, job)
    except ValueError as error:
        run.breakdown = Breakdown("malformed-result", f"The line was {shown(line)}, but {error}")


def _answered_twice(first: bytes, second: bytes) -> Breakdown:
    return Breakdown("answered-twice", f"The line {shown(first)} was taken for a result, and then {shown(second)}")


def _death_in_words(exit_code: int, run: ClientRun) -> str:
    if exit_code < 0:
        return f"The driver was ended by signal {-exit_code}"
    return f"The driver exited {exit_code}: {cause_in(run.stdout, run.stderr)}"
