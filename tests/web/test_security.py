"""OAuth2, OpenID Connect, TLS, cards behind credentials and signed cards."""

import base64
import ssl

import httpx
import jwt
import pytest
import rfc8785
from a2a.client import A2ACardResolver
from a2a.utils.signing import InvalidSignaturesError, create_signature_verifier
from joserfc import jwk, jws

from mockagent import MockAgent
from mockagent.protocol import canonical
from tests.helpers import (
    CARD,
    V1,
    connect,
    envelope,
    http,
    poll,
    post,
    send,
    state,
)

GRANT = {"grant_type": "client_credentials"}


def token_url(agent):
    return agent.card["securitySchemes"]["oauth2"]["oauth2SecurityScheme"]["flows"]["clientCredentials"]["tokenUrl"]


def bearer(url, client=("ann", "secret"), **form):
    return {"Authorization": "Bearer " + http.post(url, data=GRANT | form, auth=client).json()["access_token"]}


def test_a_token_expires_on_request_and_its_successor_keeps_the_tasks(start):
    agent = start("oauth2")
    first = bearer(token_url(agent))
    task = send(agent, headers=first)
    agent.expire_tokens()
    refused = post(agent, "ListTasks", headers=first)
    assert refused.status_code == 401
    assert "invalid_token" in refused.headers["WWW-Authenticate"]
    assert state(poll(agent, task, bearer(token_url(agent)))) == "completed"
    assert len(agent.calls("GetToken")) == 2


def test_a_missing_scope_gives_403(start):
    agent = start("oauth2")
    refused = post(agent, "ListTasks", headers=bearer(token_url(agent), scope="profile"))
    assert refused.status_code == 403
    assert 'scope="tasks"' in refused.headers["WWW-Authenticate"]


@pytest.mark.parametrize(
    ("form", "outcome"),
    [
        ({}, "Bearer"),
        ({"client_secret": "wrong"}, "invalid_client"),
        ({"scope": "admin"}, "invalid_scope"),
        ({"grant_type": "password"}, "unsupported_grant_type"),
        ({"grant_type": ""}, "invalid_request"),
    ],
)
def test_the_token_endpoint(start, form, outcome):
    agent = start("oauth2", credentials={"oauth2": "ann:s3cret"})
    reply = http.post(token_url(agent), data=GRANT | {"client_id": "ann", "client_secret": "s3cret"} | form).json()
    assert reply.get("error", reply.get("token_type")) == outcome
    assert "s3cret" not in agent.report()
    assert reply.get("access_token", "s3cret") not in agent.report()


def test_openid_connect_discovery_leads_to_a_token(start):
    schemes = {"oidc": {"openIdConnectSecurityScheme": {}}}
    agent = start(card={"securitySchemes": schemes, "securityRequirements": [{"oidc": ["openid"]}]})
    metadata = http.get(agent.card["securitySchemes"]["oidc"]["openIdConnectSecurityScheme"]["openIdConnectUrl"]).json()
    assert metadata["issuer"] + "/" == agent.url
    assert [key["alg"] for key in http.get(metadata["jwks_uri"]).json()["keys"]] == ["ES256", "RS256"]
    assert state(send(agent, headers=bearer(metadata["token_endpoint"]))) == "completed"


def test_a_card_behind_credentials(start):
    url = start("card-needs-auth").url + CARD
    assert http.get(url).headers["WWW-Authenticate"].startswith("Bearer")
    assert http.get(url, headers={"Authorization": "Bearer a"}).headers["Cache-Control"] == "private, max-age=60"


def test_advance_stands_in_for_authorization_out_of_band(start):
    agent = start("auth-required")
    assert state(send(agent)) == "auth-required"
    assert state(agent.advance()) == "completed"


def test_tls_with_a_ca_that_the_client_fetches(start):
    agent = start(options={"tls": True})
    plain = agent.url.replace("https", "http")
    trust = ssl.create_default_context(cadata=http.get(plain + "_mock/ca.pem").text)
    assert "Use https" in http.get(plain + CARD).json()["error"]["message"]
    with connect(agent), httpx.Client(verify=trust, trust_env=False) as client:  # the silent one blocks nobody
        assert client.get(agent.url + CARD).json()["supportedInterfaces"][0]["url"] == agent.url
        assert client.get(agent.url + CARD, extensions={"sni_hostname": "mock.test"}).status_code == 200
    with pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
        httpx.get(agent.url + CARD, trust_env=False)


def test_mutual_tls(start):
    server = start(options={"tls": True})
    card = {"securitySchemes": {"m": {"type": "mutualTLS"}}, "security": [{"m": []}]}
    with MockAgent.connect(
        server.url, {"card": card, "credentials": {"m": "ann"}}, ssl_context=server.ssl_context()
    ) as agent:
        contexts = [server.ssl_context("ann"), agent.ssl_context("ann"), agent.ssl_context("bob"), agent.ssl_context()]
        replies = [httpx.post(agent.url, json=envelope("ListTasks"), headers=V1, verify=each) for each in contexts]
    assert [reply.status_code for reply in replies] == [200, 200, 401, 401]


async def verify(agent):
    def key(kid, jku):
        assert jku.startswith(agent.url)
        found = [each for each in http.get(jku).json()["keys"] if each["kid"] == kid]
        if not found:
            raise jwt.PyJWKError("unknown key")
        return jwt.PyJWK(found[0])

    async with httpx.AsyncClient(trust_env=False) as client:
        verifier = create_signature_verifier(key, ["ES256"])
        return await A2ACardResolver(client, agent.url).get_agent_card(signature_verifier=verifier)


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"versions": ["1.0", "0.3"]},
        {"card": {"description": "", "x-vendor": 1, "name": "Café"}},
        {"extends": "bearer"},
    ],
)
async def test_the_official_verifier_accepts_a_signed_card(start, keys):
    agent = start(**{"extends": "signed-card", "discovery": {"sign": "valid"}, **keys})
    assert (await verify(agent)).signatures
    assert http.get(agent.url + CARD).content == http.get(agent.url + CARD).content


@pytest.mark.parametrize("keys", [{}, {"discovery": {"sign": "unknown-key"}}])
async def test_the_official_verifier_rejects(start, keys):
    with pytest.raises(InvalidSignaturesError):
        await verify(start("tampered-card", **keys))


def test_required_and_optional_fields_keep_their_defaults_in_what_is_signed():
    card = {"description": "", "capabilities": {"streaming": False, "extensions": []}, "skills": [], "signatures": []}
    expected = {"description": "", "capabilities": {"streaming": False}, "skills": []}
    assert canonical.by_the_specification(card) == expected


def test_a_signature_covers_an_empty_message_but_not_an_empty_optional_map(start):
    schemes = {"old": {"oauth2SecurityScheme": {"flows": {"implicit": {}}}}}
    card = {"capabilities": {"extensions": [{"uri": "urn:a", "params": {}}]}, "securitySchemes": schemes}
    agent = start("signed-card", card=card)
    served = agent.card
    signature = served.pop("signatures")[0]
    del served["securitySchemes"]["old"]["oauth2SecurityScheme"]["flows"]["implicit"]["scopes"]
    payload = base64.urlsafe_b64encode(rfc8785.dumps(served)).decode().rstrip("=")
    keys = jwk.KeySet.import_key_set(http.get(agent.url + ".well-known/jwks.json").json())
    assert jws.deserialize_compact(f"{signature['protected']}.{payload}.{signature['signature']}", keys)
