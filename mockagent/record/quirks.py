"""The agent's quirks as faults: failures, broken connections, odd streams and framing."""

from itertools import groupby
from typing import Any

from mockagent.protocol import operations, states
from mockagent.protocol.jsontext import Json, as_object, dumps, present
from mockagent.record.calls import RecordedCall
from mockagent.record.content import Writer
from mockagent.record.conversations import Conversations
from mockagent.record.recorded import Ending, Recorded, decoded
from mockagent.record.task_progress import RecordedTurn
from mockagent.record.varying import RepeatedValues

_KEPT_HEADERS = {"retry-after": "Retry-After", "content-type": "Content-Type"}
_QUERIES = (operations.GET_TASK, operations.SUBSCRIBE, operations.CANCEL, operations.LIST_TASKS)
_OPENING = {"request": {"message": {"taskId": None}}}
_NO_OPENING_TASK = [{"at": "task", "omit": True}]
_WORKING_IN_PLACE_OF_THE_TASK = [{"at": "task", "omit": True, "after": {"status": "working"}}]
"""In a follow-up's stream, the mock says that it works again by the opening task alone."""
_TASK_AGAIN = [{"at": "last", "after": "task"}]
_ONLY_THE_TASK: list[Json] = [{"omit": True}, {"at": "last", "after": "task"}]


class Quirks:
    def __init__(
        self, conversations: Conversations, repeated: RepeatedValues, writer: Writer, with_timing: bool
    ) -> None:
        self._conversations = conversations
        self._repeated = repeated
        self._writer = writer
        self._with_timing = with_timing
        self._answering: dict[bytes, set[str]] = {}
        """For each message, the operations that got an answer to it."""
        for turn in conversations.turns:
            if turn.has_answer:
                self._answering.setdefault(repeated.patterns[turn].key, set()).add(turn.call.operation)

    def faults(self, calls: list[RecordedCall]) -> list[Json]:
        turns = self._conversations.turns
        edits = _stream_edits_by_turn(turns)
        faults = _common_edits(turns, edits)
        by_request: dict[tuple[bytes, str], list[RecordedTurn]] = {}
        for turn in turns:
            by_request.setdefault((self._repeated.patterns[turn].key, turn.call.operation), []).append(turn)
        for same in by_request.values():
            when = self._repeated.patterns[same[0]].when | {"operation": same[0].call.operation}
            faults += _in_order(when, [self._effect_on_send(turn) for turn in same], lasts=True)
            faults += _in_order(when, [edits.get(turn) for turn in same], lasts=True)
            faults += _in_order(when, [self._delay(turn) for turn in same], lasts=True)
        return faults + self._faults_of_queries(calls) + _framing(calls)

    def is_replaced(self, turn: RecordedTurn) -> bool:
        """Whether no rule saw its message."""
        effect = self._effect_on_send(turn) or {}
        is_refusal = "http" in effect or ("error" in effect and not turn.has_answer)
        return is_refusal or turn.call.exchange.status in (401, 403)

    def _effect_on_send(self, turn: RecordedTurn) -> Json | None:
        call = turn.call
        writer = self._writer.of(turn)
        if turn.has_answer and turn.error:
            return {"error": writer.error(turn.error) | {"afterEvents": len(call.results) - 1}}
        if call.error:
            # A refusal that the client got round with another operation is one of that operation.
            answering = self._answering.get(self._repeated.patterns[turn].key)
            if answering and call.operation not in answering:
                return {"error": writer.error(call.error)}
            return None
        return self._failure(call)

    def _failure(self, call: RecordedCall) -> Json | None:
        """The effect that gives a reply which is no result and no error of the protocol."""
        exchange = call.exchange
        if not exchange.status:
            return {"drop": "stall" if exchange.ending is Ending.OPEN else "reset"}
        if call.framing and (call.is_cut or _ends_early(call)):
            return {"drop": {"afterEvents": len(call.results), "how": "cut" if call.is_cut else "close"}}
        if call.is_cut:
            return {"drop": "cut"}
        if exchange.status in (401, 403):
            self._writer.remarks.append(
                "Refusals of credentials are left out. The mock enforces what the card requires."
            )
            return None
        is_unreadable = not call.results and not call.framing and call.operation != operations.LIST_TASKS
        if (
            200 <= exchange.status < 600
            and exchange.ending is Ending.WHOLE
            and (is_unreadable or exchange.status >= 400)
        ):
            return {"http": self._http_reply(exchange)}
        return None

    def _http_reply(self, exchange: Recorded) -> Json:
        headers = {name: exchange.headers[key] for key, name in _KEPT_HEADERS.items() if key in exchange.headers}
        content = decoded(bytes(exchange.body), exchange.headers)
        body = content[:1000].decode(errors="replace")
        reply = present(headers=headers or None, body=body or None)
        return {"status": exchange.status, **self._writer.literal(reply)}

    def _delay(self, turn: RecordedTurn) -> Json | None:
        millis = round((turn.last_at - turn.call.exchange.began) * 1000)
        if self._with_timing and turn.reply and millis >= 50:
            return {"delay": f"{millis}ms"}
        return None

    def _faults_of_queries(self, calls: list[RecordedCall]) -> list[Json]:
        faults = []
        refusals = []
        for operation in _QUERIES:
            same = [call for call in calls if call.operation == operation and not call.why_invalid]
            outages = [None if call.error else self._failure(call) for call in same]
            faults += _in_order({"operation": operation}, outages, lasts=False)
            alike: dict[bytes, list[RecordedCall]] = {}
            for call, outage in zip(same, outages, strict=True):
                if not outage:
                    alike.setdefault(dumps(self._matcher_of(call)), []).append(call)
            refusals += [fault for each in alike.values() for fault in self._refusals(each)]
        return faults + refusals

    def _refusals(self, alike: list[RecordedCall]) -> list[Json]:
        """If some of them were answered, each refusal keeps its place among those."""
        errors = [call.error and {"error": self._writer_for(call).error(call.error)} for call in alike]
        if all(errors):
            return _in_order(self._matcher_of(alike[0]), errors[:1], lasts=True)
        return _in_order(self._matcher_of(alike[0]), errors, lasts=False)

    def _writer_for(self, call: RecordedCall) -> Writer:
        """An error may name its task, whose id is new in each run."""
        if standing := self._conversations.standings.get(id(call)):
            return self._writer.of(standing.turn)
        return self._writer

    def _matcher_of(self, call: RecordedCall) -> Json:
        """A task of the recording has another id in each run, so it is known by its state."""
        when: Json = {"operation": call.operation}
        if standing := self._conversations.standings.get(id(call)):
            when["state"] = states.short(standing.state)
        elif call.task_id:
            when["request"] = {"id": call.task_id}
        return when


