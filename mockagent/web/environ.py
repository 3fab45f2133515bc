"""Reading a WSGI environment."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from mockagent.agent.call.call import Base, Call, Caller, HttpFields
from mockagent.agent.call.waiter import Waiter

Environ = dict[str, Any]

# What the project's own socket server adds to it. Each is optional.
HEADERS_KEY = "mockagent.headers"
CONNECTION_KEY = "mockagent.connection"
RAW_TARGET_KEY = "RAW_URI"
CLIENT_NAME_KEY = "SSL_CLIENT_S_DN_CN"


def waiter_of(environ: Environ) -> Waiter:
    return Waiter(environ.get(CONNECTION_KEY))


def headers_of(environ: Environ) -> Mapping[str, str]:
    """With their names in lower case."""
    headers: Mapping[str, str] | None = environ.get(HEADERS_KEY)
    if headers is not None:
        return headers
    named = {key.removeprefix("HTTP_"): environ[key] for key in environ if key.startswith(("HTTP_", "CONTENT_"))}
    return {key.lower().replace("_", "-"): value for key, value in named.items() if value}


def call_from(environ: Environ, path: str, base: Base) -> Call:
    query_text = environ.get("QUERY_STRING", "")
    http = HttpFields(
        method=environ["REQUEST_METHOD"],
        path=path,
        base=base,
        headers=headers_of(environ),
        query=dict(parse_qsl(query_text)),
        query_text=query_text,
    )
    return Call(http=http, caller=Caller(waiter_of(environ), environ.get(CLIENT_NAME_KEY)))
