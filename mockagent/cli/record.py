"""`mockagent record`."""

import json
import os
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from mockagent.cli.child import run_child
from mockagent.cli.log import Log
from mockagent.cli.shared import DEFAULT_PORT, BadInput, Signals, bad_input, literal_option, option, timing_option
from mockagent.clone.fetch import CloneError, FoundCard, find_card
from mockagent.errors import ScenarioError
from mockagent.files import write_atomically
from mockagent.record import calls, replay, scenario
from mockagent.record.proxy import Proxy
from mockagent.scenario.loader import Loader
from mockagent.scenario.source import Source


@click.command("record")
@click.argument("url")
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The scenario to write."
)
@click.option("--force", is_flag=True, help="Replace that file, if the recording is good.")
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
    code, was_stopped = 0, False
    if client:
        code, was_stopped = run_child([word.replace("{url}", proxy.url) for word in client], {"A2A_URL": proxy.url})
    else:
        signals.wait()
    proxy.close()
    log.close()
    with bad_input():
        options = scenario.RecordingOptions(timing, literal, partial(click.echo, err=True))
        is_whole = _write(proxy, output, force, options, is_client_cut_short=was_stopped or code != 0)
    raise SystemExit(code or int(not is_whole))


def _write(
    proxy: Proxy, output: Path, force: bool, options: scenario.RecordingOptions, is_client_cut_short: bool
) -> bool:
    """Returns whether the file now has a whole recording."""
    agents = calls.agents_in(list(proxy.exchanges))
    if not agents:
        options.say(f"No A2A traffic passed, so {output} is not written. Point the client at the recorder's URL.")
        return False
    agent = _merged(agents, proxy.agent_url)
    draft = scenario.Draft(agent, options, proxy.remarks)
    if force and output.is_file() and not draft.has_an_answer:
        options.say(f"The agent answered no message, so {output} is kept. To record that, choose another name.")
        return False

    is_whole = draft.loads and not proxy.is_cut
    may_replace = force and is_whole and not (is_client_cut_short and _is_a_scenario(output))
    if not may_replace and output.exists():  # without --force, it has come meanwhile
        options.say(f"{output} is kept" + (", because this recording may be incomplete." if force else "."))
        output = _unused_path(output)
    try:
        if output.is_file() or not output.exists():  # a pipe takes only one text
            write_atomically(output, _in_format_of(output, draft.unchecked().text))
        written = draft.checked()
        write_atomically(output, _in_format_of(output, written.text))
    except OSError as error:
        click.echo(draft.unchecked().text.encode(), nl=False)
        raise BadInput(f"cannot write {output}: {error.strerror}. The recording is on stdout: save that") from None
    for remark in written.remarks:
        if remark not in proxy.remarks:
            options.say(remark)
    options.say(f"Wrote {output}, from {len(agent.calls)} calls.")
    return is_whole


def _in_format_of(output: Path, text: str) -> str:
    """JSON has no comments, so the remarks are then on stderr alone."""
    if output.suffix.lower() != ".json":
        return text
    return json.dumps(Source(output.name, text.encode(), replay.LIMITS).tree, indent=2, ensure_ascii=False) + "\n"


def _merged(agents: list[calls.RecordedAgent], agent_url: str) -> calls.RecordedAgent:
    """All that passed the recorder is one agent's, though its interfaces may be on several hosts."""
    merged = calls.RecordedAgent(agents[0].url, _card_of(agents, agent_url))
    for agent in agents:
        merged.calls += agent.calls
        merged.remarks += agent.remarks
        merged.other_exchanges += agent.other_exchanges
    merged.calls.sort(key=lambda call: call.exchange.began)
    return merged


def _is_a_scenario(path: Path) -> bool:
    with suppress(ScenarioError):
        return path.is_file() and bool(Loader(limits=replay.LIMITS).load(path))
    return False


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
