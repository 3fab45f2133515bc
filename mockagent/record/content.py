"""Recorded messages and events as the keys of a scenario. Their text is escaped, so that it is never evaluated."""

import base64
from collections import Counter
from typing import Any

from mockagent.protocol import states
from mockagent.protocol.jsontext import Json, as_list, as_object
from mockagent.record.task_progress import NO_ID, RecordedTurn
from mockagent.record.varying import RepeatedValues
from mockagent.scenario import likeness, values

_CONTENTS = ("text", "data", "raw", "url")


class Writer:
    """For what the agent said in one turn or, with none, in a reply to some other call."""

    def __init__(self, repeated: RepeatedValues, remarks: list[str], turn: RecordedTurn | None = None) -> None:
        self.remarks = remarks
        self._repeated = repeated
        self._turn = turn

    def of(self, turn: RecordedTurn) -> "Writer":
        return Writer(self._repeated, self.remarks, turn)

    def literal(self, value: Any) -> Any:
        return self._repeated.template(value, self._turn)

    def error(self, error: Json) -> Json:
        written = {"code": error["code"]} | self._literals(error, "message")
        if "data" in error:
            written["data"] = self.literal(error["data"])
        return written

    def content(self, holder: Json) -> Json:
        """Of a message or an artifact. It is empty if that has no part that can be written."""
        parts = [self._part(as_object(part)) for part in as_list(holder.get("parts"))]
        usable = [part for part in parts if part]
        if not usable:
            return {}
        own = self._literals(holder, "name", "description", "metadata")
        if holder.get("extensions"):
            own["extensions"] = holder["extensions"]
        if "artifactId" not in holder:
            own |= self._literals(holder, "referenceTaskIds")
        if len(usable) == 1 and "metadata" not in usable[0]:
            return usable[0] | own
        return {"parts": usable} | own

    def _literals(self, holder: Json, *keys: str) -> Json:
        return {key: self.literal(holder[key]) for key in keys if holder.get(key)}

    def _part(self, part: Json) -> Json:
        kind = _kind_of(part)
        if kind is None:
            return {}
        value = part[kind]
        value = as_base64(value) if kind == "raw" else self.literal(value)
        written = {kind: value} | self._literals(part, "filename", "metadata")
        if part.get("mediaType"):
            written["mediaType"] = part["mediaType"]
        return written

    def steps(self, recorded: list[Json], reused_ids: set[str]) -> list[Any]:
        steps = [self._step(each, reused_ids) for each in recorded]
        return [step for step in steps if step]

    def _step(self, step: Json, reused_ids: set[str]) -> Json | str | None:
        extra = {}
        if step.get("metadata"):
            extra["eventMetadata"] = self.literal(step["metadata"])
        if "wait" in step:
            return {"wait": f"{round(step['wait'] * 1000)}ms"}
        if "status" in step:
            state = states.short(step["status"]["state"])
            message = as_object(step["status"].get("message"))
            keys = self.content(message) | extra
            if not keys:
                return state
            return {"status": state, **keys}
        content = self.content(step["artifact"])
        if not content:
            return None
        artifact_id = step["artifact"]["artifactId"]
        if artifact_id.startswith(NO_ID):
            if artifact_id in reused_ids:
                content["id"] = "artifact-" + artifact_id.removeprefix(NO_ID)
        elif artifact_id in reused_ids or not looks_generated(artifact_id):
            content["id"] = self.literal(artifact_id)
        if step.get("append"):
            content["append"] = step["append"]
        return {"artifact": shortest(content), **extra}


def as_base64(raw: Any) -> str:
    """A `raw` that is no base64 is kept as the bytes of its text. So it is never taken for a template."""
    try:
        values.standard_base64(raw)
    except ValueError:
        return base64.b64encode(str(raw).encode()).decode()
    return str(raw)


def shortest(content: Json) -> Any:
    if list(content) == ["text"]:
        return content["text"]
    return content


def _kind_of(part: Json) -> str | None:
    for key in _CONTENTS:
        if part.get(key) is not None:
            return key
    if "data" in part:  # null is data too
        return "data"
    return None


def looks_generated(identifier: str) -> bool:
    return likeness.VARYING.search(identifier) is not None


def reused_artifact_ids(turns: list[RecordedTurn]) -> set[str]:
    """An artifact needs its id written only if a step comes back to it other than by appending to the latest one."""
    reused: set[str] = set()
    pending: list[tuple[RecordedTurn, Counter[str]]] = [(turn, Counter()) for turn in turns]
    while pending:
        turn, seen = pending.pop()
        for step in turn.steps + turn.cancel_steps:
            if "artifact" not in step:
                continue
            artifact_id = step["artifact"]["artifactId"]
            latest_id = next(reversed(seen), None)
            if step.get("append"):
                if artifact_id != latest_id:
                    reused.add(artifact_id)
            elif artifact_id in seen:
                reused.add(artifact_id)
            seen[artifact_id] += 1
        pending += [(each, seen.copy()) for each in turn.follow_ups]
    return reused
