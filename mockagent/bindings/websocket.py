"""A2A's experimental WebSocket binding: JSON-RPC, one object to a text message, many requests at once."""

import threading
from contextlib import closing, suppress
from typing import Any

from flask import Response

from mockagent.agent.agent import Agent
from mockagent.agent.auth import schemes as auth
from mockagent.agent.faults.trigger import Dropped
from mockagent.agent.handlers.table import perform
from mockagent.agent.request import checks
from mockagent.agent.request.call import Call
from mockagent.agent.request.exchange import Exchange
from mockagent.agent.request.waiter import ClientGone, Waiter
from mockagent.agent.scripted import Document
from mockagent.bindings import http
from mockagent.bindings.jsonrpc import Envelope
from mockagent.protocol import errors, wire
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json, as_object, dumps
from mockagent.web import upgrade
from mockagent.web.upgrade import WebSocket

MOST_AT_ONCE = 256
_ACCEPTED = Document(101, {}, b"")


def serve(agent: Agent, call: Call) -> http.Reply | Response:
    call.arrive(wire.WEBSOCKET)
    exchange = Exchange(agent, call).run(_vet)
    if exchange.document is not _ACCEPTED or exchange.effects.drop:
        return http.document_reply(exchange)
    return upgrade.upgrade(lambda socket: _Conversation(agent, call, socket).run())


def _vet(exchange: Exchange) -> Document:
    offered = [name.strip() for name in exchange.call.headers.get("sec-websocket-protocol", "").split(",")]
    problem = upgrade.handshake_problem()
    if problem or upgrade.SUBPROTOCOL not in offered:
        raise A2AError(errors.INVALID_REQUEST, problem or f"Ask for the subprotocol {upgrade.SUBPROTOCOL}.")
    auth.authenticate(exchange, exchange.behaviour.requirements)
    checks.check_version(exchange.call, exchange.behaviour)
    return _ACCEPTED


class _Conversation:
    def __init__(self, agent: Agent, opening: Call, socket: WebSocket) -> None:
        self._agent = agent
        self._opening = opening
        self._socket = socket
        self._running: dict[threading.Thread, tuple[Envelope, Call]] = {}

    def run(self) -> None:
        try:
            for message in self._socket.messages():
                self._agent.used_at = self._agent.dependencies.clock.now()
                if self._agent.closed:
                    self._socket.close(upgrade.GOING_AWAY, "the agent is gone")
                elif isinstance(message, bytes):
                    self._socket.close(upgrade.UNSUPPORTED_DATA, "send text messages")
                elif message is not None:
                    self._receive(message.encode())
        finally:
            for _, call in self._running.values():
                call.waiter.close()
            for thread in self._running:
                thread.join()

    def _receive(self, text: bytes) -> None:
        first = self._opening
        call = Call(None, first.path, first.base, first.headers, first.query, Waiter())
        call.client_name, call.interface = first.client_name, first.path.rstrip("/")
        envelope = Envelope()
        self._running = {thread: work for thread, work in self._running.items() if thread.is_alive()}
        try:
            request = http.parse_json(call, text, self._agent.dependencies.limits.json_depth)
            if isinstance(request, dict) and "id" not in request and isinstance(request.get("method"), str):
                self._notice(request)
                return
            envelope.open(call, request)
            self._apply_service_params(call, request.get("serviceParams"))
            if len(self._running) >= MOST_AT_ONCE:
                raise A2AError(errors.INTERNAL, f"This connection has {MOST_AT_ONCE} open requests. Open another.")
        except A2AError as problem:
            call.undecodable = problem
        call.arrive(wire.WEBSOCKET)
        if call.undecodable:
            self._answer(envelope, call)
        else:
            thread = threading.Thread(target=self._answer, args=(envelope, call), name="mockagent-ws", daemon=True)
            thread.start()
            self._running[thread] = envelope, call

    def _notice(self, notification: Json) -> None:
        if notification["method"] == "ws/CancelStream":
            wanted = dumps(as_object(notification.get("params")).get("id"))
            for envelope, call in self._running.values():
                if envelope.id == wanted and call.streams:
                    call.waiter.close()

    def _apply_service_params(self, call: Call, given: Any) -> None:
        if given is None:
            return
        if not isinstance(given, dict) or not all(isinstance(value, str) for value in given.values()):
            raise A2AError(errors.INVALID_REQUEST, "serviceParams must be an object of strings.")
        params = {key.lower(): value for key, value in given.items()}
        if len(params) < len(given):
            raise A2AError(errors.INVALID_REQUEST, "serviceParams has two keys that differ only in case.")
        version = self._opening.version or ""
        if wire.major_minor(params.get(wire.VERSION_KEY, version)) != version:
            raise A2AError(errors.VERSION_NOT_SUPPORTED, f"This connection speaks {version}, and cannot change.")
        call.headers = {**call.headers, **params}
        call.query = {key: value for key, value in call.query.items() if key.lower() not in params}

    def _answer(self, envelope: Envelope, call: Call) -> None:
        with suppress(ClientGone):
            try:
                with suppress(ClientGone):
                    self._deliver(Exchange(self._agent, call).run(perform), envelope)
            except A2AError as error:
                self._socket.send(envelope.error(error))
            except Dropped as dropped:
                self._socket.drop(dropped.how)
            else:
                if call.streams:
                    self._socket.send(b'{"jsonrpc":"2.0","method":"ws/StreamEnd","params":{"id":%b}}' % envelope.id)

    def _deliver(self, exchange: Exchange, envelope: Envelope) -> None:
        with closing(exchange.messages()) as results:
            for result in results:
                self._socket.send(envelope.result(result))
