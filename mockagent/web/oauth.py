"""The authorization server behind a card's OAuth2 and OpenID Connect schemes.

It has no login page, and approves at once.
Authlib's server side would need more glue than this has code, and would make client credentials need an extra.
"""

import base64
import hashlib
import re
import secrets
from collections.abc import Callable
from functools import wraps
from urllib.parse import parse_qsl, unquote_plus, urlencode

from mockagent.agent.auth import schemes
from mockagent.agent.auth.tokens import ACCESS, CODE, DEVICE, REFRESH, Grant, TokenKind
from mockagent.agent.card import signing
from mockagent.agent.handlers import HandlerContext
from mockagent.protocol import media
from mockagent.protocol.http import REALM, Document, json_document
from mockagent.protocol.jsontext import Json, present
from mockagent.scenario.cards import OAUTH_PATHS

Form = dict[str, str]
Endpoint = Callable[[bytes, HandlerContext], Document]

_FORM = "application/x-www-form-urlencoded"
_NO_STORE = {"Cache-Control": "no-store", "Pragma": "no-cache"}
_DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
_LONGEST_VALUE = 2000
_VERIFIER = re.compile(r"[\w.~-]{43,128}", re.ASCII)
_CHALLENGES: dict[str, Callable[[str], str]] = {
    "S256": lambda verifier: base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("="),
    "plain": lambda verifier: verifier,
}


class _Refused(Exception):
    """RFC 6749, section 5.2."""

    def __init__(self, code: str, description: str) -> None:
        self.fields = {"error": code, "error_description": description}
        self.status = 401 if code == "invalid_client" else 400


def _endpoint(serve: Endpoint) -> Endpoint:
    @wraps(serve)
    def refusing(body: bytes, context: HandlerContext) -> Document:
        try:
            return serve(body, context)
        except _Refused as refused:
            challenge = {"WWW-Authenticate": f"Basic {REALM}"} if refused.status == 401 else {}
            return json_document(refused.status, refused.fields, **_NO_STORE, **challenge)

    return refusing


def _form(body: bytes, context: HandlerContext) -> Form:
    fields = parse_qsl(body[:65536].decode(errors="replace"))
    is_form = (
        context.call.http.method == "POST" and media.essence(context.call.http.headers.get("content-type", "")) == _FORM
    )
    if not is_form or len(dict(fields)) < len(fields):
        raise _Refused("invalid_request", f"POST {_FORM}, with each parameter once.")
    return dict(fields)


def _required(form: Form, name: str) -> str:
    if not 0 < len(form.get(name, "")) <= _LONGEST_VALUE:
        raise _Refused("invalid_request", f"Send {name}.")
    return form[name]


def _listed_clients(context: HandlerContext) -> list[str]:
    return [
        each
        for name in context.behaviour.oauth_schemes
        for each in context.behaviour.scenario.credentials.get(name, [])
    ]


def _client(form: Form, context: HandlerContext, may_be_public: bool) -> str:
    """A public client has no secret. A scenario lists one as `id:`."""
    pairs = [f"{form.get('client_id', '')}:{form.get('client_secret', '')}"]
    if basic := schemes.basic_pair(schemes.authorization(context.call, "Basic") or ""):
        if "client_secret" in form:
            raise _Refused("invalid_request", "Send the client's secret in the header or in the form, not in both.")
        pairs = [basic, unquote_plus(basic)]  # clients differ on whether they encode the two halves
    client, _, secret = pairs[0].partition(":")
    is_allowed = not (listed := _listed_clients(context)) or not set(pairs).isdisjoint(listed)
    if not 0 < len(client) <= _LONGEST_VALUE or not (secret or may_be_public) or not is_allowed:
        raise _Refused("invalid_client", "Send a client_id and client_secret that the scenario allows.")
    return client


