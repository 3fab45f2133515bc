"""The dashboard's files, and the one route that it polls. That route is private, and is not in the OpenAPI document."""

from pathlib import Path
from urllib.parse import quote

from flask import Blueprint, Response, request, send_from_directory

from mockagent.control.context import base_of, current_context
from mockagent.control.replies import json_reply, number_parameter

routes = Blueprint("dashboard", __name__)

_FOLDER = Path(__file__).parent / "dashboard"
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


@routes.get("/_mock/")
@routes.get("/_mock/dashboard/<name>")
def page(name: str = "index.html") -> Response:
    """The files hold no data, so they need no token: the page asks for one."""
    response = send_from_directory(_FOLDER, name, mimetype=_TYPES.get(Path(name).suffix))
    response.headers["Content-Security-Policy"] = _POLICY
    return response


@routes.get("/_mock")
@routes.get("/agents/<agent_id>/_mock/", strict_slashes=False)
def page_of(agent_id: str | None = None) -> Response:
    page_url = current_context().base(request.environ).url + "_mock/"
    if agent_id:
        page_url += f"#{quote(agent_id)}"
    return Response(status=302, headers={"Location": page_url})


def _list_length(name: str) -> int:
    return max(int(number_parameter(name, 1, 10**7)), 1)


@routes.get("/_mock/dashboard")
def state() -> Response:
    agents = {agent.id: agent for agent in current_context().fleet}
    from mockagent.control.dashboard_view import Wanted, view  # a start does not wait for it

    wanted = Wanted(
        rows=_list_length("rows"),
        findings=_list_length("findings"),
        tasks=_list_length("tasks"),
        find=request.args.get("find", ""),
        opened=request.args.getlist("opened", int),
        zone_minutes=request.args.get("zone", 0, int) % (24 * 60),
    )
    shown = None
    if agent := agents.get(request.args.get("agent", "")):
        agent.touch()
        shown = view(agent, base_of(agent), wanted)
    return json_reply({"agents": list(agents), "agent": shown})
