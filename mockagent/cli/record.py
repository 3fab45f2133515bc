"""`mockagent record`."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from mockagent.cli.child import run_child
from mockagent.cli.log import Log
from mockagent.cli.shared import DEFAULT_PORT, BadInput, Signals, bad_input, literal_option, option, timing_option
from mockagent.clone.fetch import CloneError, FoundCard, find_card
from mockagent.files import write_atomically
from mockagent.record import calls, scenario
from mockagent.record.proxy import Proxy


@click.command("record")
@click.argument("url")
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The scenario to write."
)
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@timing_option
@literal_option
@option(
    "--port", type=click.IntRange(0, 65535), help=f"0 picks a free one. [default: {DEFAULT_PORT}, or 0 with a command]"
)
@option("--quiet", is_flag=True, help="Log no requests.")
@click.argument("client", nargs=-1, type=click.UNPROCESSED, metavar="[-- COMMAND...]")
def command(
    url: str,
    output: Path,
    force: bool,
    timing: bool,
    literal: bool,
    port: int | None,
    quiet: bool,
    client: tuple[str, ...],
) -> None:
    """Stand between a client and the agent at URL, and write what passes as a scenario.

    It records until it is stopped or, given a COMMAND, until that ends. In the command's arguments {url} is replaced,
    and it gets it as A2A_URL too.
    """
    if output.exists() and not force:
        raise BadInput(f"{output} exists. Choose another name, or replace it with --force")
    if not os.access(output.resolve().parent, os.W_OK):
        raise BadInput(f"cannot write {output}: its folder is missing or read-only")
    log = Log()
    signals = Signals()
    if port is None:
        port = 0 if client else DEFAULT_PORT
    try:
        with bad_input():
            proxy = Proxy(url, port, log, None if quiet else log)
    except OSError as error:
        raise BadInput(f"cannot listen on port {port}: {error.strerror}. Try another --port") from None
    print(proxy.url, flush=True)
    code = 0
    if client:
        code = run_child([word.replace("{url}", proxy.url) for word in client], {"A2A_URL": proxy.url})
    else:
        signals.wait()
    proxy.close()
    log.close()
    with bad_input():
        options = scenario.RecordingOptions(timing, literal, partial(click.echo, err=True))
        is_written = _write(proxy, output, force, options)
    if code == 0 and not is_written:
        code = 1
    raise SystemExit(code)


def _write(proxy: Proxy, output: Path, force: bool, options: scenario.RecordingOptions) -> bool:
    agents = calls.agents_in(list(proxy.exchanges))
    if not agents:
        click.echo(
            f"No A2A traffic passed, so {output} is not written. Point the client at the recorder's URL.", err=True
        )
        return False
    card = _card_of(agents, proxy.agent_url)
    all_calls = []
    remarks = []
    for agent in agents:
        all_calls += agent.calls
        remarks += agent.remarks
    all_calls.sort(key=lambda call: call.exchange.began)
    merged = calls.RecordedAgent(agents[0].url, card, all_calls, remarks)
    written = scenario.write(merged, options, proxy.remarks)
    if not force:  # a file of that name may have come meanwhile
        output = _unused_path(output)
    for remark in written.remarks:
        if remark not in proxy.remarks:
            click.echo(remark, err=True)
    try:
        write_atomically(output, written.text)
    except OSError as error:
        click.echo(written.text.encode(), nl=False)
        raise BadInput(f"cannot write {output}: {error.strerror}. The recording is on stdout: save that") from None
    click.echo(f"Wrote {output}, from {len(all_calls)} calls.", err=True)
    return True


def _card_of(agents: list[calls.RecordedAgent], agent_url: str) -> FoundCard | None:
    """The first that was recorded, or else the one that the agent serves now."""
    for agent in agents:
        if agent.card:
            return agent.card
    with suppress(CloneError):
        return find_card(agent_url, {}, seconds=1.5)  # the user is waiting for the file
    return None


def _unused_path(wanted: Path) -> Path:
    path = wanted
    number = 0
    while path.exists():
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    return path
