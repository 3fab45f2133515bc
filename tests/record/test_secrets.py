"""No credential is in what is written or shown, and all else comes through unchanged. The secrets are made up."""

import base64
import json
from itertools import pairwise
from urllib.parse import quote

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mockagent import MockAgent
from mockagent.check.marked import Marked
from mockagent.check.reports.details import details
from mockagent.scenario import templates
from tests.commands import cli
from tests.helpers import CARD, V1, answer, envelope, http, post, rpc, send, send_params
from tests.record.test_replay import record


def b64(text):
    return base64.b64encode(text.encode()).decode()


CARD_WITH_A_KEY = {"securitySchemes": {"key": {"type": "apiKey", "in": "query", "name": "team"}}}
# Each gives the query, the headers and the configuration of a request, and the headers of its reply.
USES = [
    lambda secret: {"headers": {"Authorization": f"Bearer {secret}"}},
    lambda secret: {"headers": {"Authorization": f"Basic {b64('ann:' + secret)}"}},
    lambda secret: {"headers": {"X-Credentials": secret}},
    lambda secret: {"headers": {"Cookie": f"region=eu-west-1; sid={secret}"}},
    lambda secret: {"query": f"?team={quote(secret, safe='')}"},
    lambda secret: {"metadata": {"access_token": secret}},
    lambda secret: {"set": {"Set-Cookie": f"visit={secret}; Path=/"}},
]
ENCODINGS = [
    str,
    lambda secret: quote(secret, safe=""),
    lambda secret: secret.replace("/", "\\/"),
    lambda secret: secret.encode().hex(),
    b64,
    lambda secret: b64(f"a{secret}b"),
    lambda secret: b64(f"ab{secret}").replace("+", "-").replace("/", "_"),
]
REPEATS = [
    lambda shown: {"reply": f"You are {shown} here"},
    lambda shown: {"reply": {"raw": b64(f"login {shown}")}},
    lambda shown: {"reply": {"data": {"seen": [shown], shown: 1}}},
    lambda shown: {"reply": {"url": f"https://files.example/{shown}", "filename": f"{shown}.txt"}},
    lambda shown: {"steps": [{"artifact": {"text": f"You are {shown} here", "chunks": 7}}]},
    lambda shown: {"steps": [{"artifact": {"raw": b64(f"login {shown}"), "chunks": 5}}]},
    lambda shown: {"steps": [{"status": "failed", "text": "No", "metadata": {"who": shown}}]},
    lambda shown: {"taskMetadata": {"who": shown}},
    lambda shown: {"error": {"code": -32050, "message": f"Not {shown}", "data": {"who": shown}}},
]


def readable(value):
    """All that a reader could make of it: with its files decoded, and its chunks joined."""
    texts, files = [], []

    def visit(item, key=""):
        if isinstance(item, dict):
            for name, inner in item.items():
                visit(inner, name)
        elif isinstance(item, list):
            for inner in item:
                visit(inner, key)
        elif key == "raw":
            files.append(base64.b64decode(item).decode())
        elif key in ("text", "artifact"):
            texts.append(item)

    visit(value)
    return json.dumps(value).replace("\\\\", "\\") + "".join(texts) + "".join(files)


@settings(max_examples=80)
@given(
    st.from_regex(r"Zq7[A-Za-z0-9/+~-]{9,25}x", fullmatch=True),
    st.sampled_from(USES),
    st.sampled_from(ENCODINGS),
    st.sampled_from(REPEATS),
    st.sampled_from(["SendMessage", "SendStreamingMessage"]),
)
def test_a_credential_is_in_no_file_report_or_masked_view(secret, use, encode, repeat, method):
    used = use(secret)
    shown = encode(secret)
    faults = [{"wire": {"headers": used["set"]}}] if "set" in used else []
    scenario = {"extends": "streaming-only", "card": CARD_WITH_A_KEY, "rules": [repeat(shown)], "faults": faults}

    def talk(url):
        params = send_params(metadata=used.get("metadata", {}))
        headers = V1 | used.get("headers", {})
        http.post(url + used.get("query", ""), json=envelope(method, params), headers=headers)
        http.cookies.clear()

    with MockAgent(scenario) as agent:
        _, written = record(agent.url, talk)
        views = [yaml.safe_load(written.text), written.text, agent.report()]
        views.append(http.get(agent.url + "_mock/journal?masked=true").json())
        views.append(http.get(agent.url + "_mock/dashboard?agent=default&rows=9&opened=2").json())
    for view in views:
        assert secret not in readable(view)
        assert shown not in readable(view)
    assert any(remark.startswith("Masked as *** in the reply's ") for remark in written.remarks)


