"""The app's one error handler: what a request gets if an exception leaves its view."""

import re

from flask import Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from mockagent.agent.agent import Agent
from mockagent.agent.call.waiter import ClientGone
from mockagent.control.context import current_context
from mockagent.control.replies import error_reply
from mockagent.errors import ControlError, ScenarioError
from mockagent.scenario.errors import UnknownScenarioError
from mockagent.web import cors

AGENT_PATH = re.compile(r"(?!(?:agents/[^/]+/)?_mock(?:/|$)|registry$)(?s:.*)")
"""Any path but the control API's, without its first slash."""


def explain(error: Exception) -> Response:
    response = _reply_for(error)
    if AGENT_PATH.match(request.path.lstrip("/")):  # the control API has its own rules for browsers
        response.headers.extend(cors.cors_headers(request.environ, list(response.headers)))
    return response


def _reply_for(error: Exception) -> Response:
    if isinstance(error, ControlError):
        return error_reply(error.status, str(error))
    if isinstance(error, UnknownScenarioError):
        return error_reply(404, str(error))
    if isinstance(error, ScenarioError):
        return error_reply(400, str(error))
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        response = error_reply(405, f"{request.path} does not take {request.method}. Use one of: {allowed}")
        response.headers["Allow"] = allowed
        return response
    if isinstance(error, HTTPException):
        return error_reply(error.code or 400, f"{error.name}: {request.path}. _mock/openapi.json lists the routes")
    if isinstance(error, ClientGone):
        return error_reply(503, "the client left, or the mock is stopping")
    _agent_of_request().log.failure(error)
    return error_reply(500, f"the mock failed with {type(error).__name__}: {error}")


def _agent_of_request() -> Agent:
    fleet = current_context().fleet
    first_segments = request.path.split("/")[1:3]
    for agent in fleet:
        if first_segments == ["agents", agent.id]:
            return agent
    return fleet.default
