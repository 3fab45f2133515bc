"""What answers a request under an agent's base URL."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module

from msgspec.structs import replace

from mockagent.agent.agent import Agent
from mockagent.agent.call.call import Call, Payload
from mockagent.agent.call.variables import Turn, call_variable, scope_for
from mockagent.agent.handlers import HandlerContext, Page
from mockagent.bindings import http
from mockagent.bindings.http import Upgrade
from mockagent.protocol import errors, wire
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.http import Document, Outgoing
from mockagent.protocol.operations import GET_CARD, GET_TOKEN
from mockagent.scenario.schema import Route
from mockagent.scenario.scripted import scripted_document
from mockagent.web import discovery, oauth

Serve = Callable[[Agent, Call, bytes], Outgoing | Upgrade | None]

# Last listed first, because HTTP+JSON takes all that lies under its path.
_OTHER_BINDINGS = [name for name, each in reversed(wire.BINDINGS.items()) if each.scheme and name != wire.JSONRPC]


@cache
def _binding(name: str) -> Serve:
    serve: Serve = import_module(f"mockagent.bindings.{wire.BINDINGS[name].module}").serve
    return serve


def dispatch(agent: Agent, call: Call, body: bytes) -> Outgoing | Upgrade:
    """A JSON-RPC POST comes first, then routes, then the agent's own pages, and then the other bindings."""
    if call.http.method == "POST" and (reply := _binding(wire.JSONRPC)(agent, call, body)):
        return reply
    page, operation = _page(agent, call, body)
    if page is None:
        for name in _OTHER_BINDINGS:
            if reply := _binding(name)(agent, call, body):
                return reply
    version = (wire.major_minor(call.stated_version) or None) if operation == GET_CARD else None
    call = replace(call, operation=operation, version=version, payload=Payload(sent=http.as_text(body)))
    return agent.handle(call, page or _not_found).over_http(http.PageCodec(call))


def _page(agent: Agent, call: Call, body: bytes) -> tuple[Page | None, str | None]:
    """The page at this path, and the name that the journal gives its operation."""
    behaviour, path, reads = agent.behaviour, call.http.path.rstrip("/"), call.http.method in ("GET", "HEAD")
    is_card = reads and call.http.path in (*behaviour.scenario.discovery.card_paths, *wire.WELL_KNOWN_PATHS)
    if route := behaviour.routes.get(call.http.path):
        return partial(_route, route), GET_CARD if is_card else None
    if is_card:
        return discovery.card, GET_CARD
    if reads and path in discovery.PAGES:
        return discovery.PAGES[path], None
    if field := behaviour.oauth_paths.get(path):
        page = oauth.BY_CARD_FIELD[field]
        return partial(page, body), GET_TOKEN if page is oauth.token else None
    return None, None


def _route(route: Route, context: HandlerContext) -> Document:
    return scripted_document(
        route, scope_for(context.call.http.base, context.state.seeded.fake, Turn(call=call_variable(context.call)))
    )


def _not_found(context: HandlerContext) -> Document:
    call, paths = context.call, context.behaviour.scenario.discovery.card_paths
    hint = f" Its card is at {call.http.base.url}{paths[0][1:]}." if paths else ""
    if call.http.path.rstrip("/") in context.behaviour.interfaces[wire.JSONRPC]:
        raise errors.method_not_allowed(call.http.method, ["POST"], hint)
    raise A2AError(
        errors.METHOD_NOT_FOUND, f"This agent does not answer {call.http.method} {quote(call.http.path)}.{hint}"
    )
