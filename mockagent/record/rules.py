"""Conversations as rules, and the agent's quirks as faults."""

from itertools import groupby
from typing import Any

from mockagent.protocol import errors, operations, states
from mockagent.protocol.jsontext import Json, dumps, present
from mockagent.record.calls import Call
from mockagent.record.content import Writer, reused_artifact_ids, shortest
from mockagent.record.conversations import Conversations, Turn
from mockagent.record.recorded import decoded
from mockagent.scenario.matcher import plain

NOT_RECORDED = {
    "error": {"code": errors.INVALID_PARAMS.name, "message": "No such message was recorded. Add a rule for it."}
}
_DEEPEST = 20
"""Each turn nests a scenario by four levels."""
_OPENING_STREAM = {"operation": operations.SEND_STREAMING, "request": {"message": {"taskId": None}}}
_KEPT_HEADERS = {"retry-after": "Retry-After", "content-type": "Content-Type"}


class Rules:
    def __init__(self, conversations: Conversations, calls: list[Call], writer: Writer, with_timing: bool) -> None:
        self._writer = writer
        self._remark = writer.remarks.append
        self._with_timing = with_timing
        self._reused_ids = reused_artifact_ids(conversations.openings)
        self.faults: list[Json] = []
        self.rules = self._rules(conversations.openings, 0)
        self._add_stream_quirks(conversations, calls)
        self._add_failed_queries(calls)

    def _rules(self, turns: list[Turn], depth: int) -> list[Json]:
        by_message: dict[bytes, tuple[Json, list[Turn]]] = {}
        for turn in turns:
            when = self._writer.matcher(turn.message)
            key = dumps(_unordered(when | {"equals": plain(when.get("equals", ""))}))
            by_message.setdefault(key, (when, []))[1].append(turn)
        rules = [rule for when, same in by_message.values() for rule in self._rules_for(when, same, depth)]
        # A matcher asks only for a subset, so the one that asks for more goes first.
        rules.sort(key=lambda rule: -len(dumps({key: item for key, item in rule["when"].items() if key != "equals"})))
        return [*rules, NOT_RECORDED]

    def _rules_for(self, when: Json, turns: list[Turn], depth: int) -> list[Json]:
        """The turns are those of one message."""
        answered = [turn for turn in turns if turn.has_answer]
        failed = turns[: turns.index(answered[0])] if answered else turns
        if not answered and turns[-1].error and turns[-1].call.exchange.status < 401:
            return [{"when": when, "error": self._error(turns[-1].error)}]
        self._add_failures(when, [turn.call for turn in failed], answered[0].call if answered else None)
        outcomes: dict[bytes, tuple[Json, list[Turn]]] = {}
        for turn in sorted(answered, key=lambda turn: not (turn.is_settled or turn.reply)):
            body = self._body(turn)
            outcomes.setdefault(dumps(_gist(body)), (body, []))[1].append(turn)
        rules: list[Json] = []
        taken: set[int] = set()
        for body, same in outcomes.values():
            numbers = sorted({turn.number for turn in same} - taken)
            if not numbers:
                self._remark(f"The message {_shown(when)} had several answers. The first whole one is kept.")
                continue
            taken.update(numbers)
            self._add_turns_quirks(when, same[0])
            scope = {"turn": numbers if numbers[1:] else numbers[0]} if rules else {}
            rules.append({"when": when | scope} | self._with_follow_ups(body, same, depth))
        return rules

    def _body(self, turn: Turn) -> Json:
        if turn.reply:
            return {"reply": shortest(self._writer.content(turn.reply) or {"text": ""})}
        steps = self._writer.steps(turn, self._reused_ids)
        return present(taskMetadata=self._writer.literal(turn.metadata), steps=steps or ["completed"])

    def _with_follow_ups(self, body: Json, turns: list[Turn], depth: int) -> Json:
        follow_ups = [each for turn in turns for each in turn.follow_ups]
        if follow_ups and depth >= _DEEPEST:
            self._remark(f"A task had more than {_DEEPEST} turns. The later ones are left out.")
        elif follow_ups:
            last = body["steps"][-1]
            body["steps"][-1] = ({"status": last} if isinstance(last, str) else last) | {
                "rules": self._rules(follow_ups, depth + 1)
            }
        return body

    def _error(self, error: Json) -> Json:
        if error["hasOwnData"]:
            self._remark("The `data` of an error is left out. An `http` fault can give the whole reply.")
        return present(code=error["code"], message=self._writer.literal(error["message"]) or None)

    def _failure(self, call: Call) -> Json | None:
        """The effect that gives this call's reply."""
        exchange = call.exchange
        if call.told and "error" in call.told[0].event and exchange.status not in (401, 403, 429, 503):
            return {"error": self._error(call.told[0].event["error"])}
        if exchange.status in (401, 403):
            self._remark("Refusals of credentials are left out. The mock enforces what the card requires.")
        elif exchange.status < 400 and (exchange.status != 200 or not exchange.body or call.framing):
            self._remark(f"A reply to {call.operation} is missing, redirected or unreadable, and is left out.")
        elif exchange.status < 600:
            headers = {name: exchange.headers[key] for key, name in _KEPT_HEADERS.items() if key in exchange.headers}
            body = decoded(bytes(exchange.body), exchange.headers)[:1000].decode(errors="replace")
            return {
                "http": {
                    "status": exchange.status,
                    **self._writer.literal(present(headers=headers or None, body=body or None)),
                }
            }
        return None

    def _add_failures(self, when: Json, failed: list[Call], success: Call | None) -> None:
        for (effect, operation), run in groupby(failed, lambda call: (self._failure(call), call.operation)):
            # A refusal that the client got round with another operation is one of that operation, and lasts.
            is_lasting = success is None or (effect and "error" in effect and operation != success.operation)
            scope = {"operation": operation} if is_lasting and success else {}
            if effect:
                self.faults.append(present(when=when | scope, times=None if is_lasting else len(list(run))) | effect)

    def _add_failed_queries(self, calls: list[Call]) -> None:
        for operation in (operations.GET_TASK, operations.SUBSCRIBE, operations.CANCEL):
            passed = 0
            same = (call for call in calls if call.operation == operation)
            for is_outage, run in groupby(
                same, lambda call: call.exchange.status == 429 or call.exchange.status >= 500
            ):
                group = list(run)
                if is_outage and (effect := self._failure(group[0])):
                    self.faults.append(
                        present(when={"operation": operation}, skip=passed or None, times=len(group)) | effect
                    )
                passed += len(group)

    def _add_turns_quirks(self, when: Json, turn: Turn) -> None:
        call = turn.call
        if turn.error and len(call.told) > 1:
            self.faults.append({"when": when, "error": self._error(turn.error) | {"afterEvents": len(call.told) - 1}})
        elif call.framing and turn.has_task and _ends_early(call):
            self._remark("A stream ended before its task did. Here it runs on: a `drop` fault can end it.")
        if self._with_timing and turn.reply and (millis := round((turn.last_at - call.exchange.began) * 1000)) >= 50:
            self.faults.append({"when": when, "delay": f"{millis}ms"})

    def _add_stream_quirks(self, conversations: Conversations, calls: list[Call]) -> None:
        streams = [turn for turn in conversations.openings if turn.call.framing and turn.has_task]
        quirks = [
            ({"at": "task", "omit": True}, [turn for turn in streams if "task" not in turn.call.told[0].event]),
            ({"at": "last", "after": "task"}, [turn for turn in streams if _ends_with_task_again(turn.call)]),
        ]
        for edit, turns in quirks:
            whens = (
                [_OPENING_STREAM]
                if len(turns) == len(streams)
                else [self._writer.matcher(turn.message) for turn in turns]
            )
            self.faults += [
                {"when": when, "events": edit} for when in {dumps(each): each for each in whens if turns}.values()
            ]
        framing = next((call.framing for call in calls if call.framing), None)
        if framing in ("crlf", "cr"):
            self.faults.append({"sse": {"newline": framing}})
        if framing == "ndjson" or any(call.is_unterminated for call in calls):
            self.faults.append({"wire": {"framing": "ndjson" if framing == "ndjson" else "unterminated"}})


def _state(event: Json) -> Any:
    status = next(iter(event.values())).get("status")
    return status.get("state") if isinstance(status, dict) else None


def _ends_early(call: Call) -> bool:
    """An opening snapshot may still show the last question, so it does not count."""
    return all(_state(told.event) not in states.SETTLED for told in call.told[1:] or call.told)


def _unordered(value: Any) -> Any:
    """A matcher heeds neither the order of a list nor its repeats."""
    if isinstance(value, dict):
        return {key: _unordered(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        items = {dumps(item): item for item in map(_unordered, value)}
        return [items[key] for key in sorted(items)]
    return value


def _ends_with_task_again(call: Call) -> bool:
    return len(call.told) > 2 and "task" in call.told[-1].event and _state(call.told[-2].event) in states.SETTLED


def _gist(body: Json) -> Any:
    """What a stream, a poll and a plain reply all show of one outcome."""
    return body.get("reply"), [
        step
        for step in body.get("steps", ())
        if step not in ("working", "submitted") and not (isinstance(step, dict) and "wait" in step)
    ]


def _shown(when: Json) -> str:
    return ascii(str(when.get("equals") or when)[:60])
