"""`mockagent schema`."""

import json

import click

from mockagent.scenario.json_schema import json_schema


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of scenario files, for editors."""
    click.echo(json.dumps(json_schema(), indent=2))
