"""Running a command or a driver against several trials side by side."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import cast

from mockagent.check.clients.command import run_command
from mockagent.check.clients.driver import Driver, Runs
from mockagent.check.clients.process import Processes
from mockagent.check.result import Result
from mockagent.check.trial import Trial
from mockagent.scenario import values
from mockagent.scenario.schema import Rule, Scenario


class Runner:
    """Closing it ends every client."""

    def __init__(self, command: Sequence[str], seconds: float, jobs: int) -> None:
        self._command = command
        self._seconds = seconds
        self._jobs = jobs
        self._processes = Processes()
        self._drivers: list[Driver] = []
        self._pool = ThreadPoolExecutor(jobs)
        self._waiting: deque[Trial] = deque()
        self._results: SimpleQueue[Result] = SimpleQueue()

    def start_drivers(self, most: int) -> None:
        """Raises OSError if the command cannot start."""
        for _ in range(min(self._jobs, most)):
            self._drivers.append(Driver(self._processes, self._command, self._seconds))

    def run(self, trials: list[Trial]) -> Iterator[Result]:
        """A later result of a scenario replaces an earlier one. Raises OSError if the command cannot start."""
        self._waiting.extend(sorted(trials, key=lambda trial: -_seconds_of_waiting(trial.scenario)))
        if self._drivers:
            workers = [self._pool.submit(self._work_with_driver, driver) for driver in self._drivers]
        else:
            workers = [self._pool.submit(self._work_with_command) for _ in range(self._jobs)]
        while workers or not self._results.empty():
            # In short waits, because a signal that lands on another thread does not wake this one.
            with suppress(Empty):
                yield self._results.get(timeout=0.02)
            for worker in [each for each in workers if each.done()]:
                worker.result()
                workers.remove(worker)

    def close(self) -> None:
        self._waiting.clear()
        self._processes.stop()
        self._pool.shutdown()

    def _each_trial(self, work: Callable[[Trial], None]) -> None:
        while True:
            try:
                trial = self._waiting.popleft()
            except IndexError:
                return
            trial.begin()
            work(trial)

    def _work_with_command(self) -> None:
        def work(trial: Trial) -> None:
            run = run_command(self._processes, self._command, trial.job, self._seconds)
            self._results.put(trial.result_of(run))

        self._each_trial(work)

    def _work_with_driver(self, driver: Driver) -> None:
        self._each_trial(lambda trial: self._grade(driver.run(trial)))
        self._grade(driver.close())

    def _grade(self, runs: Runs) -> None:
        for trial, run in runs:
            self._results.put(cast(Trial, trial).result_of(run))


def _seconds_of_waiting(scenario: Scenario) -> float:
    """About how long it keeps a client waiting, so that the slow scenarios can start first."""
    durations = _waits_in(scenario.rules)
    for fault in scenario.faults:
        if fault.delay:
            durations += [fault.delay.before, fault.delay.each]
        if fault.drop and fault.drop.how == "stall":
            durations.append("1h")
        if fault.http and "retry-after" in map(str.lower, fault.http.headers):
            durations.append("1s")
    return sum(values.seconds(duration) for duration in durations if duration)


def _waits_in(rules: list[Rule]) -> list[str | None]:
    waits = []
    for rule in rules:
        for step in rule.steps or ():
            waits += [step.wait, *_waits_in(step.rules or [])]
    return waits
