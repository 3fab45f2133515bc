"""Conversations as rules: for each message, its answers in the order in which they came."""

from typing import Any, NamedTuple

from mockagent.protocol import states
from mockagent.protocol.jsontext import Json, as_list, as_object, present
from mockagent.protocol.model import Part
from mockagent.record.content import Writer, as_base64, reused_artifact_ids, shortest
from mockagent.record.conversations import Conversations
from mockagent.record.quirks import Quirks
from mockagent.record.task_progress import RecordedTurn
from mockagent.record.varying import RepeatedValues

_PART_KEYS = Part.__struct_encode_fields__
_DEEPEST = 10
"""Each turn nests a scenario by four levels. So after this many, the rules for a question start again at the top."""
_QUESTION = "waiting_at_question"
"""The key in the context's memory by which those rules know that it is their turn."""


class _Streak(NamedTuple):
    """Messages in a row that had the same answer."""

    body: Json
    turns: list[RecordedTurn]


class RuleWriter:
    def __init__(self, conversations: Conversations, repeated: RepeatedValues, writer: Writer, quirks: Quirks) -> None:
        self._conversations = conversations
        self._repeated = repeated
        self._writer = writer
        self._quirks = quirks
        self._deep_questions: list[list[RecordedTurn]] = []
        """The follow-ups to each question that stands too deep to hold their rules."""
        self._reused_ids = reused_artifact_ids(conversations.openings)
        # All come first, because an answer can ask an earlier turn's rule to remember a value.
        self._bodies = {turn: self._body(turn) for turn in conversations.turns}

    def rules(self) -> list[Json]:
        openings = self._rules(self._conversations.openings, depth=0)
        continued = []
        for number, follow_ups in enumerate(self._deep_questions, 1):  # the list grows on the way
            for rule in self._rules(follow_ups, depth=0):
                when = rule["when"] | {"memory": {_QUESTION: number}}
                continued.append(rule | {"when": when, "remember": {_QUESTION: None} | rule.get("remember", {})})
        return [*continued, *openings, {"unexpected": True}]

    def _rules(self, turns: list[RecordedTurn], depth: int) -> list[Json]:
        by_message: dict[bytes, list[RecordedTurn]] = {}
        for turn in turns:
            by_message.setdefault(self._repeated.patterns[turn].key, []).append(turn)
        # A secret stands for any text, so the rules that have one go last.
        groups = sorted(by_message.values(), key=lambda same: self._repeated.patterns[same[0]].has_secret)
        rules = []
        for same in groups:
            rules += self._rules_for_message(same, depth)
        return rules

    def _rules_for_message(self, turns: list[RecordedTurn], depth: int) -> list[Json]:
        pattern = self._repeated.patterns[turns[0]]
        streaks = self._streaks(turns)
        rules = []
        for streak in streaks:
            remembered: Json = {}
            for turn in streak.turns:
                remembered |= self._repeated.remembered.get(turn, {})
            times = None if streak is streaks[-1] else len(streak.turns)
            body = self._with_follow_ups(streak, depth)
            remembered |= body.pop("remember", {})
            rules.append(present(when=pattern.when, times=times, remember=remembered or None) | body)
        return rules

    def _streaks(self, turns: list[RecordedTurn]) -> list[_Streak]:
        """A message whose reply was lost still reached a rule. It shares the answer that its retry got."""
        streaks: list[_Streak] = []
        unanswered: list[RecordedTurn] = []
        for turn in turns:
            if self._quirks.is_replaced(turn):
                continue
            unanswered.append(turn)
            body = self._bodies[turn]
            if body is None:
                continue
            if streaks and streaks[-1].body == body:
                streaks[-1].turns.extend(unanswered)
            else:
                streaks.append(_Streak(body, unanswered))
            unanswered = []
        if unanswered and not streaks:
            streaks.append(_Streak({"steps": ["completed"]}, unanswered))
        return streaks

    def _body(self, turn: RecordedTurn) -> Json | None:
        writer = self._writer.of(turn)
        if turn.reply:
            return {"reply": shortest(writer.content(turn.reply) or {"text": ""})}
        if not turn.task_id:
            return {"error": writer.error(turn.error)} if turn.error else None

        steps = writer.steps(turn.steps, self._reused_ids)
        on_cancel = writer.steps(turn.cancel_steps, self._reused_ids)
        if on_cancel and "wait" in on_cancel[-1]:  # nothing came after the reply
            on_cancel.pop()
        if steps and steps[-1] == "completed":
            steps.pop()
        elif not turn.is_settled:
            steps.append("hold")
            if not turn.is_canceled:
                writer.remarks.append("A task had not ended when the recording did. It ends in `hold`.")
        return present(
            taskMetadata=writer.literal(turn.metadata),
            steps=steps or ["completed"],
            onCancel=on_cancel if on_cancel not in ([], ["canceled"]) else None,
        )

    def _with_follow_ups(self, streak: _Streak, depth: int) -> Json:
        follow_ups = []
        for turn in streak.turns:
            follow_ups += turn.follow_ups
        if not follow_ups:
            return dict(streak.body)
        *steps, question = streak.body["steps"]
        if isinstance(question, str):
            question = {"status": question}
        if states.BY_ANY_NAME.get(question.get("status", "")) not in states.INTERRUPTED:
            return dict(streak.body)
        follow_ups.sort(key=lambda turn: turn.call.exchange.began)
        if depth >= _DEEPEST:
            self._deep_questions.append(follow_ups)
            return streak.body | {"remember": {_QUESTION: len(self._deep_questions)}}
        nested = [*self._rules(follow_ups, depth + 1), {"unexpected": True}]
        return streak.body | {"steps": [*steps, question | {"rules": nested}]}


def preset_tasks(conversations: Conversations) -> list[Json]:
    """The tasks from before the recording, with only the fields that a scenario takes."""
    presets = []
    for task in conversations.earlier_tasks.values():
        status = as_object(task.get("status"))
        if status.get("state") not in states.STATES[1:]:
            continue
        said = _holders([status.get("message")], "metadata")
        preset = present(
            id=task["id"],
            contextId=task.get("contextId"),
            status=present(state=states.short(status["state"]), message=said[0] if said else None),
            artifacts=_holders(task.get("artifacts"), "artifactId", "name", "description", "metadata") or None,
            history=_holders(task.get("history"), "role", "metadata") or None,
            metadata=task.get("metadata") or None,
        )
        presets.append(preset)
    return presets


def _holders(recorded: Any, *keys: str) -> list[Json]:
    """Messages or artifacts."""
    holders = []
    for holder in map(as_object, as_list(recorded)):
        parts = [_only(part, *_PART_KEYS) for part in map(as_object, as_list(holder.get("parts")))]
        parts = [part | {"raw": as_base64(part["raw"])} if "raw" in part else part for part in parts]
        if parts and all(parts):
            holders.append(_only(holder, *keys) | {"parts": parts})
    return holders


def _only(holder: Json, *keys: str) -> Json:
    return {key: holder[key] for key in keys if holder.get(key) is not None}