def _scopes(form: Form, context: HandlerContext) -> tuple[str, ...]:
    offered = [*context.behaviour.scopes, *context.behaviour.openid_scopes]
    asked = tuple(dict.fromkeys(form.get("scope", "").split() or context.behaviour.scopes))
    if not set(asked) <= set(offered):
        raise _Refused("invalid_scope", f"The scopes are: {' '.join(offered) or 'none'}.")
    return asked


@_endpoint
def authorize(body: bytes, context: HandlerContext) -> Document:
    """Section 4.1.1. A bad client or redirect is refused here, and anything else is sent back to the client."""
    query = _form(body, context) if context.call.http.method == "POST" else dict(context.call.http.query)
    client, target, listed = _required(query, "client_id"), _required(query, "redirect_uri"), _listed_clients(context)
    if not re.fullmatch(r'[a-zA-Z][\w+.-]*:[!"$-~]+', target):
        raise _Refused("invalid_request", "redirect_uri must be an absolute URI with no fragment.")
    if listed and not any(each.startswith(client + ":") for each in listed):
        raise _Refused("unauthorized_client", "Send a client_id that the scenario allows.")
    try:
        fields = {"code": _new_code(client, query, context)}
    except _Refused as refused:
        fields = refused.fields
    location = target + ("&" if "?" in target else "?") + urlencode(present(**fields, state=query.get("state")))
    return Document(302, {"Location": location, **_NO_STORE}, b"")


def _new_code(client: str, query: Form, context: HandlerContext) -> str:
    if query.get("response_type") != "code":
        raise _Refused("unsupported_response_type", "Send response_type=code.")
    if context.behaviour.needs_pkce or "code_challenge" in query:
        if (
            not _VERIFIER.fullmatch(query.get("code_challenge", ""))
            or query.get("code_challenge_method", "plain") not in _CHALLENGES
        ):
            raise _Refused("invalid_request", "Send a code_challenge, with code_challenge_method=S256.")
    kept: Form = {
        key: _required(query, key)
        for key in ("redirect_uri", "code_challenge", "code_challenge_method", "nonce")
        if key in query
    }
    code = secrets.token_hex(16)
    return context.state.tokens.issue(CODE, Grant(client, _scopes(query, context), code, kept), code)


@_endpoint
def device(body: bytes, context: HandlerContext) -> Document:
    """RFC 8628."""
    if context.call.http.method == "GET":
        return Document(200, {"Content-Type": "text/plain"}, b"The mock approves every device at once.\n")
    form = _form(body, context)
    code = context.state.tokens.issue(DEVICE, Grant(_client(form, context, may_be_public=True), _scopes(form, context)))
    page = context.call.http.base.url + context.call.http.path[1:]
    fields = {"device_code": code, "user_code": code[:8].upper(), "verification_uri": page, "interval": 1}
    return json_document(200, fields | {"expires_in": DEVICE.seconds}, **_NO_STORE)


@_endpoint
def token(body: bytes, context: HandlerContext) -> Document:
    form = _form(body, context)
    grant_type, tokens = _required(form, "grant_type"), context.state.tokens
    if grant_type not in _GRANTS:
        raise _Refused("unsupported_grant_type", f"This server grants: {' '.join(_GRANTS)}.")
    is_for_user = grant_type != "client_credentials"
    grant = _GRANTS[grant_type](_client(form, context, may_be_public=is_for_user), form, context)
    # A refresh may ask for less than was granted, and the next may ask for all of it again.
    scopes = tuple(form.get("scope", "").split() or grant.scopes) if grant_type == "refresh_token" else grant.scopes
    issued = present(
        access_token=tokens.issue(ACCESS, grant._replace(scopes=scopes)),
        token_type="Bearer",
        expires_in=ACCESS.seconds,
        scope=" ".join(scopes) or None,
        refresh_token=tokens.issue(REFRESH, grant._replace(request={})) if is_for_user else None,
        id_token=_id_token(grant, context)
        if is_for_user and "openid" in scopes and _gives_id_tokens(context)
        else None,
    )
    return json_document(200, issued, **_NO_STORE)


