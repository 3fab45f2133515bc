"""What an agent publishes about itself: its card with HTTP caching (section 8.6), its keys and llms.txt."""

import re
from collections.abc import Mapping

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
    call = context.call
    discovery = context.behaviour.scenario.discovery
    freshness = context.freshness
    if call.http.path not in discovery.card_paths:
        raise A2AError(errors.METHOD_NOT_FOUND, f"This scenario serves no card at {call.http.path}.")
    _require_access(context)

    served = context.publisher.served(call.http.base)
    original = loads(served.body)
    after_faults = context.as_sent(original)
    if after_faults is not original:
        served = as_served(after_faults)
        freshness.changed(seconds_ahead=1)  # a date cannot show that a card made by a fault is unchanged

    cache_control = f"max-age={discovery.max_age}"
    if discovery.auth:
        cache_control = f"private, {cache_control}"
    headers = {
        "Cache-Control": cache_control,
        "ETag": served.etag,
        "Vary": "Origin",  # or a browser would reuse a copy that has no CORS headers
        "Last-Modified": http_date(freshness.fetched(call.http.base)),
    }
    if _has_current_copy(call.http.headers, served.etag, freshness.valid_from):
        return Document(304, headers, b"", card=served.body)
    return Document(200, {"Content-Type": wire.JSON, **headers}, served.body, is_json=True, card=served.body)


def _has_current_copy(request_headers: Mapping[str, str], etag: str, valid_from: float) -> bool:
    if "if-none-match" in request_headers:  # it overrides If-Modified-Since (RFC 9110, 13.1.3)
        # The comparison is weak, and some clients leave the quotes out.
        tags = re.split(r'[\s,"]+', request_headers["if-none-match"])
        return "*" in tags or etag.strip('"') in tags
    copied_at = read_http_date(request_headers.get("if-modified-since", "")) or 0
    return copied_at >= valid_from


def _require_access(context: HandlerContext) -> None:
    if context.behaviour.scenario.discovery.auth:
        Credentials(context.call, context.behaviour, context.state.tokens).require()


def _key_set(context: HandlerContext) -> Document:
    if context.behaviour.has_keys:
        return json_document(200, signing.key_set())
    return json_document(200, {"keys": []})


def _llms_txt(context: HandlerContext) -> Document:
    _require_access(context)
    text = llms_txt.write(context.behaviour, context.call.http.base, context.dependencies.limits)
    return Document(200, {"Content-Type": "text/plain; charset=utf-8"}, text.encode())


PAGES = {signing.KEY_SET_PATH: _key_set, llms_txt.PATH: _llms_txt}
