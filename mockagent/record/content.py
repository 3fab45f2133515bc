"""Recorded messages and events as the keys of a scenario. Their text is escaped, so that it is never evaluated."""

import re
from collections import Counter
from typing import Any

from mockagent.agent.journal.masking import MASK, Masker
from mockagent.protocol import states
from mockagent.protocol.jsontext import Json, as_list, as_object, present
from mockagent.record.conversations import RecordedTurn
from mockagent.scenario import templates

_CONTENTS = ("text", "data", "raw", "url")


class Writer:
    def __init__(self, masker: Masker) -> None:
        self.remarks: list[str] = []
        self._masker = masker

    def _masked(self, value: Any) -> Any:
        masked = self._masker.mask(value)
        if masked != value:
            self.remarks.append(f"What looked like a credential is written as {MASK}, and matches anything.")
        return masked

    def literal(self, value: Any) -> Any:
        return templates.map_strings(self._masked(value), templates.escape)

    def matcher(self, message: Json) -> Json:
        """For that message alone."""
        parts = self._masked([_without_bytes(part) for part in message["parts"]])
        text = "\n".join(part["text"] for part in parts if "text" in part).strip()
        when = _text_matcher(text)
        data = [_without_masked(part["data"]) for part in parts if "data" in part]
        if len(data) == 1 and isinstance(data[0], dict):
            when["data"] = data.pop()
        other_parts = [{"data": each} for each in data] + _file_matchers(parts)
        if other_parts:
            when["request"] = {"message": {"parts": other_parts}}
        return when

    def content(self, holder: Json) -> Json:
        """Of a message or an artifact. It is empty if that has no part that can be written."""
        parts = [self._part(as_object(part)) for part in as_list(holder.get("parts"))]
        usable = [part for part in parts if part]
        if holder and (len(usable) < len(parts) or not parts):
            self.remarks.append("A part with no content, or a message or artifact with no part, is left out.")
        if not usable:
            return {}
        own = self._literals(holder, "name", "description", "metadata")
        if holder.get("extensions"):
            own["extensions"] = holder["extensions"]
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
        if kind != "raw":
            value = self.literal(value)
        written = {kind: value} | self._literals(part, "filename", "metadata")
        if part.get("mediaType"):
            written["mediaType"] = part["mediaType"]
        return written

    def steps(self, turn: RecordedTurn, reused_ids: set[str]) -> list[Any]:
        steps: list[Any] = []
        for recorded in turn.steps:
            if step := self._step(recorded, reused_ids):
                steps.append(step)
        if not turn.is_settled:
            self.remarks.append("A task was canceled, or had not ended when the recording did. It ends in `hold`.")
        if steps and steps[-1] == "completed":
            steps.pop()
        elif not turn.is_settled:
            steps.append("hold")
        return steps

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
        if artifact_id in reused_ids:
            content["id"] = self.literal(artifact_id)
        if step.get("append"):
            content["append"] = step["append"]
        return {"artifact": shortest(content), **extra}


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


def _text_matcher(text: str) -> Json:
    if MASK not in text:
        return {"equals": text}
    pieces = [re.escape(piece) for piece in text.split(MASK)]
    return {"regex": r"(?is)\A\s*" + ".+".join(pieces) + r"\s*\Z"}


def _file_matchers(parts: list[Json]) -> list[Json]:
    matchers = []
    for part in parts:
        if "text" in part or "data" in part:
            continue
        matcher = present(filename=part.get("filename"), mediaType=part.get("mediaType"))
        if matcher:
            matchers.append(matcher)
    return matchers


def _without_bytes(part: Json) -> Json:
    return {key: item for key, item in part.items() if key != "raw"}


def _without_masked(value: Any) -> Any:
    """What is left of a pattern still matches, since it need only be a subset."""
    if isinstance(value, dict):
        return {key: _without_masked(item) for key, item in value.items() if not _is_masked(item)}
    if isinstance(value, list):
        return [_without_masked(item) for item in value if not _is_masked(item)]
    return value


def _is_masked(value: Any) -> bool:
    return isinstance(value, str) and MASK in value


def reused_artifact_ids(turns: list[RecordedTurn]) -> set[str]:
    """An artifact needs its id written only if a step comes back to it other than by appending to the latest one."""
    reused: set[str] = set()
    pending: list[tuple[RecordedTurn, Counter[str]]] = [(turn, Counter()) for turn in turns]
    while pending:
        turn, seen = pending.pop()
        for step in turn.steps:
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
