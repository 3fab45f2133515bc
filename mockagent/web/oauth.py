"""The authorization server behind a card's OAuth2 and OpenID Connect schemes: client credentials only."""

from urllib.parse import parse_qsl, unquote_plus

from mockagent.agent.auth import schemes as auth
from mockagent.agent.auth.tokens import LIFETIME_SECONDS
from mockagent.agent.card import signing
from mockagent.agent.handlers import Needs
from mockagent.protocol import media
from mockagent.protocol.http import REALM, Document, json_document
from mockagent.scenario.cards import OAUTH_PATHS

_GRANT = "client_credentials"
_FORM = "application/x-www-form-urlencoded"
_NO_STORE = {"Cache-Control": "no-store", "Pragma": "no-cache"}
_LONGEST_CLIENT_ID = 500


def _error(status: int, code: str, description: str) -> Document:
    """RFC 6749, section 5.2."""
    challenge = {"WWW-Authenticate": f"Basic {REALM}"} if status == 401 else {}
    return json_document(status, {"error": code, "error_description": description}, **_NO_STORE, **challenge)


def token(body: bytes, needs: Needs) -> Document:
    behaviour = needs.behaviour
    fields = parse_qsl(body[:65536].decode(errors="replace"))
    form, is_form = dict(fields), media.essence(needs.call.headers.get("content-type", "")) == _FORM
    if needs.call.method != "POST" or not is_form or "grant_type" not in form or len(form) < len(fields):
        return _error(400, "invalid_request", f"POST {_FORM}, with grant_type and with each parameter once.")
    if "client_secret" in form and auth.authorization(needs.call, "Basic"):
        return _error(400, "invalid_request", "Send the client's secret in the header or in the form, not in both.")
    if form["grant_type"] != _GRANT:
        return _error(400, "unsupported_grant_type", f"This server grants only {_GRANT}.")
    pairs = [f"{form.get('client_id', '')}:{form.get('client_secret', '')}"]
    if basic := auth.basic_pair(auth.authorization(needs.call, "Basic") or ""):
        pairs = [basic, unquote_plus(basic)]  # clients differ on whether they encode the two halves
    client, _, secret = pairs[0].partition(":")
    allowed = [each for name in behaviour.oauth_schemes for each in behaviour.scenario.credentials.get(name, [])]
    if not 0 < len(client) <= _LONGEST_CLIENT_ID or not secret or (allowed and set(pairs).isdisjoint(allowed)):
        return _error(401, "invalid_client", "Send a client_id and client_secret that the scenario allows.")
    scopes = form.get("scope", "").split() or behaviour.scopes
    if not set(scopes) <= {*behaviour.scopes, *behaviour.openid_scopes}:
        return _error(400, "invalid_scope", f"The scopes are: {' '.join(behaviour.scopes) or 'none'}.")
    issued = needs.state.tokens.issue(client, scopes)
    grant = {"access_token": issued, "token_type": "Bearer", "expires_in": LIFETIME_SECONDS}
    return json_document(200, grant | ({"scope": " ".join(scopes)} if scopes else {}), **_NO_STORE)


def authorize(body: bytes, needs: Needs) -> Document:
    return _error(400, "unsupported_response_type", f"The mock has no login page. Use the {_GRANT} grant.")


def metadata(body: bytes, needs: Needs) -> Document:
    """OpenID Connect Discovery, and RFC 8414."""
    issuer = needs.call.base.url.rstrip("/")
    return json_document(
        200,
        {
            "issuer": issuer,
            "authorization_endpoint": issuer + OAUTH_PATHS["authorizationUrl"],
            "token_endpoint": issuer + OAUTH_PATHS["tokenUrl"],
            "jwks_uri": issuer + signing.KEY_SET_PATH,
            "grant_types_supported": [_GRANT],
            "token_endpoint_auth_methods_supported": ["client_secret_basic", "client_secret_post"],
            "scopes_supported": needs.behaviour.scopes,
            "response_types_supported": ["code"],
            "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["RS256"],
        },
    )


BY_CARD_FIELD = {
    "tokenUrl": token,
    "authorizationUrl": authorize,
    "deviceAuthorizationUrl": authorize,
    "openIdConnectUrl": metadata,
    "oauth2MetadataUrl": metadata,
}
