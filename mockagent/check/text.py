"""Small changes to a client's text, for comparing and for showing."""

import errno
import os
import re
from collections.abc import Callable

_MARGIN = 4000


def without_colours(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text)


def shortened(text: str, kept: int, mask: Callable[[str], str]) -> str:
    """Its first and last `kept` characters. Each end is masked with a margin, so that no cut splits a secret."""
    left_out = len(text) - 2 * kept
    if left_out <= 0:
        return mask(text)
    start = mask(text[: kept + _MARGIN])[:kept]
    end = mask(text[-kept - _MARGIN :])[-kept:]
    return f"{start}\n({left_out} characters are left out)\n{end}"


def advice_on_a_limit(error: str) -> str:
    """If the error says that the process has run out of files or threads."""
    if re.search("no more threads|can't start new thread", error):
        return "Raise the limit on threads with `ulimit -u`, or lower --jobs."
    if os.strerror(errno.EMFILE) in error:
        return "Raise the limit on open files with `ulimit -n`, or lower --jobs."
    return ""


def common_length(first: str, second: str) -> int:
    """How many characters two texts share at their start."""
    for position, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return position
    return min(len(first), len(second))
