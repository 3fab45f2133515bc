"""Recorded messages and events as the keys of a scenario. Their text is escaped, so that it is never evaluated."""

import re
from collections import Counter
from typing import Any

from mockagent.agent.journal.masking import MASK, Masker
from mockagent.protocol import states
from mockagent.protocol.jsontext import Json, as_list, as_object, present
from mockagent.record.conversations import Turn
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
        parts = self._masked([{key: item for key, item in part.items() if key != "raw"} for part in message["parts"]])
        text = "\n".join(part["text"] for part in parts if "text" in part).strip()
        data = [_without_masked(part["data"]) for part in parts if "data" in part]
        files = [
            present(filename=part.get("filename"), mediaType=part.get("mediaType"))
            for part in parts
            if not {"text", "data"} & set(part)
        ]
        pattern = r"(?is)\A\s*" + ".+".join(map(re.escape, text.split(MASK))) + r"\s*\Z"
        when: Json = {"regex": pattern} if MASK in text else {"equals": text}
        if len(data) == 1 and isinstance(data[0], dict):
            when["data"] = data.pop()
        if others := [*({"data": each} for each in data), *filter(None, files)]:
            when["request"] = {"message": {"parts": others}}
        return when

    def content(self, holder: Json) -> Json:
        """Of a message or an artifact. It is empty if that has no part that can be written."""
        parts = [self._part(as_object(part)) for part in as_list(holder.get("parts"))]
        usable = [part for part in parts if part]
        if holder and (len(usable) < len(parts) or not parts):
            self.remarks.append("A part with no content, or a message or artifact with no part, is left out.")
        if not usable:
            return {}
        own = {key: self.literal(holder[key]) for key in ("name", "description", "metadata") if holder.get(key)}
        own |= {"extensions": holder["extensions"]} if holder.get("extensions") else {}
        return (usable[0] if len(usable) == 1 and "metadata" not in usable[0] else {"parts": usable}) | own

    def _part(self, part: Json) -> Json:
        kind = next((key for key in _CONTENTS if part.get(key) is not None), "data" if "data" in part else None)
        if kind is None:
            return {}
        written = {kind: part[kind] if kind == "raw" else self.literal(part[kind])}
        written |= {key: self.literal(part[key]) for key in ("filename", "metadata") if part.get(key)}
        return written | present(mediaType=part.get("mediaType") or None)

    def steps(self, turn: Turn, reused_ids: set[str]) -> list[Any]:
        steps: list[Any] = []
        for step in turn.steps:
            extra = {"eventMetadata": self.literal(step["metadata"])} if step.get("metadata") else {}
            if "wait" in step:
                steps.append({"wait": f"{round(step['wait'] * 1000)}ms"})
            elif "status" in step:
                state = states.short(step["status"]["state"])
                keys = self.content(as_object(step["status"].get("message"))) | extra
                steps.append({"status": state, **keys} if keys else state)
            elif content := self.content(step["artifact"]):
                artifact_id = step["artifact"]["artifactId"]
                content |= present(
                    id=self.literal(artifact_id) if artifact_id in reused_ids else None,
                    append=step.get("append") or None,
                )
                steps.append({"artifact": shortest(content), **extra})
        if not turn.is_settled:
            self.remarks.append("A task was canceled, or had not ended when the recording did. It ends in `hold`.")
        return steps[:-1] if steps[-1:] == ["completed"] else steps + ["hold"] * (not turn.is_settled)


def shortest(content: Json) -> Any:
    return content["text"] if list(content) == ["text"] else content


def _without_masked(value: Any) -> Any:
    """What is left of a pattern still matches, since it need only be a subset."""
    if isinstance(value, dict):
        return {
            key: _without_masked(item) for key, item in value.items() if not (isinstance(item, str) and MASK in item)
        }
    if isinstance(value, list):
        return [_without_masked(item) for item in value if not (isinstance(item, str) and MASK in item)]
    return value


def reused_artifact_ids(turns: list[Turn]) -> set[str]:
    """An artifact needs its id written only if a step comes back to it other than by appending to the latest one."""
    reused: set[str] = set()
    pending: list[tuple[Turn, Counter[str]]] = [(turn, Counter()) for turn in turns]
    while pending:
        turn, seen = pending.pop()
        for step in (each for each in turn.steps if "artifact" in each):
            key, is_latest = (
                step["artifact"]["artifactId"],
                step["artifact"]["artifactId"] == next(reversed(seen), None),
            )
            if (key in seen or step.get("append")) and not (is_latest and step.get("append")):
                reused.add(key)
            seen[key] += 1
        pending += [(each, seen.copy()) for each in turn.follow_ups]
    return reused
