"""An agent's reply as a Flask response, verbatim: Werkzeug would tidy headers that a scenario may want untidy."""

from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from flask import Response
from werkzeug import datastructures

from mockagent.protocol.http import Headers, Outgoing

_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_STATUSES_WITHOUT_A_BODY = (204, 304)


class VerbatimResponse(Response):
    default_mimetype = None

    def __init__(self, outgoing: Outgoing, more_headers: Headers) -> None:
        headers = outgoing.headers + more_headers
        if outgoing.status in _STATUSES_WITHOUT_A_BODY:
            headers = [(name, value) for name, value in headers if name != "Content-Type"]
        elif isinstance(outgoing.body, bytes):
            headers.append(("Content-Length", str(len(outgoing.body))))

        pieces: Iterable[bytes] = [outgoing.body] if isinstance(outgoing.body, bytes) else outgoing.body
        phrase = _PHRASES.get(outgoing.status, "Unknown")
        super().__init__(pieces, f"{outgoing.status} {phrase}", headers)
        if outgoing.close:
            self.call_on_close(outgoing.close)

    def get_wsgi_headers(self, environ: Any) -> datastructures.Headers:
        return self.headers
