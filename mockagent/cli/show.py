"""`mockagent show`."""

import json

import click

from mockagent.agent.behaviour import Behaviour
from mockagent.agent.card.publisher import Publisher
from mockagent.cli.shared import DEFAULT_PORT, bad_input, option, scenarios_option
from mockagent.control.context import base_at
from mockagent.scenario.loader import Loader


@click.command("show")
@click.argument("scenario")
@scenarios_option
@option("--grpc-port", default=50051, help="The port to show for a gRPC interface.")
def command(scenario: str, scenarios: str | None, grpc_port: int) -> None:
    """Print the card that SCENARIO serves, as JSON."""
    with bad_input():
        loaded = Loader(scenarios).load(scenario)
        publisher = Publisher(Behaviour(loaded), loaded.scenario.seed, "", lambda mutual: grpc_port)
        card = publisher.public(base_at(f"http://127.0.0.1:{DEFAULT_PORT}/"))
    text = json.dumps(card, indent=2, ensure_ascii=False).replace("##", "#\\u0023")  # a CI runner obeys `##[`
    click.echo("".join(map(_harmless, text)).encode())


def _harmless(character: str) -> str:
    """JSON lets some characters stand that steer a terminal."""
    if character.isprintable() or character == "\n":
        return character
    return json.dumps(character)[1:-1].replace("\x7f", "\\u007f")
