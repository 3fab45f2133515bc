"""`mockagent clone`."""

from functools import partial
from pathlib import Path

import click

from mockagent.cli.shared import bad_input, header_option, literal_option, timing_option
from mockagent.clone.fetch import FoundCard, card_in_file, find_card, is_url, read_file
from mockagent.clone.write import cloned
from mockagent.record import calls, files, scenario
from mockagent.record.recorded import MOST_BYTES, Recorded, RecordingError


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
        found = find_card(source, headers) if is_url(source) else _read(source)
        if isinstance(found, FoundCard):
            written = cloned(found, headers)
        else:
            options = scenario.RecordingOptions(timing, literal, partial(click.echo, err=True))
            draft = scenario.Draft(calls.choose(calls.agents_in(found), agent), options, [])
            written = draft.checked()
            loads = draft.loads
    click.echo(written.text.encode(), nl=False)
    for remark in written.remarks:
        click.echo(remark, err=True)
    raise SystemExit(0 if loads else 1)


def _read(source: str) -> FoundCard | list[Recorded]:
    """The keys tell a recording from a card. A file that does not parse could be either."""
    content = read_file(source, MOST_BYTES + 1)
    try:
        document = files.read_document(Path(source), content)
    except RecordingError as as_a_recording:
        try:
            return card_in_file(source, content)
        except ValueError as as_a_card:
            raise ValueError(f"if it is a recording: {as_a_recording}\nIf it is a card: {as_a_card}") from None
    if files.is_recording(document):
        return files.read_recording(Path(source), document)
    return card_in_file(source, content)
