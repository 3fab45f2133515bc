"""A command as the client. It runs once for each job, and its stdout is the answer."""

import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from mockagent.check.clients.cause import cause_in
from mockagent.check.clients.output import FLOODED, Output
from mockagent.check.clients.pipe_reader import PipeReader
from mockagent.check.clients.process import Process, Processes, kill_family
from mockagent.check.job import Breakdown, ClientRun, Job, TurnResult

PLACEHOLDER = re.compile(r"\{(url|message|token)\}")


def values_of(job: Job) -> dict[str, str]:
    """What a client of one turn is given, by name."""
    return {"url": job.user.url, "message": job.user.turns[0].text, "token": job.user.token or ""}


def run_command(processes: Processes, command: Sequence[str], job: Job, seconds: float) -> ClientRun:
    """Raises OSError if the command cannot start."""
    values = values_of(job)
    words = [PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in command]
    variables = {f"A2A_{name.upper()}": value for name, value in values.items()}
    process = processes.start(words, variables, stdin=subprocess.DEVNULL)

    stdout = Output()
    stderr = Output()
    readers = [
        PipeReader(process.stdout, partial(_collect, process, stdout)),
        PipeReader(process.stderr, partial(_collect, process, stderr)),
    ]
    code = None
    with suppress(subprocess.TimeoutExpired):
        code = process.wait(seconds)
    processes.end(process)
    for reader in readers:
        reader.finish()

    if stdout.is_flooded or stderr.is_flooded:
        breakdown = FLOODED
    elif code is None:
        breakdown = Breakdown("hung")
    elif code < 0:
        breakdown = Breakdown("died", f"It was ended by signal {-code}")
    else:
        return exited(code, stdout.text(), stderr.text())
    return ClientRun(breakdown=breakdown, stdout=stdout.text(), stderr=stderr.text())


def exited(code: int, stdout: str, stderr: str) -> ClientRun:
    if code == 0:
        result = TurnResult(text=stdout)
    else:
        result = TurnResult(error=cause_in(stdout, stderr), text=f"{stdout}\n{stderr}")
    return ClientRun(turns=[result], stdout=stdout, stderr=stderr, chooses_its_message=True)


def _collect(process: Process, output: Output, chunk: bytes) -> None:
    if output.is_flooded:
        return
    output.add(chunk)
    if output.is_flooded:
        kill_family(process)
