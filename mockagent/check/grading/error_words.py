"""Whether a client's error passes on what the agent said: its words and its code."""

import re

from mockagent.agent.findings import ObservedRequest
from mockagent.check.job import TurnResult
from mockagent.protocol import errors, wire
from mockagent.scenario.effects import Misleads

_STACK_FRAME = re.compile(r'(?m)^[ \t]+at .*|^([ |]*)File ".*", line \d+.*(?:\n\1 .*)*')


def mentions(result: TurnResult, wanted: list[str]) -> bool:
    """Whether it says one of these itself. A stack frame, a path, a package's name or a longer number is no mention."""
    said = [result.error, result.code, result.text]
    text = _STACK_FRAME.sub("", "\n".join(str(each) for each in said if each is not None))
    return any(re.search(_standing_alone(words), text, re.IGNORECASE) for words in wanted)


def _standing_alone(words: str) -> str:
    if re.fullmatch(r"-?\d+", words):
        return rf"(?<![\w./]){words}(?![\w/]|\.\d)"
    return rf"(?<![/\\]){re.escape(words)}(?![/\\]|\.[a-z_])"


def codes_given(requests: list[ObservedRequest]) -> list[str]:
    """Those of every error and HTTP failure that the agent answered with."""
    return list(dict.fromkeys(code for each in requests if _has_failed(each) for code in _codes_of(each)))


def _has_failed(observed: ObservedRequest) -> bool:
    entry = observed.entry
    return bool(entry.error) or (entry.status or 0) >= 400 or Misleads.REPLACED in observed.misled


def _codes_of(observed: ObservedRequest) -> list[str]:
    """The numbers by which a client may know the error that this request got."""
    entry = observed.entry
    codes = []
    if entry.error and entry.error["code"] is not None:
        codes.append(str(entry.error["code"]))
    if observed.error_kind and entry.binding == wire.REST:  # its body has this, inside a stream too
        codes.append(str(observed.error_kind.http))
    if observed.error_kind and entry.binding == wire.GRPC:
        codes.append(str(errors.STATUS_NUMBERS[observed.error_kind.status]))
    if observed.document:
        codes += re.findall(r'"code"\s*:\s*(-?\d+)', observed.document.body.decode(errors="replace"))
    if entry.status and entry.status >= 300:
        codes.append(str(entry.status))
    return codes
