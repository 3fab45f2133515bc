"""What `mockagent check` shows while it runs: a bar on a terminal, and one early line if the run will be long."""

import sys
from collections.abc import Iterable, Iterator
from statistics import median

import click

from mockagent.check.result import Result

_LONG_SECONDS = 45


def with_progress(results: Iterable[Result], total: int, jobs: int, is_driver: bool) -> Iterator[Result]:
    results = _with_forecast(results, total, jobs, is_driver)
    if not sys.stderr.isatty():
        yield from results
        return
    with click.progressbar(results, length=total, label="Grading", show_pos=True, file=sys.stderr) as bar:
        yield from bar


def _with_forecast(results: Iterable[Result], total: int, jobs: int, is_driver: bool) -> Iterator[Result]:
    """It waits for two rounds of jobs, because the first has the slow scenarios and pays for a driver's start."""
    seconds = []
    for result in results:
        seconds.append(result.seconds)
        if len(seconds) == 2 * jobs + 1:
            typical = median(seconds[-jobs:])
            if line := forecast(typical * (total - len(seconds)) / jobs, total, is_driver):
                click.echo(line, err=True)
        yield result


def forecast(seconds_left: float, total: int, is_driver: bool) -> str | None:
    if seconds_left < _LONG_SECONDS:
        return None
    line = f"These {total} scenarios will take about {round(seconds_left / 60)} min more."
    if is_driver:
        return line
    return f"{line} A driver starts only once, and is much faster: see --driver in `mockagent check --help`."
