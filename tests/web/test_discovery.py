"""Patched and verbatim cards, extra routes, llms.txt and the registry."""

import re

import pytest

from tests.helpers import CARD, http, post, refusal, rpc, send_params


def test_a_patch_changes_the_card_and_not_the_agent(start):
    patch = {"version": None, "capabilities": {"streaming": "yes"}, "home": "{{ base.url }}x"}
    agent = start("emissar", discovery={"patch": patch})
    card = http.get(agent.url + CARD).json()
    assert "version" not in card
    assert card["capabilities"]["streaming"] == "yes"
    assert card["home"] == agent.url + "x"
    assert refusal(agent, "SendStreamingMessage", send_params())["code"] == -32004


def test_a_verbatim_card(start):
    agent = start(discovery={"card": {"skills": "none", "default_modes": None, "url": "{{ base.url }}"}})
    assert http.get(agent.url + CARD).json() == {"skills": "none", "default_modes": None, "url": agent.url}


def test_routes_answer_any_method_and_are_journalled(start):
    routes = {
        "robots.txt": "Disallow: /",
        "/": "<h1>Hi</h1>",
        "/teapot": {"status": 418, "body": {"at": "{{ base.host }}"}},
    }
    agent = start(routes=routes, faults=[{"when": {"path": "/teapot"}, "times": 1, "http": 503}])
    assert http.get(agent.url + "robots.txt").text == "Disallow: /"
    assert http.get(agent.url).headers["Content-Type"].startswith("text/html")
    assert "result" in post(agent, "ListTasks").json()
    assert http.get(agent.url + "teapot").status_code == 503
    assert http.delete(agent.url + "teapot").json() == {"at": "127.0.0.1"}
    assert agent.calls()[-1]["method"] == "DELETE"
    assert agent.calls()[-1]["status"] == 418


def registry(agent, query):
    return {each["id"] for each in http.get(f"{agent.url}registry?{query}").json()["agents"]}


@pytest.mark.sweep
def test_the_registry_answers_from_cards_alone(start):
    reader = {"capabilities": {"streaming": True}, "skills": [{"id": "read", "inputModes": ["application/*"]}]}
    agent = start("emissar")
    made = http.post(agent.url + "_mock/agents", json={"card": reader}).json()["id"]
    assert registry(agent, "streaming=true&inputMode=application/pdf") == {made, "text-only-in-a-skill"}
    assert registry(agent, "inputMode=application/pdf") == {made, "text-only-in-a-skill", "pdf-only"}
    streaming = registry(agent, "streaming=true")
    assert {"overclaims-streaming", "legacy-v03"} <= streaming
    assert {"underclaims-streaming", "no-flags", "default"} <= registry(agent, "streaming=false") - streaming
    assert registry(agent, "version=0.3&binding=HTTP+JSON&extendedAgentCard=true") == {
        "legacy-v03",
        "dual-version",
        "legacy-card-path",
        "new-card-path-is-a-page",
    }
    assert len(http.get(agent.url + "_mock/agents").json()["agents"]) == 2
    (found,) = http.get(agent.url + "registry?skill=read-pdf").json()["agents"]
    assert http.get(found["url"] + CARD).json() == found["card"]


@pytest.mark.parametrize("query", ["streamng=true", "streaming=maybe"])
def test_a_bad_registry_query_is_refused(start, query):
    assert http.get(f"{start().url}registry?{query}").status_code == 400


def test_llms_txt_follows_the_scenario(start):
    agent = start("rpc-on-subpath", rules=[{"when": {"text": "ping"}, "reply": "pong"}])
    text = http.get(agent.url + "llms.txt").text
    assert f"- [JSONRPC]({agent.url}a2a/v1): A2A 1.0\n" in text
    assert text.endswith('- On text "ping": a direct message.\n- Otherwise: a task that echoes the input.\n')
    assert http.get(start("card-needs-auth").url + "llms.txt").status_code == 401


def test_botnet_does_what_it_declares(start):
    agent = start("botnet")
    card, guide = http.get(agent.url + ".well-known/agent.json").json(), http.get(agent.url + "llms.txt").text
    for route in card["routes"]:
        assert http.request(route["method"], agent.url + route["path"][1:]).status_code == 200
    for name, url in re.findall(r"\[(.*)\]\((.*)\)", guide):
        assert http.request("POST" if name == "JSONRPC" else "GET", url).status_code == 200
    for index, intent in enumerate(card["intents"], 1):
        assert list(rpc(agent, "SendMessage", send_params(intent["prefix"] + " why"))) == [intent["reply"]]
        assert agent.calls()[-1]["rule"] == index
        assert f"Intent {intent['name']}." in guide
    most = card["limits"]["maxTextCharacters"]
    assert f"at most {most} characters" in guide
    assert rpc(agent, "SendMessage", send_params("é\n" * (most // 2)))["task"]
    assert refusal(agent, "SendMessage", send_params("a" * (most + 1)))["code"] == -32602


def test_the_registry_opens_no_port(start):
    (found, _) = http.get(start().url + "registry?binding=GRPC").json()["agents"]
    assert found["card"]["supportedInterfaces"][0]["url"] == "127.0.0.1:0"
    assert http.get(found["url"] + CARD).json()["supportedInterfaces"][0]["url"] != "127.0.0.1:0"
