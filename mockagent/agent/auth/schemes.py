"""Who gets in: the card's security schemes, enforced (section 7.4)."""

import base64
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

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
    """Whether the credential is valid, but lacks a scope."""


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
        if not requirements:
            return None
        admits_anonymous = {} in requirements
        if admits_anonymous and not _problems_in(failures):
            return None
        raise _refusal(failures)

    def require(self) -> None:
        """For what needs credentials even where the card requires none: any declared scheme will do."""
        required = [each for each in self.behaviour.requirements if each]
        if not required:
            schemes = self.behaviour.schemes or DEFAULT_SCHEMES
            required = [{name: []} for name in schemes]
        self.identify(required)


def _problems_in(failures: list[list[Attempt]]) -> list[str]:
    return [attempt.problem for attempt in chain.from_iterable(failures) if attempt.problem]


def _refusal(failures: list[list[Attempt]]) -> A2AError:
    """A 401 or a 403. `failures` has, for each requirement, the attempts that failed."""
    problems = " ".join(_problems_in(failures))
    all_challenges = [attempt.challenge for attempt in chain.from_iterable(failures)]
    challenges = tuple(dict.fromkeys(all_challenges))
    alternatives = []
    for attempts in failures:
        if all(attempt.forbidden for attempt in attempts):
            return A2AError(PERMISSION_DENIED, problems, challenges=challenges)
        alternatives.append(" and ".join(attempt.advice for attempt in attempts))
    advice = ", or ".join(alternatives)
    if problems:
        return A2AError(UNAUTHENTICATED, f"{problems} Send {advice}.", challenges=challenges, credentials="invalid")
    message = f"Credentials are missing. Send {advice}."
    return A2AError(UNAUTHENTICATED, message, challenges=challenges, credentials="missing")


def authorization(call: Call, scheme: str) -> str | None:
    """The value of an Authorization header of this scheme."""
    given, _, value = call.http.headers.get("authorization", "").partition(" ")
    if given.lower() != scheme.lower():
        return None
    return value.strip() or None


def basic_pair(value: str) -> str | None:
    try:
        pair = base64.b64decode(value, validate=True).decode()
    except ValueError:
        return None
    if ":" not in pair:
        return None
    return pair


def _attempt(given: Credentials, name: str, scheme: Json, scopes: list[str]) -> Attempt:
    kind, settings = fields.scheme_parts(scheme)
    return _KINDS[kind](given, name, settings, scopes)


def _attempt_by_list(given: Credentials, name: str, value: str | None, challenge: str, advice: str) -> Attempt:
    allowed = given.behaviour.scenario.credentials.get(name)
    if value and allowed and value not in allowed:
        return Attempt(None, challenge, advice, f'The credential for "{name}" is not one that the scenario lists.')
    return Attempt(value, challenge, advice)


def _api_key(given: Credentials, name: str, settings: Json, scopes: list[str]) -> Attempt:
    location = settings["location"]
    key = settings["name"]
    value = given.call.http.value_in(location, key)
    place = "query parameter" if location == "query" else location
    challenge = f'ApiKey {REALM}, in="{location}", name="{key}"'
    return _attempt_by_list(given, name, value, challenge, f"an API key in the {place} {key}")


def _http(given: Credentials, name: str, settings: Json, scopes: list[str]) -> Attempt:
    scheme = settings["scheme"].capitalize()
    value = authorization(given.call, scheme)
    challenge = f"{scheme} {REALM}"
    advice = f"the header Authorization: {scheme} <credentials>"
    if scheme == "Basic" and value:
        value = basic_pair(value)
        if not value:
            return Attempt(None, challenge, advice, "Basic credentials are the base64 of user:password.")
    attempt = _attempt_by_list(given, name, value, challenge, advice)
    if scheme == "Bearer" and attempt.problem:
        return attempt._replace(challenge=f'{challenge}, error="invalid_token"')
    return attempt


def _oauth(given: Credentials, name: str, settings: Json, scopes: list[str]) -> Attempt:
    token = authorization(given.call, "Bearer")
    challenge = f"Bearer {REALM}"
    advice = f'a bearer token from the token endpoint of the scheme "{name}"'
    if token is None:
        return Attempt(None, challenge, advice)
    # A listed value is a client's id:secret or, with no colon, a ready-made token.
    listed = given.behaviour.scenario.credentials.get(name, ())
    if ":" not in token and token in listed:
        return Attempt(token, challenge, advice)
    grant = given.tokens.valid(ACCESS, token)
    if grant is None:
        problem = "The access token has expired, or this agent did not issue it." + given.tokens.limit_remark
        return Attempt(None, f'{challenge}, error="invalid_token"', advice, problem)
    missing = " ".join(scope for scope in scopes if scope not in grant.scopes)
    if missing:
        challenge = f'{challenge}, error="insufficient_scope", scope="{" ".join(scopes)}"'
        problem = f"The access token lacks a scope. Ask for one with: {missing}"
        return Attempt(None, challenge, advice, problem, forbidden=True)
    return Attempt(grant.client, challenge, advice)


def _mutual_tls(given: Credentials, name: str, settings: Json, scopes: list[str]) -> Attempt:
    advice = "a TLS client certificate (start the mock with --tls, and get one from _mock/client.pem)"
    return _attempt_by_list(given, name, given.call.caller.certificate_name, f"MutualTLS {REALM}", advice)


_KINDS: dict[str, Callable[[Credentials, str, Json, list[str]], Attempt]] = {
    fields.API_KEY: _api_key,
    fields.HTTP_AUTH: _http,
    fields.OAUTH2: _oauth,
    fields.OPENID: _oauth,
    fields.MUTUAL_TLS: _mutual_tls,
}
