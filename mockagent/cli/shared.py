"""What the commands have in common."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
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
    except OSError as error:
        if error.filename is None:
            raise
        raise BadInput(f"{error.filename}: {error.strerror}") from None


class _Interrupted(BaseException):
    pass


class Signals:
    """Once made, it notes a signal to stop and lets the command finish its work in order."""

    def __init__(self) -> None:
        self.received: signal.Signals | None = None
        self._interrupts = False
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name) and (name != "SIGHUP" or signal.getsignal(signal.SIGHUP) != signal.SIG_IGN):
                signal.signal(getattr(signal, name), self._note)

    def _note(self, number: int, frame: object) -> None:
        self.received = self.received or signal.Signals(number)
        if self._interrupts:
            self._interrupts = False
            raise _Interrupted

    @contextmanager
    def interrupting(self) -> Iterator[None]:
        """A signal ends this block at once."""
        with suppress(_Interrupted):
            self._interrupts = True
            try:
                yield
            finally:
                self._interrupts = False

    @property
    def exit_code(self) -> int | None:
        return self.received and 128 + self.received
