"""Details that the A2A specification and the RFCs decide."""

import ast
import base64
import json
import re
import sys
from importlib.metadata import packages_distributions, requires

import pytest
import rfc8785
from joserfc import jwk, jws

from mockagent import ScenarioError
from mockagent.check import process
from mockagent.scenario.loader import Loader
from tests.helpers import CARD, ROOT, V1, cli, envelope, exchange_bytes, http, post, refusal, send, send_params

ORIGIN = {"Origin": "http://localhost:3000"}
OPENID = {"securitySchemes": {"id": {"openIdConnectSecurityScheme": {}}}, "securityRequirements": [{"id": []}]}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.mark.parametrize(
    ("mode", "part", "code"),
    [
        ("text/markdown", {"text": "a"}, None),
        ("text/html; charset=utf-8", {"text": "a"}, None),
        ("text/markdown", {"text": "a", "mediaType": "text/plain"}, -32005),
        ("application/json", {"text": "a"}, -32005),
        ("application/pdf", {"url": "https://files.example/a.pdf?sig=1.2"}, None),
        ("application/pdf", {"url": "https://files.example/a.pdf#page=2"}, None),
        ("application/pdf", {"url": "https://files.example/a.png?as=b.pdf"}, -32005),
    ],
)
def test_a_part_with_no_type(start, mode, part, code):
    agent = start(card={"defaultInputModes": [mode]})
    http.get(agent.url + CARD)
    assert post(agent, "SendMessage", send_params(parts=[part])).json().get("error", {}).get("code") == code
    assert code or agent.all_findings == []


def test_a_matcher_still_takes_untyped_text_for_plain_text(start):
    assert send(start(rules=[{"when": {"mediaType": "text/markdown"}, "error": "Internal"}]))["id"]


@pytest.mark.parametrize(("name", "codes"), [("legacy-v03", [-32009, -32009]), ("legacy-v03-sdk", [-32601, -32001])])
def test_an_agent_that_ignores_the_version_header_goes_by_the_method(start, name, codes):
    agent = start(name)
    assert [refusal(agent, method, {"id": "a"})["code"] for method in ("GetTask", "tasks/get")] == codes


@pytest.mark.parametrize(("path", "status"), [("rest/rest/", 404), ("rest//", 404), ("rest/acme/", 200)])
def test_a_badly_joined_url_is_no_tenant(start, path, status):
    assert http.post(f"{start().url}{path}message:send", json=send_params(), headers=V1).status_code == status


def test_the_old_extensions_header_means_nothing_in_a_new_request(start):
    old = {"X-A2A-Extensions": "https://example.com/extensions/receipts/v1"}
    assert refusal(start("required-extension"), "ListTasks", headers=old)["code"] == -32008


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


@pytest.mark.parametrize("key", ["configId", "config_id"])
def test_the_old_http_binding_follows_its_proto_file(start, key):
    url = start("legacy-v03", rules=[{"steps": [{"artifact": {"parts": [{"text": "a", "metadata": {"n": 1}}]}}]}]).url
    message = {"messageId": "m", "role": "ROLE_USER", "content": [{"text": "a"}]}
    task = http.post(
        url + "rest/v1/message:send", json={"message": message, "configuration": {"blocking": True}}
    ).json()["task"]
    assert task["artifacts"][0]["parts"] == [{"text": "a"}]
    path = f"rest/v1/tasks/{task['id']}/pushNotificationConfigs?{key}=mine"
    assert http.post(url + path, json={"pushNotificationConfig": {"url": url}}).json()["name"].endswith("/mine")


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


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "mine.yaml: is empty"),
        ("# nothing yet\n", "mine.yaml: is empty"),
        ("card:\n  securitySchemes:\n    a: {type: oauth2, flows: {implicit: {}, password: {}}}", "mine.yaml:3: card"),
    ],
)
def test_a_doubtful_file_loads_with_a_warning(tmp_path, text, words):
    (tmp_path / "mine.yaml").write_text(text)
    result = cli("validate", tmp_path / "mine.yaml")
    assert result.returncode == 0
    assert re.match(f"warning: .*{words}", result.stderr)


