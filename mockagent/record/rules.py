"""Conversations as rules, and the agent's quirks as faults."""

from itertools import groupby
from typing import Any

from mockagent.protocol import errors, operations, states
from mockagent.protocol.jsontext import Json, as_object, dumps, present
from mockagent.record.calls import RecordedCall
from mockagent.record.content import Writer, reused_artifact_ids, shortest
from mockagent.record.conversations import Conversations, RecordedTurn
from mockagent.record.recorded import Recorded, decoded
from mockagent.scenario.matcher import plain

NOT_RECORDED = {
    "error": {"code": errors.INVALID_PARAMS.name, "message": "No such message was recorded. Add a rule for it."}
}
_DEEPEST = 20
"""Each turn nests a scenario by four levels."""
_OPENING_STREAM = {"operation": operations.SEND_STREAMING, "request": {"message": {"taskId": None}}}
_KEPT_HEADERS = {"retry-after": "Retry-After", "content-type": "Content-Type"}


class Rules:
    def __init__(
        self, conversations: Conversations, calls: list[RecordedCall], writer: Writer, with_timing: bool
    ) -> None:
        self._writer = writer
        self._remark = writer.remarks.append
        self._with_timing = with_timing
        self._reused_ids = reused_artifact_ids(conversations.openings)
        self.faults: list[Json] = []
        self.rules = self._rules(conversations.openings, 0)
        self._add_stream_edits(conversations.openings)
        self._add_framing(calls)
        self._add_failed_queries(calls)

    def _rules(self, turns: list[RecordedTurn], depth: int) -> list[Json]:
        whens: dict[bytes, Json] = {}
        turns_by_message: dict[bytes, list[RecordedTurn]] = {}
        for turn in turns:
            when = self._writer.matcher(turn.message)
            key = _matcher_key(when)
            whens.setdefault(key, when)
            turns_by_message.setdefault(key, []).append(turn)
        rules = []
        for key, when in whens.items():
            rules += self._rules_for(when, turns_by_message[key], depth)
        # A matcher asks only for a subset, so the one that asks for more goes first.
        rules.sort(key=_matcher_size, reverse=True)
        return [*rules, NOT_RECORDED]

    def _rules_for(self, when: Json, turns: list[RecordedTurn], depth: int) -> list[Json]:
        """The turns are those of one message."""
        answered = [turn for turn in turns if turn.has_answer]
        if answered:
            failed = turns[: turns.index(answered[0])]
            self._add_failures(when, failed, success=answered[0].call)
            return self._rules_for_answers(when, answered, depth)
        last = turns[-1]
        if last.error and last.call.exchange.status < 401:
            return [{"when": when, "error": self._error(last.error)}]
        self._add_failures(when, turns, success=None)
        return []

    def _rules_for_answers(self, when: Json, answered: list[RecordedTurn], depth: int) -> list[Json]:
        rules: list[Json] = []
        taken: set[int] = set()
        for body, same in self._outcomes(answered):
            numbers = sorted({turn.number for turn in same} - taken)
            if not numbers:
                self._remark(f"The message {_shown(when)} had several answers. The first whole one is kept.")
                continue
            taken.update(numbers)
            self._add_turns_quirks(when, same[0])
            matcher = dict(when)
            if rules:
                matcher["turn"] = numbers[0] if len(numbers) == 1 else numbers
            rules.append({"when": matcher} | self._with_follow_ups(body, same, depth))
        return rules

    def _outcomes(self, answered: list[RecordedTurn]) -> list[tuple[Json, list[RecordedTurn]]]:
        """Each distinct body of a rule, with the turns that had it. Whole answers come first."""
        outcomes: dict[bytes, tuple[Json, list[RecordedTurn]]] = {}
        for turn in sorted(answered, key=lambda turn: not (turn.is_settled or turn.reply)):
            body = self._body(turn)
            _, same = outcomes.setdefault(dumps(_gist(body)), (body, []))
            same.append(turn)
        return list(outcomes.values())

    def _body(self, turn: RecordedTurn) -> Json:
        if turn.reply:
            content = self._writer.content(turn.reply) or {"text": ""}
            return {"reply": shortest(content)}
        steps = self._writer.steps(turn, self._reused_ids) or ["completed"]
        return present(taskMetadata=self._writer.literal(turn.metadata), steps=steps)

    def _with_follow_ups(self, body: Json, turns: list[RecordedTurn], depth: int) -> Json:
        follow_ups = []
        for turn in turns:
            follow_ups += turn.follow_ups
        if not follow_ups:
            return body
        if depth >= _DEEPEST:
            self._remark(f"A task had more than {_DEEPEST} turns. The later ones are left out.")
            return body
        last = body["steps"][-1]
        if isinstance(last, str):
            last = {"status": last}
        body["steps"][-1] = last | {"rules": self._rules(follow_ups, depth + 1)}
        return body

    def _error(self, error: Json) -> Json:
        if error["hasOwnData"]:
            self._remark("The `data` of an error is left out. An `http` fault can give the whole reply.")
        return present(code=error["code"], message=self._writer.literal(error["message"]) or None)

    def _failure(self, call: RecordedCall) -> Json | None:
        """The effect that gives this call's reply."""
        exchange = call.exchange
        if call.told and "error" in call.told[0].event and exchange.status not in (401, 403, 429, 503):
            return {"error": self._error(call.told[0].event["error"])}
        is_plain_reply = exchange.status == 200 and bool(exchange.body) and not call.framing
        if exchange.status in (401, 403):
            self._remark("Refusals of credentials are left out. The mock enforces what the card requires.")
        elif exchange.status < 400 and not is_plain_reply:
            self._remark(f"A reply to {call.operation} is missing, redirected or unreadable, and is left out.")
        elif exchange.status < 600:
            return {"http": self._http_reply(exchange)}
        return None

    def _http_reply(self, exchange: Recorded) -> Json:
        headers = {name: exchange.headers[key] for key, name in _KEPT_HEADERS.items() if key in exchange.headers}
        content = decoded(bytes(exchange.body), exchange.headers)
        body = content[:1000].decode(errors="replace")
        reply = present(headers=headers or None, body=body or None)
        return {"status": exchange.status, **self._writer.literal(reply)}

    def _add_failures(self, when: Json, failed: list[RecordedTurn], success: RecordedCall | None) -> None:
        failures = ((self._failure(turn.call), turn.call.operation) for turn in failed)
        for (effect, operation), run in groupby(failures):
            if not effect:
                continue
            fault: Json = {"when": dict(when)}
            if success:
                # A refusal that the client got round with another operation is one of that operation, and lasts.
                if "error" in effect and operation != success.operation:
                    fault["when"]["operation"] = operation
                else:
                    fault["times"] = len(list(run))
            self.faults.append(fault | effect)

    def _add_failed_queries(self, calls: list[RecordedCall]) -> None:
        for operation in (operations.GET_TASK, operations.SUBSCRIBE, operations.CANCEL):
            passed = 0
            same = [call for call in calls if call.operation == operation]
            for is_outage, run in groupby(same, _met_outage):
                group = list(run)
                if is_outage:
                    self._add_outage(group, skip=passed)
                passed += len(group)

    def _add_outage(self, calls: list[RecordedCall], skip: int) -> None:
        first = calls[0]
        if effect := self._failure(first):
            fault = present(when={"operation": first.operation}, skip=skip or None, times=len(calls))
            self.faults.append(fault | effect)

    def _add_turns_quirks(self, when: Json, turn: RecordedTurn) -> None:
        call = turn.call
        if turn.error and len(call.told) > 1:
            error = self._error(turn.error) | {"afterEvents": len(call.told) - 1}
            self.faults.append({"when": when, "error": error})
        elif call.framing and turn.has_task and _ends_early(call):
            self._remark("A stream ended before its task did. Here it runs on: a `drop` fault can end it.")
        if self._with_timing and turn.reply:
            millis = round((turn.last_at - call.exchange.began) * 1000)
            if millis >= 50:
                self.faults.append({"when": when, "delay": f"{millis}ms"})

    def _add_stream_edits(self, openings: list[RecordedTurn]) -> None:
        streams = [turn for turn in openings if turn.call.framing and turn.has_task]
        without_task = [turn for turn in streams if "task" not in turn.call.told[0].event]
        self._add_stream_edit({"at": "task", "omit": True}, without_task, streams)
        with_task_again = [turn for turn in streams if _ends_with_task_again(turn.call)]
        self._add_stream_edit({"at": "last", "after": "task"}, with_task_again, streams)

    def _add_stream_edit(self, edit: Json, affected: list[RecordedTurn], streams: list[RecordedTurn]) -> None:
        if not affected:
            return
        if len(affected) == len(streams):
            self.faults.append({"when": _OPENING_STREAM, "events": edit})
            return
        whens = [self._writer.matcher(turn.message) for turn in affected]
        distinct = {dumps(when): when for when in whens}
        for when in distinct.values():
            self.faults.append({"when": when, "events": edit})

    def _add_framing(self, calls: list[RecordedCall]) -> None:
        framings = [call.framing for call in calls if call.framing]
        if not framings:
            return
        framing = framings[0]
        if framing in ("crlf", "cr"):
            self.faults.append({"sse": {"newline": framing}})
        if framing == "ndjson":
            self.faults.append({"wire": {"framing": "ndjson"}})
        elif any(call.is_unterminated for call in calls):
            self.faults.append({"wire": {"framing": "unterminated"}})


