"""Reading what a driver writes: telling a result from a line of its log, and holding it to its shape."""

import json
import re
from enum import Enum
from typing import Any

from mockagent.check.job import Job, TurnResult, User
from mockagent.protocol import protojson
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.model import Part

_TURN_KEYS = TurnResult.__struct_fields__
_HAS_A_KEY_OF_A_RESULT = re.compile(rb"""["']turns["']\s*:|^[\[{\s]*\{\s*["']?(turns|text|error)["']?\s*:""")
_JOB = re.compile(rb"""\{\s*["']?url["']?\s*:""")


class LineKind(Enum):
    RESULT = "an object with a list of turns"
    NEAR_MISS = "a malformed result, unless a real one follows"
    PROGRESS = "text that the client has just shown to its user"
    LOG = "anything else"


def kind_of(line: bytes) -> LineKind:
    """A driver may log JSON too, and may log the job that it got."""
    if _is_progress(line):
        return LineKind.PROGRESS
    if not _HAS_A_KEY_OF_A_RESULT.search(line) or _JOB.match(line):
        return LineKind.LOG
    try:
        written = json.loads(line)
    except (ValueError, RecursionError):
        return LineKind.NEAR_MISS
    if not isinstance(written, dict):
        return LineKind.NEAR_MISS
    if isinstance(written.get("turns"), list) and "url" not in written:
        has_only_objects = all(isinstance(turn, dict) for turn in written["turns"])
        return LineKind.RESULT if has_only_objects else LineKind.NEAR_MISS
    if set(written) <= {"turns", *_TURN_KEYS}:
        return LineKind.NEAR_MISS
    return LineKind.LOG


def _is_progress(line: bytes) -> bool:
    if b'"progress"' not in line:
        return False
    try:
        written = json.loads(line)
    except (ValueError, RecursionError):
        return False
    return isinstance(written, dict) and list(written) == ["progress"] and isinstance(written["progress"], str)


def shown(line: bytes) -> str:
    return line[:150].decode(errors="replace").strip()


def read_result(line: bytes, job: Job) -> tuple[list[TurnResult], list[list[TurnResult]]]:
    """The first user's turns, and each other user's. Raises ValueError."""
    try:
        written = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not JSON in UTF-8, alone on one line ({getattr(error, 'msg', error)})") from None
    turns = _read_turns(written, job.user)
    others = written.get("others") or []
    if not isinstance(others, list) or len(others) > len(job.others):
        raise ValueError('"others" must be a list, with one result for each of the job\'s others')
    return turns, [_read_turns(each, user) for each, user in zip(others, job.others, strict=False)]


def _read_turns(written: Any, user: User) -> list[TurnResult]:
    if not isinstance(written, dict) or not isinstance(written.get("turns"), list):
        raise ValueError('it needs a list "turns"')
    turns = [read_turn(each) for each in written["turns"]]
    if len(turns) > len(user.turns):
        raise ValueError("it has more turns than the job. Give one result for each turn, and not for each event")
    return turns


def read_turn(written: Any) -> TurnResult:
    """Null stands for an absent key. Raises ValueError."""
    if not isinstance(written, dict) or all(written.get(key) is None for key in _TURN_KEYS):
        raise ValueError('a turn must be an object with "text" or "error"')
    for key in ("text", "state", "error"):
        if not isinstance(written.get(key), str | None):
            raise ValueError(f'"{key}" must be text')
    code = written.get("code")
    if isinstance(code, float) and code.is_integer():  # as a language with one type of number may write it
        code = int(code)
    if not isinstance(code, int | str | None):
        raise ValueError('"code" must be a whole number')
    return TurnResult(
        text=written.get("text") or "",
        parts=_parts_of(written.get("parts")),
        state=written.get("state"),
        error=written.get("error"),
        code=code,
    )


def _parts_of(written: Any) -> list[Part] | None:
    if written is None:
        return None
    if not isinstance(written, list):
        raise ValueError('"parts" must be a list')
    parts = []
    for each in written:
        try:
            part, _ = protojson.parse(each, Part)
        except A2AError:
            raise ValueError(f"a part has one of text, data, raw and url, as in 1.0, unlike {quote(each)}") from None
        if part.text is None:
            parts.append(part)
    return parts
