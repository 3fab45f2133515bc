"""The Flask app: control routes by URL rule, and everything else by the agent's scenario."""

from functools import cache
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.routing import BaseConverter

from mockagent.agent.request.waiter import ClientGone
from mockagent.bindings.http import Upgrade
from mockagent.control.api import control
from mockagent.control.context import CONTEXT_KEY, context_of, current_context
from mockagent.control.replies import error_reply
from mockagent.errors import ControlError, ScenarioError
from mockagent.scenario.errors import UnknownScenarioError
from mockagent.scenario.loader import DEFAULT_SCENARIO, Reference
from mockagent.server.options import Options, Parts
from mockagent.server.response import Verbatim
from mockagent.web import cors, upgrade
from mockagent.web.dispatch import dispatch
from mockagent.web.environ import call_from


def create_app(scenario: Reference = DEFAULT_SCENARIO, **options: Any) -> Flask:
    """A plain Flask app for any threaded WSGI server with one process. The options are `MockAgent`'s."""
    if options.get("tls"):
        raise ValueError("tls needs mockagent's own server. Set TLS up in the WSGI server that runs this app")
    parts = Parts(scenario, Options(**options))
    app = _build()
    app.extensions[CONTEXT_KEY] = parts.context
    return app


class _AgentPath(BaseConverter):
    """Any path but the control API's. An agent's paths come from its scenario, so no rule could list them."""

    regex = r"(?!(?:agents/[^/]+/)?_mock(?:/|$)|registry$)(?s:.*)"
    part_isolating = False
    weight = 1000  # a user's own routes come first


def _build() -> Flask:
    app = Flask("mockagent", static_folder=None, template_folder=None)
    app.url_map.merge_slashes = False
    app.url_map.converters["agent_path"] = _AgentPath
    for is_websocket in (False, True):  # added to the map itself, which is how a rule takes every method
        app.url_map.add(app.url_rule_class("/<agent_path:path>", endpoint="agent_traffic", websocket=is_websocket))
    app.view_functions["agent_traffic"] = _agent_traffic
    app.register_blueprint(control)
    app.register_error_handler(Exception, _explain)
    return app


shared_app = cache(_build)
"""Building an app is most of a fixture's cost, so servers share one and name their context in each request."""


def _agent_traffic(path: str) -> Response:
    environ, path = request.environ, "/" + path
    context = context_of(environ)
    if cors.is_preflight(environ):
        return Response(status=204, headers=cors.cors_headers(environ, []))
    agent_id = None
    if path.startswith("/agents/"):
        agent_id, _, rest = path.removeprefix("/agents/").partition("/")
        path = "/" + rest
    agent = context.fleet.get(agent_id)
    reply = dispatch(agent, call_from(environ, path, context.base(environ, agent.path)), context.read_body(environ))
    if isinstance(reply, Upgrade):
        return upgrade.upgrade(reply.converse, agent.dependencies.limits.body_bytes)
    reply.headers.extend(cors.cors_headers(environ, reply.headers))
    return Verbatim(reply)


def _explain(error: Exception) -> Response:
    if isinstance(error, ControlError):
        return error_reply(error.status, str(error))
    if isinstance(error, ScenarioError):
        return error_reply(404 if isinstance(error, UnknownScenarioError) else 400, str(error))
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        response = error_reply(405, f"{request.path} does not take {request.method}. Use one of: {allowed}")
        response.headers["Allow"] = allowed
        return response
    if isinstance(error, HTTPException):
        return error_reply(error.code or 400, f"{error.name}: {request.path}. _mock/openapi.json lists the routes")
    if isinstance(error, ClientGone):
        return error_reply(503, "the client left, or the mock is stopping")
    path = request.path.split("/")
    owners = [agent for agent in current_context().fleet if path[1:3] == ["agents", agent.id]]
    (owners[0] if owners else current_context().fleet.default).report(error)
    return error_reply(500, f"the mock failed with {type(error).__name__}: {error}")