def _redeem(
    kind: TokenKind, value: str, client: str, context: HandlerContext, vet: Callable[[Grant], None] | None = None
) -> Grant:
    """Each of these is good once."""
    grant = context.state.tokens.valid(kind, value)
    if grant and grant.client == client:
        if vet:
            vet(grant)
        if context.state.tokens.spend(kind, value):
            return grant
    raise _Refused("invalid_grant", f"The {kind.name} has expired, has been used, or was not issued to this client.")


def _by_code(client: str, form: Form, context: HandlerContext) -> Grant:
    def vet(grant: Grant) -> None:
        asked, verifier = grant.request, form.get("code_verifier", "")
        if form.get("redirect_uri") != asked["redirect_uri"]:
            raise _Refused("invalid_grant", "Send the redirect_uri of the authorization request.")
        if verifier or "code_challenge" in asked:
            challenge = _CHALLENGES[asked.get("code_challenge_method", "plain")](verifier)
            if not _VERIFIER.fullmatch(verifier) or challenge != asked.get("code_challenge"):
                raise _Refused("invalid_grant", "The code_verifier does not fit the code_challenge.")

    code = _required(form, "code")
    if context.state.tokens.valid(CODE, code) is None:  # a code that comes twice may be stolen (section 4.1.2)
        context.state.tokens.revoke(lambda kind, grant: grant.login == code)
    return _redeem(CODE, code, client, context, vet)


def _by_refresh(client: str, form: Form, context: HandlerContext) -> Grant:
    def vet(grant: Grant) -> None:
        if not set(form.get("scope", "").split()) <= set(grant.scopes):
            raise _Refused("invalid_scope", f"The refresh token has only: {' '.join(grant.scopes) or 'no scope'}.")

    return _redeem(REFRESH, _required(form, "refresh_token"), client, context, vet)


_GRANTS: dict[str, Callable[[str, Form, HandlerContext], Grant]] = {
    "client_credentials": lambda client, form, context: Grant(client, _scopes(form, context)),
    "authorization_code": _by_code,
    "refresh_token": _by_refresh,
    _DEVICE_GRANT: lambda client, form, context: _redeem(DEVICE, _required(form, "device_code"), client, context),
}


def _gives_id_tokens(context: HandlerContext) -> bool:
    return bool(context.behaviour.openid_scopes) and signing.is_available()


def _id_token(grant: Grant, context: HandlerContext) -> str:
    now = context.clock.millis() // 1000
    claims = {"iss": context.call.http.base.url.rstrip("/"), "sub": "mock-user", "aud": grant.client, "iat": now}
    return signing.jwt(present(**claims, exp=now + ACCESS.seconds, nonce=grant.request.get("nonce")))


def metadata(body: bytes, context: HandlerContext) -> Document:
    """OpenID Connect Discovery, and RFC 8414."""
    issuer = context.call.http.base.url.rstrip("/")
    fields: Json = {
        "issuer": issuer,
        "authorization_endpoint": issuer + OAUTH_PATHS["authorizationUrl"],
        "device_authorization_endpoint": issuer + OAUTH_PATHS["deviceAuthorizationUrl"],
        "token_endpoint": issuer + OAUTH_PATHS["tokenUrl"],
        "jwks_uri": issuer + signing.KEY_SET_PATH,
        "grant_types_supported": list(_GRANTS),
        "token_endpoint_auth_methods_supported": ["client_secret_basic", "client_secret_post", "none"],
        "scopes_supported": list(dict.fromkeys([*context.behaviour.scopes, *context.behaviour.openid_scopes])),
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "code_challenge_methods_supported": list(_CHALLENGES),
    }
    if _gives_id_tokens(context):
        fields |= {"subject_types_supported": ["public"], "id_token_signing_alg_values_supported": [signing.ALGORITHM]}
    return json_document(200, fields)


BY_CARD_FIELD = {
    "tokenUrl": token,
    "refreshUrl": token,
    "authorizationUrl": authorize,
    "deviceAuthorizationUrl": device,
    "openIdConnectUrl": metadata,
    "oauth2MetadataUrl": metadata,
}
