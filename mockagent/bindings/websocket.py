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
from mockagent.agent.request.reply import SWITCHING_PROTOCOLS
from mockagent.bindings import http, jsonrpc
from mockagent.bindings.http import MessageSocket, Upgrade
from mockagent.bindings.jsonrpc import Envelope
from mockagent.errors import Dropped
from mockagent.protocol import errors, websocket, wire
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.http import Document, Outgoing
from mockagent.protocol.jsontext import Json, as_object, dumps
from mockagent.scenario.budget import Budget

MOST_AT_ONCE = 256
_ACCEPTED = Document(SWITCHING_PROTOCOLS, {}, b"")


def serve(agent: Agent, plain: Call, body: bytes) -> Outgoing | Upgrade | None:
    interface = plain.http.path.rstrip("/")
    if interface not in agent.behaviour.interfaces[wire.WEBSOCKET]:
        return None
    call = plain.over(wire.WEBSOCKET, interface, Decoded())
    reply = agent.handle(call, _admit_handshake)
    if not reply.accept_upgrade():
        return reply.over_http(http.PageCodec(call))
    return Upgrade(lambda socket: _Session(agent, call, socket).run())


def _admit_handshake(context: HandlerContext) -> Document:
    call = context.call
    if problem := websocket.handshake_problem(call.http.method, call.http.headers):
        raise A2AError(errors.INVALID_REQUEST, problem)
    subprotocols = call.http.headers.get("sec-websocket-protocol", "").split(",")
    if websocket.SUBPROTOCOL not in [name.strip() for name in subprotocols]:
        raise A2AError(errors.INVALID_REQUEST, f"Ask for the subprotocol {websocket.SUBPROTOCOL}.")
    credentials = Credentials(call, context.behaviour, context.state.tokens)
    credentials.identify(context.behaviour.requirements)
    admission.require_version(call, context.behaviour)
    return _ACCEPTED


def _is_notification(request: Any) -> bool:
    return isinstance(request, dict) and "id" not in request and isinstance(request.get("method"), str)


class _Session:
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
                    self._note_unanswered("a binary message", "A WebSocket message must be text, and not binary.")
                    self._socket.close(websocket.UNSUPPORTED_DATA, "send text messages")
                elif message is not None:
                    self._receive(message.encode())
        finally:
            for _, call in self._running.values():
                call.caller.waiter.close()
            for thread in self._running:
                thread.join()

    def _receive(self, text: bytes) -> None:
        self._running = {thread: work for thread, work in self._running.items() if thread.is_alive()}
        plain = self._new_call()
        envelope = Envelope()
        decoded = Decoded(sent=http.as_text(text))
        try:
            request = http.parse_json(text, self._agent.dependencies.limits.json_depth)
            if _is_notification(request):
                self._receive_notification(request)
                return
            envelope, decoded = jsonrpc.decode(request, self._opening.version)
            if not decoded.problem:
                plain = self._with_service_params(plain, request.get("serviceParams"))
            if len(self._running) >= MOST_AT_ONCE:
                raise A2AError(errors.INTERNAL, f"This connection has {MOST_AT_ONCE} open requests. Open another.")
        except A2AError as problem:
            decoded = replace(decoded, problem=problem, rpc_method=None)
        call = plain.over(wire.WEBSOCKET, plain.interface, decoded)
        # A refusal needs no thread, unless it is of an unknown method, which a fault may delay.
        if call.payload.undecodable and not call.is_unknown_method:
            self._answer(envelope, call)
        else:
            thread = threading.Thread(target=self._answer, args=(envelope, call), name="mockagent-ws", daemon=True)
            thread.start()
            self._running[thread] = envelope, call

    def _new_call(self) -> Call:
        """Each message has the headers of the upgrade, and waits on its own."""
        opening = self._opening
        return replace(
            opening,
            http=replace(opening.http, method=None),
            caller=replace(opening.caller, waiter=Waiter()),
            budget=Budget(),
        )

    def _receive_notification(self, notification: Json) -> None:
        if notification["method"] == "ws/CancelStream":
            wanted = dumps(as_object(notification.get("params")).get("id"))
            for envelope, call in self._running.values():
                if envelope.id == wanted and call.streams:
                    call.caller.waiter.close()
        else:
            problem = f'The request {quote(notification["method"])} has no "id", so it is ignored and gets no reply.'
            self._note_unanswered(notification, problem)

    def _note_unanswered(self, sent: Any, problem: str) -> None:
        """The journal says why, though the client is told nothing."""
        plain = self._new_call()
        decoded = Decoded(sent=sent, problem=A2AError(errors.INVALID_REQUEST, problem))
        call = plain.over(wire.WEBSOCKET, plain.interface, decoded)
        with closing(self._agent.handle(call)) as reply, closing(reply.as_messages(Envelope())) as messages:
            list(messages)

    def _with_service_params(self, call: Call, given: Any) -> Call:
        if given is None:
            return call
        if not isinstance(given, dict) or not all(isinstance(value, str) for value in given.values()):
            raise A2AError(errors.INVALID_REQUEST, "serviceParams must be an object of strings.")
        params = {key.lower(): value for key, value in given.items()}
        if len(params) < len(given):
            raise A2AError(errors.INVALID_REQUEST, "serviceParams has two keys that differ only in case.")
        version = self._opening.version or ""
        asked_version = wire.major_minor(params.get(wire.VERSION_KEY, version))
        if asked_version != version:
            raise A2AError(errors.VERSION_NOT_SUPPORTED, f"This connection speaks {version}, and cannot change.")
        query = {key: value for key, value in call.http.query.items() if key.lower() not in params}
        headers = {**call.http.headers, **params}
        return replace(call, http=replace(call.http, headers=headers, query=query))

    def _answer(self, envelope: Envelope, call: Call) -> None:
        try:
            has_failed = self._send_reply(envelope, call)
        except ClientGone:  # it has left, or has only canceled this stream
            has_failed = False
        except Dropped as dropped:
            self._socket.drop(dropped.how)
            return
        if call.streams and not has_failed:
            with suppress(ClientGone):
                self._socket.send(b'{"jsonrpc":"2.0","method":"ws/StreamEnd","params":{"id":%b}}' % envelope.id)

    def _send_reply(self, envelope: Envelope, call: Call) -> bool:
        """Whether it ended with an error."""
        with closing(self._agent.handle(call)) as reply, closing(reply.as_messages(envelope)) as messages:
            for message in messages:
                self._socket.send(message.body)
                if message.error:
                    return True
        return False
