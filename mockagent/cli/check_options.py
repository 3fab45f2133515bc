"""The options of `mockagent check`, and the command line that repeats one scenario of a run."""

import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from msgspec import Struct

from mockagent.agent.journal.report import printable
from mockagent.check.clients.command import PLACEHOLDER
from mockagent.check.result import Result
from mockagent.check.settings import DEFAULT_MESSAGE, DEFAULT_SECONDS, Settings
from mockagent.cli.shared import F, option, scenarios_option
from mockagent.masking import masked_command
from mockagent.protocol import dialects
from mockagent.scenario import abilities
from mockagent.server.options import DEFAULT_HOST

_SECONDS = click.FloatRange(0, 86400, min_open=True)
_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_REPORT = click.Path(dir_okay=False, allow_dash=True)
_MOST_JOBS = 16

_PARAMETERS: list[Callable[[Any], Any]] = [
    option("--driver", "is_driver", is_flag=True, help="COMMAND is a driver: it reads jobs and writes results."),
    option("--loose", "is_loose", is_flag=True, help="Look for the answer among other output."),
    option(
        "--require", metavar="ABILITIES", multiple=True, help="Fail unless these work, as in polling,retry, or all."
    ),
    option("--scenario", "names", metavar="NAME", multiple=True, help="Run this scenario, by name or file."),
    option("--tag", "tags", metavar="TAG", multiple=True, help="Run those with this tag, of this folder or ability."),
    option("--exclude", "excluded", metavar="NAME", multiple=True, help="Leave this scenario out."),
    option("--protocol", metavar="|".join(dialects.BY_VERSION), help="Serve every scenario in this version."),
    scenarios_option,
    option("--list", "only_list", is_flag=True, help="Show what would run."),
    option(
        "--host",
        default=DEFAULT_HOST,
        envvar="MOCKAGENT_CHECK_HOST",
        help="The agents' address, as the client reaches it.",
    ),
    option("--timeout", metavar="S", type=_SECONDS, default=DEFAULT_SECONDS, help="For each scenario."),
    option("--message", default=DEFAULT_MESSAGE, help="What the client is to send."),
    option("--jobs", "given_jobs", type=click.IntRange(1), help="Clients at once. The default goes by the cores."),
    option("--baseline", type=_FILE, help="Fail only on a change from these grades."),
    option("--update-baseline", is_flag=True, help="Write the grades to that file."),
    option("--report", type=_FOLDER, help="Write HTML, Markdown and JSON there."),
    option("--json", "json_file", metavar="F", type=_REPORT, help="Write a JSON report."),
    option("--junit", "junit_file", metavar="F", type=_REPORT, help="Write a JUnit report."),
    click.argument("client", nargs=-1, type=click.UNPROCESSED, metavar="-- COMMAND..."),
]


def check_options(function: F) -> F:
    for parameter in reversed(_PARAMETERS):
        function = parameter(function)
    return function


class CheckOptions(Struct):
    is_driver: bool
    is_loose: bool
    require: tuple[str, ...]
    names: tuple[str, ...]
    tags: tuple[str, ...]
    excluded: tuple[str, ...]
    protocol: str | None
    scenarios: str | None
    only_list: bool
    host: str
    timeout: float
    message: str
    given_jobs: int | None
    baseline: Path | None
    update_baseline: bool
    report: Path | None
    json_file: str | None
    junit_file: str | None
    client: tuple[str, ...]

    def __post_init__(self) -> None:
        if not self.client and not self.only_list:
            raise click.UsageError("Put the client's COMMAND after --, or use --list.")
        try:
            abilities.required(self.require)
        except ValueError as error:
            raise click.UsageError(f"--require: {error}") from None
        if self.update_baseline and not self.baseline:
            raise click.UsageError("--update-baseline needs --baseline FILE.")
        if self.is_driver and any(PLACEHOLDER.fullmatch(word) for word in self.client):
            raise click.UsageError("A driver gets no {url}, {message} or {token}. It reads each job from its stdin.")

    @property
    def is_whole_run(self) -> bool:
        return not self.names and not self.tags

    def settings(self, scenario_count: int) -> Settings:
        return Settings(
            is_loose=self.is_loose,
            message=self.message,
            timeout=self.timeout,
            host=self.host,
            says_turns=self.is_driver,
            required=abilities.required(self.require),
            keeps_exchange=scenario_count == 1 or any((self.report, self.json_file, self.junit_file)),
        )

    @property
    def jobs(self) -> int:
        """Each driver pays for its imports, so there are fewer of them."""
        cores = os.cpu_count() or 1
        if self.given_jobs:
            return self.given_jobs
        if self.is_driver:
            return min(cores + 3, _MOST_JOBS)
        return min(2 * cores + 2, _MOST_JOBS)

    def reproduce(self, result: Result) -> str:
        words = ["--scenario", result.scenario]
        if result.after and result.after != result.scenario:
            words = ["--jobs", "1", "--scenario", result.after, *words]
        return self._command_with(words)

    @property
    def update_command(self) -> str:
        words = ["--baseline", str(self.baseline), "--update-baseline"]
        for name, values in (("--scenario", self.names), ("--tag", self.tags), ("--exclude", self.excluded)):
            for value in values:
                words += [name, value]
        if self.given_jobs:
            words += ["--jobs", str(self.given_jobs)]
        return self._command_with(words)

    def _command_with(self, first_words: list[str]) -> str:
        """And with every option that a grade depends on."""
        words = ["mockagent", "check", *first_words]
        if self.is_driver:
            words.append("--driver")
        if self.is_loose:
            words.append("--loose")
        defaults = {
            "protocol": None,
            "host": DEFAULT_HOST,
            "timeout": DEFAULT_SECONDS,
            "message": DEFAULT_MESSAGE,
            "scenarios": None,
        }
        for name, default in defaults.items():
            if getattr(self, name) != default:
                words += [f"--{name}", str(getattr(self, name))]
        return " ".join(map(_shell_word, [*words, "--", *masked_command(self.client)]))


def _shell_word(word: str) -> str:
    """On one line, in bash's $'...' form if need be."""
    if printable(word) == word:
        return shlex.quote(word)
    return "$'" + printable(word.replace("\\", "\\\\").replace("'", "\\'")) + "'"