@pytest.mark.parametrize("encode", ENCODINGS)
def test_a_jobs_token_is_not_in_its_result(encode):
    shown = []

    def client(token):
        shown.append(encode(token))
        raise ValueError(f"refused: {shown[0]}")

    result, _ = Marked().check("bearer", client)
    assert shown[0] not in json.dumps(vars(result)) + details(result)


WORDS = st.sampled_from(
    ["***", "{{ 7*7 }}", "{% if %}", "{#", "<secret>", "<<uuid>", "token", "secret", "password", "Bearer", "eu-west-1"]
)
TEXTS = st.lists(WORDS, min_size=1, max_size=4).map(", ".join)
DATA = st.dictionaries(
    st.sampled_from(["token", "input_token", "key", "secret", "{{ a }}", "***"]),
    st.sampled_from(["ETH", 12, "***", "{{ 7*7 }}", True, "a plain sentence"]),
    max_size=3,
)
PARTS = st.lists(
    st.builds(dict, text=TEXTS) | st.builds(dict, data=DATA) | st.builds(dict, raw=TEXTS.map(b64)),
    min_size=1,
    max_size=3,
)


@settings(max_examples=30)
@given(PARTS, PARTS)
def test_ordinary_text_and_data_come_through_unchanged(asked, answered):
    def talk(url):
        headers = {"Cookie": "region=eu-west-1", "Authorization": "Bearer S3CRET-1"}
        return rpc(url, "SendMessage", send_params(parts=asked), headers)["message"]["parts"]

    reply = {"parts": templates.map_strings(answered, templates.escape)}
    with MockAgent({"rules": [{"reply": reply}], "card": {"defaultInputModes": ["*/*"]}}) as agent:
        seen, written = record(agent.url, talk)
    assert written.remarks == []
    with MockAgent(yaml.safe_load(written.text)) as agent:
        assert talk(agent.url) == seen == answered


def test_each_of_300_rotating_tokens_is_masked_and_listed(start):
    real = start(rules=[{"reply": "{{ call.headers['x-api-key'] }}"}])

    def talk(url):
        for number in range(300):
            post(url, "SendMessage", send_params(), {"X-API-Key": f"S3CRET-{number}-end"})

    _, written = record(real.url, talk)
    assert "S3CRET" not in written.text
    assert written.remarks == ["Masked as *** in the reply's result.message.parts[0].text, in calls 1 to 300."]
    assert written.text.startswith(f"# {written.remarks[0]}")


def test_a_token_from_an_earlier_request_is_masked_in_a_later_entry(start):
    agent = start(rules=[{"steps": [{"artifact": "{{ call.headers['x-api-key'] }}"}]}])
    task = send(agent, headers={"X-API-Key": "S3CRET-1"})
    assert answer(rpc(agent, "GetTask", {"id": task["id"]})) == "S3CRET-1"
    assert "S3CRET" not in agent.report()


def test_three_stars_match_only_themselves_and_a_rule_with_a_secret_goes_last(start):
    texts = ["rate it ***", "use token=S3CRET-1", "use token=none"]
    real = start(rules=[{"reply": "{{ input.text | length }}"}])

    def talk(url):
        return [rpc(url, "SendMessage", send_params(text))["message"]["parts"] for text in texts]

    seen, written = record(real.url, talk)
    rules = yaml.safe_load(written.text)["rules"]
    assert [rule["when"]["like"] for rule in rules[:3]] == ["rate it ***", "use token=none", "use token=<secret>"]
    with MockAgent(yaml.safe_load(written.text)) as agent:
        assert talk(agent.url) == seen


def test_a_raw_value_that_looks_like_a_template_is_not_evaluated(start):
    reply = {"jsonrpc": "2.0", "id": 1, "result": {"message": {"messageId": "m", "role": "ROLE_AGENT"}}}
    reply["result"]["message"]["parts"] = [{"raw": templates.constant("{{ 'QQ==' }}")}]
    _, written = record(
        start(faults=[{"http": {"body": reply}}]).url, lambda url: post(url, "SendMessage", send_params())
    )
    assert yaml.safe_load(written.text)["rules"][0]["reply"] == {"raw": b64("{{ 'QQ==' }}")}


