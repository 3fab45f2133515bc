"""Which binding a request under an agent's base URL goes to. The scenario decides, so Flask cannot."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from flask import Response

from mockagent.agent.agent import Agent
from mockagent.agent.request.call import Call
from mockagent.agent.request.exchange import Exchange
from mockagent.agent.scripted import Document, scripted_document
from mockagent.bindings import http
from mockagent.bindings.http import Reply
from mockagent.lazy import LazyModule
from mockagent.protocol import errors, wire
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.operations import GET_CARD, GET_TOKEN
from mockagent.web import discovery

if TYPE_CHECKING:
    from mockagent.bindings import jsonrpc, rest, websocket
    from mockagent.web import oauth
else:
    jsonrpc = LazyModule("mockagent.bindings.jsonrpc")
    oauth = LazyModule("mockagent.web.oauth")
    rest = LazyModule("mockagent.bindings.rest")
    websocket = LazyModule("mockagent.bindings.websocket")

Page = Callable[[Exchange, bytes], Document]


def dispatch(agent: Agent, call: Call, body: bytes) -> Reply | Response:
    behaviour = agent.current.behaviour
    interfaces, path = behaviour.interfaces, call.path.rstrip("/")
    if call.method == "POST" and path in interfaces[wire.JSONRPC]:
        call.interface = path
        return jsonrpc.serve(agent, call, body)
    is_card = call.method in ("GET", "HEAD") and call.path in (
        *behaviour.scenario.discovery.card_paths,
        *wire.WELL_KNOWN_PATHS,
    )
    if route := behaviour.routes.get(call.path):
        call.operation = GET_CARD if is_card else None
        return _serve_page(agent, call, body, lambda exchange, _: scripted_document(route, exchange.scope()))
    if is_card:
        return discovery.serve(agent, call)
    if call.method in ("GET", "HEAD") and path in discovery.PAGES:
        return _serve_page(agent, call, body, discovery.PAGES[path])
    if path in interfaces[wire.WEBSOCKET]:
        return websocket.serve(agent, call)
    if field := behaviour.oauth_paths.get(path):
        page = oauth.BY_CARD_FIELD[field]
        call.operation = GET_TOKEN if page is oauth.token else None
        return _serve_page(agent, call, body, page)
    for prefix in sorted(interfaces[wire.REST], key=len, reverse=True):
        call.interface = prefix
        if path.startswith(prefix + "/") and (reply := rest.serve(agent, call, body, path.removeprefix(prefix))):
            return reply
    return _serve_page(agent, call, body, _not_found)


def _serve_page(agent: Agent, call: Call, body: bytes, page: Page) -> Reply:
    call.sent = http.as_text(body)
    return http.document_reply(Exchange(agent, call).run(lambda exchange: page(exchange, body)))


def _not_found(exchange: Exchange, body: bytes) -> Document:
    call, paths = exchange.call, exchange.behaviour.scenario.discovery.card_paths
    hint = f" Its card is at {call.base.url}{paths[0][1:]}." if paths else ""
    raise A2AError(errors.METHOD_NOT_FOUND, f"This agent does not answer {call.method} {quote(call.path)}.{hint}")
