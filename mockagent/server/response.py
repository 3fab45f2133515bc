"""An agent's reply as a Flask response."""

from typing import Any

from flask import Response
from werkzeug.datastructures import Headers

from mockagent.protocol.http import Outgoing


class Verbatim(Response):
    """Werkzeug would tidy headers that a scenario may want untidy."""

    default_mimetype = None

    def __init__(self, outgoing: Outgoing) -> None:
        super().__init__(outgoing.body, outgoing.status, outgoing.headers)
        if outgoing.close:
            self.call_on_close(outgoing.close)

    def get_wsgi_headers(self, environ: Any) -> Headers:
        if self.status_code in (204, 304):
            return Headers([pair for pair in self.headers if pair[0] not in ("Content-Type", "Content-Length")])
        return self.headers
