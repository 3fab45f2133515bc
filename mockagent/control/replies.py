"""What the control routes share: JSON out, and validated query parameters in."""

from collections.abc import Collection
from typing import Any

from flask import Response, request

from mockagent.errors import ControlError
from mockagent.protocol import wire
from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import dumps
from mockagent.scenario import values
from mockagent.scenario.errors import suggest


def json_reply(body: Any, status: int = 200) -> Response:
    return Response(dumps(body) + b"\n", status, {"Cache-Control": "no-store"}, mimetype=wire.JSON)


def error_reply(status: int, message: str) -> Response:
    response = json_reply({"error": {"message": message}}, status)
    if status == 401:
        response.headers["WWW-Authenticate"] = 'Bearer realm="mockagent control"'
    return response


def only_parameters(names: Collection[str]) -> None:
    """A misspelt filter would otherwise match everything."""
    path_parameters = request.view_args or {}
    for name in request.args:
        if name == "create" and path_parameters.get("agent_id"):
            continue
        if name not in names:
            raise ControlError(400, f"unknown query parameter {quote(name)}. {suggest(name, names)}")


def number_parameter(name: str, default: float, most: float, whole: bool = True) -> float:
    try:
        number = values.number(request.args.get(name, default), whole)
        if not 0 <= number <= most:
            raise ValueError(f"must be from 0 to {most}")
    except ValueError as error:
        raise ControlError(400, f"{name}: {error}") from None
    return number


def flag_parameter(name: str, written: str | None = None) -> bool:
    try:
        if written is not None:
            return values.flag(written)
        return values.flag(request.args.get(name, False))
    except ValueError as error:
        raise ControlError(400, f"{name}: {error}") from None
