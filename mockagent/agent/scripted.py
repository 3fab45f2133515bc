"""Replies that a scenario spells out: its errors, its routes and its `http` faults."""

from typing import NamedTuple

from mockagent.protocol import errors, wire
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import dumps
from mockagent.scenario.schema import HttpReply, Refusal
from mockagent.scenario.templates import Scope, render, render_text

REALM = 'realm="mockagent"'


class Document(NamedTuple):
    """An HTTP reply that is no A2A result, such as the card."""

    status: int
    headers: dict[str, str]
    body: bytes
    is_json: bool = False


class ScriptedError(A2AError):
    """One that the request did not earn."""


def scripted_error(refusal: Refusal, scope: Scope) -> A2AError:
    kind = errors.kind_of(refusal.code or 0)
    message = render_text(refusal.message, scope) if refusal.message else f"{kind.name} error, as the scenario asks."
    return ScriptedError(kind, message, challenges=(f"Bearer {REALM}",) if kind is errors.UNAUTHENTICATED else ())


def scripted_document(reply: HttpReply, scope: Scope) -> Document:
    is_json = not isinstance(reply.body, str | None)
    if is_json:
        body, content_type = dumps(render(reply.body, scope)), wire.JSON
    else:
        body = render_text(reply.body or "", scope).encode()
        content_type = f"text/{'html' if body.lstrip().startswith(b'<') else 'plain'}; charset=utf-8"
    headers = {name: " ".join(render_text(value, scope).splitlines()) for name, value in reply.headers.items()}
    if "content-type" not in map(str.lower, headers):
        headers["Content-Type"] = content_type
    return Document(reply.status, headers, body, is_json)