def test_clone_masks_a_card_as_record_does(start, tmp_path):
    real = start(card={"description": "Log in with API key: 9f8e7d6c5b4a", "x-login": {"password": "hunter2"}})
    cloned = cli("clone", real.url)
    _, recorded = record(real.url, send)
    assert "Masked as *** in the card: x-login.password." in cloned.stderr
    assert cloned.stderr.splitlines() == recorded.remarks
    for text in (cloned.stdout, recorded.text):
        assert "9f8e7d6c5b4a" not in text
        assert "hunter2" not in text
    (tmp_path / "clone.yaml").write_text(cloned.stdout)
    assert cli("diff", tmp_path / "clone.yaml", real.url).stdout == "The card has not changed.\n"


def test_credentials_do_not_follow_a_cards_redirect_to_another_origin(start):
    other = start()
    real = start(routes={"/" + CARD: {"status": 302, "headers": {"Location": other.url + CARD}}})
    record(real.url, lambda url: http.get(url + CARD, headers={"Authorization": "Bearer a", "X-API-Key": "b"}))
    assert "authorization" in real.calls()[-1]["headers"]
    assert not {"authorization", "x-api-key"} & set(other.calls()[-1]["headers"])


HOLDERS = [
    lambda piece, _: {"status": "working", "text": piece},
    lambda piece, _: {"status": "working", "text": "Busy", "metadata": {"note": piece}},
    lambda piece, number: {"artifact": {"id": f"own-{number}", "text": piece}},
    lambda piece, _: {"artifact": {"id": "replaced", "text": piece}},
    lambda piece, _: {"artifact": {"id": "growing", "text": piece, "append": True}},
    lambda piece, number: {"artifact": {"id": f"own-{number}", "data": {"seen": [piece]}}},
    lambda piece, number: {"artifact": {"id": f"own-{number}", "raw": b64(piece)}},
]
RARE_LETTERS = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞ"
"""No other text has one of these, so even a piece of one letter shows."""


@settings(max_examples=40)
@given(
    st.permutations(RARE_LETTERS).map("".join),
    st.sets(st.integers(1, len(RARE_LETTERS) - 1), min_size=1),
    st.randoms(),
)
def test_no_piece_of_a_credential_is_in_a_file_a_report_or_a_masked_view(secret, cuts, chance):
    pieces = [secret[start:end] for start, end in pairwise([0, *sorted(cuts), len(secret)])]
    pieces[0] = "You sent " + pieces[0]
    pieces[-1] += " today"
    steps = []
    for number, piece in enumerate(pieces):
        steps += [chance.choice(HOLDERS)(piece, number), {"status": "working", "text": "Busy"}][: chance.randint(1, 2)]

    def talk(url):
        headers = V1 | {"Authorization": f"Bearer {secret}".encode("latin-1")}
        http.post(url, json=envelope("SendStreamingMessage", send_params()), headers=headers)
        http.post(url, json=envelope("GetTask", {"id": agent.tasks[0]["id"]}), headers=headers)

    with MockAgent({"extends": "streaming-only", "rules": [{"steps": steps}]}) as agent:
        _, written = record(agent.url, talk)
        views = [yaml.safe_load(written.text), agent.report()]
        views.append(http.get(agent.url + "_mock/journal?masked=true").json())
        views.append(http.get(agent.url + "_mock/dashboard?agent=default&rows=9&opened=2").json())
    for view in views:
        shown = readable(view) + json.dumps(view, ensure_ascii=False)
        assert not set(secret) & set(shown)


def test_a_credential_whose_pieces_come_in_several_polls_is_masked(start):
    pieces = ["Zq7", "x9K", "mQ2v", "L7"]
    steps = [step for piece in pieces for step in ({"status": "working", "text": piece}, "hold")]
    agent = start(rules=[{"steps": steps}])
    headers = {"Authorization": f"Bearer {''.join(pieces)}"}

    def talk(url):
        params = send_params() | {"configuration": {"returnImmediately": True}}
        task = rpc(url, "SendMessage", params, headers)["task"]
        for piece in pieces:
            shown = rpc(url, "GetTask", {"id": task["id"], "historyLength": 0}, headers)
            assert shown["status"]["message"]["parts"] == [{"text": piece}]
            http.get(agent.url + "_mock/dashboard?agent=default&rows=9")
            agent.advance()

    _, written = record(agent.url, talk)
    shown = written.text + agent.report() + http.get(agent.url + "_mock/dashboard?agent=default&rows=9").text
    assert [piece for piece in pieces if piece in shown] == []
