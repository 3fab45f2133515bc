"""Signing cards (section 8.4) and JWTs, with throwaway keys that last as long as the process."""

import json
import threading
from typing import Any, Literal

from mockagent.protocol import canonical
from mockagent.protocol.jsontext import Json
from mockagent.scenario.extras import is_installed, needs_extra

KEY_SET_PATH = "/.well-known/jwks.json"
CARD_ALGORITHM = "ES256"
JWT_ALGORITHM = "RS256"
"""OpenID Connect requires it, and the receivers in the samples of protocol 0.2 take no other."""
_KEY_KINDS: dict[str, tuple[Literal["EC", "RSA"], Any]] = {
    CARD_ALGORITHM: ("EC", "P-256"),
    JWT_ALGORITHM: ("RSA", 2048),
}
_keys: dict[tuple[str, bool], Any] = {}
_lock = threading.Lock()


def signing_key(algorithm: str = CARD_ALGORITHM, published: bool = True) -> Any:
    """Raises ScenarioError without the extra."""
    with needs_extra("signing", "Signing"), _lock:
        import rfc8785  # noqa: F401
        from joserfc.jwk import JWKRegistry

        if (algorithm, published) not in _keys:
            key_type, curve_or_size = _KEY_KINDS[algorithm]
            usage: Any = {"use": "sig", "alg": algorithm}
            _keys[algorithm, published] = JWKRegistry.generate_key(key_type, curve_or_size, usage, auto_kid=True)
        return _keys[algorithm, published]


def is_available() -> bool:
    return is_installed("signing")


def key_set() -> Json:
    if not is_available():
        return {"keys": []}
    return {"keys": [signing_key(algorithm).as_dict(private=False) for algorithm in _KEY_KINDS]}


def jwt(claims: Json) -> str:
    from joserfc import jwt

    key = signing_key(JWT_ALGORITHM)
    return jwt.encode({"alg": JWT_ALGORITHM, "kid": key.kid}, claims, key)


def sign(card: Json, how: str, base_url: str) -> Json:
    """One signature by the specification, and one more for each official verifier that reads the card differently."""
    import rfc8785
    from joserfc import jws

    key = signing_key(published=how != "unknown-key")
    card = {name: item for name, item in card.items() if name != "signatures"}
    payloads = [rfc8785.dumps(canonical.by_the_specification(card))]
    if "supportedInterfaces" in card:
        payloads.append(rfc8785.dumps(canonical.by_the_sdks(card)))
    if "protocolVersion" in card:
        text = json.dumps(canonical.by_the_old_sdk(card), separators=(",", ":"), sort_keys=True)
        payloads.append(text.encode())
    header = {"alg": CARD_ALGORITHM, "typ": "JOSE", "kid": key.kid, "jku": base_url + KEY_SET_PATH[1:]}
    signatures = []
    for payload in dict.fromkeys(payloads):
        protected, _, signature = jws.serialize_compact(header, payload, key).split(".")
        signatures.append({"protected": protected, "signature": signature})
    if how == "tampered":
        card["description"] += " (Changed after signing.)"
    return card | {"signatures": signatures}
