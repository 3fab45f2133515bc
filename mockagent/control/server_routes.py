"""`_mock/...` under the server's root: health, the catalogue and the set of agents."""

import re
from typing import cast

from flask import Blueprint, Response, request

from mockagent import realtime, types
from mockagent.agent.agent import Agent
from mockagent.control import openapi
from mockagent.control.context import Certificates, base_of, current_context
from mockagent.control.replies import json_reply, only_parameters
from mockagent.errors import ControlError

routes = Blueprint("server", __name__)


@routes.get("/health")
def health() -> Response:
    return json_reply({"status": "ok"})


def _certificates() -> Certificates:
    certificates = current_context().certificates
    if certificates is None:
        raise ControlError(404, "this server has no certificates. Start it with --tls")
    return certificates


@routes.get("/ca.pem")
def get_ca() -> Response:
    return Response(_certificates().ca_pem, mimetype=openapi.PEM)


@routes.get("/client.pem")
def get_client_certificate() -> Response:
    only_parameters(("name",))
    name = request.args.get("name", "client")
    if not re.fullmatch(openapi.CLIENT_NAME, name):
        raise ControlError(400, "name must be 1 to 64 letters, digits, spaces or any of . @ - _")
    return Response(_certificates().client_pem(name), mimetype=openapi.PEM)


@routes.get("/openapi.json")
def get_openapi() -> Response:
    server_url = current_context().base(request.environ).url.rstrip("/")
    return json_reply(openapi.document() | {"servers": [{"url": server_url}]})


@routes.get("/scenarios")
def list_scenarios() -> Response:
    return json_reply({"scenarios": current_context().fleet.dependencies.loader.summaries()})


def _idle_seconds(agent: Agent) -> float:
    if agent.has_waiting_requests:
        return 0
    return round(realtime.monotonic() - agent.used_at, 3)


def _describe(agent: Agent) -> types.Agent:
    behaviour = agent.behaviour
    return {
        "id": agent.id,
        "url": base_of(agent).url,
        "scenario": behaviour.scenario.name,
        "description": behaviour.scenario.description,
        "claimed": cast(types.Flags, behaviour.claimed),
        "actual": cast(types.Flags, behaviour.actual),
        "idleSeconds": _idle_seconds(agent),
    }


@routes.get("/agents")
def list_agents() -> Response:
    return json_reply({"agents": [_describe(agent) for agent in current_context().fleet]})


@routes.post("/agents")
def create_agent() -> Response:
    context = current_context()
    context.base(request.environ)  # a bad Host is refused before anything is made
    loaded = context.fleet.dependencies.loader.load_body(context.read_body(request.environ))
    agent = context.fleet.create(loaded)
    response = json_reply(_describe(agent), 201)
    response.headers["Location"] = base_of(agent).url
    return response


@routes.delete("/agents")
def delete_agents() -> Response:
    current_context().fleet.delete_all()
    return Response(status=204)


@routes.delete("/agents/<agent_id>")
def delete_agent(agent_id: str) -> Response:
    current_context().fleet.delete(agent_id)
    return Response(status=204)
