"""The whole control API as one blueprint, behind its guard, its CORS and its log line."""

from flask import Blueprint, Response, request

from mockagent.agent.journal.report import printable
from mockagent.control import agent_routes, dashboard_routes, guard, registry, server_routes
from mockagent.control.context import current_context
from mockagent.web import cors

control = Blueprint("control", __name__)
control.register_blueprint(server_routes.routes, url_prefix="/_mock")
control.register_blueprint(agent_routes.routes, url_prefix="/_mock")
control.register_blueprint(agent_routes.routes, url_prefix="/agents/<agent_id>/_mock", name="isolated")
control.register_blueprint(registry.routes)
control.register_blueprint(dashboard_routes.routes)

_HEALTH = "control.server.health"
# What is asked for before the caller can have a token, and tells nothing about any agent.
_WITHOUT_TOKEN = {_HEALTH, "control.server.get_ca", "control.dashboard.page", "control.dashboard.page_of"}


@control.before_request
def _guard() -> Response | None:
    guard.refuse_foreign_caller()
    if cors.is_preflight(request.environ):  # a browser sends no token with one
        return Response(status=204)
    if request.endpoint not in _WITHOUT_TOKEN:
        guard.require_token()
    return None


@control.after_request
def _add_cors_and_log(response: Response) -> Response:
    if response.status_code != 403:
        response.headers.extend(cors.cors_headers(request.environ, list(response.headers)))
    log = current_context().fleet.dependencies.log
    is_dashboard_poll = request.method == "GET" and request.headers.get("Referer", "").endswith("/_mock/")
    if log and request.endpoint != _HEALTH and not is_dashboard_poll:
        log(printable(f"[control] {request.method} {request.path} -> {response.status_code}", 300))
    return response
