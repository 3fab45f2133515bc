"""`mockagent list`."""

import shutil
import sys
import textwrap

import click

from mockagent.agent.journal.report import printable
from mockagent.cli.shared import bad_input, option, scenarios_option
from mockagent.protocol.jsontext import Json
from mockagent.scenario.catalogue import has_label
from mockagent.scenario.loader import Loader


@click.command("list")
@scenarios_option
@option("--tag", help="Only the scenarios with this tag or subject, or that need this ability.")
def command(scenarios: str | None, tag: str | None) -> None:
    """List the scenarios by subject, with what a good client does in each."""
    with bad_input():
        summaries = [
            each
            for each in Loader(scenarios).summaries()
            if tag is None or has_label(tag, [*each["tags"], each["subject"], *each["needs"]])
        ]
    indent = max((len(each["name"]) for each in summaries), default=0) + 2
    width = sys.maxsize
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
    line_break = "\n" + " " * indent
    by_subject: dict[str, list[Json]] = {}
    for summary in summaries:
        by_subject.setdefault(summary["subject"] or "your own", []).append(summary)
    for subject in sorted(by_subject):
        # A script that reads stdout finds a scenario's name at the start of every line.
        click.secho(f"\n# {subject}", bold=True, err=True)
        for summary in by_subject[subject]:
            lines = textwrap.wrap(printable(_description(summary)), max(width - indent, 30))
            entry = summary["name"].ljust(indent) + line_break.join(lines)
            click.echo(entry.rstrip())


def _description(summary: Json) -> str:
    if "error" in summary:
        return f"BROKEN: {summary['error']}"
    text = " ".join(summary["description"].split())
    if summary["tags"]:
        text += f" [{', '.join(summary['tags'])}]"
    return text
