"""What the commands have in common."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import click

from mockagent.agent.journal.report import printable

F = TypeVar("F", bound=Callable[..., Any])

DEFAULT_PORT = 9999
STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM]
if hasattr(signal, "SIGQUIT"):
    STOP_SIGNALS.append(signal.SIGQUIT)
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
    STOP_SIGNALS.append(signal.SIGHUP)


class BadInput(click.ClickException):
    exit_code = 2

    def format_message(self) -> str:
        """It may quote a file or an agent."""
        return "\n".join(map(printable, self.message.split("\n")))


class _Option(click.Option):
    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        """For a service called mockagent, Kubernetes sets MOCKAGENT_PORT to an address. That is no setting."""
        value = super().resolve_envvar_value(ctx)
        return None if value and value.startswith("tcp://") else value


def option(name: str, *names: str, **settings: Any) -> Callable[[F], F]:
    """An option that is also a MOCKAGENT_* variable."""
    variable = "MOCKAGENT_" + name.removeprefix("--").upper().replace("-", "_")
    defaults: dict[str, Any] = {"cls": _Option, "envvar": variable, "show_envvar": True, "show_default": True}
    return click.option(name, *names, **(defaults | settings))


scenarios_option = option("--scenarios", metavar="DIR", help="A folder of your own scenarios, to use by name.")
literal_option = click.option("--literal", is_flag=True, help="Match ids and times as they were, and not by shape.")
timing_option = click.option("--timing", is_flag=True, help="Keep the pauses of a recording.")


def _limits(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    limits = {}
    for pair in ",".join(given).split(","):
        if pair:
            name, _, value = pair.partition("=")
            limits[name] = value
    return limits


def _headers(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    headers = {}
    for header in given:
        name, colon, value = header.partition(":")
        if not colon:
            raise BadInput("write a header as 'Name: value'")
        headers[name.strip()] = value.strip()
    return headers


limit_option = option(
    "--limit",
    "limits",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_limits,
    help="Change a limit, as in body-bytes=1MiB.",
)
header_option = click.option(
    "--header",
    "headers",
    metavar="'NAME: VALUE'",
    multiple=True,
    callback=_headers,
    help="Send this with the card request.",
)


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
        for number in STOP_SIGNALS:
            signal.signal(number, self._note)

    def wait(self) -> None:
        while not self.received:  # in short waits, because a signal may land on another thread
            threading.Event().wait(0.1)

    def _note(self, number: int, frame: object) -> None:
        """It takes no lock, because a second signal can run it again before it has returned."""
        if self.received is None:
            self.received = signal.Signals(number)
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
        if self.received is None:
            return None
        return 128 + self.received
