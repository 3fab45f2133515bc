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

from mockagent import realtime
from mockagent.agent.auth import schemes
from mockagent.agent.auth.tokens import ACCESS, CODE, DEVICE, REFRESH, Grant, TokenKind
from mockagent.agent.card import signing
from mockagent.agent.handlers import HandlerContext
from mockagent.protocol import media
from mockagent.protocol.http import REALM, Document, json_document
from mockagent.protocol.jsontext import Json, present
from mockagent.scenario.cards import OAUTH_PATHS

Form = dict[str, str]
ClientIds = list[str]
"""The readings of one client's id. RFC 6749, section 2.3.1, has it form-encoded in Basic, and many clients do not."""
Endpoint = Callable[[bytes, HandlerContext], Document]

_FORM = "application/x-www-form-urlencoded"
_NO_STORE = {"Cache-Control": "no-store", "Pragma": "no-cache"}
_DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
_LONGEST_VALUE = 2000
_LONGEST_FORM = 65536
_ABSOLUTE_URI = re.compile(r'[a-zA-Z][\w+.-]*:[!"$-~]+')
_VERIFIER = re.compile(r"[\w.~-]{43,128}", re.ASCII)


def _s256(verifier: str) -> str:
    digest = hashlib.sha256(verifier.encode()).digest()
    return base64.urlsafe_b64encode(digest).decode().rstrip("=")


_CHALLENGES: dict[str, Callable[[str], str]] = {"S256": _s256, "plain": lambda verifier: verifier}


class _Refused(Exception):
    """RFC 6749, section 5.2."""

    def __init__(self, code: str, description: str) -> None:
        self.fields = {"error": code, "error_description": description}
        self.status = 401 if code == "invalid_client" else 400


def _endpoint(serve: Endpoint) -> Endpoint:
    """Turns a `_Refused` into its reply."""

    @wraps(serve)
    def refusing(body: bytes, context: HandlerContext) -> Document:
        try:
            return serve(body, context)
        except _Refused as refused:
            headers = dict(_NO_STORE)
            if refused.status == 401:
                headers["WWW-Authenticate"] = f"Basic {REALM}"
            return json_document(refused.status, refused.fields, **headers)

    return refusing


def _form(body: bytes, context: HandlerContext) -> Form:
    request = context.call.http
    content_type = media.essence(request.headers.get("content-type", ""))
    if request.method != "POST" or content_type != _FORM:
        raise _Refused("invalid_request", f"POST {_FORM}.")
    return _parameters(body[:_LONGEST_FORM].decode(errors="replace"))


def _parameters(encoded: str) -> Form:
    form: Form = {}
    for name, value in parse_qsl(encoded):
        if name in form:
            raise _Refused("invalid_request", "Send each parameter once.")
        form[name] = value
    return form


def _required(form: Form, name: str) -> str:
    if not 0 < len(form.get(name, "")) <= _LONGEST_VALUE:
        raise _Refused("invalid_request", f"Send {name}.")
    return form[name]


def _listed_clients(context: HandlerContext) -> list[str]:
    clients: list[str] = []
    for scheme in context.behaviour.oauth_schemes:
        clients += context.behaviour.scenario.credentials.get(scheme, [])
    return clients


def _client(form: Form, context: HandlerContext, may_be_public: bool) -> ClientIds:
    """A public client has no secret. A scenario lists one as `id:`."""
    listed = _listed_clients(context)
    client_ids = []
    for client_id, secret in _logins(form, context):
        has_id = 0 < len(client_id) <= _LONGEST_VALUE
        is_allowed = not listed or f"{client_id}:{secret}" in listed
        if has_id and is_allowed and (secret or may_be_public):
            client_ids.append(client_id)
    if not client_ids:
        raise _Refused("invalid_client", "Send a client_id and client_secret that the scenario allows.")
    return client_ids


def _logins(form: Form, context: HandlerContext) -> list[tuple[str, str]]:
    """Each reading of the client's id and secret."""
    basic = schemes.basic_pair(schemes.authorization(context.call, "Basic") or "")
    if not basic:
        return [(form.get("client_id", ""), form.get("client_secret", ""))]
    if "client_secret" in form:
        raise _Refused("invalid_request", "Send the client's secret in the header or in the form, not in both.")
    client_id, _, secret = basic.partition(":")
    return [(unquote_plus(client_id), unquote_plus(secret)), (client_id, secret)]


