"""The machine's time. No other module reads it: agents go by their `Clock`, and sockets by these functions."""

import time

monotonic = time.monotonic
wall = time.time
