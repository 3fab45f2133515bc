"""Upgrading a request to a WebSocket with flask-sock, for the binding and the control API alike."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from flask import Flask, Response, request

from mockagent.agent.call.waiter import ClientGone
from mockagent.protocol.websocket import GOING_AWAY, NORMAL, SUBPROTOCOL
from mockagent.web import websocket_internals
from mockagent.web.environ import CONNECTION_KEY

# simple-websocket can miss its own wake-up when it closes, so `messages` also polls.
_POLL_SECONDS = 0.5
_CONVERSE_KEY = "mockagent.converse"


class WebSocket:
    """A connection that several threads may send on."""

    def __init__(self, server: Any, connection: Any) -> None:
        self._server = server
        self._connection = connection
        self._lock = threading.Lock()

    def send(self, message: bytes) -> None:
        """A text message. Raises ClientGone."""
        with self._lock:
            self._unless_gone(self._server.send, message.decode())

    def close(self, code: int, reason: str) -> None:
        with self._lock, suppress(ClientGone):
            self._unless_gone(self._server.close, code, reason)
        websocket_internals.wake_the_receiver(self._server)

    def drop(self, how: str) -> None:
        """End the connection as a fault asks: only `close` sends a close frame."""
        if how == "close":
            self.close(NORMAL, "")
        elif self._connection:
            self._connection.abort(how == "reset")
        else:
            websocket_internals.shut_the_socket(self._server)

    def messages(self, seconds: float = _POLL_SECONDS) -> Iterator[str | bytes | None]:
        """Until the connection closes, with None whenever `seconds` pass in silence."""
        with suppress(ClientGone):
            while True:
                yield self._unless_gone(self._server.receive, seconds)

    def _unless_gone(self, action: Callable[..., Any], *args: Any) -> Any:
        from simple_websocket import ConnectionClosed
        from wsproto.utilities import LocalProtocolError

        try:
            return action(*args)
        except (ConnectionClosed, LocalProtocolError, OSError):
            raise ClientGone from None


@lru_cache(maxsize=8)
def _socket_app(max_message_bytes: int) -> Flask:
    """flask-sock serves routes, and a scenario's paths are none. So a handshake goes on to this app's one route."""
    from flask_sock import Sock

    app = Flask(__name__, static_folder=None)
    options = {"subprotocols": [SUBPROTOCOL], "max_message_size": max_message_bytes, "receive_bytes": 65536}
    app.config["SOCK_SERVER_OPTIONS"] = options
    Sock(app).route("/")(_run)
    return app


def _run(server: Any) -> None:
    connection = request.environ.get(CONNECTION_KEY)
    websocket = WebSocket(server, connection)
    if connection:
        websocket_internals.bound_the_queue(server)
        connection.farewell = lambda: websocket.close(GOING_AWAY, "the mock is stopping")
    try:
        request.environ[_CONVERSE_KEY](websocket)
    finally:
        websocket.close(NORMAL, "")
        # Let the peer's close frame arrive first, or it sees a reset and reports code 1006.
        websocket_internals.join_the_reader(server, _POLL_SECONDS)
        websocket_internals.shut_the_socket(server)
        websocket_internals.join_the_reader(server)


def upgrade(converse: Callable[[WebSocket], None], max_message_bytes: int) -> Response:
    """Accept the current request's handshake, and run `converse` until it returns."""
    from wsproto.utilities import RemoteProtocolError

    environ = {**request.environ, "PATH_INFO": "/", _CONVERSE_KEY: converse}
    # Compression would make one connection's messages depend on each other, and lift the size limit.
    environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
    if connection := environ.get(CONNECTION_KEY):
        environ["werkzeug.socket"] = connection.hand_over()
    app = _socket_app(max_message_bytes)
    try:
        with app.request_context(environ):
            return app.make_response(app.dispatch_request())
    except (RemoteProtocolError, UnicodeError) as error:
        return Response(f"Bad WebSocket handshake: {error}\n", 400, mimetype="text/plain")
