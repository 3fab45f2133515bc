"""Delivering one push config's notifications: in order, and never holding up the task (section 4.3.3)."""

from collections import deque
from contextlib import suppress

from msgspec import Raw

from mockagent.agent.dependencies import DeliveryError
from mockagent.agent.request.call import Call
from mockagent.agent.request.exchange import Exchange
from mockagent.agent.request.waiter import ClientGone, Waiter
from mockagent.agent.scripted import Document
from mockagent.agent.tasks.task import Task, state_in
from mockagent.protocol import protojson, states, wire
from mockagent.protocol.jsontext import Json, dumps
from mockagent.protocol.operations import WEBHOOK
from mockagent.protocol.requests import Message

_WRONG = "wrong-token"


class Webhook:
    """Its queue and flags are guarded by the engine's lock."""

    def __init__(self, registration: Exchange, task: Task, config: Json, refusal: str | None) -> None:
        self.config = config
        self.watching = False
        self._agent = registration.agent
        self._engine = registration.engine
        self._base = registration.call.base
        self._dialect = registration.call.dialect
        self._task = task
        self._refusal = refusal
        self._queue: deque[Json] = deque()
        self._waiter = Waiter()
        self._started = self._draining = False

    def start(self) -> None:
        """The client now knows of this config, so notifications cannot overtake that reply."""
        with self._engine.lock:
            self._started = True
            self.watching = self._refusal is None and not self._waiter.closed
            self._engine.drive(self._task)
            self._drain_soon()

    def offer(self, event: Json) -> None:
        """In 0.3, each notification is the whole task."""
        self._queue.append(self._dialect.notification(event, self._task.snapshot))
        self._drain_soon()

    def close(self) -> None:
        self.watching = False
        self._queue.clear()
        self._waiter.close()

    def _drain_soon(self) -> None:
        if self._started and self._queue and not self._draining:
            self._draining = True
            self._agent.dependencies.webhooks.submit(self._drain)

    def _drain(self) -> None:
        while True:
            with self._engine.lock:
                if not self._queue or self._waiter.closed:
                    self._draining = False
                    return
                payload = self._queue.popleft()
            with suppress(ClientGone):
                self._deliver(payload)

    def _headers(self) -> dict[str, str]:
        headers = dict(self._dialect.webhook_headers)
        if token := self.config.get("token"):
            headers[wire.TOKEN_HEADER] = token
        if login := self.config.get("authentication"):
            headers["Authorization"] = f"{login['scheme']} {login.get('credentials', '')}".rstrip()
        return headers

    def _deliver(self, payload: Json) -> None:
        first = self._begin(payload)
        first.reply_with(_status(first.run(self._post)))
        if first.effects.webhook == "duplicate":
            second = self._begin(payload)
            second.effects, second.entry.faults = first.effects, first.effects.names
            second.reply_with(_status(second.run(self._post, with_faults=False)))

    def _begin(self, payload: Json) -> Exchange:
        call = Call("POST", self.config["url"], self._base, _lower(self._headers()), {}, self._waiter)
        call.operation, call.version, call.sent = WEBHOOK, self._dialect.version, payload
        if self._agent.current.behaviour.scenario.faults:
            call.state = states.BY_ANY_NAME.get(state_in(payload) or "")
            call.message = protojson.parse(self._task.input, Message)
        exchange = Exchange(self._agent, call)
        exchange.engine = self._engine
        exchange.entry.task_id = self._task.id
        return exchange

    def _post(self, exchange: Exchange) -> Document:
        entry, headers, body = exchange.entry, self._headers(), dumps(exchange.patched(exchange.call.sent))
        if exchange.effects.webhook == "wrong-token":
            headers[wire.TOKEN_HEADER] = _WRONG
            if "Authorization" in headers:
                headers["Authorization"] = f"{self.config['authentication']['scheme']} {_WRONG}"
        entry.headers, entry.request = _lower(headers), Raw(body)
        exchange.publish()
        try:
            if self._refusal:
                entry.error = {"code": None, "name": "Blocked", "message": self._refusal}
            elif exchange.effects.webhook == "omit":
                entry.note = "not sent"
            else:
                return Document(self._agent.dependencies.webhooks.post(self.config["url"], headers, body), {}, b"")
        except DeliveryError as error:
            entry.error = {"code": None, "name": "Undelivered", "message": str(error)}
        return Document(0, {}, b"")


def _status(exchange: Exchange) -> int | None:
    return (exchange.document.status or None) if exchange.document else None


def _lower(headers: dict[str, str]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items()}
