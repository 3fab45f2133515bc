"""A driver as the client: one process for many jobs, which is started again when a job breaks it.

A result names no job. So when a driver answers twice, its second line could pass for the next job's result. A line that
comes before the next job's agent has heard enough from the client is therefore in doubt. The doubt is settled by
closing the driver's stdin and counting the results that it has written by its end.

What counts is when a line was written, and not when it was read. So the driver's output is read up to date before the
agent notes a request.

A line that only looks like a result is in doubt too, and is settled in the same way: it was log if a result follows.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

from msgspec import to_builtins
from msgspec.structs import replace

from mockagent.check.clients.cause import cause_in
from mockagent.check.clients.driver_process import DriverProcess, ResultLine
from mockagent.check.clients.driver_result import read_result, shown
from mockagent.check.clients.output import FLOODED
from mockagent.check.clients.process import Processes
from mockagent.check.job import Breakdown, ClientRun, Job

_SECONDS_TO_EXIT = 2


class Assignment(Protocol):
    """A job, and what its agent has seen so far."""

    def before_each_request(self, prepare: Callable[[], None]) -> None: ...

    @property
    def job(self) -> Job: ...

    @property
    def was_contacted(self) -> bool: ...

    @property
    def has_got_a_message(self) -> bool: ...


class _Answered(NamedTuple):
    assignment: Assignment
    run: ClientRun
    line: bytes


Runs = Iterator[tuple[Assignment, ClientRun]]
"""A job comes a second time if its driver turns out to have answered it twice."""


class Driver:
    def __init__(self, processes: Processes, command: Sequence[str], seconds: float) -> None:
        """It starts at once, so that its imports run while the scenarios load. Raises OSError."""
        self._processes = processes
        self._command = command
        self._seconds = seconds
        self._process: DriverProcess | None = DriverProcess(processes, command)
        self._previous: _Answered | None = None
        """The last job that this process answered."""
        self._logs_near_misses = False
        """Whether a result has ever followed a near miss. From then on those are log."""

    def run(self, assignment: Assignment) -> Runs:
        """Raises OSError if the command cannot start."""
        if self._process is None:
            self._process = DriverProcess(self._processes, self._command)
        process = self._process
        previous = self._previous
        job_line = json.dumps(to_builtins(assignment.job)).encode()  # in ASCII, which no locale can misread
        assignment.before_each_request(process.catch_up)
        process.give(job_line, lambda line: _is_too_early(line, assignment, previous), self._logs_near_misses)
        process.wait_for_result_or_near_miss(self._seconds)

        may_be_malformed = process.near_miss and not process.results
        may_be_a_repeat = previous and process.results and process.results[0].may_be_a_repeat
        is_in_doubt = may_be_malformed or may_be_a_repeat
        if is_in_doubt:
            process.close_and_wait(self._seconds)
        results = process.take_results()
        if previous and may_be_a_repeat and (len(results) > 1 or not process.has_closed_stdout):
            yield _answered_twice(previous, results[0])
            results = [each for each in results[1:] if each.line != previous.line or not each.may_be_a_repeat]

        if not results:
            run = self._broken(process, assignment.job)
            if previous and not assignment.was_contacted:  # the job before may have left it so
                yield from self.run(assignment)
            else:
                yield assignment, run
            return

        if process.near_miss:
            self._logs_near_misses = True
        run = _read(results, assignment.job)
        run.stdout, run.stderr = process.take_logs()
        self._previous = _Answered(assignment, run, results[0].line)
        if is_in_doubt or len(results) > 1:
            self._end(process)
        yield assignment, run

    def close(self) -> Runs:
        process = self._process
        if process is None:
            return
        previous = self._previous
        if previous:
            process.close_and_wait(_SECONDS_TO_EXIT)
        self._end(process)
        if previous and process.results:
            yield _answered_twice(previous, process.results[0])

    def _end(self, process: DriverProcess) -> int | None:
        self._process = None
        self._previous = None
        return process.end()

    def _broken(self, process: DriverProcess, job: Job) -> ClientRun:
        is_flooded = process.is_flooded
        code = self._end(process)
        near_miss = process.near_miss
        stdout, stderr = process.take_logs()
        if near_miss and not is_flooded:
            return replace(_read_line(near_miss, job), stdout=stdout, stderr=stderr)
        if is_flooded:
            breakdown = FLOODED
        elif code is None:
            breakdown = Breakdown("hung")
        else:
            breakdown = Breakdown("died", f"The driver exited {code}: {cause_in(stdout, stderr)}")
        return ClientRun(breakdown=breakdown, stdout=stdout, stderr=stderr)


def _is_too_early(line: bytes, assignment: Assignment, previous: _Answered | None) -> bool:
    """A driver with callbacks can write its second line late, when it has already fetched the next job's card."""
    is_repeated = previous is not None and line == previous.line
    may_rest_on_the_card = b'"error"' in line and not is_repeated
    if may_rest_on_the_card:
        return not assignment.was_contacted
    return not assignment.has_got_a_message


def _read(results: list[ResultLine], job: Job) -> ClientRun:
    if len(results) > 1:
        return ClientRun(breakdown=_twice(results[0].line, results[1].line))
    return _read_line(results[0].line, job)


def _read_line(line: bytes, job: Job) -> ClientRun:
    turns = read_result(line, job)
    if isinstance(turns, Breakdown):
        return ClientRun(breakdown=turns)
    return ClientRun(turns=turns)


def _answered_twice(answered: _Answered, second: ResultLine) -> tuple[Assignment, ClientRun]:
    return answered.assignment, replace(answered.run, breakdown=_twice(answered.line, second.line))


def _twice(first: bytes, second: bytes) -> Breakdown:
    return Breakdown("answered-twice", f"The line was {shown(first)}, and then {shown(second)}")
