"""Media types, and which modes take a part."""

import pytest

from tests.helpers import CARD, http, post, send, send_params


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
    assert code or agent.findings == []


def test_a_matcher_still_takes_untyped_text_for_plain_text(start):
    assert send(start(rules=[{"when": {"mediaType": "text/markdown"}, "error": "Internal"}]))["id"]


def test_data_with_no_type_fits_any_kind_of_json(start):
    agent = start(card={"defaultInputModes": ["application/ld+json"]})
    assert "result" in post(agent, "SendMessage", send_params(parts=[{"data": {"a": 1}}])).json()
    typed = [{"data": {"a": 1}, "mediaType": "application/geo+json"}]
    assert post(agent, "SendMessage", send_params(parts=typed)).json()["error"]["code"] == -32005
