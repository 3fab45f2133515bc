"""The machine's real time. No other module reads it: agents go by their `Clock`, and sockets by these functions.

The mock may share a process with a test that has frozen time, and must keep going. freezegun replaces `time.time` and
`time.monotonic` wherever a module names them, but leaves `clock_gettime` alone. time-machine moves every wall clock,
and has an escape hatch.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

monotonic: Callable[[], float] = partial(time.monotonic)
_wall: Callable[[], float] = partial(time.time)
if sys.platform != "win32":
    monotonic = partial(time.clock_gettime, time.CLOCK_MONOTONIC)
    _wall = partial(time.clock_gettime, time.CLOCK_REALTIME)

cpu = time.thread_time
"""What this thread has used, which a busy machine does not inflate."""


def wall() -> float:
    """Seconds since the epoch."""
    hatch = getattr(sys.modules.get("time_machine"), "escape_hatch", None)
    if hatch and hatch.is_travelling():
        return float(hatch.time.time())
    return _wall()
