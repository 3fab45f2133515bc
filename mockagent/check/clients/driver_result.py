"""Reading what a driver writes: telling a result from a line of its log, and holding it to its shape."""

import json
import re
from typing import Any

from mockagent.check.job import Breakdown, Job, TurnResult
from mockagent.protocol import protojson
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.model import Part

SHAPE = '{"turns": [{"text": "..."} or {"error": "..."}, ...]}'
_TURN_KEYS = TurnResult.__struct_fields__
_MEANT_AS_RESULT = re.compile(rb"""[\[{\s]*\{\s*["']?(turns|text|error)["']?\s*:|\{.*["']turns["']\s*:""")
_JOB = re.compile(rb"""\{\s*["']?url["']?\s*:""")


def is_result(line: bytes) -> bool:
    """Whether it is meant as one. A driver may log JSON too, and may log the job that it got."""
    if not _MEANT_AS_RESULT.match(line) or _JOB.match(line):
        return False
    try:
        written = json.loads(line)
    except (ValueError, RecursionError):
        return b"turns" in line
    if isinstance(written, dict) and "turns" not in written:
        return set(written) <= set(_TURN_KEYS)
    return True


def with_shape(cause: str, line: bytes) -> Breakdown:
    shown = line[:200].decode(errors="replace").strip()
    return Breakdown(cause, f"The line was {shown or 'empty'}. Wanted: one line of {SHAPE}")


def read_result(line: bytes, job: Job) -> list[TurnResult] | Breakdown:
    try:
        written = json.loads(line)
    except (ValueError, RecursionError) as error:
        return with_shape(f"its result is not JSON in UTF-8 ({getattr(error, 'msg', error)})", line)
    try:
        return _turns_of(written, job)
    except ValueError as error:
        return with_shape(f"its result has a wrong shape: {error}", line)


def _turns_of(written: Any, job: Job) -> list[TurnResult]:
    if not isinstance(written, dict) or not isinstance(written.get("turns"), list):
        raise ValueError('it needs a list "turns"')
    turns = [read_turn(each) for each in written["turns"]]
    if len(turns) > len(job.turns):
        raise ValueError("it has more turns than the job. Give one result for each turn, and not for each event")
    if any(turn.error is not None for turn in turns[:-1]):
        raise ValueError("it goes on after an error")
    return turns


def read_turn(written: Any) -> TurnResult:
    """Null stands for an absent key. Raises ValueError."""
    if not isinstance(written, dict) or all(written.get(key) is None for key in _TURN_KEYS):
        raise ValueError('a turn must be an object with "text" or "error"')
    for key in ("text", "state", "error"):
        if not isinstance(written.get(key), str | None):
            raise ValueError(f'"{key}" must be text')
    if not isinstance(written.get("code"), int | str | None):
        raise ValueError('"code" must be a whole number')
    return TurnResult(
        text=written.get("text") or "",
        parts=_parts_of(written.get("parts")),
        state=written.get("state"),
        error=written.get("error"),
        code=written.get("code"),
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
