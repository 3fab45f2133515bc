"""Replies that a scenario spells out: its errors, its routes and its `http` faults."""

import base64
import re
from collections.abc import Iterable
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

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
    data: Annotated[v.TemplatedData, doc("The error's details.")] | UnsetType = UNSET

    def validate(self, place: Place) -> None:
        if self.code is None:
            raise Problem(place, 'needs "code"')


class HttpReply(Model):
    SHORT = "status"
    status: Annotated[int, Meta(ge=200, le=599)] = 200
    headers: dict[str, v.Template] = {}
    body: Annotated[v.TemplatedData, doc("Text, or anything else to send as JSON.")] = None
    raw: Annotated[v.Base64, doc("The body's bytes, in place of body.")] | None = None

    def validate(self, place: Place) -> None:
        if self.raw is not None and self.body is not None:
            raise Problem(place, "has body and raw. Keep one")
        validate_header_names(self.headers, place)


def validate_header_names(names: Iterable[str], place: Place) -> None:
    for name in names:
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise Problem((*place, "headers", name), "is no header name")
        if name.lower() in ("content-length", "transfer-encoding"):
            raise Problem((*place, "headers", name), "is set by the server. To break the body, use a drop fault")


class ScriptedError(A2AError):
    """One that the request did not earn."""


def scripted_error(refusal: Refusal, scope: Scope) -> ScriptedError:
    kind = errors.kind_of(refusal.code or 0)
    message = f"{kind.name} error, as the scenario asks."
    if refusal.message:
        message = render_text(refusal.message, scope)
    error = ScriptedError(kind, message)
    if kind is errors.UNAUTHENTICATED:
        error.challenges = (f"Bearer {REALM}",)
    if refusal.data is not UNSET:
        error.data = render(refusal.data, scope)
    return error


def scripted_document(reply: HttpReply, scope: Scope) -> Document:
    is_json = not isinstance(reply.body, str | None)
    if reply.raw is not None:
        body = base64.b64decode(reply.raw)
        content_type = media.UNKNOWN
    elif is_json:
        body = dumps(render(reply.body, scope))
        content_type = wire.JSON
    else:
        body = render_text(reply.body or "", scope).encode()
        content_type = _type_of_text(body)
    headers = {}
    for name, template in reply.headers.items():
        value = render_text(template, scope)
        headers[name] = " ".join(value.splitlines())
    if "content-type" not in map(str.lower, headers):
        headers["Content-Type"] = content_type
    return Document(reply.status, headers, body, is_json)


def _type_of_text(body: bytes) -> str:
    if body.lstrip().startswith(b"<"):
        return "text/html; charset=utf-8"
    return "text/plain; charset=utf-8"
