"""The processes that run regular expressions where they can be stopped.

Python's `re` cannot be interrupted from another thread, and holds the GIL. The `regex` package has a time limit, but
reads some patterns differently, and can take gigabytes to compile a short one. So `re` itself runs in a helper process,
which ends itself when its time is up. Helpers are kept for the next search.
"""

import atexit
import json
import os
import subprocess
import sys
from contextlib import suppress

_MOST_IDLE = 4
_HELPER = """
import faulthandler, json, re, sys, time
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))
for line in sys.stdin:
    pattern, text, seconds = json.loads(line)
    began = time.perf_counter()
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        found = re.search(pattern, text)
        reply = None
        if found:
            reply = dict(enumerate([found[0], *found.groups()]))
            reply.update(found.groupdict())
    except (re.error, OverflowError, RecursionError) as error:
        reply = str(error)
    faulthandler.cancel_dump_traceback_later()
    print(json.dumps([reply, time.perf_counter() - began]), flush=True)
"""

_idle: list["subprocess.Popen[bytes]"] = []


def ask(pattern: str, text: str, time_limit: float) -> tuple[dict[str, str | None] | str | None, float]:
    """The groups or an error's text, and the seconds taken. A helper that gives no answer has taken for ever."""
    helper = _take_helper()
    assert helper.stdin and helper.stdout
    question = json.dumps([pattern, text, time_limit])
    line = b""
    with suppress(OSError):
        helper.stdin.write(question.encode() + b"\n")
        helper.stdin.flush()
        line = helper.stdout.readline()
    if line and len(_idle) < _MOST_IDLE:
        _idle.append(helper)
    else:
        _end(helper)
    if not line:
        return None, float("inf")
    reply, seconds = json.loads(line)
    return reply, seconds


def _take_helper() -> "subprocess.Popen[bytes]":
    try:
        return _idle.pop()
    except IndexError:
        command = [sys.executable, "-I", "-S", "-c", _HELPER]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _end(helper: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), helper:
        helper.kill()


@atexit.register
def _end_all() -> None:
    while _idle:
        _end(_idle.pop())


def _leave_to_parent() -> None:
    _inherited.extend(_idle)
    _idle.clear()


_inherited: list["subprocess.Popen[bytes]"] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)
