"""`mockagent exec`."""

from typing import Any

import click

from mockagent.cli.child import run_child
from mockagent.cli.serve import server_options, serving
from mockagent.protocol.jsontext import present


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """click drops the `--`, which is all that tells the scenario from the command."""
        split = len(args)
        if "--" in args:
            split = args.index("--")
        ctx.obj = args[split + 1 :]
        wants_help = any(name in args for name in ctx.help_option_names)
        if not ctx.obj and not wants_help:
            raise click.UsageError("Put the COMMAND after --.", ctx)
        return super().parse_args(ctx, args[:split])

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "-- COMMAND..."]


@click.command("exec", cls=_Command)
@server_options(default_port=0)
@click.pass_obj
def command(child: list[str], /, **options: Any) -> None:
    """Serve SCENARIO while COMMAND runs with MOCKAGENT_URL set, and exit with its code."""
    with serving(**options) as server:
        variables = present(MOCKAGENT_URL=server.url, MOCKAGENT_CONTROL_TOKEN=options["control_token"])
        code = run_child(child, variables).code
    raise SystemExit(code)
