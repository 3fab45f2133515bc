"""A secret that stands anywhere the masking knows is in no log, report or masked journal."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mockagent import MockAgent
from tests.commands import cli
from tests.helpers import CARD, V1, envelope, http, poll, send_params

NAMES = [
    "secret_key",
    "privateKey",
    "access_token",
    "token",
    "apiKey",
    "api-key",
    "password",
    "client_secret",
    "credentials",
    "X-Team-Pass",
]
SCHEMES = {"key": {"apiKeySecurityScheme": {"location": "header", "name": "X-Team-Pass"}}}


def places(secret, name):
    """Each gives a request's path, headers and fields of its message."""
    url = f"https://files.example/a.txt?sig={secret}"
    yield from (
        ("", {header: value}, {})
        for header, value in [
            ("Authorization", f"Bearer {secret}"),
            ("X-Team-Pass", secret),
            ("Cookie", f"a=b; c={secret}"),
        ]
    )
    yield from (
        ("", {}, {"metadata": value}) for value in [{name: secret}, {"a": [{name: {"value": secret}}]}, {"link": url}]
    )
    yield from (
        ("", {}, {"parts": [part]})
        for part in [
            {"url": url},
            {"url": f"https://me:{secret}@a.example/a.txt"},
            {"data": {name: secret}},
            {"text": f"use token={secret} now"},
            {"text": f"my password: {secret}"},
            {"text": f"Authorization: Bearer {secret}"},
            {"text": f"Bearer {secret}"},
            {"url": f"https://me:p@{secret}@a.example/a.txt"},
            {"url": f"/a.txt?sig={secret}"},
            {"data": {"security": {name: secret}}},
        ]
    )
    yield "", {"Authorization": f"Bearer {secret}"}, {"parts": [{"text": f"I sent {secret}"}], "role": secret}
    yield "", {"X-Team-Pass": secret}, {"taskId": f"task-of-{secret}"}
    yield f"nothing?{name}={secret}", {}, {}


@pytest.fixture(scope="module")
def watched():
    lines = []
    card = {"securitySchemes": SCHEMES, "defaultInputModes": ["*/*"]}
    with MockAgent({"extends": "full", "card": card}, log=lines.append) as agent:
        yield agent, lines


@given(
    st.from_regex(r"sk-[A-Za-z0-9]{8,30}", fullmatch=True), st.sampled_from(NAMES), st.integers(0, 18), st.booleans()
)
def test_no_secret_is_shown(watched, secret, name, place, streams):
    agent, lines = watched
    agent.reset()
    lines.clear()
    path, headers, fields = list(places(secret, name))[place]
    http.get(agent.url + CARD)
    body = envelope("SendStreamingMessage" if streams else "SendMessage", send_params(**fields))
    http.post(agent.url + path, json=body, headers=V1 | headers)
    for task in agent.tasks:
        poll(agent, task)
    assert path or secret in json.dumps(agent.calls())
    controls = [http.get(f"{agent.url}_mock/{page}").text for page in ("journal?masked=true", "findings")]
    assert secret not in "\n".join([agent.report(), *controls, *lines])


def test_a_reproducing_command_is_masked_but_keeps_its_placeholders():
    words = ["--api-key=sk-live-1", "--password", "sk-live-2", "--token", "{token}", "{url}"]
    result = cli("check", "--scenario", "full", "--", "false", *words)
    assert "-- false '--api-key=***' --password '***' --token '{token}' '{url}'" in result.stdout


def test_what_is_no_secret_stays(start):
    agent = start("oauth2")
    http.get(agent.url + CARD)
    http.post(agent.url, json=envelope("ListTasks", {"pageToken": "next-page"}), headers=V1)
    card, listing = http.get(agent.url + "_mock/journal?masked=true").json()["entries"]
    assert card["response"] == agent.card
    assert listing["request"] == {"pageToken": "next-page"}
    assert listing["error"]["credentials"] == "missing"
