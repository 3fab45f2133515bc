"""`mockagent list`."""

import shutil
import sys
import textwrap

import click

from mockagent.cli.shared import bad_input, option, scenarios_option
from mockagent.scenario.loader import Loader


@click.command("list")
@scenarios_option
@option("--tag", help="Only the scenarios with this tag.")
def command(scenarios: str | None, tag: str | None) -> None:
    """List the scenarios, with what a good client does in each."""
    with bad_input():
        summaries = [each for each in Loader(scenarios).summaries() if tag is None or tag in each["tags"]]
    indent = max((len(each["name"]) for each in summaries), default=0) + 2
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for each in summaries:
        tags = f" [{', '.join(each['tags'])}]" if each["tags"] else ""
        text = f"BROKEN: {each['error']}" if "error" in each else " ".join(each["description"].split()) + tags
        lines = textwrap.wrap(text, max(width - indent, 30))
        click.echo((each["name"].ljust(indent) + ("\n" + " " * indent).join(lines)).rstrip())
