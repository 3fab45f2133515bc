"""The Flask app: control routes by URL rule, and everything else by the agent's scenario."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.routing import BaseConverter
from werkzeug.wsgi import get_path_info

from mockagent.agent.call.waiter import ClientGone
from mockagent.bindings.http import Upgrade
from mockagent.control.api import control
from mockagent.control.context import CONTEXT_KEY, context_of, current_context
from mockagent.control.replies import error_reply
from mockagent.errors import ControlError, ScenarioError
from mockagent.protocol.http import Outgoing
from mockagent.scenario.cards import OAUTH_PATHS
from mockagent.scenario.errors import UnknownScenarioError
from mockagent.scenario.loader import DEFAULT_SCENARIO, Reference
from mockagent.server.options import Options, Parts
from mockagent.server.response import Verbatim, respond
from mockagent.web import cors, upgrade
from mockagent.web.dispatch import dispatch
from mockagent.web.environ import Environ, call_from

_AGENT_PATH = re.compile(r"(?!(?:agents/[^/]+/)?_mock(?:/|$)|registry$)(?s:.*)")
_METADATA = OAUTH_PATHS["oauth2MetadataUrl"][1:]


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

    regex = _AGENT_PATH.pattern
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
    app.register_error_handler(Exception, lambda error: _explain(request.environ, error))
    return app


@cache
def shared_app() -> Flask:
    """The app of mockagent's own servers, which name their context in each request.

    Building an app would be most of a fixture's cost, so they share one. Nobody can add a hook or a route to it, so its
    middleware answers agent traffic without the request context and the URL matching, which are a third of a send.
    """
    app = _build()
    through_flask = app.wsgi_app

    def middleware(environ: Environ, start_response: Any) -> Iterable[bytes]:
        path = get_path_info(environ).lstrip("/")
        if "HTTP_UPGRADE" in environ or not _AGENT_PATH.match(path):
            return through_flask(environ, start_response)
        try:
            reply = _reply_to(environ, path)
            assert not isinstance(reply, Upgrade)
        except Exception as error:
            return _explain(environ, error)(environ, start_response)
        return respond(reply, start_response)

    app.wsgi_app = middleware  # type: ignore[method-assign]
    return app


def _agent_traffic(path: str) -> Response:
    reply = _reply_to(request.environ, path)
    if isinstance(reply, Upgrade):
        return upgrade.upgrade(reply.converse, current_context().fleet.dependencies.limits.body_bytes)
    return Verbatim(reply)


def _reply_to(environ: Environ, path: str) -> Outgoing | Upgrade:
    context = context_of(environ)
    if cors.is_preflight(environ):
        return Outgoing(204, cors.cors_headers(environ, []), b"")
    agent_id = None
    if path.startswith(_METADATA + "/agents/"):  # RFC 8414 puts an issuer's path after the well-known one
        path = f"{path.removeprefix(_METADATA + '/').rstrip('/')}/{_METADATA}"
    if path.startswith("agents/"):
        agent_id, _, path = path.removeprefix("agents/").partition("/")
    agent = context.fleet.get(agent_id)
    reply = dispatch(
        agent, call_from(environ, "/" + path, context.base(environ, agent.path)), context.read_body(environ)
    )
    if isinstance(reply, Outgoing):
        reply.headers.extend(cors.cors_headers(environ, reply.headers))
    return reply


def _explain(environ: Environ, error: Exception) -> Response:
    path = get_path_info(environ)
    response = _error_reply(environ, path, error)
    if _AGENT_PATH.match(path.lstrip("/")):  # the control API has its own rules for browsers
        response.headers.extend(cors.cors_headers(environ, list(response.headers)))
    return response


def _error_reply(environ: Environ, path: str, error: Exception) -> Response:
    if isinstance(error, ControlError):
        return error_reply(error.status, str(error))
    if isinstance(error, ScenarioError):
        return error_reply(404 if isinstance(error, UnknownScenarioError) else 400, str(error))
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        response = error_reply(405, f"{path} does not take {environ['REQUEST_METHOD']}. Use one of: {allowed}")
        response.headers["Allow"] = allowed
        return response
    if isinstance(error, HTTPException):
        return error_reply(error.code or 400, f"{error.name}: {path}. _mock/openapi.json lists the routes")
    if isinstance(error, ClientGone):
        return error_reply(503, "the client left, or the mock is stopping")
    fleet = context_of(environ).fleet
    next((agent for agent in fleet if path.split("/")[1:3] == ["agents", agent.id]), fleet.default).report(error)
    return error_reply(500, f"the mock failed with {type(error).__name__}: {error}")
