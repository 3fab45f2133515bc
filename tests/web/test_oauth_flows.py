"""The OAuth2 flows as Authlib's client meets them, and signed webhooks as PyJWT does."""

import hashlib
import json
import secrets
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from authlib.integrations.httpx_client import OAuth2Client, OAuthError

from mockagent.server.options import Options
from mockagent.server.server import Server
from tests.helpers import V1, envelope, http, post, send, send_params

OPENID = {"securitySchemes": {"id": {"openIdConnectSecurityScheme": {}}}, "securityRequirements": [{"id": []}]}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}

BACK = "http://127.0.0.1:1/back?keep=1"
VERIFIER = secrets.token_urlsafe(48)
CODE_FLOW = {"type": "oauth2", "flows": {"authorizationCode": {"pkceRequired": True, "scopes": {"a": "", "b": ""}}}}


@pytest.fixture(params=[None])
def server(request):
    card = {"securitySchemes": {"login": request.param or CODE_FLOW}, "security": [{"login": []}]}
    with closing(Server({"card": card}, Options())) as running:
        running.metadata = http.get(running.url + ".well-known/openid-configuration").json()
        yield running


@pytest.fixture
def client(server):
    with OAuth2Client("me", redirect_uri=BACK, code_challenge_method="S256", trust_env=False) as made:
        yield made


def approve(server, client, **more):
    url, _ = client.create_authorization_url(
        server.metadata["authorization_endpoint"], **{"code_verifier": VERIFIER, **more}
    )
    return http.get(url).headers["Location"]


def redeem(server, client, back, **more):
    return client.fetch_token(
        server.metadata["token_endpoint"], authorization_response=back, **{"code_verifier": VERIFIER, **more}
    )


def status_with(server, token):
    headers = V1 | {"Authorization": f"Bearer {token['access_token']}"}
    return http.post(server.url, json=envelope("ListTasks"), headers=headers).status_code


def test_the_code_flow_and_a_refresh(server, client):
    back = approve(server, client, state="mine")
    assert dict(parse_qsl(urlsplit(back).query)).items() >= {"keep": "1", "state": "mine"}.items()
    first = dict(redeem(server, client, back))
    assert status_with(server, first) == 200
    http.post(server.url + "_mock/tokens/expire")
    assert status_with(server, first) == 401
    second = client.refresh_token(server.metadata["token_endpoint"], scope="a")
    assert [status_with(server, second), second["scope"]] == [200, "a"]
    with pytest.raises(OAuthError, match="invalid_grant"):
        client.refresh_token(server.metadata["token_endpoint"], first["refresh_token"])
    with pytest.raises(OAuthError, match="invalid_scope"):
        client.refresh_token(server.metadata["token_endpoint"], scope="c")


@pytest.mark.parametrize("wrong", [{"code_verifier": "x" * 43}, {"code_verifier": None}, {"redirect_uri": "http://a/"}])
def test_a_code_is_held_to_its_request(server, client, wrong):
    with pytest.raises(OAuthError, match="invalid_grant"):
        redeem(server, client, approve(server, client), **wrong)


def test_a_reused_code_revokes_its_tokens(server, client):
    back = approve(server, client)
    token = dict(redeem(server, client, back))
    with pytest.raises(OAuthError, match="invalid_grant"):
        redeem(server, client, back)
    assert status_with(server, token) == 401


def test_codes_and_refresh_tokens_expire(server, client):
    redeem(server, client, approve(server, client))
    back = approve(server, client)
    server.context.fleet.default.advance_time(31 * 86400)
    with pytest.raises(OAuthError, match="refresh token has expired"):
        client.refresh_token(server.metadata["token_endpoint"])
    with pytest.raises(OAuthError, match="code has expired"):
        redeem(server, client, back)


@pytest.mark.parametrize(
    ("wrong", "error"), [({"code_verifier": None}, "invalid_request"), ({"scope": "c"}, "invalid_scope")]
)
def test_a_bad_authorization_request_is_sent_back(server, client, wrong, error):
    assert f"error={error}" in approve(server, client, **wrong)


def test_the_device_flow_and_client_credentials_work_whatever_is_declared(server, client):
    device = http.post(server.metadata["device_authorization_endpoint"], data={"client_id": "me"}).json()
    grant = {"grant_type": "urn:ietf:params:oauth:grant-type:device_code", "device_code": device["device_code"]}
    assert http.get(device["verification_uri"]).status_code == 200
    assert status_with(server, client.fetch_token(server.metadata["token_endpoint"], **grant)) == 200
    with pytest.raises(OAuthError, match="invalid_grant"):
        client.fetch_token(server.metadata["token_endpoint"], **grant)
    with OAuth2Client("me", "secret", trust_env=False) as machine:
        assert "refresh_token" not in machine.fetch_token(
            server.metadata["token_endpoint"], grant_type="client_credentials"
        )
    assert "id_token_signing_alg_values_supported" not in server.metadata


def verified(token, base, **options):
    keys = jwt.PyJWKSet.from_dict(http.get(base + ".well-known/jwks.json").json())
    return jwt.decode(token, keys[jwt.get_unverified_header(token)["kid"]].key, ["RS256"], **options)


@pytest.mark.parametrize("server", [{"type": "openIdConnect"}], indirect=True)
def test_openid_connect_gives_an_id_token(server, client):
    token = redeem(server, client, approve(server, client, scope="openid", nonce="once"))
    assert verified(token["id_token"], server.url, audience="me", issuer=server.metadata["issuer"])["nonce"] == "once"