def _matcher_key(when: Json) -> bytes:
    """The same for matchers that take the same messages."""
    text = plain(when.get("equals", ""))
    return dumps(_unordered(when | {"equals": text}))


def _matcher_size(rule: Json) -> int:
    beside_text = {key: item for key, item in rule["when"].items() if key != "equals"}
    return len(dumps(beside_text))


def _met_outage(call: RecordedCall) -> bool:
    return call.exchange.status == 429 or call.exchange.status >= 500


def _state(event: Json) -> Any:
    (inner,) = event.values()
    return as_object(inner.get("status")).get("state")


def _ends_early(call: RecordedCall) -> bool:
    """An opening snapshot may still show the last question, so it does not count."""
    events = call.told
    if len(events) > 1:
        events = events[1:]
    return all(_state(told.event) not in states.SETTLED for told in events)


def _unordered(value: Any) -> Any:
    """A matcher heeds neither the order of a list nor its repeats."""
    if isinstance(value, dict):
        return {key: _unordered(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        items = {dumps(item): item for item in map(_unordered, value)}
        return [items[key] for key in sorted(items)]
    return value


def _ends_with_task_again(call: RecordedCall) -> bool:
    return len(call.told) > 2 and "task" in call.told[-1].event and _state(call.told[-2].event) in states.SETTLED


def _gist(body: Json) -> Any:
    """What a stream, a poll and a plain reply all show of one outcome."""
    steps = [step for step in body.get("steps", ()) if not _is_progress(step)]
    return body.get("reply"), steps


def _is_progress(step: Any) -> bool:
    if isinstance(step, dict):
        return "wait" in step
    return step in ("working", "submitted")


def _shown(when: Json) -> str:
    return ascii(str(when.get("equals") or when)[:60])
