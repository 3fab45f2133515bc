"""The recorder's check of its own work: each recorded call, sent to the scenario that was made of it.

The agent runs in this thread, with no socket. Where it would wait for time, its clock is moved. Where it would wait for
the client, the client's recorded cancel is sent, or else the client leaves.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, quote, unquote

from msgspec.structs import replace

from mockagent.agent.agent import DEFAULT_ID, Agent
from mockagent.agent.auth import admission
from mockagent.agent.auth.tokens import Tokens
from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Base, Call, Caller, HttpFields
from mockagent.agent.call.waiter import ClientGone, Waiter
from mockagent.agent.dependencies import DeliveryError, Dependencies, WebhookReply
from mockagent.agent.journal.report import printable
from mockagent.errors import Dropped
from mockagent.limits import Limits
from mockagent.masking import MASK
from mockagent.protocol import operations, requests, states, wire
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import Outgoing
from mockagent.protocol.jsontext import as_object, dumps, loads
from mockagent.record import comparison
from mockagent.record.calls import RecordedCall, call_in
from mockagent.record.recorded import MOST_BYTES, Ending, Recorded, decoded, headers_from
from mockagent.record.secrets import IN_A_REQUEST
from mockagent.scenario import likeness, templates
from mockagent.scenario.loader import Loaded, Loader
from mockagent.web.dispatch import dispatch

_BASE = Base("http://replay/", "replay", 80)
_REPLAYED = (*operations.SENDS, operations.GET_TASK, operations.SUBSCRIBE, operations.CANCEL, operations.LIST_TASKS)
_CALLS_BETWEEN_NEWS = 500
_LONGEST_PAUSE = 3600
_NAMES_AN_ID = re.compile(r"(?i)^(id|name|task_?id|context_?id)$")
LIMITS = Limits(
    scenario_bytes=4 * MOST_BYTES,
    tasks=10**9,
    task_bytes=4 * MOST_BYTES,
    memory_bytes=MOST_BYTES,
    journal_entries=10,
    findings=1,
)


def check(loaded: Loaded, calls: list[RecordedCall], say: Callable[[str], object]) -> list[str]:
    """Every difference that a client would meet. One that several calls share is listed once."""
    replay = _Replay(loaded, calls)
    try:
        for number, call in enumerate(calls, 1):
            replay.compare(call)
            if number % _CALLS_BETWEEN_NEWS == 0:
                say(f"Checked {number} of {len(calls)} calls.")
    finally:
        replay.close()

    numbers = {id(call): number for number, call in enumerate(calls, 1)}
    lines = []
    for difference, affected in replay.differences.items():
        first = affected[0]
        where = f"Call {numbers[id(first)]}, {first.operation}"
        if isinstance(first.request, requests.Send):
            where += f' "{first.request.message.text.replace(IN_A_REQUEST, MASK)[:40]}"'
        if len(affected) > 1:
            where += f", and {len(affected) - 1} more"
        lines.append(printable(f"{where}: {difference}."))
    return lines


class _NoWebhooks:
    """A recorded request may name a real receiver, which must never be contacted."""

    def refusal(self, url: str) -> str | None:
        return "a replay sends no webhook"

    def send(self, method: str, url: str, headers: dict[str, str], body: bytes) -> WebhookReply:
        raise DeliveryError("Blocked", "a replay sends no webhook")


class _Impatient(Waiter):
    def __init__(self, on_wait: Callable[[float | None], None]) -> None:
        super().__init__()
        self._on_wait = on_wait

    def wait(self, seconds: float | None) -> None:
        self._on_wait(seconds)


class _Replay:
    def __init__(self, loaded: Loaded, calls: list[RecordedCall]) -> None:
        self.differences: dict[str, list[RecordedCall]] = {}
        dependencies = Dependencies(
            loader=Loader(),
            limits=LIMITS,
            webhooks=_NoWebhooks(),
            run_in_background=lambda agent_id, job: None,
            grpc_port=lambda is_mutual: 1,
            other_port=lambda: 1,
        )
        self._agent = Agent(DEFAULT_ID, _without_security(loaded), dependencies)
        self._with_security = Behaviour(loaded)
        self._new_ids: dict[str, str] = {}
        self._old_ids: dict[str, str] = {}
        self._done: set[int] = set()
        self._last_call_on = {call.task_id: call for call in calls}
        self._cancel_of = {call.task_id: call for call in reversed(calls) if call.operation == operations.CANCEL}

    def close(self) -> None:
        self._agent.close()

    def compare(self, call: RecordedCall) -> None:
        if id(call) in self._done or call.request is None or call.exchange.status in (401, 403):
            return
        self._done.add(id(call))
        if call.operation not in _REPLAYED:
            self._note(call, ["its reply is not kept, and the mock gives its own"])
        elif not self._agent.behaviour.interfaces[call.binding]:
            self._note(call, [f"the card has no {call.binding} interface, so the mock serves none"])
        elif call.operation == operations.GET_TASK and call.results and not call.error:
            self._compare_poll(call)
        else:
            self._note(call, self._differences(call, self._send(call)))

    def _note(self, call: RecordedCall, differences: list[str]) -> None:
        for difference in dict.fromkeys(differences):
            self.differences.setdefault(difference, []).append(call)

    def _differences(self, call: RecordedCall, replayed: RecordedCall) -> list[str]:
        real = comparison.view_of(call)
        again = templates.map_strings(comparison.view_of(replayed), self._with_old_ids)
        return list(comparison.differences(real, again))

    def _compare_poll(self, call: RecordedCall) -> None:
        """Which states a poll meets is a matter of timing, so the mock may take several to show the same."""
        is_running = comparison.state_in(call.documents[0]) not in states.SETTLED
        if is_running and self._last_call_on[call.task_id] is not call:
            self._send(call)
            return
        previous = None
        while True:
            replayed = self._send(call)
            differences = self._differences(call, replayed)
            has_moved = replayed.documents != previous
            if not differences or not has_moved or replayed.error:
                self._note(call, differences)
                return
            previous = replayed.documents
            self._agent.advance_time(_LONGEST_PAUSE)

    # One call

    def _send(self, call: RecordedCall) -> RecordedCall:
        exchange = replace(call.exchange, status=0, headers={}, body=b"", arrivals=[], ending=Ending.WHOLE)
        request = Call(
            http=self._http_fields(call), caller=Caller(_Impatient(lambda seconds: self._wait(call, seconds)))
        )
        self._note_missing_credentials(call, request)
        body = decoded(exchange.request_body, exchange.request_headers)
        try:
            reply = dispatch(self._agent, request, self._with_new_ids(body))
            assert isinstance(reply, Outgoing)
            _read_into(exchange, reply, call)
        except ClientGone:
            exchange.ending = Ending.OPEN
        except Dropped:
            exchange.ending = Ending.BROKEN
        replayed = call_in(exchange)
        assert replayed
        self._learn_ids(call, replayed)
        return replayed

    def _http_fields(self, call: RecordedCall) -> HttpFields:
        url, _, query = call.exchange.url.partition("?")
        path, tenants = next(iter(self._agent.behaviour.interfaces[call.binding].items()))
        if call.binding == wire.REST:
            tenant = call.endpoint.rpartition("/")[2]
            if tenant in tenants:
                path += f"/{tenant}"
            operation_path = url.removeprefix(call.endpoint)
            if call.task_id in self._new_ids:
                operation_path = unquote(operation_path).replace(call.task_id, quote(self._new_ids[call.task_id]))
            path += unquote(operation_path)
        parameters = {name: self._new_ids.get(value, value) for name, value in parse_qsl(query)}
        headers = {"content-type": wire.JSON} | call.exchange.request_headers
        return HttpFields(method=call.exchange.method, path=path or "/", base=_BASE, headers=headers, query=parameters)

    def _note_missing_credentials(self, call: RecordedCall, request: Call) -> None:
        try:
            admission.identity_of(request, self._with_security, Tokens(self._agent.clock.now, Limits()))
        except A2AError as error:
            if error.metadata.get("credentials") == "missing" and call.results and not call.error:
                self._note(call, ["it shows no credentials, and the mock asks for those that the card requires"])

    def _wait(self, call: RecordedCall, seconds: float | None) -> None:
        if seconds is not None:
            self._agent.advance_time(max(seconds, 0) + 0.001)
            return
        task_id = _ids_in(call).get("task", "")
        cancel = self._cancel_of.get(task_id)
        saw_the_cancel = any(comparison.state_in(each) in states.FINAL for each in call.documents)
        if cancel is None or id(cancel) in self._done or not saw_the_cancel:
            raise ClientGone
        newest = self._agent.journal.entries()[-1]
        self._pair(task_id, newest.task_id or task_id)
        self.compare(cancel)

    # The ids of this run

    def _learn_ids(self, call: RecordedCall, replayed: RecordedCall) -> None:
        new = _ids_in(replayed)
        for kind, old in _ids_in(call).items():
            if kind in new and call.operation in operations.SENDS:
                self._pair(old, new[kind])

    def _pair(self, old: str, new: str) -> None:
        self._new_ids[old] = new
        self._old_ids[new] = old

    def _with_new_ids(self, body: bytes) -> bytes:
        def renewed(value: Any, key: str = "") -> Any:
            if isinstance(value, dict) and key not in ("data", "metadata"):
                return {name: renewed(item, name) for name, item in value.items()}
            if isinstance(value, str) and _NAMES_AN_ID.search(key):
                prefix = "tasks/" if key == "name" and value.startswith("tasks/") else ""
                return prefix + self._new_ids.get(value.removeprefix(prefix), value.removeprefix(prefix))
            return value

        with suppress(ValueError):
            return dumps(renewed(loads(body)))
        return body

    def _with_old_ids(self, text: str) -> str:
        return likeness.VARYING.sub(lambda found: self._old_ids.get(found[0], found[0]), text)


def _read_into(exchange: Recorded, reply: Outgoing, call: RecordedCall) -> None:
    """It reads no more events than a client did that left early. Raises ClientGone and Dropped."""
    pieces = [reply.body] if isinstance(reply.body, bytes) else reply.body
    has_left = call.framing and call.exchange.ending is Ending.OPEN
    wanted = len(comparison.view_of(call).get("events", ())) if has_left else None
    exchange.body = bytearray()
    if not reply.is_withheld:
        exchange.status = reply.status
        exchange.headers = headers_from(reply.headers)
    try:
        for number, piece in enumerate(pieces, 1):
            exchange.body += piece
            if wanted is not None and number >= len(call.documents) and _count_of_events(exchange) >= wanted:
                raise ClientGone
    finally:
        if reply.close:
            reply.close()


def _count_of_events(exchange: Recorded) -> int:
    so_far = call_in(exchange)
    assert so_far
    return len(comparison.view_of(so_far).get("events", ()))


def _ids_in(call: RecordedCall) -> dict[str, str]:
    """Of the task and the context that its first result is about."""
    if not call.results or call.error:
        return {}
    ((kind, inner),) = call.results[0].event.items()
    task_id = inner.get("id") if kind == "task" else as_object(inner).get("taskId")
    ids = {"task": task_id, "context": inner.get("contextId")}
    return {name: value for name, value in ids.items() if isinstance(value, str) and value}


def _without_security(loaded: Loaded) -> Loaded:
    """A recording's tokens are not the mock's, and may have been filtered out."""
    scenario = loaded.scenario
    card = {key: value for key, value in scenario.card.items() if key != "securityRequirements"}
    return loaded._replace(scenario=replace(scenario, card=card))
