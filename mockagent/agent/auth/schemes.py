"""Who gets in: the card's security schemes, enforced (section 7.4)."""

import base64
from collections.abc import Callable
from typing import NamedTuple

from werkzeug.http import parse_cookie

from mockagent.agent.auth.tokens import ACCESS, Tokens
from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Call
from mockagent.protocol import card as fields
from mockagent.protocol.errors import PERMISSION_DENIED, UNAUTHENTICATED, A2AError
from mockagent.protocol.http import REALM
from mockagent.protocol.jsontext import Json
from mockagent.scenario.cards import DEFAULT_SCHEMES

Requirement = dict[str, list[str]]


class Attempt(NamedTuple):
    """One scheme, tried against a request."""

    identity: str | None
    challenge: str
    advice: str
    """What to send."""
    problem: str | None = None
    """What is wrong with what was sent, if anything was."""
    forbidden: bool = False


class Credentials(NamedTuple):
    """What a request carries, and what it is held against."""

    call: Call
    behaviour: Behaviour
    tokens: Tokens

    def identify(self, requirements: list[Requirement]) -> str | None:
        """The caller's identity, by any one requirement with all its schemes. Raises 401 or 403."""
        schemes = self.behaviour.schemes or DEFAULT_SCHEMES
        failures: list[list[Attempt]] = []
        for requirement in filter(None, requirements):
            attempts = {name: _attempt(self, name, schemes[name], scopes) for name, scopes in requirement.items()}
            if all(attempt.identity for attempt in attempts.values()):
                return "\n".join(f"{name} {attempts[name].identity}" for name in sorted(attempts))
            failures.append([attempt for attempt in attempts.values() if not attempt.identity])
        problems = [attempt.problem for way in failures for attempt in way if attempt.problem]
        if not requirements or ({} in requirements and not problems):
            return None
        challenges = tuple(dict.fromkeys(attempt.challenge for way in failures for attempt in way))
        if any(all(attempt.forbidden for attempt in way) for way in failures):
            raise A2AError(PERMISSION_DENIED, " ".join(problems), challenges=challenges)
        advice = ", or ".join(" and ".join(attempt.advice for attempt in way) for way in failures)
        message = f"{' '.join(problems) or 'Credentials are missing.'} Send {advice}."
        raise A2AError(
            UNAUTHENTICATED, message, challenges=challenges, credentials="invalid" if problems else "missing"
        )

    def require(self) -> None:
        """For what needs credentials even where the card requires none: any declared scheme will do."""
        required = [each for each in self.behaviour.requirements if each]
        self.identify(required or [{name: []} for name in self.behaviour.schemes or DEFAULT_SCHEMES])


def authorization(call: Call, scheme: str) -> str | None:
    """The value of an Authorization header of this scheme."""
    given, _, value = call.http.headers.get("authorization", "").partition(" ")
    return (value.strip() or None) if given.lower() == scheme.lower() else None


def basic_pair(value: str) -> str | None:
    try:
        pair = base64.b64decode(value, validate=True).decode()
    except ValueError:
        return None
    return pair if ":" in pair else None


def _attempt(given: Credentials, name: str, scheme: Json, scopes: list[str]) -> Attempt:
    kind, settings = fields.scheme_parts(scheme)
    return _KINDS[kind](given, name, settings, scopes)


def _listed(given: Credentials, name: str, value: str | None, challenge: str, advice: str) -> Attempt:
    allowed = given.behaviour.scenario.credentials.get(name)
    if value and allowed and value not in allowed:
        return Attempt(None, challenge, advice, f'The credential for "{name}" is not one that the scenario lists.')
    return Attempt(value, challenge, advice)


def _api_key(given: Credentials, name: str, settings: Json, scopes: list[str]) -> Attempt:
    call, location, key = given.call, settings["location"], settings["name"]
    if location == "cookie":
        value = parse_cookie(call.http.headers.get("cookie", "")).get(key)
    else:
        value = call.http.query.get(key) if location == "query" else call.http.headers.get(key.lower())
    challenge = f'ApiKey {REALM}, in="{location}", name="{key}"'
    place = "query parameter" if location == "query" else location
    return _listed(given, name, value, challenge, f"an API key in the {place} {key}")


def _http(given: Credentials, name: str, settings: Json, scopes: list[str]) -> Attempt:
    scheme = settings["scheme"].capitalize()
    value = authorization(given.call, scheme)
    challenge, advice = f"{scheme} {REALM}", f"the header Authorization: {scheme} <credentials>"
    if scheme == "Basic" and value and not (value := basic_pair(value)):
        return Attempt(None, challenge, advice, "Basic credentials are the base64 of user:password.")
    attempt = _listed(given, name, value, challenge, advice)
    if scheme == "Bearer" and attempt.problem:
        return attempt._replace(challenge=f'{challenge}, error="invalid_token"')
    return attempt


def _oauth(given: Credentials, name: str, settings: Json, scopes: list[str]) -> Attempt:
    token = authorization(given.call, "Bearer")
    challenge, advice = f"Bearer {REALM}", f'a bearer token from the token endpoint of the scheme "{name}"'
    # A listed value is a client's id:secret or, with no colon, a ready-made token.
    if token is None or (":" not in token and token in given.behaviour.scenario.credentials.get(name, ())):
        return Attempt(token, challenge, advice)
    grant = given.tokens.valid(ACCESS, token)
    if grant is None:
        problem = "The access token has expired, or this agent did not issue it."
        return Attempt(None, f'{challenge}, error="invalid_token"', advice, problem)
    if missing := " ".join(scope for scope in scopes if scope not in grant.scopes):
        challenge = f'{challenge}, error="insufficient_scope", scope="{" ".join(scopes)}"'
        return Attempt(None, challenge, advice, f"The access token lacks a scope. Ask for one with: {missing}", True)
    return Attempt(grant.client, challenge, advice)


def _mutual_tls(given: Credentials, name: str, settings: Json, scopes: list[str]) -> Attempt:
    advice = "a TLS client certificate (start the mock with --tls, and get one from _mock/client.pem)"
    return _listed(given, name, given.call.caller.certificate_name, f"MutualTLS {REALM}", advice)


_KINDS: dict[str, Callable[[Credentials, str, Json, list[str]], Attempt]] = {
    fields.API_KEY: _api_key,
    fields.HTTP_AUTH: _http,
    fields.OAUTH2: _oauth,
    fields.OPENID: _oauth,
    fields.MUTUAL_TLS: _mutual_tls,
}
