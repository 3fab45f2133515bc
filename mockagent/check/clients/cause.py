"""Finding the cause of a failure in what a client printed."""

import re

from mockagent.check.text import without_colours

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
    printed = stderr if stderr.strip() else stdout
    lines = without_colours(printed[-200_000:]).splitlines()
    return _exception_in(lines) or _last_telling(lines) or "it printed nothing"


def place_in(stderr: str) -> str:
    """The innermost frame of a Python traceback, with its line of code. It is empty if there is none."""
    lines = _from_last_frame(without_colours(stderr).splitlines())
    if not lines:
        return ""
    frame, *rest = lines
    code = [line for line in rest[:1] if _indent(line) > _indent(frame)]
    return ": ".join(line.strip(" |") for line in (frame, *code))


def _from_last_frame(lines: list[str]) -> list[str]:
    """It is empty if the lines hold no Python traceback."""
    frames = [number for number, line in enumerate(lines) if _PYTHON_FRAME.match(line)]
    return lines[frames[-1] :] if frames else []


def _exception_in(lines: list[str]) -> str | None:
    if from_last_frame := _from_last_frame(lines):
        return _python_exception(from_last_frame)
    for line in lines:
        if named := _EXCEPTION.match(line[:2000]):
            return named[1]
    return None


def _python_exception(from_last_frame: list[str]) -> str | None:
    """It is the first line that stands to the left of the last frame."""
    frame_indent = _indent(from_last_frame[0])
    for line in from_last_frame:
        if _indent(line) < frame_indent and line.strip(" |"):
            return line.lstrip(" |")
    return None


def _last_telling(lines: list[str]) -> str | None:
    for line in reversed(lines):
        if not _NOISE.match(line.strip()):
            return line.strip()
    return None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" |"))
