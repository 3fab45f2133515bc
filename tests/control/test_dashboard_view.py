"""What the dashboard is given to show."""

import json

import pytest

from tests.helpers import CARD, V1, envelope, http, post, send, send_params


def view(agent, **query):
    query = {"agent": "default", "rows": 200, "findings": 50, "tasks": 20} | query
    return http.get(agent.url + "_mock/dashboard", params=query).json()["agent"]


def rows(agent, **query):
    return view(agent, **query)["timeline"]["shown"]


def detail(agent, seq):
    (row,) = [row for row in rows(agent, opened=seq) if row["seq"] == seq]
    return json.loads(row["detail"])


@pytest.mark.parametrize(
    ("sent", "shown", "problem"),
    [
        ("abc123def456", "***", "a value with no scheme"),
        ("Basic abc123def456", "Basic ***", 'the scheme "Basic"'),
        ("Bearer", "Bearer", "with no value"),
        ("open sesame123", "***", "a scheme that the card does not ask for"),
    ],
)
def test_a_wrong_authorization_header_is_explained_and_only_its_secret_is_hidden(start, sent, shown, problem):
    agent = start("bearer")
    http.get(agent.url + CARD)
    post(agent, "SendMessage", send_params(), {"Authorization": sent})
    entry = detail(agent, 2)
    assert entry["headers"]["authorization"] == shown
    assert "Authorization: Bearer <credentials>" in entry["error"]["message"]
    assert problem in view(agent)["findings"]["shown"][0]["message"]


def test_more_names_of_secrets(start):
    agent = start("full")
    headers = {"x-auth": "first1", "x-goog-iap-jwt-assertion": "second2", "x-author": "Ann"}
    post(agent, "SendMessage", send_params(metadata={"jwt": "third3", "passwd": "fourth4"}), headers)
    shown = json.dumps(detail(agent, 1))
    assert [word for word in ("first1", "second2", "third3", "fourth4", "Ann") if word in shown] == ["Ann"]


def test_a_message_outside_params_is_shown(start):
    agent = start()
    body = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", **send_params("astray")}
    http.post(agent.url, json=body, headers=V1)
    assert detail(agent, 1)["envelope"] == body
    assert "astray" in agent.report()


def test_a_large_file_is_shortened(start):
    agent = start(card={"defaultInputModes": ["*/*"]})
    http.post(agent.url, json=envelope("SendMessage", send_params(parts=[{"raw": "AAAA" * 500_000}])), headers=V1)
    assert detail(agent, 1)["request"]["message"]["parts"][0]["raw"] == "A" * 10_000 + "…"


def test_the_filter_matches_what_a_row_shows_and_the_whole_text_but_no_secret(start):
    agent = start()
    send(agent, "first")
    send(agent, "long " * 200 + "needle password=hunter22")
    found = {
        word: [row["seq"] for row in rows(agent, find=word)] for word in ("false", "open", "#2", "needle", "hunter22")
    }
    assert found == {"false": [], "open": [], "#2": [2], "needle": [2], "hunter22": []}


def test_interfaces_are_in_the_order_of_the_card(start):
    agent = start(interfaces=[{"binding": "JSONRPC"}, {"binding": "HTTP+JSON"}])
    assert ["interfaces", "JSONRPC, HTTP+JSON", "JSONRPC, HTTP+JSON"] in view(agent)["claims"]


def test_a_built_in_scenario_is_not_called_your_own(start):
    assert view(start("bearer"))["ownMark"] is None


def test_each_delivery_names_its_event(start, webhook_receiver):
    agent = start("push-only")
    send(agent, configuration={"taskPushNotificationConfig": {"url": webhook_receiver.url}})
    http.get(agent.url + "_mock/journal", params={"operation": "Webhook", "count": 3, "timeout": 30})
    outcomes = {row["outcome"] for row in rows(agent, find="webhook")}
    assert {"200 status working", "200 artifact"} <= outcomes
