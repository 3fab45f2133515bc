"""One connection's life: read a request, call the WSGI app, write the reply, and again."""

import traceback
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from mockagent.agent.call.waiter import ClientGone
from mockagent.errors import ControlError, Dropped
from mockagent.limits import Limits
from mockagent.protocol.http import Headers
from mockagent.server import wsgi
from mockagent.server.client_socket import ClientSocket
from mockagent.server.parser import ParsedRequest, RequestParser
from mockagent.web.environ import CLIENT_NAME_KEY, CONNECTION_KEY, Environ

if TYPE_CHECKING:
    from ssl import SSLContext

App = Callable[[Environ, Any], Iterable[bytes]]


class Connection:
    def __init__(
        self,
        client: ClientSocket,
        app: App,
        environ: Environ,
        limits: Limits,
        tls: "SSLContext | None",
    ) -> None:
        self.client = client
        self._app = app
        self._environ = {**environ, CONNECTION_KEY: client}
        self._limits = limits
        self._tls = tls
        self._parser = RequestParser(limits)
        client.start_clock()

    def step(self) -> bool:
        """Read once, and answer the requests that are then whole. Returns whether the connection stays open."""
        try:
            if self._tls:
                self._start_tls(self._tls)
            return self._read_and_answer()
        except (OSError, ClientGone):
            return False
        except Exception:  # other connections share this thread
            traceback.print_exc()
            return False

    def _start_tls(self, tls: "SSLContext") -> None:
        self._tls = None
        if self.client.secure(tls):
            self._environ |= {"wsgi.url_scheme": "https", CLIENT_NAME_KEY: self.client.client_name()}
        else:
            self._app = _only_bootstrap(self._app)

    def _read_and_answer(self) -> bool:
        """Silence, and then the request itself, each get one deadline."""
        client = self.client
        parser = self._parser
        was_idle = not parser.is_mid_request
        data = client.read()
        problem = None
        if data:
            try:
                parser.feed(data)
            except ControlError as error:
                problem = error
        elif client.timed_out and parser.is_mid_request:
            seconds = self._limits.socket_seconds
            problem = ControlError(408, f"the request took longer than {seconds:g} s (limit socket-seconds)")
        if was_idle and parser.is_mid_request:
            client.start_clock()
        while parser.requests:
            request = parser.requests.popleft()
            client.deadline = None
            client.pending = parser.after_upgrade
            if not _answer(client, self._app, request, self._environ):
                return False
            client.start_clock()
        if problem:
            client.refuse(wsgi.refusal(problem.status, str(problem)))
        elif parser.wants_continue:
            parser.wants_continue = False
            client.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        return bool(data) and not problem


def _only_bootstrap(app: App) -> App:
    """Without TLS on a TLS port, a client may check the server's health and learn whom to trust."""

    def guarded(environ: Environ, start_response: Any) -> Iterable[bytes]:
        if environ["PATH_INFO"] in ("/_mock/health", "/_mock/ca.pem"):
            return app(environ, start_response)
        environ[CONNECTION_KEY].refuse(wsgi.refusal(400, "this server uses TLS. Use https, and trust _mock/ca.pem"))
        raise ClientGone

    return guarded


def _answer(client: ClientSocket, app: App, request: ParsedRequest, shared: Environ) -> bool:
    """Whether the connection can take another request."""
    started: list[Any] = []

    def start_response(status: str, headers: Headers, exc_info: object = None) -> None:
        started[:] = status, headers

    body = app(wsgi.request_environ(request, shared), start_response)
    try:
        if client.handed_over:  # flask-sock returns a 200 after the close frame
            return False
        status, headers = started
        _write_reply(client, request, status, headers, body)
        return request.keep_alive
    except Dropped as dropped:
        client.abort(reset=dropped.how == "reset")
        return False
    finally:
        if close := getattr(body, "close", None):
            close()


def _write_reply(
    client: ClientSocket,
    request: ParsedRequest,
    status: str,
    headers: Headers,
    body: Iterable[bytes],
) -> None:
    has_body = request.method != "HEAD" and status[:3] not in ("204", "304")
    is_sized = not has_body or any(name == "Content-Length" for name, _ in headers)
    is_chunked = not is_sized and request.version == "1.1"
    if is_chunked:
        headers.append(("Transfer-Encoding", "chunked"))
    if not request.keep_alive:
        headers.append(("Connection", "close"))
    unsent = wsgi.head(status, headers)
    if has_body:
        for piece in body:
            if is_chunked and piece:
                piece = b"%x\r\n%b\r\n" % (len(piece), piece)
            client.write(unsent + piece)
            unsent = b""
    if is_chunked:
        unsent += b"0\r\n\r\n"
    if unsent:
        client.write(unsent)