@pytest.mark.parametrize("comment", ["// mine", "/* mine */", "# mine"])
@pytest.mark.parametrize("form", ['%s\n{\n\t"seed": 1,\n\t"name": "a" "b"\n}', '{\n%s\n\t"seed": "1" "a"\n}'])
def test_a_comment_in_json_is_named(comment, form):
    with pytest.raises(ScenarioError, match="allows no comments"):
        Loader().load_body((form % comment).encode())


def test_http_details(start):
    agent = start()
    refused = http.get(agent.url)
    assert refused.status_code == 405
    assert refused.headers["Allow"] == "POST"
    assert exchange_bytes(agent, b"GET /llms.txt HTTP/1.1\r\n\r\n").startswith(b"HTTP/1.1 400")
    extended = post(agent, "GetExtendedAgentCard", headers={"Authorization": "Bearer a"})
    assert extended.headers["Cache-Control"] == "private, max-age=60"


@pytest.mark.parametrize("path", [CARD, "agents/nobody/" + CARD, "nothing", "_mock/health"])
def test_an_echoed_origin_comes_with_vary(start, path):
    headers = http.get(start().url + path, headers=ORIGIN).headers
    assert headers["Access-Control-Allow-Origin"] == ORIGIN["Origin"]
    assert headers["Vary"] == "Origin"


@pytest.mark.parametrize(
    ("path", "end"), [("_mock", ""), ("agents/full/_mock", "#full"), ("agents/full/_mock/", "#full")]
)
def test_the_way_to_the_dashboard_follows_the_public_url(start, path, end):
    agent = start(options={"public_url": "https://mock.example/a2a/"})
    assert http.get(agent.url + path).headers["Location"] == "https://mock.example/a2a/_mock/" + end


@pytest.mark.parametrize(
    ("accept", "given"),
    [("application/json; charset=utf-8", "json"), ("*/*, application/a2a+json;q=0", "json"), ("text/html", "a2a+json")],
)
def test_accept(start, accept, given):
    assert (
        http.get(start().url + "rest/tasks", headers=V1 | {"Accept": accept}).headers["Content-Type"]
        == "application/" + given
    )


def test_every_imported_package_is_declared():
    nodes = [node for file in (ROOT / "mockagent").rglob("*.py") for node in ast.walk(ast.parse(file.read_text()))]
    names = [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    declared = {re.match(r"[\w-]+", line)[0].lower() for line in requires("a2a-mockagent")}
    owners = packages_distributions()
    for name in {name.partition(".")[0] for name in names} - {"mockagent", *sys.stdlib_module_names}:
        assert {each.lower().replace("_", "-") for each in owners.get(name, [name])} & declared or name == "a2a", name


def test_what_windows_needs(tmp_path, monkeypatch):
    (tmp_path / "mine.yaml").write_text("description: 日本 → ok", "utf-8")
    assert "\\u65e5" in cli("list", "--scenarios", tmp_path, env={"PYTHONIOENCODING": "cp1252"}).stdout
    with monkeypatch.context() as patch:
        patch.setattr("shutil.which", lambda name: name + ".cmd")
        patch.setattr("sys.platform", "win32")
        command = process.resolved(["npx", "a"])
    assert command == ["npx.cmd", "a"]


@pytest.mark.parametrize("rest", ["runtimes/arn%3Acloud%2Fdemo/invocations/?qualifier=DEFAULT", "a%20b/.c?x={{y}}"])
def test_a_clone_keeps_and_serves_an_encoded_path_and_a_query(start, tmp_path, rest):
    card = {"name": "a", "skills": [], "url": "https://agents.example/" + rest, "protocolVersion": "0.3.0"}
    (tmp_path / "card.json").write_text(json.dumps(card))
    (tmp_path / "clone.yaml").write_text(cli("clone", tmp_path / "card.json").stdout)
    agent = start(tmp_path / "clone.yaml")
    assert agent.card["url"] == agent.url + rest
    assert http.post(agent.card["url"], json=envelope("tasks/get", {"id": "a"})).json()["error"]["code"] == -32001
