"""`mockagent clone`."""

import click

from mockagent.cli.shared import BadInput, bad_input
from mockagent.clone.fetch import find_card
from mockagent.clone.write import scenario_text


@click.command("clone")
@click.argument("source", metavar="URL_OR_FILE")
@click.option("--header", metavar="'NAME: VALUE'", multiple=True, help="Send this header with the card request.")
def command(source: str, header: tuple[str, ...]) -> None:
    """Print a scenario that stands in for the agent with this card."""
    if not all(":" in each for each in header):
        raise BadInput("write a header as 'Name: value'")
    headers = {name.strip(): value.strip() for name, _, value in (each.partition(":") for each in header)}
    with bad_input():
        click.echo(scenario_text(find_card(source, headers)).encode(), nl=False)
