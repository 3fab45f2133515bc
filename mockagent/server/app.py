"""The Flask app: control routes by URL rule, and everything else by the agent's scenario."""

from functools import cache
from typing import Any

from flask import Flask, Response, request
from werkzeug.routing import BaseConverter

from mockagent.bindings.http import Upgrade
from mockagent.control.api import control
from mockagent.control.context import CONTEXT_KEY, context_of
from mockagent.protocol.http import Outgoing
from mockagent.scenario.cards import OAUTH_PATHS
from mockagent.scenario.loader import DEFAULT_SCENARIO, Reference
from mockagent.server.error_replies import AGENT_PATH, explain
from mockagent.server.options import Options, ServerCore
from mockagent.server.response import VerbatimResponse
from mockagent.web import cors, upgrade
from mockagent.web.dispatch import dispatch
from mockagent.web.environ import call_from
from mockagent.webhooks.sender import USER_AGENT

_OAUTH_METADATA = OAUTH_PATHS["oauth2MetadataUrl"].removeprefix("/")


def create_app(scenario: Reference = DEFAULT_SCENARIO, **options: Any) -> Flask:
    """A plain Flask app for any threaded WSGI server with one process. The options are `MockAgent`'s."""
    if options.get("tls"):
        raise ValueError("tls needs mockagent's own server. Set TLS up in the WSGI server that runs this app")
    app = _build()
    core = ServerCore(app, scenario, Options(**options))
    app.extensions[CONTEXT_KEY] = core.context
    return app


@cache
def shared_app() -> Flask:
    """The same app, for mockagent's own servers, each of which names its context in every request.

    They share one, because building an app would be most of a fixture's cost.
    """
    return _build()


class _AgentPath(BaseConverter):
    """Any path but the control API's. An agent's paths come from its scenario, so no rule could list them."""

    regex = AGENT_PATH.pattern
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
    app.register_error_handler(Exception, explain)
    return app


def _agent_traffic(path: str) -> Response:
    environ = request.environ
    if cors.is_preflight(environ):
        return VerbatimResponse(Outgoing(204, [], b""), cors.cors_headers(environ, []))

    server = context_of(environ)
    if server.has_one_agent and environ.get("HTTP_USER_AGENT") == USER_AGENT:
        # Another job's late webhook, for a receiver that had this port a moment ago. It is not the client's doing.
        return VerbatimResponse(Outgoing(410, [], b""), [])
    agent_id, own_path = (None, "/" + path) if server.has_one_agent else _split_agent_id(path)
    agent = server.fleet.get(agent_id)
    call = call_from(environ, own_path, server.base(environ, agent.path))
    reply = dispatch(agent, call, server.read_body(environ))

    if isinstance(reply, Upgrade):
        return upgrade.upgrade(reply.converse, agent.dependencies.limits.body_bytes)
    return VerbatimResponse(reply, cors.cors_headers(environ, reply.headers))


def _split_agent_id(path: str) -> tuple[str | None, str]:
    """The id of the isolated agent that a path names, if any, and the path under that agent's base URL."""
    if path.startswith(f"{_OAUTH_METADATA}/agents/"):  # RFC 8414 puts an issuer's path after the well-known one
        issuer_path = path.removeprefix(f"{_OAUTH_METADATA}/").rstrip("/")
        path = f"{issuer_path}/{_OAUTH_METADATA}"
    if not path.startswith("agents/"):
        return None, "/" + path
    agent_id, _, own_path = path.removeprefix("agents/").partition("/")
    return agent_id, "/" + own_path
