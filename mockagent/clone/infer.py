"""Inferring how an agent behaves from its card. Each guess leaves a remark, by scenario key."""

import copy
import re
from collections import defaultdict
from importlib.util import find_spec
from typing import Any
from urllib.parse import unquote, urlsplit

from mockagent.clone.fetch import Found
from mockagent.protocol import card as fields
from mockagent.protocol import dialects, media, wire
from mockagent.protocol.any_card import interfaces_in, understand
from mockagent.protocol.jsontext import Json, field_of, fold, present
from mockagent.protocol.operations import CAPABILITIES
from mockagent.scenario import templates
from mockagent.scenario.cards import BASE_URL, OAUTH_PATHS
from mockagent.scenario.consistency import SCHEME_NEEDS, is_reserved

_ENDPOINT_KEY = re.compile(r"(endpoints?|interfaces)$|^(base|api|rpc|service|endpoint|server|agent)ur[li]$")
_LINKS = ("protocolBinding", "protocol_binding", "transport", "description")
_URL = re.compile(r"""(?i)((?:http|ws)s?://[^/?#\s"']+/?)""")
_DEAD_PATH = "/not-served"
_OAUTH_FIELDS = {fold(key): path for key, path in OAUTH_PATHS.items()}


class _Own(str):
    """A template of the clone's own, as opposed to the card's text."""


def _at(path: str, real_url: str = "") -> _Own:
    return _Own(BASE_URL + path[1:] + _query_of(real_url))


def _query_of(url: str) -> str:
    query = url.partition("#")[0].partition("?")[2]
    return query and templates.escape("?" + query)


def _show(value: object) -> str:
    return ascii(str(value)[:60])


