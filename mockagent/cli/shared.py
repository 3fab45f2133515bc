"""What the commands have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

DEFAULT_PORT = 9999


class BadInput(click.ClickException):
    exit_code = 2


def option(name: str, *names: str, **settings: Any) -> Callable[[F], F]:
    """An option that is also a MOCKAGENT_* variable."""
    variable = "MOCKAGENT_" + name.removeprefix("--").upper().replace("-", "_")
    return click.option(name, *names, **{"envvar": variable, "show_envvar": True, "show_default": True, **settings})


scenarios_option = option("--scenarios", metavar="DIR", help="A folder of your own scenarios, to use by name.")


@contextmanager
def bad_input() -> Iterator[None]:
    """A bad scenario or option ends the command with its message and exit code 2."""
    try:
        yield
    except ValueError as error:
        raise BadInput(str(error)) from None