def _scopes(form: Form, context: HandlerContext) -> tuple[str, ...]:
    offered = [*context.behaviour.scopes, *context.behaviour.openid_scopes]
    asked = form.get("scope", "").split() or context.behaviour.scopes
    if not set(asked) <= set(offered):
        raise _Refused("invalid_scope", f"The scopes are: {' '.join(offered) or 'none'}.")
    return tuple(dict.fromkeys(asked))


@_endpoint
def authorize(body: bytes, context: HandlerContext) -> Document:
    """Section 4.1.1. A bad client or redirect is refused here, and anything else is sent back to the client."""
    if context.call.http.method == "POST":
        query = _form(body, context)
    else:
        query = _parameters(context.call.http.query_text)
    client = _required(query, "client_id")
    target = _required(query, "redirect_uri")
    listed = _listed_clients(context)
    if not _ABSOLUTE_URI.fullmatch(target):
        raise _Refused("invalid_request", "redirect_uri must be an absolute URI with no fragment.")
    if listed and not any(each.startswith(client + ":") for each in listed):
        raise _Refused("unauthorized_client", "Send a client_id that the scenario allows.")
    try:
        fields = {"code": _new_code(client, query, context)}
    except _Refused as refused:
        fields = refused.fields
    separator = "&" if "?" in target else "?"
    location = target + separator + urlencode(present(**fields, state=query.get("state")))
    return Document(302, {"Location": location, **_NO_STORE}, b"")


def _new_code(client: str, query: Form, context: HandlerContext) -> str:
    if _required(query, "response_type") != "code":
        raise _Refused("unsupported_response_type", "Send response_type=code.")
    if context.behaviour.needs_pkce or "code_challenge" in query:
        challenge = query.get("code_challenge", "")
        method = query.get("code_challenge_method", "plain")
        if not _VERIFIER.fullmatch(challenge) or method not in _CHALLENGES:
            raise _Refused("invalid_request", "Send a code_challenge, with code_challenge_method=S256.")
    kept: Form = {}
    for key in ("redirect_uri", "code_challenge", "code_challenge_method", "nonce"):
        if key in query:
            kept[key] = _required(query, key)
    if not re.fullmatch("[0-9]+", query.get("max_age", "0")):
        raise _Refused("invalid_request", "max_age is a number of seconds.")
    code = secrets.token_hex(16)
    grant = Grant(client, _scopes(query, context), code, kept, approved_at=int(realtime.wall()))
    return context.state.tokens.issue(CODE, grant, code)


@_endpoint
def device(body: bytes, context: HandlerContext) -> Document:
    """RFC 8628."""
    if context.call.http.method == "GET":
        return Document(200, {"Content-Type": "text/plain"}, b"The mock approves every device at once.\n")
    form = _form(body, context)
    client_ids = _client(form, context, may_be_public=True)
    grant = Grant(client_ids[0], _scopes(form, context), approved_at=int(realtime.wall()))
    code = context.state.tokens.issue(DEVICE, grant)
    fields = {
        "device_code": code,
        "user_code": code[:8].upper(),
        "verification_uri": context.call.http.base.url + context.call.http.path[1:],
        "interval": 1,
        "expires_in": DEVICE.seconds,
    }
    return json_document(200, fields, **_NO_STORE)


@_endpoint
def token(body: bytes, context: HandlerContext) -> Document:
    form = _form(body, context)
    grant_type = _required(form, "grant_type")
    if grant_type not in _GRANTS:
        raise _Refused("unsupported_grant_type", f"This server grants: {' '.join(_GRANTS)}.")
    is_for_user = grant_type != "client_credentials"
    client_ids = _client(form, context, may_be_public=is_for_user)
    grant = _GRANTS[grant_type](client_ids, form, context)

    scopes = grant.scopes
    if grant_type == "refresh_token":
        # A refresh may ask for less than was granted, and the next may ask for all of it again.
        scopes = tuple(form.get("scope", "").split()) or grant.scopes
    tokens = context.state.tokens
    issued = present(
        access_token=tokens.issue(ACCESS, grant._replace(scopes=scopes)),
        token_type="Bearer",
        expires_in=ACCESS.seconds,
        scope=" ".join(scopes) or None,
    )
    if is_for_user:
        issued["refresh_token"] = tokens.issue(REFRESH, grant._replace(request={}))
        if "openid" in scopes and _gives_id_tokens(context):
            issued["id_token"] = _id_token(grant, context)
    return json_document(200, issued, **_NO_STORE)


