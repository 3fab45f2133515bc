"""Running the user's command in the foreground, as `record` and `exec` do."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from mockagent.check.clients.process import environment_with, resolved
from mockagent.cli.shared import STOP_SIGNALS, BadInput

_FROM_A_TERMINAL = ("SIGINT", "SIGQUIT")
"""A terminal sends these to the child too."""


class ChildExit(NamedTuple):
    code: int
    """The child's exit code, or 128 plus the signal that ended it."""
    was_stopped: bool
    """Whether we were told to stop while it ran. It may exit with 0 all the same."""


def run_child(command: Sequence[str], variables: dict[str, str]) -> ChildExit:
    """It gets our terminal, and the signals that we get."""
    received: list[int] = []
    children: list[subprocess.Popen[bytes]] = []
    early: list[int] = []

    def pass_on(number: int, frame: object) -> None:
        received.append(number)
        if not children:
            early.append(number)
        elif signal.Signals(number).name not in _FROM_A_TERMINAL or not _is_in_foreground():
            children[0].send_signal(number)

    for number in STOP_SIGNALS:
        signal.signal(number, pass_on)
    try:
        children.append(subprocess.Popen(resolved(command), env=environment_with(variables)))
    except OSError as error:
        raise BadInput(f"cannot run {command[0]}: {error.strerror}. Put the command after --") from None
    for missed in early:
        children[0].send_signal(missed)
    while True:  # in short waits, because a signal that lands on another thread does not wake this one
        with suppress(subprocess.TimeoutExpired):
            code = children[0].wait(0.2)
            return ChildExit(128 - code if code < 0 else code, was_stopped=bool(received))


def _is_in_foreground() -> bool:
    try:
        return os.name == "nt" or os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        return False
