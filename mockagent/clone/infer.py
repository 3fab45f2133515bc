"""Inferring how an agent behaves from its card. Each guess leaves a remark, by scenario key."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any
from urllib.parse import unquote, urlsplit

from mockagent.clone.fetch import FoundCard
from mockagent.protocol import card as fields
from mockagent.protocol import dialects, media, wire
from mockagent.protocol.any_card import interfaces_in, understand
from mockagent.protocol.jsontext import Json, as_object, field_of, fold, present
from mockagent.protocol.operations import CAPABILITIES
from mockagent.scenario import templates
from mockagent.scenario.cards import BASE_URL, OAUTH_PATHS
from mockagent.scenario.consistency import SCHEME_NEEDS, is_reserved

_ENDPOINT_KEY = re.compile(r"(endpoints?|interfaces)$|^(base|api|rpc|service|endpoint|server|agent)ur[li]$")
_LINKS = ("protocolBinding", "protocol_binding", "transport", "description")
_URL = re.compile(r"""(?i)((?:http|ws)s?://[^/?#\s"']+/?)""")
_USABLE_PATH = re.compile(r"(/(?!\.\.?(/|$))[\w.~@:+%=,;!$&()-]+)*/?", re.ASCII)
_PAGES = ("documentationurl", "iconurl", "uri", "protocolbinding")
"""The keys of links for people, and of names that only look like links."""
_DEAD_PATH = "/not-served"
_OAUTH_FIELDS = {fold(key): path for key, path in OAUTH_PATHS.items()}


class _OwnTemplate(str):
    """A template of the clone's own, as opposed to the card's text."""


def _at(path: str, real_url: str = "") -> _OwnTemplate:
    return _OwnTemplate(BASE_URL + path[1:] + _query_of(real_url))


def _query_of(url: str) -> str:
    query = url.partition("#")[0].partition("?")[2]
    if not query:
        return ""
    return templates.escape("?" + query)


def _url_at_mock(binding: str, path: str | None, real_url: str) -> _OwnTemplate:
    """Only gRPC has no path."""
    if path is None:
        return _OwnTemplate("{{ base.grpc }}")
    if binding == wire.WEBSOCKET:
        return _OwnTemplate("{{ base.url | replace('http', 'ws', 1) }}" + path[1:] + _query_of(real_url))
    return _at(path, real_url)


def _show(value: object) -> str:
    return ascii(str(value)[:60])


class Inference:
    def __init__(self, found: FoundCard) -> None:
        self.remarks: dict[str, list[str]] = defaultdict(list)
        self.warnings: list[str] = []
        """About the URLs with which a client would meet no mock."""
        self._found = found
        self._served = copy.deepcopy(found.card)
        self._read = understand(found.card)
        self._versions: list[str] = []
        self._is_older = False
        interfaces = self._interfaces()
        card = self._card()
        self.scenario = present(
            description=f"Stands in for {self._read.get('name', 'an agent')}.",
            versions=self._versions,
            interfaces=interfaces,
            card=card,
            extendedCard=self._extended_card(card),
            discovery=self._discovery(interfaces),
            realOauthPaths=self._real_oauth_paths(),
        )

    def _real_oauth_paths(self) -> dict[str, str] | None:
        paths = _oauth_paths_in(field_of(self._found.card, "securitySchemes"))
        if paths:
            self._remark("realOauthPaths", "The mock has endpoints of its own. `mockagent diff` tells if these move.")
        return paths or None

    def _remark(self, key: str, text: str) -> None:
        if text not in self.remarks[key]:
            self.remarks[key].append(text)

    def _interfaces(self) -> list[Json]:
        interfaces: list[Json] = []
        for holder, stated in interfaces_in(self._served):
            binding = stated["protocolBinding"]
            version = self._version(holder, stated["protocolVersion"])
            url = _at(_DEAD_PATH)
            if not field_of(holder, "protocolBinding", "transport", "preferredTransport"):
                self._remark("interfaces", "Guess: an endpoint names no binding, so it is taken as JSON-RPC.")
            if version not in dialects.SPOKEN_OVER.get(binding, ()):
                self._remark("interfaces", f"{_show(binding)} is not served for {version}, so its URL gives 404.")
            elif binding == wire.GRPC and not (find_spec("grpc") and find_spec("a2a")):
                self._remark("interfaces", "gRPC is not served. Install the grpc extra, and clone again.")
            else:
                path = None
                if binding != wire.GRPC:
                    path = self._path(stated["url"], binding)
                url = _url_at_mock(binding, path, stated["url"])
                interface = present(binding=binding, path=path, tenant=stated.get("tenant"))
                if interface not in interfaces:
                    interfaces.append(interface)
                if version not in self._versions:
                    self._versions.append(version)
            for key in holder:
                if fold(key) == "url":
                    holder[key] = url
        if not interfaces:
            return [self._guess_interface()]
        return interfaces

    def _guess_interface(self) -> Json:
        self._remark("interfaces", "Guess: the card has no endpoint that can be served, so JSON-RPC is at the base.")
        if field_of(self._served, "supportedInterfaces") is None:
            self._versions = [dialects.UNSTATED.version]
        else:
            self._versions = [dialects.CURRENT.version]
        return {"binding": wire.JSONRPC}

    def _version(self, holder: Json, stated: str) -> str:
        version = dialects.nearest(stated)
        predates_header = not dialects.BY_VERSION[version].is_stated
        states_version = field_of(holder, "protocolVersion") or field_of(self._served, "protocolVersion")
        if predates_header and (stated != version or not states_version):
            self._is_older = True
        if not states_version:
            self._remark("versions", f"Guess: an endpoint states no version. By the card's shape it is {version}.")
        elif stated != version:
            self._remark(
                "versions", f"Guess: the card says {_show(stated)}, and {version} is the nearest that is served."
            )
        return version

    def _path(self, url: str, binding: str) -> str:
        """The real path is kept, because clients that ignore it are a known failure."""
        path = _path_of(url)
        if not path or not _USABLE_PATH.fullmatch(path):
            self._remark("interfaces", f"Guess: an endpoint has no usable URL, so {binding} is at its default path.")
            return wire.BINDINGS[binding].default_path
        if is_reserved(unquote(path).rstrip("/")):
            return "/cloned" + path
        return path

    def _card(self) -> Json:
        read = self._read
        self._remark("card", "What the mock enforces, as read from the card.")
        capabilities = {each.flag: read["capabilities"].get(each.flag) for each in CAPABILITIES}
        if absent := [flag for flag, value in capabilities.items() if value is None]:
            self._remark("card", f"Guess: not declared, so refused: {', '.join(absent)}.")
        extensions = [{"uri": uri, "required": required} for uri, required in fields.extensions_of(read).items()]
        schemes = {}
        for name, stated in read.get("securitySchemes", {}).items():
            if scheme := self._scheme(name, stated):
                schemes[name] = scheme
        skills = [
            present(
                id=skill.get("id") or skill.get("name") or f"skill-{number}",
                inputModes=self._modes(skill.get("inputModes")),
                outputModes=self._modes(skill.get("outputModes")),
            )
            for number, skill in enumerate(read.get("skills", []), 1)
        ]
        modes = {key: self._modes(read.get(key)) for key in ("defaultInputModes", "defaultOutputModes")}
        if None in modes.values():
            self._remark(
                "card", f"Guess: where the card gives no default modes, they are {' and '.join(media.DEFAULT_MODES)}."
            )
        return present(
            name=read.get("name"),
            description=read.get("description"),
            capabilities=present(**capabilities, extensions=extensions or None),
            **modes,
            skills=skills or None,
            securitySchemes=schemes or None,
            securityRequirements=self._requirements(schemes),
        )

    def _modes(self, stated: list[str] | None) -> list[str] | None:
        modes = []
        for mode in stated or ():
            guess = _media_type_for(mode)
            if guess != mode:
                self._remark("card", f"Guess: the mode {_show(mode)} is no media type, and is taken as {guess}.")
            modes.append(guess)
        return list(dict.fromkeys(modes)) or None

    def _scheme(self, name: str, scheme: Json) -> Json | None:
        kind, settings = fields.scheme_parts(scheme)
        if not kind or not all(settings.get(key) for key in SCHEME_NEEDS.get(kind, ())):
            self._remark("card", f"Guess: the security scheme {_show(name)} is incomplete, so it is not enforced.")
            return None
        if kind in (fields.OAUTH2, fields.OPENID):
            self._remark("card", f"Guess: tokens for {_show(name)} come from the mock.")
        if kind == fields.OAUTH2:
            scopes: dict[str, str] = {}
            for flow in settings.get("flows", {}).values():
                scopes |= dict.fromkeys(flow.get("scopes", {}), "")
            return {kind: {"flows": {"clientCredentials": {"scopes": scopes}}}}
        return {kind: {key: settings[key] for key in SCHEME_NEEDS.get(kind, ())}}

    def _requirements(self, schemes: Json) -> list[Json] | None:
        ways = fields.requirements_of(self._read)
        if field_of(self._served, "authentication") and not field_of(self._served, "securitySchemes"):
            context = " or ".join(map(_show, schemes)) or "no credentials"
            self._remark("card", f"Guess: the old `authentication` field means {context}.")
        if schemes and not ways:
            self._remark("card", "Guess: the card declares schemes but requires none, so anyone gets in.")
        requirements = []
        for way in ways:
            usable = {}
            for name, scopes in way.items():
                if name in schemes:
                    usable[name] = {"list": scopes}
                else:
                    self._remark("card", f"Guess: the requirement {_show(name)} has no usable scheme, and is skipped.")
            requirements.append({"schemes": usable})
        return requirements or None

    def _extended_card(self, card: Json) -> Json | None:
        if not card["capabilities"].get("extendedAgentCard"):
            return None
        self._remark("extendedCard", "Guess: the real extended card is unknown, so it is `card` above.")
        return {}

    def _discovery(self, interfaces: list[Json]) -> Json:
        self._remark("discovery", "The card as it was found, with only its endpoint URLs pointed at the mock.")
        if self._found.wrapper:
            self._remark(
                "discovery", f"Guess: the card is the part of the document under {_show(self._found.wrapper)}."
            )
        if field_of(self._served, "signatures"):
            self._remark("discovery", "Its signatures no longer verify, and their jku still names the real key set.")
        paths = [self._found.path or wire.CARD_PATH]
        if self._found.path is None and self._is_older:
            self._remark("discovery", "Guess: a card this old is also at the old path.")
            paths.append(wire.LEGACY_CARD_PATH)
        pointed = _point_at_mock(self._served)
        self._warn_of_urls(pointed, interfaces)
        self._served = pointed
        verbatim = templates.map_strings(self._served, _as_template)
        return {"paths": paths, "card": verbatim}

    def _warn_of_urls(self, pointed: Json, interfaces: list[Json]) -> None:
        served = {(each.get("path") or "").rstrip("/") for each in interfaces}
        real_texts = dict(_texts_in(self._found.card))
        moved = {place for place, text in _texts_in(pointed) if isinstance(text, _OwnTemplate)}
        interface_urls = {place for place, text in _texts_in(self._served) if isinstance(text, _OwnTemplate)}
        own_hosts = {_host_of(real_texts.get(place, "")) for place in moved} - {""}
        for place, real in real_texts.items():
            if place in interface_urls:  # those have remarks of their own
                continue
            key = fold(place.rpartition(".")[2])
            if place not in moved:
                if _host_of(real) in own_hosts and key not in _PAGES and not place.startswith("provider."):
                    self.warnings.append(
                        f"{_show(place)} still names the real agent's host. Edit it if a client calls it."
                    )
            elif _host_of(real) and key not in _OAUTH_FIELDS and _path_of(real).rstrip("/") not in served:
                advice = "Add it to `interfaces` or `routes` if a client calls it"
                self.warnings.append(f"{_show(place)} points at the mock, which answers 404 there. {advice}.")


def _texts_in(value: Any, place: str = "") -> Iterator[tuple[str, str]]:
    """Each string, after its place."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _texts_in(item, f"{place}.{key}".removeprefix("."))
    elif isinstance(value, list):
        for number, item in enumerate(value):
            yield from _texts_in(item, f"{place}[{number}]")
    elif isinstance(value, str):
        yield place, value


def _host_of(text: str) -> str:
    """Empty unless the text is one URL."""
    found = _URL.match(text)
    return found[0].partition("://")[2].rstrip("/").lower() if found and " " not in text else ""


def _as_template(text: str) -> str:
    if isinstance(text, _OwnTemplate):
        return str(text)
    return templates.escape(text)


def _path_of(url: str) -> str:
    """Empty if the URL has none that can be told."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    if not parts.netloc and not url.startswith("/"):
        return ""
    return parts.path or "/"


def _media_type_for(mode: str) -> str:
    if "/" in mode:
        return mode
    guess = media.essence(mode)
    if "/" in guess or guess == "file":
        return guess
    if guess in ("image", "audio", "video"):
        return f"{guess}/*"
    return "text/*"


def _point_at_mock(value: Any, key: str = "", is_endpoint: bool = False) -> Any:
    """Catches the URLs that a client could call, outside the interfaces that are well formed."""
    if isinstance(value, dict):
        pointed = {}
        for name, item in value.items():
            is_part_of_endpoint = is_endpoint and name not in _LINKS
            holds_endpoints = _holds_endpoints(fold(name), key)
            pointed[name] = _point_at_mock(item, fold(name), holds_endpoints or is_part_of_endpoint)
        return pointed
    if isinstance(value, list):
        return [_point_at_mock(item, key, is_endpoint) for item in value]
    if not isinstance(value, str) or isinstance(value, _OwnTemplate):
        return value
    if key in _OAUTH_FIELDS:
        return _at(_OAUTH_FIELDS[key])
    if is_endpoint and _URL.search(value):
        return _with_base_url(value)
    return value


def _with_base_url(text: str) -> _OwnTemplate:
    """The text around each URL, such as JSON inside a string, stays as it is."""
    template = ""
    for index, piece in enumerate(_URL.split(text)):
        is_url = index % 2 == 1
        if is_url:
            template += BASE_URL
        elif piece:
            template += templates.constant(piece)
    return _OwnTemplate(template)


def _holds_endpoints(key: str, parent: str) -> bool:
    return bool(_ENDPOINT_KEY.search(key)) or (parent, key) in (("skills", "url"), ("authentication", "credentials"))


def _oauth_paths_in(value: Any, names: tuple[str, ...] = ()) -> dict[str, str]:
    """The path of each OAuth2 endpoint, by the names of its scheme, its flow and its field."""
    paths = {}
    for key, item in as_object(value).items():
        if fold(key) in _OAUTH_FIELDS and isinstance(item, str):
            paths[".".join((*names, key))] = _path_of(item) or "/"
        elif fold(key) == "flows" or fold(key).endswith("securityscheme"):  # these differ between the versions
            paths |= _oauth_paths_in(item, names)
        else:
            paths |= _oauth_paths_in(item, (*names, key))
    return paths
