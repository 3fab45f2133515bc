"""`mockagent check`."""

import os
import shlex
from contextlib import closing
from pathlib import Path
from typing import IO, Any

import click
from msgspec import Struct

from mockagent.agent.findings import FINDINGS
from mockagent.agent.journal.masking import masked_command
from mockagent.agent.journal.report import printable
from mockagent.check import reports
from mockagent.check.baseline import Baseline
from mockagent.check.runner import run_command
from mockagent.check.selection import Selection, select
from mockagent.check.staging import CheckLoader
from mockagent.check.trial import DEFAULT_MESSAGE, DEFAULT_SECONDS, Result, Trial
from mockagent.cli.shared import BadInput, Signals, bad_input, option, scenarios_option
from mockagent.protocol import dialects
from mockagent.scenario.extras import MissingExtraError
from mockagent.server.options import Options
from mockagent.server.server import Server

_REPORT = click.File("w", encoding="utf-8", lazy=False)
_SECONDS = click.FloatRange(0, 86400, min_open=True)


class _Asked(Struct):
    names: tuple[str, ...]
    tags: tuple[str, ...]
    with_new: bool
    excluded: tuple[str, ...]
    protocol: str | None
    scenarios: str | None
    only_list: bool
    timeout: float
    message: str
    jobs: int
    baseline: Path | None
    update_baseline: bool
    report: Path | None
    json_file: IO[str] | None
    junit_file: IO[str] | None
    client: tuple[str, ...]

    def reproduce(self, result: Result) -> str:
        words = ["mockagent", "check", "--scenario", result.scenario, *["--all"] * self.with_new]
        for name, default in (
            ("protocol", None),
            ("timeout", DEFAULT_SECONDS),
            ("message", DEFAULT_MESSAGE),
            ("scenarios", None),
        ):
            words += [f"--{name}", str(getattr(self, name))] * (getattr(self, name) != default)
        return " ".join(map(_shell_word, [*words, "--", *masked_command(self.client)]))


@click.command("check", context_settings={"allow_interspersed_args": False})
@option("--scenario", "names", metavar="NAME", multiple=True, help="Run this scenario, by name or file.")
@option("--tag", "tags", metavar="TAG", multiple=True, help="Run the scenarios with this tag.")
@option("--all", "with_new", is_flag=True, help="Add the scenarios and findings that came after 0.1.0.")
@option("--exclude", "excluded", metavar="NAME", multiple=True, help="Leave this scenario out.")
@option("--protocol", metavar="|".join(dialects.BY_VERSION), help="Serve every scenario in this version.")
@scenarios_option
@option("--list", "only_list", is_flag=True, help="Show what would run.")
@option("--timeout", metavar="S", type=_SECONDS, default=DEFAULT_SECONDS, help="For each run.")
@option("--message", default=DEFAULT_MESSAGE, help="What the client is to send.")
@option("--jobs", type=click.IntRange(1), default=min(2 * (os.cpu_count() or 1) + 2, 16), help="Runs at once.")
@option("--baseline", type=click.Path(dir_okay=False, path_type=Path), help="Fail only on a change from these grades.")
@option("--update-baseline", is_flag=True, help="Write the grades to that file.")
@option("--report", type=click.Path(file_okay=False, path_type=Path), help="Write HTML, Markdown and JSON there.")
@option("--json", "json_file", metavar="F", type=_REPORT, help="Write a JSON report.")
@option("--junit", "junit_file", metavar="F", type=_REPORT, help="Write a JUnit report.")
@click.argument("client", nargs=-1, type=click.UNPROCESSED, metavar="-- COMMAND...")
def command(**options: Any) -> None:
    """Grade a client: run COMMAND once for each scenario.

    In its arguments {url}, {message} and {token} are replaced, and it gets them as A2A_URL, A2A_MESSAGE and
    A2A_TOKEN too. It sends the message, prints the answer and exits 0, or else exits non-zero.
    """
    asked = _Asked(**options)
    if not asked.client and not asked.only_list:
        raise click.UsageError("Put the client's COMMAND after --, or use --list.")
    if asked.update_baseline and not asked.baseline:
        raise click.UsageError("--update-baseline needs --baseline FILE.")
    with bad_input():
        stage = CheckLoader(asked.scenarios, asked.protocol)
        selection = select(stage, asked.names, asked.tags, asked.excluded, asked.with_new)
        baseline = Baseline(asked.baseline, may_be_absent=asked.update_baseline)
        run = reports.Run([], baseline, asked.reproduce, baseline.typos([*stage.names(), *asked.names]))
        with closing(Server({}, Options(), stage)) as server:
            trials = _trials(server, selection, asked, run.notes)
            if asked.only_list:
                click.echo("".join(f"{printable(trial.reference)}\n" for trial in trials), nl=False)
                click.echo("".join(f"{note}\n" for note in run.notes), nl=False, err=True)
                return
            for folder in filter(None, (asked.report, asked.baseline and asked.baseline.parent)):
                folder.mkdir(parents=True, exist_ok=True)
            signals = Signals()
            _run(trials, asked, run, signals)
        _write(run, asked, is_whole=not signals.received)
    raise SystemExit(signals.exit_code or int(bool(run.objections) and not asked.update_baseline))