def _in_order(when: Json, effects: list[Json | None], lasts: bool) -> list[Json]:
    """Faults that give each matching request its effect. If `lasts`, later requests get the last one again."""
    faults = []
    passed = 0
    for effect, run in groupby(effects):
        count = len(list(run))
        is_open_ended = lasts and passed + count == len(effects)
        if effect:
            faults.append(present(when=when, skip=passed or None, times=None if is_open_ended else count) | effect)
        passed += count
    return faults


def _stream_edits_by_turn(turns: list[RecordedTurn]) -> dict[RecordedTurn, Json]:
    edits = {}
    for turn in turns:
        if turn.call.framing and turn.task_id and (found := _stream_edits(turn.call)):
            edits[turn] = {"events": found}
    return edits


def _stream_edits(call: RecordedCall) -> list[Json]:
    first = call.results[0].event
    if len(call.results) == 1 and "task" in first and _state(first) in states.SETTLED:
        return _ONLY_THE_TASK
    edits: list[Json] = []
    status = as_object(as_object(first.get("statusUpdate")).get("status"))
    if call.task_id and status.get("state") == states.WORKING and "message" not in status:
        edits += _WORKING_IN_PLACE_OF_THE_TASK
    elif "task" not in first:
        edits += _NO_OPENING_TASK
    if len(call.results) > 2 and "task" in call.results[-1].event and _state(call.results[-2].event) in states.SETTLED:
        edits += _TASK_AGAIN
    return edits


def _common_edits(turns: list[RecordedTurn], edits: dict[RecordedTurn, Json]) -> list[Json]:
    """An edit that every stream had is one fault, and is taken out of `edits`."""
    streams = [turn for turn in turns if turn.call.framing and turn.task_id]
    openings = [turn for turn in streams if not turn.call.task_id]
    for group, condition in ((streams, {}), (openings, _OPENING)):
        shared = edits.get(group[0]) if group else None
        if shared and all(edits.get(turn) == shared for turn in group):
            for turn in group:
                del edits[turn]
            return [{"when": {"operation": operations.SEND_STREAMING} | condition} | shared]
    return []


def _framing(calls: list[RecordedCall]) -> list[Json]:
    framing = next((call.framing for call in calls if call.framing), None)
    faults: list[Json] = []
    if framing in ("crlf", "cr"):
        faults.append({"sse": {"newline": framing}})
    if framing == "ndjson":
        faults.append({"wire": {"framing": "ndjson"}})
    elif any(call.is_unterminated and call.exchange.ending is Ending.WHOLE for call in calls):
        faults.append({"wire": {"framing": "unterminated"}})
    return faults


def _state(event: Json) -> Any:
    (inner,) = event.values()
    return as_object(inner.get("status")).get("state")


def _ends_early(call: RecordedCall) -> bool:
    """Whether the agent closed a task's stream before the task had settled."""
    if call.exchange.ending is not Ending.WHOLE:
        return False
    if any("error" in result.event or "message" in result.event for result in call.results):
        return False
    events = call.results
    if len(events) > 1:  # an opening snapshot may still show the last question
        events = events[1:]
    return all(_state(result.event) not in states.SETTLED for result in events)
