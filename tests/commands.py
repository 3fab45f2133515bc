"""Running `mockagent` in a test: in this process, or in one of its own where signals, pipes or start-up matter."""

import gc
import logging
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout

import pytest

from mockagent.cli import main
from mockagent.cli.shared import STOP_SIGNALS

MOCKAGENT = [sys.executable, "-m", "mockagent"]


def cli(*args, cwd="."):
    """In this process. Click's CliRunner would miss the log and what a child prints, which go to the descriptors."""
    words = [str(each) for each in args]
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        with ExitStack() as stack:
            stack.enter_context(pytest.MonkeyPatch.context()).chdir(cwd)
            stack.enter_context(process_settings_restored())
            stack.enter_context(redirect_stdout(stack.enter_context(descriptor_sent_to(1, stdout))))
            stack.enter_context(redirect_stderr(stack.enter_context(descriptor_sent_to(2, stderr))))
            with pytest.raises(SystemExit) as ended:
                main(words, prog_name="mockagent")
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(words, ended.value.code, stdout.read(), stderr.read())


@contextmanager
def descriptor_sent_to(number, file):
    """Yields a stream that writes to the descriptor."""
    original = os.dup(number)
    os.dup2(file.fileno(), number)
    try:
        with open(number, "w", buffering=1, closefd=False) as stream:
            yield stream
    finally:
        os.dup2(original, number)
        os.close(original)


@contextmanager
def process_settings_restored():
    """A command takes the process for its own."""
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    threshold = gc.get_threshold()
    logger = logging.getLogger("mockagent")
    logger.propagate = False  # past pytest's handlers, a warning reaches stderr
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        gc.set_threshold(*threshold)
        logger.disabled = False
        logger.propagate = True


def cli_process(*args, env=None, **options):
    environment = os.environ | (env or {})
    return subprocess.run([*MOCKAGENT, *map(str, args)], capture_output=True, text=True, env=environment, **options)


@contextmanager
def serving(*args, command=MOCKAGENT, env=None, **options):
    """`mockagent serve` in a process of its own, on a free port. The process gains `url`."""
    full = [*command, "serve", "--port", "0", *map(str, args)]
    with subprocess.Popen(full, stdout=subprocess.PIPE, text=True, env=os.environ | (env or {}), **options) as process:
        try:
            process.url = process.stdout.readline().strip()
            assert process.url.startswith("http"), "the server did not start"
            yield process
        finally:
            process.terminate()