def _trials(server: Server, selection: Selection, asked: _Asked, notes: list[str]) -> list[Trial]:
    trials, left_out = [], dict(selection.left_out)
    for reference, loaded in selection.chosen.items():
        try:
            trials.append(Trial(server, reference, loaded))
        except MissingExtraError as error:
            if reference in asked.names:
                raise
            left_out[reference] = str(error)
    notes += [f"Left out {printable(reference)}: {why}." for reference, why in left_out.items()]
    if not asked.with_new:
        findings = sum(check.is_new for check in FINDINGS.values())
        scenarios = f"{len(selection.newer)} scenarios and " if selection.newer else ""
        notes.append(f"Left out {scenarios}{findings} kinds of finding that came after 0.1.0. --all adds them.")
    if not trials:
        raise BadInput(" ".join(["no scenario is left to run.", *notes]))
    return trials


def _run(trials: list[Trial], asked: _Asked, run: reports.Run, signals: Signals) -> None:
    results = run.results
    arriving = run_command(trials, asked.client, asked.message, asked.with_new, asked.timeout, asked.jobs)
    try:
        with closing(arriving), signals.interrupting():
            for result in arriving:
                results.append(result)
                click.echo(f"[{len(results)}/{len(trials)}] {printable(result.scenario)}: {result.grade}", err=True)
    except OSError as error:
        raise BadInput(f"cannot run {asked.client[0]}: {error.strerror}. Put the client's command after --") from None
    order = [trial.reference for trial in trials]
    results.sort(key=lambda result: order.index(result.scenario))
    if signals.received:
        run.notes.append(f"Stopped by {signals.received.name}, with {len(trials) - len(results)} scenarios not graded.")
    witnesses = [trial.witness for trial in trials]
    is_older = any(each.was_contacted for each in witnesses) and not any(each.stated_a_version for each in witnesses)
    if is_older and not asked.protocol and any(result.grade == "fail" for result in results):
        old = dialects.UNSTATED.version
        run.notes.append(f"The client behaves like one of protocol {old}. If it is, run with --protocol {old}.")


def _write(run: reports.Run, asked: _Asked, is_whole: bool) -> None:
    """The files come first, because after SIGHUP there may be no terminal."""
    if asked.update_baseline and is_whole:
        grades = {result.scenario: result.grade for result in run.results}
        run.baseline.update(grades)
        run.baseline.grades |= grades
        run.notes.append(f"Wrote {len(grades)} grades to {asked.baseline}.")
    for file, write in ((asked.json_file, reports.as_json), (asked.junit_file, reports.as_junit)):
        if file:
            file.write(write(run))
            file.flush()
    if asked.report:
        reports.write_folder(asked.report, run)
        run.notes.append(f"The report is {asked.report / 'index.html'}.")
    if [result.grade for result in run.results] == ["fail"]:
        click.echo(reports.details(run.results[0]) + "\n")
    click.echo(reports.table(run))


def _shell_word(word: str) -> str:
    """On one line, in bash's $'...' form if need be."""
    if word.isprintable():
        return shlex.quote(word)
    return "$'" + printable(word.replace("\\", "\\\\").replace("'", "\\'")) + "'"