def _redeem(
    kind: TokenKind,
    value: str,
    client_ids: ClientIds,
    context: HandlerContext,
    validate: Callable[[Grant], None] | None = None,
) -> Grant:
    """A code or a refresh token can be used once. One that `validate` refuses stays unused."""
    grant = context.state.tokens.valid(kind, value)
    if grant and grant.client in client_ids:
        if validate:
            validate(grant)
        if context.state.tokens.spend(kind, value):
            return grant
    problem = f"The {kind.name} has expired, has been used, or was not issued to this client."
    raise _Refused("invalid_grant", problem + context.state.tokens.limit_remark)


def _by_code(client_ids: ClientIds, form: Form, context: HandlerContext) -> Grant:
    def validate(grant: Grant) -> None:
        asked = grant.request
        verifier = form.get("code_verifier", "")
        if _required(form, "redirect_uri") != asked["redirect_uri"]:
            raise _Refused("invalid_grant", "Send the redirect_uri of the authorization request.")
        if verifier or "code_challenge" in asked:
            method = asked.get("code_challenge_method", "plain")
            challenge = _CHALLENGES[method](verifier)
            if not _VERIFIER.fullmatch(verifier) or challenge != asked.get("code_challenge"):
                raise _Refused("invalid_grant", "The code_verifier does not fit the code_challenge.")

    code = _required(form, "code")
    if context.state.tokens.valid(CODE, code) is None:  # a code that comes twice may be stolen (section 4.1.2)
        context.state.tokens.revoke(lambda kind, grant: grant.login == code)
    return _redeem(CODE, code, client_ids, context, validate)


def _by_refresh(client_ids: ClientIds, form: Form, context: HandlerContext) -> Grant:
    def validate(grant: Grant) -> None:
        asked = form.get("scope", "").split()
        if not set(asked) <= set(grant.scopes):
            raise _Refused("invalid_scope", f"The refresh token has only: {' '.join(grant.scopes) or 'no scope'}.")

    return _redeem(REFRESH, _required(form, "refresh_token"), client_ids, context, validate)


def _by_client_credentials(client_ids: ClientIds, form: Form, context: HandlerContext) -> Grant:
    return Grant(client_ids[0], _scopes(form, context))


def _by_device_code(client_ids: ClientIds, form: Form, context: HandlerContext) -> Grant:
    code = _required(form, "device_code")
    if context.state.tokens.has_expired(DEVICE, code):
        raise _Refused("expired_token", "The device code has expired. Ask for a new one.")
    return _redeem(DEVICE, code, client_ids, context)


_GRANTS: dict[str, Callable[[ClientIds, Form, HandlerContext], Grant]] = {
    "client_credentials": _by_client_credentials,
    "authorization_code": _by_code,
    "refresh_token": _by_refresh,
    _DEVICE_GRANT: _by_device_code,
}


def _gives_id_tokens(context: HandlerContext) -> bool:
    return bool(context.behaviour.openid_scopes) and signing.is_available()


def _id_token(grant: Grant, context: HandlerContext) -> str:
    now = int(realtime.wall())  # the client's clock does not follow `advance_time`
    claims = present(
        iss=context.call.http.base.url.rstrip("/"),
        sub="mock-user",
        aud=grant.client,
        iat=now,
        exp=now + ACCESS.seconds,
        auth_time=grant.approved_at,
        nonce=grant.request.get("nonce"),
    )
    return signing.jwt(claims)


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
        fields["subject_types_supported"] = ["public"]
        fields["id_token_signing_alg_values_supported"] = [signing.JWT_ALGORITHM]
    return json_document(200, fields)


BY_CARD_FIELD = {
    "tokenUrl": token,
    "refreshUrl": token,
    "authorizationUrl": authorize,
    "deviceAuthorizationUrl": device,
    "openIdConnectUrl": metadata,
    "oauth2MetadataUrl": metadata,
}