def test_a_webhook_is_challenged_and_then_signed(start, webhook_receiver):
    agent = start("signed-webhooks")
    send(agent, configuration={"taskPushNotificationConfig": {"url": webhook_receiver.url + "?a=1"}})
    for delivery in webhook_receiver.wait_for(4):
        claims = verified(
            delivery["headers"]["authorization"].removeprefix("Bearer "), agent.url, options={"require": ["iat"]}
        )
        body = json.dumps(delivery["body"], separators=(",", ":"), ensure_ascii=False).encode()
        assert claims["request_body_sha256"] == hashlib.sha256(body).hexdigest()
    assert "?a=1&validationToken=" in agent.calls()[1]["path"]


def test_a_receiver_that_does_not_echo_gets_no_delivery(start):
    agent, silent = start("signed-webhooks"), start(routes={"/hook": "no"})
    send(agent, configuration={"taskPushNotificationConfig": {"url": silent.url + "hook"}})
    assert {entry["error"]["name"] for entry in agent.wait_for("Webhook", 4)} == {"Unverified"}
    assert [entry["method"] for entry in silent.calls()] == ["GET"]


def test_openid_is_a_scope_of_openid_connect_alone(start):
    form = {"grant_type": "client_credentials", "scope": "openid"}
    granted, refused = (
        http.post(each.url + "oauth/token", data=form, auth=("a", "b"))
        for each in (start(card=OPENID), start("oauth2"))
    )
    assert granted.json()["scope"] == "openid"
    assert granted.headers["Pragma"] == "no-cache"
    assert refused.json()["error"] == "invalid_scope"


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ("grant_type=client_credentials&scope=tasks&scope=profile", FORM),
        ("grant_type=client_credentials&client_id=a&client_secret=b", FORM),
        ("grant_type=client_credentials", {"Content-Type": "application/json"}),
    ],
)
def test_a_malformed_token_request_is_refused(start, body, headers):
    reply = http.post(start("oauth2").url + "oauth/token", content=body, headers=headers, auth=("a", "b"))
    assert reply.json()["error"] == "invalid_request"


def test_the_metadata_of_an_issuer_with_a_path(start):
    root = start().url
    assert (
        http.get(root + ".well-known/oauth-authorization-server/agents/oauth2").json()["issuer"]
        == root + "agents/oauth2"
    )


def test_a_token_that_a_fault_expired_stays_expired(start):
    agent = start("oauth2", faults=[{"times": 1, "expire": "tokens"}])
    form = {"grant_type": "client_credentials", "client_id": "a", "client_secret": "b"}
    token = http.post(agent.url + "oauth/token", data=form).json()["access_token"]
    for _ in range(2):
        reply = post(agent, "SendMessage", send_params(), {"Authorization": f"Bearer {token}"})
        assert 'error="invalid_token"' in reply.headers["www-authenticate"]


@pytest.mark.parametrize("server", [{"type": "openIdConnect"}], indirect=True)
def test_an_id_token_goes_by_the_clients_clock_and_has_the_time_of_the_login(server, client):
    http.post(server.url + "_mock/clock", json={"advance": "86400s"}).raise_for_status()
    token = redeem(server, client, approve(server, client, scope="openid", max_age=60))
    claims = verified(token["id_token"], server.url, audience="me")
    assert claims["auth_time"] <= claims["iat"]
    assert server.metadata["id_token_signing_alg_values_supported"] == ["RS256"]


@pytest.mark.parametrize(("client_id", "in_basic"), [("urn:a b", "urn%3Aa+b"), ("a+b", "a+b"), ("urn:app", None)])
def test_a_client_id_with_special_characters(server, client_id, in_basic):
    with OAuth2Client(client_id, redirect_uri=BACK, code_challenge_method="S256", trust_env=False) as client:
        code = dict(parse_qsl(urlsplit(approve(server, client)).query))["code"]
    form = {"grant_type": "authorization_code", "code": code, "redirect_uri": BACK, "code_verifier": VERIFIER}
    login = {"data": form, "auth": (in_basic, "secret")} if in_basic else {"data": form | {"client_id": client_id}}
    assert "access_token" in http.post(server.metadata["token_endpoint"], **login).json()


def test_an_expired_device_code(server):
    code = http.post(server.metadata["device_authorization_endpoint"], data={"client_id": "me"}).json()["device_code"]
    http.post(server.url + "_mock/clock", json={"advance": "601s"}).raise_for_status()
    form = {"grant_type": "urn:ietf:params:oauth:grant-type:device_code", "device_code": code, "client_id": "me"}
    assert http.post(server.metadata["token_endpoint"], data=form).json()["error"] == "expired_token"


@pytest.mark.parametrize("more", ["", "&response_type=code&client_id=other"])
def test_a_missing_or_repeated_parameter_is_an_invalid_request(server, more):
    reply = http.get(f"{server.metadata['authorization_endpoint']}?client_id=me&redirect_uri=http://127.0.0.1:1/{more}")
    assert "invalid_request" in reply.headers.get("Location", reply.text)


def test_a_forgotten_token_is_refused_with_the_name_of_the_limit(start):
    agent = start(card=OPENID, options={"limits": {"tokens": 2}})
    endpoint = http.get(agent.url + ".well-known/openid-configuration").json()["token_endpoint"]
    form = {"grant_type": "client_credentials", "client_id": "me", "client_secret": "secret"}
    first, *_ = [http.post(endpoint, data=form).json()["access_token"] for _ in range(3)]
    reply = http.post(agent.url, json=envelope("ListTasks", {}), headers=V1 | {"Authorization": f"Bearer {first}"})
    assert "(limit tokens: 2)" in reply.json()["error"]["message"]
