"""A2A's experimental WebSocket binding: JSON-RPC, one object to a text message, many requests at once."""

import threading
from contextlib import closing, suppress
from typing import Any

from msgspec.structs import replace

from mockagent.agent.agent import Agent
from mockagent.agent.auth import admission
from mockagent.agent.auth.schemes import Credentials
from mockagent.agent.call.call import Call, Decoded
from mockagent.agent.call.waiter import ClientGone, Waiter
from mockagent.agent.handlers import HandlerContext
from mockagent.bindings import http, jsonrpc
from mockagent.bindings.http import MessageSocket, Upgrade
from mockagent.bindings.jsonrpc import Envelope
from mockagent.errors import Dropped
from mockagent.protocol import errors, websocket, wire
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import Document, Outgoing
from mockagent.protocol.jsontext import Json, as_object, dumps
from mockagent.scenario.budget import Budget
from mockagent.scenario.effects import Misleads

MOST_AT_ONCE = 256
_ACCEPTED = Document(101, {}, b"")


def serve(agent: Agent, plain: Call, body: bytes) -> Outgoing | Upgrade | None:
    interface = plain.path.rstrip("/")
    if interface not in agent.served.behaviour.interfaces[wire.WEBSOCKET]:
        return None
    call = plain.over(wire.WEBSOCKET, interface, Decoded())
    reply = agent.handle(call, _vet)
    # An upgrade that goes through is not journalled: its messages are.
    if reply.document is not _ACCEPTED or Misleads.LOST in reply.effects.misleads:
        return http.document_reply(call, reply)
    return Upgrade(lambda socket: _Conversation(agent, call, socket).run())


def _vet(context: HandlerContext) -> Document:
    call = context.call
    offered = [name.strip() for name in call.headers.get("sec-websocket-protocol", "").split(",")]
    problem = websocket.handshake_problem(call.method, call.headers)
    if problem or websocket.SUBPROTOCOL not in offered:
        raise A2AError(errors.INVALID_REQUEST, problem or f"Ask for the subprotocol {websocket.SUBPROTOCOL}.")
    Credentials(call, context.behaviour, context.state.tokens).identify(context.behaviour.requirements)
    admission.require_version(call, context.behaviour)
    return _ACCEPTED


class _Conversation:
    def __init__(self, agent: Agent, opening: Call, socket: MessageSocket) -> None:
        self._agent = agent
        self._opening = opening
        self._socket = socket
        self._running: dict[threading.Thread, tuple[Envelope, Call]] = {}

    def run(self) -> None:
        try:
            for message in self._socket.messages():
                self._agent.touch()
                if self._agent.closed:
                    self._socket.close(websocket.GOING_AWAY, "the agent is gone")
                elif isinstance(message, bytes):
                    self._socket.close(websocket.UNSUPPORTED_DATA, "send text messages")
                elif message is not None:
                    self._receive(message.encode())
        finally:
            for _, call in self._running.values():
                call.waiter.close()
            for thread in self._running:
                thread.join()

    def _receive(self, text: bytes) -> None:
        self._running = {thread: work for thread, work in self._running.items() if thread.is_alive()}
        plain, envelope = replace(self._opening, method=None, waiter=Waiter(), budget=Budget()), Envelope()
        decoded = Decoded(sent=http.as_text(text))
        try:
            request = http.parse_json(text, self._agent.dependencies.limits.json_depth)
            if isinstance(request, dict) and "id" not in request and isinstance(request.get("method"), str):
                self._notice(request)
                return
            envelope, decoded = jsonrpc.decode(request)
            if not decoded.problem:
                plain = self._with_service_params(plain, request.get("serviceParams"))
            if len(self._running) >= MOST_AT_ONCE:
                raise A2AError(errors.INTERNAL, f"This connection has {MOST_AT_ONCE} open requests. Open another.")
        except A2AError as problem:
            decoded = replace(decoded, problem=problem, rpc_method=None)
        call = plain.over(wire.WEBSOCKET, plain.interface, decoded)
        if call.undecodable and not call.is_unknown_method:  # a fault may make that one wait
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

    def _with_service_params(self, call: Call, given: Any) -> Call:
        if given is None:
            return call
        if not isinstance(given, dict) or not all(isinstance(value, str) for value in given.values()):
            raise A2AError(errors.INVALID_REQUEST, "serviceParams must be an object of strings.")
        params = {key.lower(): value for key, value in given.items()}
        if len(params) < len(given):
            raise A2AError(errors.INVALID_REQUEST, "serviceParams has two keys that differ only in case.")
        version = self._opening.version or ""
        if wire.major_minor(params.get(wire.VERSION_KEY, version)) != version:
            raise A2AError(errors.VERSION_NOT_SUPPORTED, f"This connection speaks {version}, and cannot change.")
        query = {key: value for key, value in call.query.items() if key.lower() not in params}
        return replace(call, headers={**call.headers, **params}, query=query)

    def _answer(self, envelope: Envelope, call: Call) -> None:
        with suppress(ClientGone):
            try:
                with (
                    suppress(ClientGone),
                    closing(self._agent.handle(call)) as reply,
                    closing(reply.messages()) as results,
                ):
                    envelope = envelope.for_reply(reply)
                    for result in results:
                        self._socket.send(envelope.result(result))
            except A2AError as error:
                self._socket.send(envelope.error(error))
            except Dropped as dropped:
                self._socket.drop(dropped.how)
            else:
                if call.streams:
                    self._socket.send(b'{"jsonrpc":"2.0","method":"ws/StreamEnd","params":{"id":%b}}' % envelope.id)
