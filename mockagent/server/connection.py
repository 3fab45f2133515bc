"""One connection's life: read a request, call the WSGI app, write the reply, and again."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from mockagent.agent.request.waiter import ClientGone
from mockagent.errors import ControlError, Dropped
from mockagent.limits import Limits
from mockagent.protocol.http import Headers
from mockagent.server import wsgi
from mockagent.server.client_socket import ClientSocket
from mockagent.server.parser import Request, RequestParser
from mockagent.web.environ import CLIENT_NAME_KEY, CONNECTION_KEY, Environ

if TYPE_CHECKING:
    from ssl import SSLContext

App = Callable[[Environ, Any], Iterable[bytes]]


def converse(client: ClientSocket, app: App, environ: Environ, limits: Limits, tls: "SSLContext | None") -> None:
    parser = RequestParser(limits)
    environ = {**environ, CONNECTION_KEY: client}
    with suppress(OSError, ClientGone):
        if tls and client.secure(tls):
            environ |= {"wsgi.url_scheme": "https", CLIENT_NAME_KEY: client.client_name()}
        elif tls:
            app = _only_bootstrap(app)
        problem = None
        while True:
            if not parser.requests:
                if problem:
                    client.refuse(wsgi.refusal(problem.status, str(problem)))
                    return
                try:
                    if not _receive(client, parser, limits):
                        return
                except ControlError as error:
                    problem = error
                    continue
            client.deadline, client.pending = None, parser.after_upgrade
            if not _answer(client, app, parser.requests.popleft(), environ):
                return


def _only_bootstrap(app: App) -> App:
    """Without TLS on a TLS port, a client may check the server's health and learn whom to trust."""

    def guarded(environ: Environ, start_response: Any) -> Iterable[bytes]:
        if environ["PATH_INFO"] in ("/_mock/health", "/_mock/ca.pem"):
            return app(environ, start_response)
        environ[CONNECTION_KEY].refuse(wsgi.refusal(400, "this server uses TLS. Use https, and trust _mock/ca.pem"))
        raise ClientGone

    return guarded


def _receive(client: ClientSocket, parser: RequestParser, limits: Limits) -> bool:
    """Read until a request is whole. Silence and then the request itself each get one deadline."""
    client.start_clock()
    while not parser.requests:
        was_idle = not parser.is_mid_request
        data = client.read()
        if not data:
            if client.timed_out and parser.is_mid_request:
                seconds = limits.socket_seconds
                raise ControlError(408, f"the request took longer than {seconds:g} s (limit socket-seconds)")
            return False
        parser.feed(data)
        if was_idle and parser.is_mid_request:
            client.start_clock()
        if parser.wants_continue and not parser.requests:
            parser.wants_continue = False
            client.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    return True


def _answer(client: ClientSocket, app: App, request: Request, shared: Environ) -> bool:
    """Whether the connection can take another request."""
    started: list[Any] = []

    def start_response(status: str, headers: Headers, exc_info: object = None) -> None:
        started[:] = status, headers

    body = app(wsgi.request_environ(request, shared), start_response)
    try:
        if client.handed_over:  # flask-sock returns a 200 after the close frame
            return False
        status, headers = started
        has_body = request.method != "HEAD" and status[:3] not in ("204", "304")
        is_sized = not has_body or any(name == "Content-Length" for name, _ in headers)
        chunked = not is_sized and request.version == "1.1"
        if chunked:
            headers.append(("Transfer-Encoding", "chunked"))
        if not request.keep_alive:
            headers.append(("Connection", "close"))
        unsent = wsgi.head(status, headers)
        for piece in body if has_body else ():
            client.write(unsent + (b"%x\r\n%b\r\n" % (len(piece), piece) if chunked and piece else piece))
            unsent = b""
        if unsent or chunked:
            client.write(unsent + b"0\r\n\r\n" * chunked)
        return request.keep_alive
    except Dropped as dropped:
        client.abort(reset=dropped.how == "reset")
        return False
    finally:
        if close := getattr(body, "close", None):
            close()
