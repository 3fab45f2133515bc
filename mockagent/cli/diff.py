"""`mockagent diff`."""

import click

from mockagent.agent.journal.report import printable
from mockagent.cli.shared import bad_input, header_option, limit_option, scenarios_option
from mockagent.clone.diff import changes_since
from mockagent.clone.fetch import find_card
from mockagent.limits import read_limits
from mockagent.scenario.loader import Loader


@click.command("diff")
@click.argument("scenario", metavar="FILE")
@click.argument("source", metavar="URL_OR_CARD")
@header_option
@scenarios_option
@limit_option
def command(scenario: str, source: str, headers: dict[str, str], scenarios: str | None, limits: dict[str, str]) -> None:
    """Say what changed between a scenario's card and the real one. Exits 1 if anything did."""
    with bad_input():
        loaded = Loader(scenarios, read_limits(limits)).load(scenario)
        changes = changes_since(loaded, find_card(source, headers))
    if not changes:
        click.echo("The card has not changed.")
        raise SystemExit(0)
    for change in changes:
        label = "can break a client" if change.can_break else "changed"
        click.echo(printable(f"{label}: {change.text}"))
    raise SystemExit(1)
