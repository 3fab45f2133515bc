"""`mockagent check`."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

import click

from mockagent.agent.journal.report import printable
from mockagent.check.baseline import Baseline
from mockagent.check.loader import CheckLoader
from mockagent.check.reports import files, terminal
from mockagent.check.reports.details import details
from mockagent.check.reports.run import Run
from mockagent.check.result import Result
from mockagent.check.runner import Runner
from mockagent.check.selection import Selection, SelectionOptions, select
from mockagent.check.settings import Settings
from mockagent.check.trial import Trial
from mockagent.cli.check_options import CheckOptions, check_options
from mockagent.cli.shared import BadInput, Signals, bad_input
from mockagent.protocol import dialects
from mockagent.scenario.extras import MissingExtraError
from mockagent.server.options import Options
from mockagent.server.server import Server


@click.command("check", context_settings={"allow_interspersed_args": False})
@check_options
def command(**given: Any) -> None:
    """Grade a client against a suite of scenarios.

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
        selection = select(loader, SelectionOptions(options.suite, options.names, options.tags, options.excluded))
        baseline = Baseline(options.baseline, may_be_absent=options.update_baseline)
        run = Run(options.suite, baseline, options.reproduce)
        run.notes += baseline.typos([*loader.names(), *options.names])
        if options.only_list:
            _list(loader, selection, options, run)
            return
        _prepare_outputs(options)
        signals = Signals()
        _grade(loader, selection, options, run, signals)

    problems = _write_files(run, options)  # first, because after SIGHUP there may be no terminal
    if [result.grade for result in run.results] == ["fail"]:
        click.echo(details(run.results[0]) + "\n")
    click.echo(terminal.table(run))
    if problems:
        raise BadInput("\n".join(problems))
    has_failed = run.objections and not options.update_baseline
    raise SystemExit(signals.exit_code or (1 if has_failed else 0))


def _list(loader: CheckLoader, selection: Selection, options: CheckOptions, run: Run) -> None:
    with closing(Server({}, Options(), loader)) as server:
        for trial in _trials(server, selection, options, run.notes):
            click.echo(printable(trial.reference))
    for note in run.notes:
        click.echo(note, err=True)


def _trials(server: Server, selection: Selection, options: CheckOptions, notes: list[str]) -> list[Trial]:
    settings = Settings(options.suite, options.is_loose, options.message)
    trials = []
    left_out = dict(selection.left_out)
    with_turns = []
    for reference, loaded in selection.chosen.items():
        if loaded.scenario.turns and not options.is_driver:
            with_turns.append(printable(reference))
            continue
        try:
            trials.append(Trial(server, reference, loaded, settings))
        except MissingExtraError as error:
            if reference in options.names:
                raise
            left_out[reference] = str(error)
    notes += [f"Left out {printable(reference)}: {why}." for reference, why in left_out.items()]
    if with_turns:
        notes.append(f"--driver would add conversations, cancels and messages with files: {', '.join(with_turns)}.")
    if not trials:
        raise BadInput(" ".join(["no scenario is left to run.", *notes]))
    return trials


def _prepare_outputs(options: CheckOptions) -> None:
    """A path that cannot be written shows now, and not after the run. No file loses its content yet."""
    if options.report:
        options.report.mkdir(parents=True, exist_ok=True)
    if options.baseline:
        options.baseline.parent.mkdir(parents=True, exist_ok=True)
    for path in filter(None, (options.json_file, options.junit_file)):
        with click.open_file(path, "a"):
            pass


def _grade(loader: CheckLoader, selection: Selection, options: CheckOptions, run: Run, signals: Signals) -> None:
    trials: list[Trial] = []
    results: dict[str, Result] = {}
    runner = Runner(options.client, options.timeout, options.jobs)
    with closing(Server({}, Options(), loader)) as server, closing(runner):
        if options.is_driver:
            with _explaining_a_failed_start(options):
                runner.start_drivers(most=len(selection.chosen))
        trials = _trials(server, selection, options, run.notes)
        with _explaining_a_failed_start(options), signals.interrupting():
            for result in runner.run(trials):
                results[result.scenario] = result
                click.echo(f"[{len(results)}/{len(trials)}] {printable(result.scenario)}: {result.grade}", err=True)

    run.results = [results[trial.reference] for trial in trials if trial.reference in results]
    if signals.received:
        run.stopped_by = signals.received.name
        run.notes.append(f"Stopped by {run.stopped_by}, with {len(trials) - len(results)} scenarios not graded.")
    if run.graded("fail") and not options.protocol and _looks_older(trials):
        old = dialects.UNSTATED.version
        run.notes.append(f"The client behaves like one of protocol {old}. If it is, run with --protocol {old}.")


@contextmanager
def _explaining_a_failed_start(options: CheckOptions) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot run {options.client[0]}: {error.strerror}. Put the client's command after --") from None


def _looks_older(trials: list[Trial]) -> bool:
    has_called = any(trial.seen.was_contacted for trial in trials)
    return has_called and not any(trial.seen.stated_a_version for trial in trials)


def _write_files(run: Run, options: CheckOptions) -> list[str]:
    """One that fails does not stop the others. Returns the problems."""
    writers: list[tuple[object, Callable[[], None]]] = []
    if options.update_baseline and not run.stopped_by:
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
    run.baseline.update({result.scenario: result.grade for result in run.results})
    run.notes.append(f"Wrote {len(run.results)} grades to {run.baseline.path}.")


def _write(path: str, render: Callable[[Run], str], run: Run) -> None:
    with click.open_file(path, "w", encoding="utf-8", errors="backslashreplace") as file:
        file.write(render(run))
        file.flush()


def _write_report(options: CheckOptions, run: Run) -> None:
    assert options.report
    files.write_folder(options.report, run)
    run.notes.append(f"The report is {options.report / 'index.html'}.")
