"""`_mock/...` under the server's root: health, the catalogue and the set of agents."""

from flask import Blueprint, Response, request

from mockagent.agent.agent import Agent
from mockagent.control import guard
from mockagent.control.replies import json_reply
from mockagent.control.site import base_of, current_site
from mockagent.protocol.jsontext import Json

routes = Blueprint("server", __name__)
routes.before_request(guard.check_caller)
routes.before_request(guard.check_token)

# What is asked for before the caller can have a token, and tells nothing about any agent.
open_routes = Blueprint("open", __name__)
open_routes.before_request(guard.check_caller)


@open_routes.get("/health")
def health() -> Response:
    return json_reply({"status": "ok"})


@routes.get("/scenarios")
def list_scenarios() -> Response:
    return json_reply({"scenarios": current_site().fleet.services.loader.summaries()})


def _describe(agent: Agent) -> Json:
    profile = agent.current.profile
    return {
        "id": agent.id,
        "url": base_of(agent).url,
        "scenario": profile.scenario.name,
        "claimed": profile.claimed,
        "actual": profile.actual,
    }


@routes.get("/agents")
def list_agents() -> Response:
    return json_reply({"agents": [_describe(agent) for agent in current_site().fleet]})


@routes.post("/agents")
def create_agent() -> Response:
    site = current_site()
    site.base(request.environ)  # a bad Host is refused before anything is made
    agent = site.fleet.create(site.fleet.services.loader.load_body(site.read_body(request.environ)))
    response = json_reply(_describe(agent), 201)
    response.headers["Location"] = base_of(agent).url
    return response


@routes.delete("/agents/<agent_id>")
def delete_agent(agent_id: str) -> Response:
    current_site().fleet.delete(agent_id)
    return Response(status=204)
