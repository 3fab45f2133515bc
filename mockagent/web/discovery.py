"""What an agent publishes about itself: its card with HTTP caching (section 8.6), its keys and llms.txt."""

import re

from mockagent.agent.auth.schemes import Credentials
from mockagent.agent.card import llms_txt, signing
from mockagent.agent.card.publisher import as_served
from mockagent.agent.handlers import HandlerContext
from mockagent.protocol import errors, wire
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import Document, json_document
from mockagent.protocol.jsontext import loads
from mockagent.protocol.times import http_date, read_http_date


def card(context: HandlerContext) -> Document:
    call, discovery, freshness = context.call, context.behaviour.scenario.discovery, context.freshness
    if call.http.path not in discovery.card_paths:
        raise A2AError(errors.METHOD_NOT_FOUND, f"This scenario serves no card at {call.http.path}.")
    _check_access(context)
    served = context.publisher.served(call.http.base)
    honest = loads(served.body)
    if (sent := context.as_sent(honest)) is not honest:
        served = as_served(sent)
        freshness.changed(seconds_ahead=1)  # no date can vouch for a card that a fault made
    headers = {
        "Cache-Control": f"{'private, ' * discovery.auth}max-age={discovery.max_age}",
        "ETag": served.etag,
        "Vary": "Origin",  # or a browser would reuse a copy that has no CORS headers
        "Last-Modified": http_date(freshness.fetched(call.http.base)),
    }
    if "if-none-match" in call.http.headers:  # it overrides If-Modified-Since (RFC 9110, 13.1.3)
        # The comparison is weak, and some clients leave the quotes out.
        is_current = not {"*", served.etag.strip('"')}.isdisjoint(
            re.split(r'[\s,"]+', call.http.headers["if-none-match"])
        )
    else:
        is_current = (read_http_date(call.http.headers.get("if-modified-since", "")) or 0) >= freshness.valid_from
    if is_current:
        return Document(304, headers, b"", card=served.body)
    return Document(200, {"Content-Type": wire.JSON, **headers}, served.body, is_json=True, card=served.body)


def _check_access(context: HandlerContext) -> None:
    if context.behaviour.scenario.discovery.auth:
        Credentials(context.call, context.behaviour, context.state.tokens).require()


def _key_set(context: HandlerContext) -> Document:
    return json_document(200, signing.key_set() if context.behaviour.has_keys else {"keys": []})


def _llms_txt(context: HandlerContext) -> Document:
    _check_access(context)
    text = llms_txt.write(context.behaviour, context.call.http.base, context.dependencies.limits)
    return Document(200, {"Content-Type": "text/plain; charset=utf-8"}, text.encode())


PAGES = {signing.KEY_SET_PATH: _key_set, llms_txt.PATH: _llms_txt}
