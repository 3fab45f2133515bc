"""Running a command against several trials side by side."""

import re
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

from mockagent.check.grade import Ran
from mockagent.check.process import Processes
from mockagent.check.trial import Result, Trial


def run_command(
    trials: list[Trial], command: Sequence[str], message: str, with_new: bool, seconds: float, jobs: int
) -> Generator[Result, None, None]:
    """Results as they come. Closing it ends every client. Raises OSError if the command cannot start."""
    processes = Processes()

    def client(given: dict[str, str]) -> Ran:
        words = [re.sub(r"\{(url|message|token)\}", lambda found: given[found[1]], word) for word in command]
        return processes.run(words, {f"A2A_{key.upper()}": value for key, value in given.items()}, seconds)

    slow_first = sorted(trials, key=lambda trial: not any(fault.delay for fault in trial.scenario.faults))
    with ThreadPoolExecutor(jobs) as pool:
        try:
            pending = {pool.submit(trial.run, client, message, with_new) for trial in slow_first}
            while pending:  # in short waits, because a signal that lands on another thread does not wake this one
                done, pending = wait(pending, 0.2, FIRST_COMPLETED)
                yield from (future.result() for future in done)
        finally:
            processes.stop()
