"""The two translations of WSGI: a parsed request to an environment, and a reply's start to bytes."""

import io
import sys
from functools import lru_cache
from http import HTTPStatus
from urllib.parse import unquote_to_bytes

from mockagent import realtime
from mockagent.protocol import wire
from mockagent.protocol.http import Headers
from mockagent.protocol.jsontext import dumps
from mockagent.protocol.times import http_date
from mockagent.server.parser import ParsedRequest
from mockagent.web.environ import HEADERS_KEY, RAW_TARGET_KEY, Environ


def server_environ(host: str, port: int) -> Environ:
    return {
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SCRIPT_NAME": "",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": False,
        "wsgi.run_once": False,
    }


@lru_cache(maxsize=256)
def _environ_key(header: str) -> str:
    key = header.upper().replace("-", "_")
    if header in ("content-type", "content-length"):
        return key
    return f"HTTP_{key}"


def request_environ(request: ParsedRequest, shared: Environ) -> Environ:
    path, _, query = request.target.partition(b"?")
    if not path.startswith(b"/"):  # the absolute form, as sent to a proxy
        after_scheme = path.partition(b"://")[2]
        path = b"/" + after_scheme.partition(b"/")[2]
    raw_target = path
    if query:
        raw_target += b"?" + query
    if b"%" in path:
        path = unquote_to_bytes(path)
    environ = shared.copy()
    environ.update(zip(map(_environ_key, request.headers), request.headers.values(), strict=True))
    environ["REQUEST_METHOD"] = request.method
    environ["PATH_INFO"] = path.decode("latin-1")
    environ["QUERY_STRING"] = query.decode("latin-1")
    environ["SERVER_PROTOCOL"] = "HTTP/" + request.version
    environ["CONTENT_LENGTH"] = str(len(request.body))
    environ["wsgi.input"] = io.BytesIO(request.body)
    environ[RAW_TARGET_KEY] = raw_target.decode("latin-1")
    environ[HEADERS_KEY] = request.headers
    return environ


def head(status: str, headers: Headers) -> bytes:
    lines = [f"{name}: {value}" for name, value in headers]
    if not any(line.startswith("Date:") for line in lines):
        lines.append(f"Date: {http_date(int(realtime.wall()))}")
    text = "\r\n".join(lines)
    if text.count("\n") + text.count("\r") > 2 * (len(lines) - 1):  # a value must not start a header of its own
        text = "\r\n".join(line.replace("\r", " ").replace("\n", " ") for line in lines)
    return f"HTTP/1.1 {status}\r\n{text}\r\n\r\n".encode("latin-1", "replace")


def refusal(status: int, message: str) -> bytes:
    """A whole reply for a request that never reaches the app."""
    body = dumps({"error": {"message": message}}) + b"\n"
    headers = [("Content-Type", wire.JSON), ("Content-Length", str(len(body))), ("Connection", "close")]
    return head(f"{status} {HTTPStatus(status).phrase}", headers) + body
