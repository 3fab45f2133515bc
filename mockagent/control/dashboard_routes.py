"""The dashboard's files. They hold no data, so they need no token: the page asks for one."""

from pathlib import Path
from urllib.parse import quote

from flask import Blueprint, Response, request, send_from_directory

from mockagent.control.context import current_context

routes = Blueprint("dashboard", __name__)

_FOLDER = Path(__file__).parent / "dashboard"
_TYPES = {"index.html": "text/html", "app.js": "text/javascript", "style.css": "text/css"}
_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


@routes.get("/_mock/")
@routes.get("/_mock/<any('app.js', 'style.css'):name>")
def page(name: str = "index.html") -> Response:
    response = send_from_directory(_FOLDER, name, mimetype=_TYPES[name])
    response.headers["Content-Security-Policy"] = _POLICY
    return response


@routes.get("/_mock")
@routes.get("/agents/<agent_id>/_mock/", strict_slashes=False)
def page_of(agent_id: str | None = None) -> Response:
    page_url = current_context().base(request.environ).url + "_mock/"
    return Response(status=302, headers={"Location": page_url + (f"#{quote(agent_id)}" if agent_id else "")})
