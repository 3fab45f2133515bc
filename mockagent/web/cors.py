"""CORS, for browser clients. The control API's guard has already refused the origins that it must."""

from mockagent.protocol.http import Headers
from mockagent.web.environ import Environ


def is_preflight(environ: Environ) -> bool:
    return environ["REQUEST_METHOD"] == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ


def cors_headers(environ: Environ, reply_headers: Headers) -> Headers:
    if "HTTP_ORIGIN" not in environ:
        return []
    headers = [
        ("Access-Control-Allow-Origin", environ["HTTP_ORIGIN"]),
        ("Access-Control-Allow-Credentials", "true"),
        ("Vary", "Origin"),
    ]
    if is_preflight(environ):
        headers.append(("Access-Control-Allow-Methods", environ["HTTP_ACCESS_CONTROL_REQUEST_METHOD"]))
        headers.append(("Access-Control-Allow-Headers", environ.get("HTTP_ACCESS_CONTROL_REQUEST_HEADERS", "")))
    else:
        headers.append(("Access-Control-Expose-Headers", ", ".join(dict(reply_headers))))
    # The reply's own headers win. Vary is a list, so a second one adds to it.
    overridden = {name.lower() for name, _ in reply_headers} - {"vary"}
    kept = [(name, value) for name, value in headers if name.lower() not in overridden]
    return [header for header in kept if header not in reply_headers]
