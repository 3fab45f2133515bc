"""The Flask app: control routes by URL rule, and everything else by the agent's scenario."""

from functools import lru_cache
from typing import Any

from flask import Flask, Response, request
from werkzeug.datastructures import Headers
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.routing import BaseConverter

from mockagent.agent.agent import ControlError
from mockagent.agent.line import ClientGone
from mockagent.agent.report import printable
from mockagent.bindings import http, upgrade
from mockagent.bindings.dispatch import dispatch
from mockagent.control import agent_routes, dashboard_routes, guard, registry, server_routes
from mockagent.control.replies import error_reply
from mockagent.control.site import SITE_KEY, current_site
from mockagent.scenario.errors import ScenarioError, UnknownScenarioError
from mockagent.scenario.loader import DEFAULT_SCENARIO, Reference
from mockagent.server import cors
from mockagent.server.options import Options, Parts

_AGENT_ENDPOINT = "agent_traffic"


def create_app(scenario: Reference = DEFAULT_SCENARIO, **options: Any) -> Flask:
    """A plain Flask app for any threaded WSGI server with one process. The options are `MockAgent`'s."""
    if options.get("tls"):
        raise ValueError("tls needs mockagent's own server. Set TLS up in the WSGI server that runs this app")
    parts = Parts(scenario, Options(**options))
    app = _build(parts.limits.body_bytes)
    app.extensions[SITE_KEY] = parts.site
    return app


class _AgentPath(BaseConverter):
    """Any path that is not the control API's."""

    regex = r"(?!(?:agents/[^/]+/)?_mock(?:/|$)|registry$)[\s\S]*"
    part_isolating = False
    weight = 1000


class _Verbatim(Response):
    """Werkzeug tidies a reply's headers, and a scenario may want them untidy."""

    def get_wsgi_headers(self, environ: Any) -> Headers:
        if self.status_code in (204, 304):
            del self.headers["Content-Length"], self.headers["Content-Type"]
        return self.headers


def _build(max_message_bytes: int) -> Flask:
    app = Flask("mockagent", static_folder=None, template_folder=None)
    app.config["SOCK_SERVER_OPTIONS"] = {
        "subprotocols": [upgrade.SUBPROTOCOL],
        "max_message_size": max_message_bytes,
        "receive_bytes": 65536,
    }
    app.url_map.merge_slashes = False
    app.url_map.converters["agent_path"] = _AgentPath
    for websocket in (False, True):
        app.url_map.add(app.url_rule_class("/<agent_path:path>", endpoint=_AGENT_ENDPOINT, websocket=websocket))
    app.view_functions[_AGENT_ENDPOINT] = _agent_traffic

    app.before_request(_control_preflight)
    app.register_blueprint(server_routes.open_routes, url_prefix="/_mock")
    app.register_blueprint(server_routes.routes, url_prefix="/_mock")
    app.register_blueprint(agent_routes.routes, url_prefix="/_mock")
    app.register_blueprint(agent_routes.routes, url_prefix="/agents/<agent_id>/_mock", name="isolated")
    app.register_blueprint(registry.routes)
    app.register_blueprint(dashboard_routes.routes)
    app.register_error_handler(Exception, _explain)
    app.after_request(_after_control)
    return app


shared_app = lru_cache(maxsize=8)(_build)
"""Building an app is most of a fixture's cost, so servers share one and name their site in each request."""


def _agent_traffic(path: str) -> Response:
    environ, site = request.environ, current_site()
    if cors.is_preflight(environ):
        return Response(status=204, headers=cors.cors_headers(environ, []))
    agent_id = None
    if path.startswith("agents/"):
        agent_id, _, path = path.removeprefix("agents/").partition("/")
    agent = site.fleet.get(agent_id)
    call = http.call_from(environ, "/" + path, site.base(environ, agent.path))
    reply = dispatch(agent, call, site.read_body(environ))
    if isinstance(reply, Response):
        return reply
    status, headers, body, after = reply
    response = _Verbatim(body, status, headers + cors.cors_headers(environ, headers))
    if after:
        response.call_on_close(after)
    return response


def _control_preflight() -> Response | None:
    """A browser sends no token with a preflight."""
    if request.endpoint == _AGENT_ENDPOINT or not cors.is_preflight(request.environ):
        return None
    guard.check_caller()
    return Response(status=204)


def _after_control(response: Response) -> Response:
    if request.endpoint != _AGENT_ENDPOINT:
        if response.status_code != 403:
            response.headers.extend(cors.cors_headers(request.environ, list(response.headers)))
        log = current_site().fleet.services.log
        is_dashboard_poll = request.method == "GET" and request.headers.get("Referer", "").endswith("/_mock/")
        if log and request.endpoint != "open.health" and not is_dashboard_poll:
            log(printable(f"[control] {request.method} {request.path} -> {response.status_code}", 300))
    return response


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
    owners = [agent for agent in current_site().fleet if path[1:3] == ["agents", agent.id]]
    (owners[0] if owners else current_site().fleet.default).report(error)
    return error_reply(500, f"the mock failed with {type(error).__name__}: {error}")
