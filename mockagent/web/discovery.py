"""What an agent publishes about itself: its card with HTTP caching (section 8.6), its keys and llms.txt."""

from email.utils import formatdate

from werkzeug.http import parse_etags

from mockagent.agent.agent import Agent
from mockagent.agent.auth import schemes as auth
from mockagent.agent.card import llms_txt, signing
from mockagent.agent.card.publisher import as_served
from mockagent.agent.clock import http_date
from mockagent.agent.request.call import Call
from mockagent.agent.request.exchange import Exchange
from mockagent.agent.scripted import Document
from mockagent.bindings import http
from mockagent.protocol import errors, wire
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import loads
from mockagent.protocol.operations import GET_CARD


def serve(agent: Agent, call: Call) -> http.Reply:
    call.operation = GET_CARD
    call.version = wire.major_minor(call.stated_version) or None
    return http.document_reply(Exchange(agent, call).run(_card))


def _card(exchange: Exchange) -> Document:
    call, discovery = exchange.call, exchange.behaviour.scenario.discovery
    if call.path not in discovery.card_paths:
        raise A2AError(errors.METHOD_NOT_FOUND, f"This scenario serves no card at {call.path}.")
    if discovery.auth:
        auth.require_identity(exchange)
    exchange.agent.card_base = call.base
    card, freshness = exchange.publisher.served(call.base), exchange.agent.freshness
    if exchange.effects.patches:
        card = as_served(exchange.patched(loads(card.body)))
        freshness.changed(exchange.clock.millis() // 1000 + 1)  # no date can vouch for a card that a fault made
    exchange.entry.card, exchange.entry.card_mark = card.body, exchange.behaviour.card_mark
    headers = {
        "Cache-Control": f"{'private, ' * discovery.auth}max-age={discovery.max_age}",
        "ETag": card.etag,
        "Last-Modified": formatdate(freshness.last_modified(exchange.clock.millis() // 1000), usegmt=True),
    }
    if "if-none-match" in call.headers:  # it overrides If-Modified-Since (RFC 9110, 13.1.3)
        is_current = parse_etags(call.headers["if-none-match"]).contains_weak(card.etag.strip('"'))
    else:
        is_current = (http_date(call.headers.get("if-modified-since", "")) or 0) >= freshness.valid_from
    if is_current:
        return Document(304, headers, b"")
    return Document(200, {"Content-Type": wire.JSON, **headers}, card.body, is_json=True)


def _key_set(exchange: Exchange, body: bytes) -> Document:
    return http.json_document(200, signing.key_set() if exchange.behaviour.scenario.discovery.sign else {"keys": []})


def _llms_txt(exchange: Exchange, body: bytes) -> Document:
    if exchange.behaviour.scenario.discovery.auth:
        auth.require_identity(exchange)
    text = llms_txt.write(exchange.behaviour, exchange.call.base, exchange.agent.dependencies.limits)
    return Document(200, {"Content-Type": "text/plain; charset=utf-8"}, text.encode())


PAGES = {signing.KEY_SET_PATH: _key_set, llms_txt.PATH: _llms_txt}
