"""An agent's reply for WSGI, verbatim: Werkzeug would tidy headers that a scenario may want untidy."""

from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from flask import Response
from werkzeug.datastructures import Headers
from werkzeug.wsgi import ClosingIterator

from mockagent.protocol.http import Outgoing

_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def _start(outgoing: Outgoing) -> tuple[str, list[tuple[str, str]]]:
    status, headers, body = outgoing[:3]
    if status in (204, 304):
        headers = [(name, value) for name, value in headers if name != "Content-Type"]
    elif isinstance(body, bytes):
        headers = [*headers, ("Content-Length", str(len(body)))]
    return f"{status} {_PHRASES.get(status, 'Unknown')}", headers


def respond(outgoing: Outgoing, start_response: Any) -> Iterable[bytes]:
    start_response(*_start(outgoing))
    if isinstance(outgoing.body, bytes) and not outgoing.close:
        return [outgoing.body]
    return ClosingIterator([outgoing.body] if isinstance(outgoing.body, bytes) else outgoing.body, outgoing.close)


class Verbatim(Response):
    default_mimetype = None

    def __init__(self, outgoing: Outgoing) -> None:
        super().__init__([outgoing.body] if isinstance(outgoing.body, bytes) else outgoing.body, *_start(outgoing))
        if outgoing.close:
            self.call_on_close(outgoing.close)

    def get_wsgi_headers(self, environ: Any) -> Headers:
        return self.headers
