"""What a scenario may cost a server that others share."""

from contextlib import closing

import pytest

from mockagent.server.options import Options
from mockagent.server.server import Server
from tests.helpers import http, isolated, refusal, rpc, send_params

BIG = "('a' * 900000)"


@pytest.fixture
def shared():
    """A server on which a scenario's failure does not fail the test."""
    with closing(Server("full", Options())) as server:
        yield server


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("'{:>300000000}'['format']('a')", "1 MiB"),
        ("'{:>{}}'['format']('a', 300000000)", "1 MiB"),
        ("'{0:>{1}{1}{1}}'['format']('a', 300)", "width"),
        ("['{a:>300000000}'.format_map][0]({'a': 1})", "1 MiB"),
        ("fake.random_elements(['x' * 500000], length=5000)", "1 MiB"),
        ("fake.sentence(90000, ext_word_list=['x' * 5000])", "1 MiB"),
        ("fake.texts(100000)", "1 MiB"),
        (f"({' ~ '.join([BIG] * 30)}) | length", "1 MiB"),
        (f"[{', '.join([BIG] * 30)}] | join | length", "1 MiB"),
        ("}}{{".join([f"{BIG} | list | sort | length"] * 400), "limit of 2 s"),
    ],
    ids=lambda value: value[:40],
)
def test_a_template_is_refused_by_the_limit_that_it_passes(shared, expression, words):
    url = isolated(shared, {"rules": [{"reply": f"{{{{ {expression} }}}}"}]})
    assert words in refusal(url, "SendMessage", send_params())["message"]


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("'{:>3}'['format']('a')", "  a"),
        ("'%300000000d' is divisibleby(1)", "false"),
        ("4 is even and [1, {'a': 2 + 3}][1].a ~ 'x'", "5x"),
        (f"{BIG}.strip('b' * 900000 ~ 'a') ~ '-a-' | trim('-')", "a"),
    ],
)
def test_a_template_within_the_limits_keeps_its_meaning(start, expression, text):
    agent = start(rules=[{"reply": f"{{{{ {expression} }}}}"}])
    assert rpc(agent, "SendMessage", send_params())["message"]["parts"] == [{"text": text}]


def test_a_regex_from_the_network_has_a_time_limit_and_the_meaning_of_re(shared):
    rules = [{"when": {"regex": pattern}, "reply": pattern} for pattern in ("^b{e<=1}$", "(a+)+$")]
    url = isolated(shared, {"rules": rules})
    assert "limit of 2 s" in refusal(url, "SendMessage", send_params("a" * 40 + "!"))["message"]
    assert [next(iter(rpc(url, "SendMessage", send_params(text)))) for text in ("b{e<=1}", "c", "aa")] == [
        "message",
        "task",
        "message",
    ]


@pytest.mark.parametrize(
    ("pattern", "words"),
    [("(", "not a regular expression"), ("(?i)" + "[\\0-\\uffff]" * 50000, "limit of 2 s")],
    ids=["bad", "slow"],
)
def test_a_regex_from_the_network_is_compiled_within_that_limit(start, pattern, words):
    assert words in http.put(start().url + "_mock/scenario", json={"rules": [{"when": {"regex": pattern}}]}).text
