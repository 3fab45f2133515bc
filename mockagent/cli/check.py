"""`mockagent check`."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from mockagent.agent.journal.report import printable
from mockagent.check.baseline import Baseline, KnownGrade
from mockagent.check.loader import CheckLoader
from mockagent.check.reports import files, terminal
from mockagent.check.reports.details import details
from mockagent.check.reports.run import Run
from mockagent.check.result import Result
from mockagent.check.runner import Runner
from mockagent.check.selection import SelectionOptions, select
from mockagent.check.text import advice_on_a_limit
from mockagent.cli.check_options import CheckOptions, check_options
from mockagent.cli.check_progress import with_progress
from mockagent.cli.shared import BadInput, Signals, bad_input
from mockagent.files import write_atomically
from mockagent.scenario import abilities
from mockagent.scenario.loader import Loaded

_MOST_NAMES = 3


@click.command("check", context_settings={"allow_interspersed_args": False})
@check_options
def command(**given: Any) -> None:
    """Grade a client against the scenarios.

    A plain COMMAND runs once for each scenario. In its arguments {url}, {message} and {token} are replaced, and it gets
    them as A2A_URL, A2A_MESSAGE and A2A_TOKEN too. It sends the message, prints the answer and exits 0, or else exits
    non-zero.

    \b
    With --driver, COMMAND reads a job from each line of its stdin, and writes a result:
      {"url": "...", "token": "...", "turns": [{"text": "Book a table"}]}
      {"turns": [{"text": "Booked."}]}  or  {"turns": [{"error": "..."}]}
    """
    options = CheckOptions(**given)
    with bad_input():
        loader = CheckLoader(options.scenarios, options.protocol)
        baseline = Baseline(options.baseline, may_be_absent=options.update_baseline)
        required = abilities.required(options.require)
        run = Run(baseline, options.reproduce, options.update_command, options.update_baseline, required)
        run.notes += baseline.unknown_entries([*loader.names(), *options.names], options.is_whole_run)
        if options.only_list:
            _list(loader, options, run)
            return
        _prepare_outputs(options)
        signals = Signals()
        _grade(loader, options, run, signals)

    problems = _write_files(run, options)  # first, because after SIGHUP there may be no terminal
    is_stdout_taken = any(map(_is_stdout, filter(None, (options.json_file, options.junit_file))))
    if len(run.results) == 1 and not run.graded("pass"):
        click.echo(details(run.results[0]) + "\n", err=is_stdout_taken)
    click.echo(terminal.table(run), err=is_stdout_taken)
    if problems:
        raise BadInput("\n".join(problems))
    raise SystemExit(signals.exit_code or int(run.has_failed))


def _list(loader: CheckLoader, options: CheckOptions, run: Run) -> None:
    for reference in _scenarios_to_run(loader, options, run.notes):
        click.echo(printable(reference))
    for note in run.notes:
        click.echo(printable(note), err=True)


def _scenarios_to_run(loader: CheckLoader, options: CheckOptions, notes: list[str]) -> dict[str, Loaded]:
    """Adds one note for each reason why some are left out."""
    scenarios, left_out = select(
        loader, SelectionOptions(options.names, options.tags, options.excluded, options.is_driver)
    )
    by_reason: dict[str, list[str]] = {}
    for reference, why in left_out.items():
        by_reason.setdefault(why, []).append(reference)
    for why, references in by_reason.items():
        names = ", ".join(references[:_MOST_NAMES])
        if len(references) > _MOST_NAMES:
            names += f" and {len(references) - _MOST_NAMES} more"
        notes.append(f"Left out {names}: {why}.")
    if not scenarios:
        raise BadInput(" ".join(["no scenario is left to run.", *map(printable, notes)]))
    return scenarios


def _prepare_outputs(options: CheckOptions) -> None:
    """A path that cannot be written shows now, and not after the run. No file loses its content yet."""
    if options.report:
        options.report.mkdir(parents=True, exist_ok=True)
    if options.baseline:
        options.baseline.parent.mkdir(parents=True, exist_ok=True)
    for path in filter(None, (options.json_file, options.junit_file)):
        with click.open_file(path, "a"):
            pass


def _grade(loader: CheckLoader, options: CheckOptions, run: Run, signals: Signals) -> None:
    results: dict[str, Result] = {}
    is_by_name = bool(options.names) and not options.tags
    with closing(Runner(loader, options.host, options.client, options.jobs)) as runner:
        if options.is_driver:
            with _explaining_a_failed_start(options):
                runner.start_drivers(most=len(options.names) if is_by_name else options.jobs)
        scenarios = _scenarios_to_run(loader, options, run.notes)
        with _explaining_a_failed_start(options), signals.interrupting():
            to_run = {} if signals.received else scenarios  # a signal may have come while the catalogue loaded
            graded = runner.run(to_run, options.settings(len(scenarios)), keeps_order=is_by_name)
            for result in with_progress(graded, len(scenarios), options.jobs, options.is_driver):
                results[result.scenario] = result

    run.results = [results[reference] for reference in scenarios if reference in results]
    run.selected = len(scenarios)
    if signals.received:
        run.stopped_by = signals.received.name


@contextmanager
def _explaining_a_failed_start(options: CheckOptions) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = advice_on_a_limit(str(error)) or "Put the client's command after --"
        raise BadInput(f"cannot run {options.client[0]}: {error.strerror}. {advice}") from None


def _write_files(run: Run, options: CheckOptions) -> list[str]:
    """One that fails does not stop the others. Returns the problems."""
    writers: list[tuple[object, Callable[[], None]]] = []
    if options.update_baseline:
        writers.append((options.baseline, partial(_update_baseline, run)))
    if options.json_file:
        writers.append((options.json_file, partial(_write, options.json_file, files.as_json, run)))
    if options.junit_file:
        writers.append((options.junit_file, partial(_write, options.junit_file, files.as_junit, run)))
    if options.report:
        writers.append((options.report, partial(_write_report, options, run)))

    problems = []
    for path, write in writers:
        try:
            write()
        except OSError as error:
            problems.append(f"cannot write {path}: {error.strerror}. Make room, or give another path")
        except ValueError as error:
            problems.append(str(error))
    return problems


def _update_baseline(run: Run) -> None:
    if run.error:
        run.notes.append(f"{run.baseline.path} is left as it was.")
        return
    run.baseline.update({result.scenario: KnownGrade.of(result) for result in run.results})
    run.notes.append(f"Wrote {len(run.results)} grades to {run.baseline.path}.")


def _is_stdout(path: str) -> bool:
    with suppress(OSError):
        return path == "-" or os.path.samestat(os.stat(path), os.fstat(1))
    return False


def _write(path: str, render: Callable[[Run], str], run: Run) -> None:
    if _is_stdout(path):
        click.echo(render(run), nl=False)
    else:
        write_atomically(Path(path), render(run))


def _write_report(options: CheckOptions, run: Run) -> None:
    assert options.report
    files.write_folder(options.report, run)
    run.notes.append(f"The report is {options.report / 'index.html'}.")
