"""`mockagent check`."""

import os
import shlex
import signal
from contextlib import closing
from typing import IO

import click

from mockagent.agent.journal.report import printable
from mockagent.check import reports
from mockagent.check.runner import Result, Runner, choose
from mockagent.cli.shared import BadInput, bad_input, option, scenarios_option
from mockagent.scenario.loader import Loader
from mockagent.server.options import Options
from mockagent.server.server import Server

_DEFAULTS = {"--timeout": 30.0, "--message": "Hello from mockagent check", "--scenarios": None}
_REPORT = click.File("w", encoding="utf-8", lazy=False)


@click.command("check", context_settings={"allow_interspersed_args": False})
@option("--scenario", "names", metavar="NAME", multiple=True, help="Run this scenario, by name or file.")
@option("--tag", "tags", metavar="TAG", multiple=True, help="Run the scenarios with this tag.")
@scenarios_option
@option(
    "--timeout",
    metavar="S",
    type=click.FloatRange(0, 86400, min_open=True),
    default=_DEFAULTS["--timeout"],
    help="For each run.",
)
@option("--message", default=_DEFAULTS["--message"], help="What the client is to send.")
@option("--jobs", type=click.IntRange(1), default=min(2 * (os.cpu_count() or 1) + 2, 16), help="Runs at once.")
@option("--json", "json_file", metavar="F", type=_REPORT, help="Write a JSON report.")
@option("--junit", "junit_file", metavar="F", type=_REPORT, help="Write a JUnit report.")
@click.argument("client", nargs=-1, required=True, type=click.UNPROCESSED, metavar="-- COMMAND...")
def command(
    names: tuple[str, ...],
    tags: tuple[str, ...],
    scenarios: str | None,
    timeout: float,
    message: str,
    jobs: int,
    json_file: IO[str] | None,
    junit_file: IO[str] | None,
    client: tuple[str, ...],
) -> None:
    """Grade a client: run COMMAND once for each scenario.

    In its arguments {url}, {message} and {token} are replaced, and it gets them as A2A_URL, A2A_MESSAGE and
    A2A_TOKEN too. It sends the message, prints the answer and exits 0, or else exits non-zero.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the clients are ended too
    with bad_input(), closing(Server({}, Options(scenarios=scenarios))) as server:
        chosen = choose(Loader(scenarios), names, tags)
        runner = Runner(server, client, message, timeout)
        for reference, loaded in chosen.items():
            runner.add(reference, loaded, required=reference in names)
        for reference, why in runner.skipped.items():
            click.echo(f"skipped {reference}: {why}", err=True)
        results = _run(runner, len(chosen) - len(runner.skipped), jobs, client[0])
    results.sort(key=lambda result: list(chosen).index(result.scenario))

    given = {"--timeout": timeout, "--message": message, "--scenarios": scenarios}
    kept = [word for name, value in given.items() if value != _DEFAULTS[name] for word in (name, str(value))]

    def reproduce(result: Result) -> str:
        words = ["mockagent", "check", "--scenario", result.scenario, *kept, "--", *client]
        return " ".join(map(_shell_word, words))

    click.echo(reports.table(results, reproduce))
    for file, write in ((json_file, reports.as_json), (junit_file, reports.as_junit)):
        if file:
            file.write(write(results, reproduce))
    raise SystemExit(1 if any(result.grade == "fail" for result in results) else 0)


def _run(runner: Runner, total: int, jobs: int, program: str) -> list[Result]:
    if not total:
        raise BadInput("no scenario is left to run")
    results: list[Result] = []
    try:
        with closing(runner.results(jobs)) as arriving:
            for result in arriving:
                results.append(result)
                click.echo(f"[{len(results)}/{total}] {printable(result.scenario)}: {result.grade}", err=True)
    except OSError as error:
        raise BadInput(f"cannot run {program}: {error.strerror}. Put the client's command after --") from None
    return results


def _shell_word(word: str) -> str:
    """On one line, in bash's $'...' form if need be."""
    if word.isprintable():
        return shlex.quote(word)
    return "$'" + printable(word.replace("\\", "\\\\").replace("'", "\\'")) + "'"
