"""`mockagent validate`."""

import click

from mockagent.agent.journal.report import printable
from mockagent.cli.shared import BadInput, bad_input, limit_option, scenarios_option
from mockagent.errors import ScenarioError
from mockagent.limits import read_limits
from mockagent.scenario.loader import Loader


@click.command("validate")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@scenarios_option
@limit_option
def command(files: tuple[str, ...], scenarios: str | None, limits: dict[str, str]) -> None:
    """Check scenario files. Exits 2 if any is bad."""
    with bad_input():
        loader = Loader(scenarios, read_limits(limits))
    bad = 0
    for file in files:
        try:
            loader.load(file)
        except ScenarioError as error:
            bad += 1
            click.echo(printable(str(error)), err=True)
        else:
            click.echo(printable(f"{file}: ok"))
    if bad:
        raise SystemExit(BadInput.exit_code)