class Inference:
    def __init__(self, found: Found) -> None:
        self.remarks: dict[str, list[str]] = defaultdict(list)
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
            discovery=self._discovery(),
        )

    def _remark(self, key: str, text: str) -> None:
        if text not in self.remarks[key]:
            self.remarks[key].append(text)

    def _interfaces(self) -> list[Json]:
        interfaces: list[Json] = []
        for holder, stated in interfaces_in(self._served):
            binding, version = stated["protocolBinding"], self._version(holder, stated["protocolVersion"])
            url = _at(_DEAD_PATH)
            if not field_of(holder, "protocolBinding", "transport", "preferredTransport"):
                self._remark("interfaces", "Guess: an endpoint names no binding, so it is taken as JSON-RPC.")
            if version not in dialects.SPOKEN_OVER.get(binding, ()):
                self._remark("interfaces", f"{_show(binding)} is not served for {version}, so its URL gives 404.")
            elif binding == wire.GRPC and not (find_spec("grpc") and find_spec("a2a")):
                self._remark("interfaces", "gRPC is not served. Install the grpc extra, and clone again.")
            else:
                path = None if binding == wire.GRPC else self._path(stated["url"], binding)
                url = _Own("{{ base.grpc }}") if path is None else _at(path, stated["url"])
                if binding == wire.WEBSOCKET:
                    url = _Own(
                        "{{ base.url | replace('http', 'ws', 1) }}" + (path or "/")[1:] + _query_of(stated["url"])
                    )
                interfaces.append(present(binding=binding, path=path, tenant=stated.get("tenant")))
                self._versions += [version] * (version not in self._versions)
            holder.update(dict.fromkeys((key for key in holder if fold(key) == "url"), url))
        if not interfaces:
            self._remark(
                "interfaces", "Guess: the card has no endpoint that can be served, so JSON-RPC is at the base."
            )
            is_current = field_of(self._served, "supportedInterfaces") is not None
            self._versions = [(dialects.CURRENT if is_current else dialects.UNSTATED).version]
        unique = [each for index, each in enumerate(interfaces) if each not in interfaces[:index]]
        return unique or [{"binding": wire.JSONRPC}]

    def _version(self, holder: Json, stated: str) -> str:
        version = dialects.nearest(stated)
        predates_header = not dialects.BY_VERSION[version].is_stated
        self._is_older |= predates_header and stated != version
        if not (field_of(holder, "protocolVersion") or field_of(self._served, "protocolVersion")):
            self._is_older |= predates_header
            self._remark("versions", f"Guess: an endpoint states no version. By the card's shape it is {version}.")
        elif stated != version:
            self._remark(
                "versions", f"Guess: the card says {_show(stated)}, and {version} is the nearest that is served."
            )
        return version

    def _path(self, url: str, binding: str) -> str:
        """The real path is kept, because clients that ignore it are a known failure."""
        try:
            parts = urlsplit(url)
            path = (parts.path or "/") if parts.netloc or url.startswith("/") else ""
        except ValueError:
            path = ""
        if not re.fullmatch(r"(/(?!\.\.?(/|$))[\w.~@:+%=,;!$&()-]+)*/?", path, re.ASCII) or not path:
            self._remark("interfaces", f"Guess: an endpoint has no usable URL, so {binding} is at its default path.")
            return wire.BINDINGS[binding].default_path
        return "/cloned" + path if is_reserved(unquote(path).rstrip("/")) else path

    def _card(self) -> Json:
        read = self._read
        self._remark("card", "What the mock enforces, as read from the card.")
        capabilities = {each.flag: read["capabilities"].get(each.flag) for each in CAPABILITIES}
        if absent := [flag for flag, value in capabilities.items() if value is None]:
            self._remark("card", f"Guess: not declared, so refused: {', '.join(absent)}.")
        extensions = [{"uri": uri, "required": required} for uri, required in fields.extensions_of(read).items()]
        schemes = {
            name: usable
            for name, each in read.get("securitySchemes", {}).items()
            if (usable := self._scheme(name, each))
        }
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
            guess = mode if "/" in mode else media.essence(mode)
            if "/" not in guess and guess != "file":
                guess = f"{guess}/*" if guess in ("image", "audio", "video") else "text/*"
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
            scopes = {scope: "" for flow in settings.get("flows", {}).values() for scope in flow.get("scopes", {})}
            return {kind: {"flows": {"clientCredentials": {"scopes": scopes}}}}
        return {kind: {key: settings[key] for key in SCHEME_NEEDS.get(kind, ())}}

    def _requirements(self, schemes: Json) -> list[Json] | None:
        ways = fields.requirements_of(self._read)
        if field_of(self._served, "authentication") and not field_of(self._served, "securitySchemes"):
            context = " or ".join(map(_show, schemes)) or "no credentials"
            self._remark("card", f"Guess: the old `authentication` field means {context}.")
        if schemes and not ways:
            self._remark("card", "Guess: the card declares schemes but requires none, so anyone gets in.")
        for name in {name: None for way in ways for name in way if name not in schemes}:
            self._remark("card", f"Guess: the requirement {_show(name)} has no usable scheme, and is skipped.")
        return [{"schemes": {name: {"list": way[name]} for name in way if name in schemes}} for way in ways] or None

    def _extended_card(self, card: Json) -> Json | None:
        if not card["capabilities"].get("extendedAgentCard"):
            return None
        self._remark("extendedCard", "Guess: the real extended card is unknown, so it is `card` above.")
        return {}

    def _discovery(self) -> Json:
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
        self._served = _point_at_mock(self._served)
        verbatim = templates.map_strings(
            self._served, lambda text: str(text) if isinstance(text, _Own) else templates.escape(text)
        )
        return {"paths": paths, "card": verbatim}


def _point_at_mock(value: Any, key: str = "", is_endpoint: bool = False) -> Any:
    """Catches the URLs that a client could call, outside the interfaces that are well formed."""
    if isinstance(value, dict):
        return {
            name: _point_at_mock(
                item, fold(name), _holds_endpoints(fold(name), key) or (is_endpoint and name not in _LINKS)
            )
            for name, item in value.items()
        }
    if isinstance(value, list):
        return [_point_at_mock(item, key, is_endpoint) for item in value]
    if not isinstance(value, str) or isinstance(value, _Own):
        return value
    if key in _OAUTH_FIELDS:
        return _at(_OAUTH_FIELDS[key])
    around = _URL.split(value) if is_endpoint else [value]
    if len(around) == 1:
        return value
    # The text around each URL, such as JSON inside a string, stays as it is.
    return _Own(
        "".join(BASE_URL if index % 2 else piece and templates.constant(piece) for index, piece in enumerate(around))
    )


def _holds_endpoints(key: str, parent: str) -> bool:
    return bool(_ENDPOINT_KEY.search(key)) or (parent, key) in (("skills", "url"), ("authentication", "credentials"))
