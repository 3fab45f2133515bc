"""`_mock/events`: the journal over a WebSocket, as it happens."""

import threading
from contextlib import suppress
from queue import SimpleQueue

from flask import Response, request

from mockagent.agent.agent import Agent
from mockagent.agent.call.waiter import ClientGone
from mockagent.agent.journal import report
from mockagent.agent.journal.entry import JournalEntry
from mockagent.control.replies import flag_parameter, only_parameters
from mockagent.errors import ControlError
from mockagent.protocol.jsontext import dumps
from mockagent.protocol.operations import WEBHOOK
from mockagent.protocol.websocket import GOING_AWAY, TRY_AGAIN_LATER, handshake_problem
from mockagent.web import upgrade
from mockagent.web.environ import headers_of
from mockagent.web.upgrade import WebSocket

_BACKLOG = 10_000
_RESET = b'{"reset":true}'


def follow(agent: Agent) -> Response:
    only_parameters(("updates", "masked", "token"))
    feed = _Feed(agent, flag_parameter("updates"), flag_parameter("masked"))
    if problem := handshake_problem(request.method, headers_of(request.environ)):
        raise ControlError(400, problem)
    # Before the handshake ends, so that the client's very next request is not missed.
    observer = feed.observe
    agent.journal.observe(observer)
    try:
        return upgrade.upgrade(feed.converse, agent.dependencies.limits.body_bytes)
    finally:
        agent.journal.ignore(observer)


def _is_time_to_send(entry: JournalEntry, is_new: bool) -> bool:
    """Without `updates` an entry is sent once: a request when it is journalled, a webhook when it is answered."""
    if entry.operation == WEBHOOK:
        return not entry.open
    return is_new


class _Feed:
    def __init__(self, agent: Agent, updates: bool, masked: bool) -> None:
        self._agent = agent
        self._updates = updates
        self._masked = masked
        self._queue: SimpleQueue[JournalEntry | bytes | None] = SimpleQueue()
        self._queued: set[int] = set()
        self._overflowed = False

    def observe(self, entry: JournalEntry | None, is_new: bool) -> None:
        if self._queue.qsize() >= _BACKLOG:
            self._overflowed = True
        elif entry is None:
            if self._updates:
                self._queue.put(_RESET)
        elif self._updates or _is_time_to_send(entry, is_new):
            self._enqueue_once(entry)

    def _enqueue_once(self, entry: JournalEntry) -> None:
        if id(entry) not in self._queued:
            self._queued.add(id(entry))
            self._queue.put(entry)

    def converse(self, websocket: WebSocket) -> None:
        writer = threading.Thread(target=self._write, args=(websocket,), name="mockagent-events", daemon=True)
        writer.start()
        for _ in websocket.messages():
            self._agent.touch()
            if self._agent.closed:
                websocket.close(GOING_AWAY, "the agent is gone")
            elif self._overflowed:
                websocket.close(TRY_AGAIN_LATER, "too far behind. Read _mock/journal and reconnect")
        self._queue.put(None)
        writer.join()

    def _write(self, websocket: WebSocket) -> None:
        with suppress(ClientGone):
            for item in iter(self._queue.get, None):
                if isinstance(item, JournalEntry):
                    self._queued.discard(id(item))
                    item = self._encode(item)
                websocket.send(item)

    def _encode(self, entry: JournalEntry) -> bytes:
        if self._masked:
            return dumps(report.masked(entry, self._agent.journal.secrets()))
        return entry.encode()
