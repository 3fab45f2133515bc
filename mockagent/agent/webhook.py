"""Delivering one push config's notifications: in order, and never holding up the task (section 4.3.3)."""

from collections import deque
from contextlib import suppress

from mockagent.agent.call import Call
from mockagent.agent.exchange import Document, Exchange
from mockagent.agent.line import ClientGone, Line
from mockagent.agent.services import DeliveryError
from mockagent.agent.task import Task
from mockagent.protocol import v03, wire
from mockagent.protocol.jsontext import Json, dumps
from mockagent.protocol.operations import WEBHOOK


class Webhook:
    """Its queue and flags are guarded by the engine's lock."""

    def __init__(self, registration: Exchange, task: Task, config: Json, refusal: str | None) -> None:
        self.config = config
        self.watching = False
        self._agent = registration.agent
        self._engine = registration.engine
        self._base = registration.call.base
        self._version = registration.call.dialect.version
        self._task = task
        self._refusal = refusal
        self._queue: deque[Json] = deque()
        self._line = Line()
        self._started = self._draining = False

    def start(self) -> None:
        """The client now knows of this config, so notifications cannot overtake that reply."""
        with self._engine.lock:
            self._started = True
            self.watching = self._refusal is None and not self._line.closed
            self._engine.drive(self._task)
            self._drain_soon()

    def offer(self, event: Json) -> None:
        """In 0.3, each notification is the whole task."""
        self._queue.append(event if self._version == wire.V1 else v03.JSONRPC.task(self._task.snapshot()))
        self._drain_soon()

    def close(self) -> None:
        self.watching = False
        self._queue.clear()
        self._line.close()

    def _drain_soon(self) -> None:
        if self._started and self._queue and not self._draining:
            self._draining = True
            self._agent.services.webhooks.submit(self._drain)

    def _drain(self) -> None:
        while True:
            with self._engine.lock:
                if not self._queue or self._line.closed:
                    self._draining = False
                    return
                payload = self._queue.popleft()
            with suppress(ClientGone):
                self._deliver(payload)

    def _headers(self) -> dict[str, str]:
        current = {"Content-Type": wire.A2A_JSON, wire.VERSION_HEADER: wire.V1}
        headers = current if self._version == wire.V1 else {"Content-Type": wire.JSON}
        if token := self.config.get("token"):
            headers[wire.TOKEN_HEADER] = token
        if login := self.config.get("authentication"):
            headers["Authorization"] = f"{login['scheme']} {login.get('credentials', '')}".rstrip()
        return headers

    def _deliver(self, payload: Json) -> None:
        headers = self._headers()
        call = Call("POST", self.config["url"], self._base, _lower(headers), {}, self._line)
        call.operation, call.version, call.sent = WEBHOOK, self._version, payload
        exchange = Exchange(self._agent, call)
        exchange.engine = self._engine
        exchange.entry.task_id = self._task.id
        exchange.run(lambda exchange: self._post(exchange, headers, dumps(payload)))
        exchange.reply_with((exchange.document and exchange.document.status) or None)

    def _post(self, exchange: Exchange, headers: dict[str, str], body: bytes) -> Document:
        exchange.publish()
        try:
            if self._refusal:
                raise DeliveryError(self._refusal)
            return Document(self._agent.services.webhooks.post(self.config["url"], headers, body), {}, b"")
        except DeliveryError as error:
            name = "Blocked" if self._refusal else "Undelivered"
            exchange.entry.error = {"code": None, "name": name, "message": str(error)}
            return Document(0, {}, b"")


def _lower(headers: dict[str, str]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items()}
