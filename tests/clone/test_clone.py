"""`mockagent clone`, on small cards written for these tests."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mockagent import MockAgent
from mockagent.clone.fetch import CloneError, FoundCard, find_card
from mockagent.clone.write import cloned
from mockagent.scenario.loader import Loader
from tests.commands import cli
from tests.helpers import CARD, envelope, http, post, refusal, send, send_params, state
from tests.peers import ask_officially
from tests.strategies import json_like

REAL = "https://agent.invalid"
CURRENT = {
    "name": "Atlas {{ 7 * 7 }} {% if %}\r\n",
    "description": "1e5",
    "supportedInterfaces": [{"url": f"{REAL}/agents/atlas", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
    "capabilities": {"streaming": True, "streamng": 1},
    "defaultInputModes": ["text", "image"],
    "skills": [{"id": "a", "name": "NO", "tags": ["😀", "01", "~", "<<"]}],
    "documentationUrl": f"{REAL}/docs",
    "vendor": {"<<": None, "n": 1.5e30},
}


@pytest.fixture
def clone(mock_agent_factory, tmp_path):
    def clone_and_serve(card):
        (tmp_path / "card.json").write_text(json.dumps(card))
        text = cloned(find_card(str(tmp_path / "card.json"), {}), {}).text
        (tmp_path / "clone.yaml").write_bytes(text.encode())
        return mock_agent_factory(tmp_path / "clone.yaml"), text

    return clone_and_serve


async def test_the_card_is_verbatim_but_for_its_endpoint(clone):
    agent, text = clone(CURRENT)
    url = agent.url + "cloned/agents/atlas"
    served = http.get(agent.url + CARD).json()
    assert list(served.items()) == list(
        (CURRENT | {"supportedInterfaces": [CURRENT["supportedInterfaces"][0] | {"url": url}]}).items()
    )
    assert (await ask_officially(agent.url))[0] == ["submitted", "working", "artifact", "completed"]
    assert state(send(url, parts=[{"raw": "", "mediaType": "image/png"}])) == "completed"
    assert refusal(url, "SendMessage", send_params(parts=[{"data": {}}]))["code"] == -32005
    assert "# Guess: the mode 'image' is no media type" in text


def test_an_old_snake_case_card_with_schemes(clone):
    flows = {"authorizationCode": {"authorizationUrl": REAL, "token_url": REAL, "scopes": {"read": ""}}}
    card = {
        "name": "Old",
        "url": "REPLACE ME",
        "protocol_version": "0.2.5",
        "additional_interfaces": [
            {"url": f"{REAL}/api", "transport": "HTTP+JSON"},
            {"url": "agent.invalid:443", "transport": "GRPC"},
        ],
        "capabilities": {"push_notifications": True},
        "skills": ["chat"],
        "endpoints": {"chat": f"{REAL}/chat"},
        "securitySchemes": {"o": {"type": "oauth2", "flows": flows}, "broken": {"type": "apiKey"}},
        "security": [{"o": ["read"]}],
        "supportsAuthenticatedExtendedCard": True,
    }
    agent, _ = clone({"agentCard": card, "attestations": {}})
    served = http.get(agent.url + ".well-known/agent.json")
    assert "agent.invalid" not in served.text
    assert agent.scenario["card"]["capabilities"] == {"pushNotifications": True, "extendedAgentCard": True}
    token_url = served.json()["securitySchemes"]["o"]["flows"]["authorizationCode"]["token_url"]
    token = http.post(token_url, data={"grant_type": "client_credentials"}, auth=("a", "b")).json()["access_token"]
    tasks = agent.url + "api/v1/tasks"
    assert [http.get(tasks, headers=each).status_code for each in ({}, {"Authorization": f"Bearer {token}"})] == [
        401,
        200,
    ]


def test_the_oldest_authentication_field(clone):
    agent, _ = clone({"name": "A", "url": REAL, "capabilities": {}, "authentication": {"schemes": ["Bearer"]}})
    assert post(agent, "tasks/get").status_code == 401


@pytest.mark.parametrize("name", ["dual-version", "legacy-card-path", "tenant", "websocket", "grpc", "oauth2"])
def test_a_clone_of_a_running_agent_has_its_card(start, tmp_path, name):
    original = start(name)
    cloned = cli("clone", original.url)
    assert cloned.returncode == 0
    (tmp_path / "clone.yaml").write_text(cloned.stdout)
    with MockAgent(tmp_path / "clone.yaml") as copy:
        expected = json.dumps(original.card)
        for old, new in zip(*(each.card["supportedInterfaces"] for each in (original, copy)), strict=True):
            expected = expected.replace(old["url"], new["url"])
        assert json.dumps(copy.card) == expected
        assert copy.scenario["discovery"]["paths"] == [original.calls()[-1]["path"]]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("<html>", "an HTML page"),
        ("{", "not JSON"),
        ("[1]", "one JSON object"),
        ('{"name": "a", "version": "1", "capabilities": []}', "no usable skills, capabilities"),
    ],
)
def test_what_is_no_card_is_refused_with_the_reason(tmp_path, content, words):
    (tmp_path / "a.json").write_text(content)
    result = cli("clone", tmp_path / "a.json")
    assert result.returncode == 2, result.stderr
    assert result.stdout == "", result.stderr
    assert words in result.stderr, result.stderr


def test_a_card_behind_credentials(start):
    url = start("card-needs-auth").url
    with pytest.raises(CloneError, match=r"(?s)agent-card.json: HTTP 401. Pass credentials.*agent.json: HTTP 404"):
        find_card(url, {})
    assert find_card(url, {"Authorization": "Bearer a"}).card["name"] == "card-needs-auth"


WORDS = [
    *("name", "url", "skills", "id", "capabilities", "streaming", "extensions", "uri", "required", "transport"),
    *("supportedInterfaces", "additionalInterfaces", "protocolBinding", "protocolVersion", "tenant", "endpoints"),
    *("defaultInputModes", "inputModes", "securitySchemes", "security", "schemes", "securityRequirements", "type"),
    *("authentication", "in", "scheme", "flows", "clientCredentials", "tokenUrl", "scopes", "apiKey", "http", "{{"),
    *("oauth2", "mutualTLS", "header", "Bearer", "JSONRPC", "HTTP+JSON", "WEBSOCKET", "1.0", "0.3", "text"),
]


@given(st.dictionaries(st.sampled_from(WORDS), json_like(WORDS)))
def test_any_card_gives_a_scenario_that_validates(card):
    assert Loader().load_body(cloned(FoundCard(card, None, None), {}).text.encode()).scenario.discovery.card is not None


@pytest.mark.parametrize(
    "oddity",
    [
        {"supportedInterfaces": [f"{REAL}/a2a"]},
        {"supportedInterfaces": {"url": f"{REAL}/a2a"}},
        {"additional_interfaces": {"rest": f"{REAL}/a2a"}},
        {"baseUrl": f"{REAL}/a2a", "serviceEndpoint": f"{REAL}/"},
        {"skills": [{"url": f"{REAL}/a", "endpoint": f"{REAL}/b"}]},
        {"authentication": {"credentials": f'{{"a":{{"tokenUrl":"{REAL}/token"}}}}'}},
    ],
)
def test_endpoints_in_odd_places_point_at_the_mock_too(clone, oddity):
    card = {"name": "A", "capabilities": {}, "skills": [], **oddity}
    agent, _ = clone(card)
    assert agent.card == json.loads(json.dumps(card).replace(REAL + "/", agent.url))


@pytest.mark.parametrize("rest", ["runtimes/arn%3Acloud%2Fdemo/invocations/?qualifier=DEFAULT", "a%20b/.c?x={{y}}"])
def test_a_clone_keeps_and_serves_an_encoded_path_and_a_query(start, tmp_path, rest):
    card = {"name": "a", "skills": [], "url": "https://agents.example/" + rest, "protocolVersion": "0.3.0"}
    (tmp_path / "card.json").write_text(json.dumps(card))
    (tmp_path / "clone.yaml").write_text(cli("clone", tmp_path / "card.json").stdout)
    agent = start(tmp_path / "clone.yaml")
    assert agent.card["url"] == agent.url + rest
    assert http.post(agent.card["url"], json=envelope("tasks/get", {"id": "a"})).json()["error"]["code"] == -32001
