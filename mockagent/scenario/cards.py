"""The 1.0 cards that a scenario describes, with defaults for the required fields that it leaves out."""

import re

from mockagent.protocol import card as fields
from mockagent.protocol import media
from mockagent.protocol.jsontext import Json, as_object, merge_patch
from mockagent.scenario.schema import Scenario

_ECHO = {"id": "echo", "name": "Echo", "description": "Answers with what it was sent.", "tags": ["test"]}

BASE_URL = "{{ base.url }}"
_OWN_URL = re.compile(r"\{\{\s*base\.url\s*\}\}([^{?]*)")
OAUTH_PATHS = {
    "refreshUrl": "/oauth/token",
    "tokenUrl": "/oauth/token",
    "authorizationUrl": "/oauth/authorize",
    "deviceAuthorizationUrl": "/oauth/device",
    "openIdConnectUrl": "/.well-known/openid-configuration",
    "oauth2MetadataUrl": "/.well-known/oauth-authorization-server",
}
_FLOW_URLS = {
    "clientCredentials": ("tokenUrl",),
    "password": ("tokenUrl",),
    "implicit": ("authorizationUrl",),
    "authorizationCode": ("authorizationUrl", "tokenUrl"),
    "deviceCode": ("deviceAuthorizationUrl", "tokenUrl"),
}


def public_card(scenario: Scenario) -> Json:
    """Everything but the URLs, which depend on the request."""
    card: Json = {
        "name": scenario.name,
        "description": "A mock A2A agent.",
        "version": "1.0.0",
        "capabilities": {},
        "defaultInputModes": list(media.DEFAULT_MODES),
        "defaultOutputModes": list(media.DEFAULT_MODES),
        "skills": [_ECHO],
        **scenario.card,
    }
    # Section 13.3: the extended card needs credentials, so a client must find a scheme to use.
    needs_scheme = card["capabilities"].get("extendedAgentCard") or scenario.discovery.auth
    if needs_scheme and not card.get("securitySchemes"):
        card["securitySchemes"] = DEFAULT_SCHEMES
    return _completed(card)


DEFAULT_SCHEMES: Json = {"bearer": {fields.HTTP_AUTH: {"scheme": "Bearer"}}}


def extended_card(scenario: Scenario) -> Json | None:
    if scenario.extended_card is None:
        return None
    return _completed(merge_patch(public_card(scenario), scenario.extended_card))


def _completed(card: Json) -> Json:
    skills = []
    for number, skill in enumerate(card["skills"], 1):
        identifier = skill.get("id", skill.get("name", f"skill-{number}"))
        name = skill.get("name", identifier)
        defaults = {"id": identifier, "name": name, "description": name, "tags": [identifier]}
        skills.append(defaults | skill)
    completed = card | {"skills": skills}
    if schemes := card.get("securitySchemes"):
        completed["securitySchemes"] = {name: _with_urls(scheme) for name, scheme in schemes.items()}
    return completed


def _with_urls(scheme: Json) -> Json:
    """An OAuth2 or OpenID Connect scheme points at the mock's own server, unless it says otherwise."""
    kind, settings = fields.scheme_parts(scheme)
    if kind == fields.OPENID:
        return scheme | {kind: _pointed(settings, ("openIdConnectUrl",))}
    if kind != fields.OAUTH2:
        return scheme
    flows = dict(settings.get("flows") or {"clientCredentials": {}})
    for name, required_urls in _FLOW_URLS.items():
        if name in flows:
            flows[name] = {"scopes": {}} | _pointed(flows[name], required_urls)
    completed = _pointed(settings, ()) | {"flows": flows}
    return scheme | {kind: completed}


def _pointed(settings: Json, required: tuple[str, ...]) -> Json:
    """With the required URLs filled in, and each bare path put under the base URL."""
    defaults: Json = {key: OAUTH_PATHS[key] for key in required}
    pointed = defaults | settings
    for key in OAUTH_PATHS:
        url = pointed.get(key, "")
        if url.startswith("/"):
            pointed[key] = BASE_URL + url.removeprefix("/")
    return pointed


def oauth_paths(schemes: Json) -> dict[str, str]:
    """The paths of the authorization server, each with the card field that it answers for."""
    paths: dict[str, str] = {}
    for kind, settings in map(fields.scheme_parts, schemes.values()):
        if kind in (fields.OAUTH2, fields.OPENID):
            paths |= {path: key for key, path in OAUTH_PATHS.items()}
            paths |= _own_paths(settings)
            for flow in as_object(settings.get("flows")).values():
                paths |= _own_paths(as_object(flow))
    return paths


def _own_paths(holder: Json) -> dict[str, str]:
    """Those of a scheme's or a flow's URLs that point at the mock."""
    paths = {}
    for key in OAUTH_PATHS:
        if own_url := _OWN_URL.fullmatch(str(holder.get(key))):
            path = "/" + own_url[1].strip("/")
            paths[path] = key
    return paths
