"""Standing between a client and a real agent, and keeping what passes."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import urllib3
from msgspec.structs import replace

from mockagent import realtime
from mockagent.agent.journal.report import printable
from mockagent.clone.pools import pool_for, proxy_advice
from mockagent.errors import Dropped
from mockagent.limits import MIB, Limits
from mockagent.masking import Masker
from mockagent.protocol import dialects, operations, wire
from mockagent.protocol.any_card import interfaces_in
from mockagent.protocol.http import Headers, Outgoing
from mockagent.protocol.jsontext import Json, as_object, dumps, fold, loads
from mockagent.record.calls import card_base
from mockagent.record.recorded import MOST_BYTES, Ending, Recorded, decoded, headers_from
from mockagent.server.listener import Listener
from mockagent.server.response import VerbatimResponse
from mockagent.web.environ import CONNECTION_KEY, RAW_TARGET_KEY, Environ, headers_of
from mockagent.webhooks.guard import is_loopback

_OF_ONE_HOP = {"connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "content-length", "date"}
_OF_ONE_HOP |= {"proxy-connection", "proxy-authorization", "proxy-authenticate", "proxy-authentication-info"}
_FOR_ANY_HOST = ("accept", "user-agent", wire.VERSION_KEY)
"""What a request for the card keeps when it is redirected to another host."""
_MOST_REDIRECTS = 5
_AS_A_PROXY_REFUSES = (403, 407, 502)
# It must see each card in full, and each body as it is.
_NOT_FORWARDED = _OF_ONE_HOP | {"host", "expect", "accept-encoding", "if-none-match", "if-modified-since"}
_ELSEWHERE = "/_interface/"
_CARD_REQUESTS = [
    method for method, each in dialects.BY_METHOD.items() if each.methods[method] == operations.GET_EXTENDED_CARD
]


class Proxy:
    """It listens on loopback, and forwards only to the agent's base URL and to the interfaces of its card."""

    def __init__(
        self,
        agent_url: str,
        port: int,
        say: Callable[[str], object],
        log: Callable[[str], object] | None,
    ) -> None:
        """Raises ValueError for a bad URL, and OSError for a port that is taken."""
        parts = urlsplit(agent_url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or "@" in parts.netloc:
            raise ValueError("give the agent's base URL, such as https://agent.example/, with no user or password")
        bare_url = parts._replace(query="", fragment="").geturl()
        if base := card_base(agent_url):
            bare_url = base.rstrip("/")
        self._given = bare_url
        self.agent_url = bare_url.rstrip("/")
        self._query = parts.query
        self.exchanges: list[Recorded] = []
        self.remarks: list[str] = []
        self._say = say
        self._log = log
        self._targets = [self.agent_url]
        self._room = MOST_BYTES
        self._lock = threading.Lock()
        self._pools: dict[str, urllib3.PoolManager] = {}
        self._listener = Listener(self._app, "127.0.0.1", port, Limits())
        self.url = self._listener.url

    def close(self) -> None:
        """A reply that is still coming is kept as far as it came."""
        self._listener.hang_up()
        with self._lock:
            self.exchanges = [replace(each, body=bytes(each.body)) for each in self.exchanges]
        for pool in list(self._pools.values()):
            pool.clear()

    @property
    def is_cut(self) -> bool:
        """Whether some traffic was passed on, and not kept."""
        return self._room < 0

    def _remark(self, text: str) -> None:
        if text not in self.remarks:
            self.remarks.append(text)
            self._say(text)

    def _app(self, environ: Environ, start_response: Any) -> Iterable[bytes]:
        environ[CONNECTION_KEY].before_waiting()
        reply = self._answer(environ)
        if self._log:
            line = f"{environ['REQUEST_METHOD']} {environ['PATH_INFO']} -> {reply.status}"
            self._log(printable(Masker().mask(line), 300))
        return VerbatimResponse(reply, [])(environ, start_response)

    def _upstream(self, target: str) -> str | None:
        path = target.partition("?")[0]
        if not path.startswith("/") or ".." in re.split(r"[/\\;]", unquote(path)):
            return None
        if found := re.fullmatch(rf"{_ELSEWHERE}(\d{{1,3}})([/?].*)?", target):
            number = int(found[1])
            if number >= len(self._targets):
                return None
            return self._targets[number] + (found[2] or "")
        url = self.agent_url + path
        if path == "/":
            url = self._given
        query = target.partition("?")[2] or self._query
        if query:
            url += f"?{query}"
        return url

    def _own(self, url: str) -> str | None:
        """The proxy's URL for one that it forwards to."""
        root = self.url.removesuffix("/")
        for number, target in enumerate(self._targets):
            if not url.startswith(target):
                continue
            rest = url.removeprefix(target)
            if rest and not rest.startswith(("/", "?")):
                continue
            if number == 0 and self._is_reached_from_root(rest.partition("?")[0]):
                return root + rest
            return f"{root}{_ELSEWHERE}{number}{rest}"
        return None

    def _is_reached_from_root(self, path: str) -> bool:
        """A closing slash can matter to the agent, and the proxy's root stands for the URL as it was given."""
        if len(path) > 1 or not urlsplit(self.agent_url).path:
            return True
        return self.agent_url + path == self._given

    def _answer(self, environ: Environ) -> Outgoing:
        headers = headers_of(environ)
        url = self._upstream(environ[RAW_TARGET_KEY])
        host = re.sub(r":\d+$", "", headers.get("host", "localhost"))
        if url is None or not is_loopback(host):
            return _refusal(403, "the recorder forwards only to the agent that was named, and to its card's interfaces")
        withheld = _NOT_FORWARDED | _named_as_of_one_hop(headers)
        sent = {name: value for name, value in headers.items() if name not in withheld}
        method = environ["REQUEST_METHOD"]
        body = environ["wsgi.input"].read()
        exchange = Recorded(
            method=method,
            url=url,
            request_headers=sent,
            request_body=body,
            body=bytearray(),
            ending=Ending.OPEN,
            began=realtime.monotonic(),
        )
        if self._has_room(len(body)):
            self.exchanges.append(exchange)
        try:
            response = self._forward(exchange)
        except urllib3.exceptions.HTTPError as error:
            exchange.ending = Ending.BROKEN
            if isinstance(error, urllib3.exceptions.ProtocolError):  # the client meets what the agent did
                return Outgoing(502, [], _reset())
            problem = f"the agent at {urlsplit(url).netloc} gave no reply: {error}.{proxy_advice(url)}"
            return _refusal(502, Masker().mask(problem))
        exchange.headers = headers_from(response.headers.items())
        exchange.status = response.status
        if response.status in _AS_A_PROXY_REFUSES and (advice := proxy_advice(url)):
            self._remark(f"A request got HTTP {response.status}.{advice}")
        kept = self._reply_headers(url, response)
        pieces = self._passing(response, exchange)
        if _asks_for_card(exchange) and response.status == 200:
            return self._card_reply(exchange, kept, pieces)
        return Outgoing(response.status, kept, pieces, close=response.close)

    def _forward(self, exchange: Recorded) -> urllib3.BaseHTTPResponse:
        """It follows a card's redirects itself, since the client would leave the recorder."""
        url = exchange.url
        headers = exchange.request_headers
        response = self._request(exchange.method, url, headers, exchange.request_body)
        for _ in range(_MOST_REDIRECTS):
            location = response.get_redirect_location()
            if not location or exchange.method != "GET" or not card_base(exchange.url):
                break
            response.close()
            url = urljoin(url, location)
            if urlsplit(url)[:2] != urlsplit(exchange.url)[:2]:
                headers = {name: value for name, value in headers.items() if name in _FOR_ANY_HOST}
            response = self._request("GET", url, headers, b"")
        return response

    def _request(self, method: str, url: str, headers: dict[str, str], body: bytes) -> urllib3.BaseHTTPResponse:
        origin = "://".join(urlsplit(url)[:2])
        with self._lock:
            if origin not in self._pools:
                timeout = urllib3.Timeout(connect=15, read=None)
                self._pools[origin] = pool_for(url, maxsize=16, retries=False, timeout=timeout)
        return self._pools[origin].request(
            method, url, body or None, headers=headers, redirect=False, preload_content=False, decode_content=False
        )

    def _reply_headers(self, url: str, response: urllib3.BaseHTTPResponse) -> Headers:
        withheld = _OF_ONE_HOP | _named_as_of_one_hop(response.headers)
        kept = []
        for name, value in response.headers.items():
            if name.lower() == "location":
                kept.append((name, self._moved(url, value)))
            elif name.lower() not in withheld:
                kept.append((name, value))
        return kept

    def _moved(self, url: str, location: str) -> str:
        destination = urljoin(url, location)
        own = self._own(destination)
        if own is None:
            self._remark("The agent redirected to another place, which is not recorded. Record that URL in its stead.")
            return destination
        return own

    def _has_room(self, size: int) -> bool:
        with self._lock:
            self._room -= size
        if self._room < 0:
            self._remark(f"The recording reached {MOST_BYTES // MIB} MiB. Later traffic was passed on, and not kept.")
        return self._room >= 0

    def _passing(self, response: urllib3.BaseHTTPResponse, exchange: Recorded) -> Iterator[bytes]:
        yield b""  # the headers go out before the first event has come
        try:
            while piece := response.read1(65536):
                if self._has_room(len(piece)):
                    exchange.body += piece
                    exchange.arrivals.append((len(exchange.body), realtime.monotonic()))
                if response.length_remaining == 0:  # the client may leave as soon as it has this piece
                    exchange.ending = Ending.WHOLE
                yield piece
        except (urllib3.exceptions.HTTPError, OSError):
            exchange.ending = Ending.BROKEN
            raise Dropped("cut") from None
        exchange.ending = Ending.WHOLE

    def _card_reply(self, exchange: Recorded, headers: Headers, pieces: Iterator[bytes]) -> Outgoing:
        try:
            body = b"".join(pieces)
        except Dropped:
            return _refusal(502, "the agent's connection broke in the middle of its card")
        with suppress(ValueError):
            document = as_object(loads(decoded(body, exchange.headers), Limits().json_depth))
            card = as_object(document.get("result")) or document
            self._point_here(card)
            if document:
                body = dumps(document)
                headers = [(name, value) for name, value in headers if name.lower() not in ("etag", "content-encoding")]
        return Outgoing(200, headers, body)

    def _point_here(self, card: Json) -> None:
        """An interface that cannot be recorded is taken out, so that the client stays on the proxy."""
        usable: list[Json] = []
        unusable: list[Json] = []
        for holder, stated in interfaces_in(card):
            url = urljoin(self.agent_url + "/", stated["url"])
            binding = wire.BINDINGS.get(stated["protocolBinding"])
            if binding is None or wire.Can.HTTP not in binding.can or not url.startswith(("http://", "https://")):
                name = printable(stated["protocolBinding"], 80)
                self._remark(f"The card's {name} interface cannot be recorded, and is hidden from the client.")
                unusable.append(holder)
                continue
            with self._lock:
                if self._own(url) is None:
                    self._targets.append(url.partition("?")[0].rstrip("/"))
            own_url = self._own(url)
            for key in holder:
                if fold(key) == "url":
                    holder[key] = own_url
            usable.append({"url": own_url, "preferredTransport": stated["protocolBinding"]})
        for key, value in card.items():
            if fold(key).endswith("interfaces") and isinstance(value, list):
                card[key] = [each for each in value if not _is_among(each, unusable)]
        if usable and _is_among(card, unusable):
            card.update(usable[0])
        if card.get("signatures"):
            self._remark("The card's signature does not verify behind the recorder, because its URLs are changed.")


def _named_as_of_one_hop(headers: Mapping[str, str]) -> set[str]:
    """RFC 9110, 7.6.1."""
    return {name.strip().lower() for name in headers.get("connection", "").split(",")}


def _reset() -> Iterator[bytes]:
    yield from ()
    raise Dropped("reset")


def _is_among(value: object, holders: list[Json]) -> bool:
    return any(value is each for each in holders)


def _asks_for_card(exchange: Recorded) -> bool:
    path = urlsplit(exchange.url).path
    if exchange.method == "GET":
        extended_paths = tuple(each.extended_card_path for each in dialects.DIALECTS)
        return bool(card_base(exchange.url)) or path.endswith(extended_paths)
    if len(exchange.request_body) >= 1000:
        return False
    return any(f'"{name}"'.encode() in exchange.request_body for name in _CARD_REQUESTS)


def _refusal(status: int, message: str) -> Outgoing:
    return Outgoing(status, [("Content-Type", wire.JSON)], dumps({"error": {"message": message}}) + b"\n")
