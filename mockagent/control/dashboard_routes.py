"""The dashboard's files. They hold no data, so they need no token: the page asks for one."""

from pathlib import Path
from urllib.parse import quote

from flask import Blueprint, Response, send_from_directory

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


@routes.get("/agents/<agent_id>/_mock/")
def page_of(agent_id: str) -> Response:
    return Response(status=302, headers={"Location": f"../../../_mock/#{quote(agent_id)}"})
