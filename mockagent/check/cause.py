"""Finding the cause of a failure in what a client printed."""

import re

_PYTHON_FRAME = re.compile(r'[ |]*File ".*", line \d+')
_EXCEPTION = re.compile(
    r'(?:Uncaught |Unhandled exception\. |Exception in thread ".*" )?'
    r"([\w.$]*(?:Error|Exception)\b(?: \[\w+\])?(?::.*)?$|panic: .*)"
)
_NOISE = re.compile(
    r"Node\.js v|For (more|further) information|https?://\S+$|at |note: |exit status \d|npm (error|ERR)|\W*$"
)


def cause_in(stdout: str, stderr: str) -> str:
    """The exception and its message, where there is one. Otherwise the last line that says something."""
    lines = without_colours((stderr if stderr.strip() else stdout)[-200_000:]).splitlines()
    frames = [number for number, line in enumerate(lines) if _PYTHON_FRAME.match(line)]
    if frames:  # Python's exception is the first line that stands to the left of its last frame
        indent = _indent(lines[frames[-1]])
        found = (line.lstrip(" |") for line in lines[frames[-1] :] if _indent(line) < indent and line.strip(" |"))
    else:
        found = (named[1] for line in lines if (named := _EXCEPTION.match(line[:2000])))
    telling = (line.strip() for line in reversed(lines) if not _NOISE.match(line.strip()))
    return next(found, None) or next(telling, "it printed nothing")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" |"))


def without_colours(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text)
