"""Replies that a scenario spells out: its errors, its routes and its `http` faults."""

import base64
import re
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

from mockagent.protocol import errors, media, wire
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import REALM, Document
from mockagent.protocol.jsontext import dumps
from mockagent.scenario import values as v
from mockagent.scenario.errors import Place, Problem
from mockagent.scenario.keys import Model, doc
from mockagent.scenario.templates import Scope, render, render_text


class Refusal(Model):
    SHORT = "code"
    code: v.ErrorCode | None = None
    message: v.Template | None = None

    def check(self, place: Place) -> None:
        if self.code is None:
            raise Problem(place, 'needs "code"')


class HttpReply(Model):
    SHORT = "status"
    status: Annotated[int, Meta(ge=200, le=599)] = 200
    headers: dict[str, v.Template] = {}
    body: Annotated[v.TemplatedData, doc("Text, or anything else to send as JSON.")] = None
    raw: Annotated[v.Base64, doc("The body's bytes, in place of body.")] | None = None

    def check(self, place: Place) -> None:
        if self.raw is not None and self.body is not None:
            raise Problem(place, "has body and raw. Keep one")
        check_header_names(self.headers, place)


def check_header_names(names: Iterable[str], place: Place) -> None:
    for name in names:
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise Problem((*place, "headers", name), "is no header name")
        if name.lower() in ("content-length", "transfer-encoding"):
            raise Problem((*place, "headers", name), "is set by the server. To break the body, use a drop fault")


class ScriptedError(A2AError):
    """One that the request did not earn."""


def scripted_error(refusal: Refusal, scope: Scope) -> ScriptedError:
    kind = errors.kind_of(refusal.code or 0)
    message = render_text(refusal.message, scope) if refusal.message else f"{kind.name} error, as the scenario asks."
    return ScriptedError(kind, message, challenges=(f"Bearer {REALM}",) if kind is errors.UNAUTHENTICATED else ())


def scripted_document(reply: HttpReply, scope: Scope) -> Document:
    is_json = not isinstance(reply.body, str | None)
    if reply.raw is not None:
        body, content_type = base64.b64decode(reply.raw), media.UNKNOWN
    elif is_json:
        body, content_type = dumps(render(reply.body, scope)), wire.JSON
    else:
        body = render_text(reply.body or "", scope).encode()
        content_type = f"text/{'html' if body.lstrip().startswith(b'<') else 'plain'}; charset=utf-8"
    headers = {name: " ".join(render_text(value, scope).splitlines()) for name, value in reply.headers.items()}
    if "content-type" not in map(str.lower, headers):
        headers["Content-Type"] = content_type
    return Document(reply.status, headers, body, is_json)
