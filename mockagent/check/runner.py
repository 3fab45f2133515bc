"""Running a command or a driver against several scenarios side by side."""

import zlib
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue

from mockagent.check.clients.command import run_command
from mockagent.check.clients.driver import Driver
from mockagent.check.clients.process import Processes
from mockagent.check.grader import Grader
from mockagent.check.job import ClientRun
from mockagent.check.loader import CheckLoader
from mockagent.check.result import Result
from mockagent.check.settings import Settings
from mockagent.check.trial import RunClient, Trial, run_trial
from mockagent.check.unblocker import GRACE_SECONDS
from mockagent.scenario import values
from mockagent.scenario.loader import Loaded
from mockagent.scenario.schema import Scenario


class Runner:
    """Closing it ends every client."""

    def __init__(self, loader: CheckLoader, host: str, command: Sequence[str], jobs: int) -> None:
        self._loader = loader
        self._settings = Settings()
        self._grader = Grader(loader, self._settings)
        self._command = command
        self._jobs = jobs
        self._processes = Processes(host)
        self._drivers: list[Driver] = []
        self._pool = ThreadPoolExecutor(jobs)
        self._scenarios: Mapping[str, Loaded] = {}
        self._waiting: deque[str] = deque()
        self._results: SimpleQueue[Result] = SimpleQueue()

    def start_drivers(self, most: int) -> None:
        """Raises OSError if the command cannot start."""
        for _ in range(min(self._jobs, most)):
            self._drivers.append(Driver(self._processes, self._command))

    def run(self, scenarios: Mapping[str, Loaded], settings: Settings, keeps_order: bool) -> Iterator[Result]:
        """A later result of a scenario replaces an earlier one. Raises ValueError, and OSError."""
        self._scenarios = scenarios
        self._settings = settings
        self._grader = Grader(self._loader, settings)
        self._waiting.extend(scenarios if keeps_order else _slowest_first(scenarios))
        workers = []
        for number in range(len(self._drivers) or self._jobs):
            # Every second client starts at the quick end, so that the processor has work while the others wait.
            take = self._waiting.pop if number % 2 and not keeps_order else self._waiting.popleft
            driver = self._drivers[number] if self._drivers else None
            workers.append(self._pool.submit(self._work, take, driver))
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

    def _work(self, take: Callable[[], str], driver: Driver | None) -> None:
        """A probe that was not selected runs after all else, so that its trouble can fall on no other scenario."""
        run_client: RunClient = driver.run if driver else partial(run_command, self._processes, self._command)
        postponed = []
        for reference in _until_none_is_left(take):
            trial = self._grader.trial(reference, self._scenarios[reference], run_client)
            if self._grader.needs_probes(trial) and not self._has_every_probe():
                postponed.append(trial)
            else:
                self._results.put(self._grader.result(trial, run_client))
        if driver and (broken := self._closed(driver)):
            postponed.append(broken)
        for trial in postponed:
            self._results.put(self._grader.result(trial, run_client))
        if driver:
            driver.close()

    def _has_every_probe(self) -> bool:
        return self._grader.possible_probes <= {name for name, loaded in self._scenarios.items() if loaded.subject}

    def _closed(self, driver: Driver) -> Trial | None:
        """Its last job once more, if it turns out to have answered that twice."""
        surplus = driver.close()
        if surplus is None or driver.last_job is None:
            return None
        loaded = self._scenarios[driver.last_job]
        broken = ClientRun(breakdown=surplus)
        return run_trial(self._loader, driver.last_job, loaded, self._settings, lambda job, seconds: broken)


def _until_none_is_left(take: Callable[[], str]) -> Iterator[str]:
    with suppress(IndexError):
        while True:
            yield take()


def _slowest_first(scenarios: Mapping[str, Loaded]) -> list[str]:
    """The others are mixed, so that two with like answers seldom follow each other."""
    mixed = sorted(scenarios, key=lambda reference: zlib.crc32(reference.encode(errors="replace")))
    return sorted(mixed, key=lambda reference: -_seconds_of_waiting(scenarios[reference].scenario))


def _seconds_of_waiting(scenario: Scenario) -> float:
    """About how long it keeps a client waiting."""
    steps = list(scenario.all_steps())
    durations = [turn.cancel_after for turn in scenario.turns or () if turn.cancel_after]
    durations = durations or [step.wait for step in steps if step.wait]
    if any(step.hold or step.keep_open for step in steps):
        durations.append(f"{GRACE_SECONDS}s")
    for fault in scenario.faults:
        if fault.delay:
            durations += [each for each in (fault.delay.before, fault.delay.each) if each]
        if fault.drop and fault.drop.how == "stall":
            durations.append("1h")
        if fault.http and "retry-after" in map(str.lower, fault.http.headers):
            durations.append("1s")
    return sum(map(values.seconds, durations))
