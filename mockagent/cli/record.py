"""`mockagent record`."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

import click

from mockagent.cli.child import run_child
from mockagent.cli.log import Log
from mockagent.cli.shared import DEFAULT_PORT, BadInput, Signals, bad_input, option, timing_option
from mockagent.clone.fetch import CloneError, find_card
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
@option(
    "--port", type=click.IntRange(0, 65535), help=f"0 picks a free one. [default: {DEFAULT_PORT}, or 0 with a command]"
)
@option("--quiet", is_flag=True, help="Log no requests.")
@click.argument("client", nargs=-1, type=click.UNPROCESSED, metavar="[-- COMMAND...]")
def command(
    url: str, output: Path, force: bool, timing: bool, port: int | None, quiet: bool, client: tuple[str, ...]
) -> None:
    """Stand between a client and the agent at URL, and write what passes as a scenario.

    It records until it is stopped or, given a COMMAND, until that ends. In the command's arguments {url} is replaced,
    and it gets it as A2A_URL too.
    """
    if output.exists() and not force:
        raise BadInput(f"{output} exists. Choose another name, or replace it with --force")
    if not os.access(output.resolve().parent, os.W_OK):
        raise BadInput(f"cannot write {output}: its folder is missing or read-only")
    log, signals = Log(), Signals()
    port = (0 if client else DEFAULT_PORT) if port is None else port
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
        is_written = _write(proxy, output, force, timing)
    raise SystemExit(code or int(not is_written))


def _write(proxy: Proxy, output: Path, force: bool, timing: bool) -> bool:
    agents = calls.agents_in(list(proxy.exchanges))
    if not agents:
        click.echo(
            f"No A2A traffic passed, so {output} is not written. Point the client at the recorder's URL.", err=True
        )
        return False
    card = next((each.card for each in agents if each.card), None)
    with suppress(CloneError):
        card = card or find_card(proxy.agent_url, {})
    own = sorted((call for each in agents for call in each.calls), key=lambda call: call.exchange.began)
    written = scenario.write(calls.Agent(agents[0].url, card, own), timing, proxy.remarks)
    if not force:  # a file of that name may have come meanwhile
        names = (output.with_stem(f"{output.stem}-{number}") if number else output for number in count())
        output = next(each for each in names if not each.exists())
    write_atomically(output, written.text)
    for remark in (
        *(each for each in written.remarks if each not in proxy.remarks),
        f"Wrote {output}, from {len(own)} calls.",
    ):
        click.echo(remark, err=True)
    return True
