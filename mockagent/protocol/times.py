"""Times as text."""

import time
from email.utils import formatdate, mktime_tz, parsedate_tz
from functools import lru_cache


@lru_cache(maxsize=4)
def _second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))


@lru_cache(maxsize=4)
def timestamp(millis: int) -> str:
    """The format of section 5.6.1."""
    return f"{_second(millis // 1000)}.{millis % 1000:03}Z"


@lru_cache(maxsize=4)
def http_date(second: int) -> str:
    return formatdate(second, usegmt=True)


def read_http_date(text: str) -> float | None:
    """Seconds since the epoch, or None for anything that is no date."""
    if len(text) >= 40:
        return None
    try:
        parts = parsedate_tz(text)
        if parts is None:
            return None
        return mktime_tz(parts)
    except (ValueError, OverflowError, IndexError):
        return None
