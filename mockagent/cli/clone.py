"""`mockagent clone`."""

from pathlib import Path

import click

from mockagent.cli.shared import bad_input, header_option, timing_option
from mockagent.clone.fetch import find_card
from mockagent.clone.write import scenario_text
from mockagent.record import calls, files, scenario


@click.command("clone")
@click.argument("source", metavar="URL_OR_FILE")
@header_option
@click.option("--agent", metavar="URL", help="Which agent of a recording that has several.")
@timing_option
def command(source: str, headers: dict[str, str], agent: str | None, timing: bool) -> None:
    """Print a scenario that stands in for an agent, from its card, a HAR file or a VCR cassette."""
    with bad_input():
        if files.is_recording(source):
            exchanges = files.read_recording(Path(source))
            chosen = calls.choose(calls.agents_in(exchanges), agent)
            text, remarks = scenario.write(chosen, timing, [])
        else:
            text = scenario_text(find_card(source, headers))
            remarks = []
    click.echo(text.encode(), nl=False)
    for remark in remarks:
        click.echo(remark, err=True)
