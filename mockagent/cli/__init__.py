"""The command line: one module for each command, which parses options and leaves the work to a package below.

A command's module is imported only when it runs, to keep `serve` quick to start.
"""

import errno
import gc
import io
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from mockagent.cli.shared import BadInput

_COMMANDS = ("serve", "exec", "list", "show", "validate", "schema", "clone", "record", "diff", "check", "driver")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        if not gc.isenabled():
            gc.freeze()  # what imports have made need never be searched for garbage
            gc.enable()
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            with suppress(OSError):  # or Python would try again as it exits
                sys.stdout.close()
            raise BadInput(f"cannot write the output: {error.strerror}. Make room, or send it elsewhere") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="a2a-mockagent")
def main() -> None:
    """A mock A2A agent to test clients against."""
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        # Under PYTHONUNBUFFERED, a write that a full disk cuts short would raise no error.
        sys.stdout = open(sys.stdout.fileno(), "w", 1, sys.stdout.encoding, closefd=False)  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows console or pipe may lack a character that a scenario has
            stream.reconfigure(errors="backslashreplace")
