"""`mockagent clone`."""

from functools import partial
from pathlib import Path

import click

from mockagent.cli.shared import bad_input, header_option, literal_option, timing_option
from mockagent.clone.fetch import card_in_file, find_card, is_url, read_file
from mockagent.clone.write import cloned
from mockagent.record import calls, files, scenario
from mockagent.record.recorded import MOST_BYTES


@click.command("clone")
@click.argument("source", metavar="URL_OR_FILE")
@header_option
@click.option("--agent", metavar="URL", help="Which agent of a recording that has several.")
@timing_option
@literal_option
def command(source: str, headers: dict[str, str], agent: str | None, timing: bool, literal: bool) -> None:
    """Print a scenario that stands in for an agent, from its card, a HAR file or a VCR cassette."""
    loads = True
    with bad_input():
        content = b"" if is_url(source) else read_file(source, MOST_BYTES + 1)
        if is_url(source):
            written = cloned(find_card(source, headers), headers)
        elif files.is_recording(content):
            chosen = calls.choose(calls.agents_in(files.read_recording(Path(source), content)), agent)
            options = scenario.RecordingOptions(timing, literal, partial(click.echo, err=True))
            draft = scenario.Draft(chosen, options, [])
            written = draft.checked()
            loads = draft.loads
        else:
            written = cloned(card_in_file(source, content), {})
    click.echo(written.text.encode(), nl=False)
    for remark in written.remarks:
        click.echo(remark, err=True)
    raise SystemExit(0 if loads else 1)
