"""What answers a request under an agent's base URL."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module

from msgspec.structs import replace

from mockagent.agent.agent import Agent
from mockagent.agent.call.call import Call, Payload
from mockagent.agent.call.variables import AnsweredMessage, call_variable, scope_for
from mockagent.agent.handlers import HandlerContext, Page
from mockagent.bindings import http
from mockagent.bindings.http import Upgrade
from mockagent.protocol import errors, wire
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.http import Document, Outgoing
from mockagent.protocol.operations import GET_CARD, GET_TOKEN
from mockagent.scenario.schema import Route
from mockagent.scenario.scripted import scripted_document
from mockagent.web import discovery

Serve = Callable[[Agent, Call, bytes], Outgoing | Upgrade | None]

# Last listed first, because HTTP+JSON takes all that lies under its path.
_OTHER_BINDINGS = [name for name, each in reversed(wire.BINDINGS.items()) if each.scheme and name != wire.JSONRPC]


@cache
def _serve_function(name: str) -> Serve:
    """The function `serve` of a binding, whose module is imported at its first use."""
    module = import_module(f"mockagent.bindings.{wire.BINDINGS[name].module}")
    serve: Serve = module.serve
    return serve


def dispatch(agent: Agent, call: Call, body: bytes) -> Outgoing | Upgrade:
    """A JSON-RPC POST comes first, then routes, then the agent's own pages, and then the other bindings."""
    if call.http.method == "POST":
        reply = _offer_to_bindings([wire.JSONRPC], agent, call, body)
        if reply:
            return reply
    page, operation = _find_page(agent, call, body)
    if page:
        return _serve_page(page, operation, agent, call, body)
    reply = _offer_to_bindings(_OTHER_BINDINGS, agent, call, body)
    if reply:
        return reply
    return _serve_page(_not_found, None, agent, call, body)


def _offer_to_bindings(names: list[str], agent: Agent, call: Call, body: bytes) -> Outgoing | Upgrade | None:
    """The reply of the first that takes the request as its own."""
    for name in names:
        serve = _serve_function(name)
        if reply := serve(agent, call, body):
            return reply
    return None


def _serve_page(page: Page, operation: str | None, agent: Agent, call: Call, body: bytes) -> Outgoing:
    version = None
    if operation == GET_CARD:
        version = wire.major_minor(call.stated_version) or None
    call = replace(call, operation=operation, version=version, payload=Payload(sent=http.as_text(body)))
    return agent.handle(call, page).over_http(http.PageCodec(call))


def _find_page(agent: Agent, call: Call, body: bytes) -> tuple[Page | None, str | None]:
    """The page at this path, and the name that the journal gives its operation."""
    behaviour = agent.behaviour
    is_read = call.http.method in ("GET", "HEAD")
    card_paths = (*behaviour.scenario.discovery.card_paths, *wire.WELL_KNOWN_PATHS)
    is_card = is_read and call.http.path in card_paths
    if route := behaviour.routes.get(call.http.path):
        operation = GET_CARD if is_card else None
        return partial(_scripted_page, route), operation
    if is_card:
        return discovery.card, GET_CARD

    path = call.http.path.rstrip("/")
    if is_read and path in discovery.PAGES:
        return discovery.PAGES[path], None
    if field := behaviour.oauth_paths.get(path):
        from mockagent.web import oauth  # few scenarios need it, so a start does not wait for it

        endpoint = oauth.BY_CARD_FIELD[field]
        operation = GET_TOKEN if endpoint is oauth.token else None
        return partial(endpoint, body), operation
    return None, None


def _scripted_page(route: Route, context: HandlerContext) -> Document:
    turn = AnsweredMessage(call=call_variable(context.call))
    scope = scope_for(context.call.http.base, context.state.seeded.fake, turn)
    return scripted_document(route, scope)


def _not_found(context: HandlerContext) -> Document:
    request = context.call.http
    card_paths = context.behaviour.scenario.discovery.card_paths
    hint = ""
    if card_paths:
        hint = f" Its card is at {request.base.url}{card_paths[0][1:]}."
    if request.path.rstrip("/") in context.behaviour.interfaces[wire.JSONRPC]:
        raise errors.method_not_allowed(request.method, ["POST"], hint)
    message = f"This agent does not answer {request.method} {quote(request.path)}.{hint}"
    raise A2AError(errors.METHOD_NOT_FOUND, message)
