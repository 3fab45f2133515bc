"""`mockagent record`, with the mock as the real agent."""

import asyncio
import json
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mockagent import MockAgent, MockAgentError
from mockagent.record.proxy import Proxy
from tests.commands import MOCKAGENT, cli
from tests.helpers import (
    CARD,
    ROOT,
    answer,
    exchange_bytes,
    http,
    post,
    refusal,
    rpc,
    send,
    send_params,
    state,
    states,
    stream,
    streamed,
)
from tests.recording import converse, ends, recorded

EXAMPLE = [sys.executable, ROOT / "tests" / "example_client.py", "{url}", "hello"]
TEXTS = st.sampled_from(["a", "no", "1.10", "null", "{{ '{{' }} 7 }}", "two\nlines: é\u2028#", " x ", "{{ '{%' }}"])
DATA = st.recursive(
    st.one_of(TEXTS, st.booleans(), st.integers(-9, 9)),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "NO", "<<"]), inner, max_size=2),
    max_leaves=3,
)
PARTS = st.one_of(
    st.builds(dict, text=TEXTS), st.builds(dict, data=DATA), st.builds(dict, raw=st.just("AP8="), filename=TEXTS)
)
CONTENT = st.builds(dict, parts=st.lists(PARTS, min_size=1, max_size=3))
MIDDLE = st.one_of(
    st.just("working"),
    CONTENT.map(lambda each: {"status": "working", **each}),
    st.builds(
        lambda each, more: {"artifact": each | more},
        CONTENT,
        st.sampled_from([{}, {"name": "n"}, {"id": "a"}, {"append": True}]),
    ),
    st.builds(dict, artifact=st.builds(dict, text=st.just("abcdef"), chunks=st.integers(2, 3))),
)


def run(coroutine):
    """On another thread, so that this one keeps the loop of pytest-asyncio."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def tasks_that_end_with(last):
    return st.builds(lambda middle, end: {"steps": [*middle, end]}, st.lists(MIDDLE, max_size=3), last)


ENDS = st.sampled_from(["completed", "rejected"]) | CONTENT.map(lambda each: {"status": "failed", **each})
RULES = st.recursive(
    st.builds(dict, reply=CONTENT) | tasks_that_end_with(ENDS),
    lambda inner: tasks_that_end_with(
        inner.map(lambda rule: {"status": "input-required", "text": "Well?", "rules": [rule]})
    ),
    max_leaves=2,
)


@settings(max_examples=40)
@given(RULES, st.sampled_from(["JSONRPC 1.0", "HTTP+JSON 1.0", "JSONRPC 0.3"]), st.booleans())
def test_a_client_sees_the_same_from_the_recording_of_any_scenario(rule, way, streams):
    talk = partial(converse, texts=["one", "two", "three"], way=way, streaming=streams)
    with MockAgent({"extends": "dual-version", "rules": [rule]}) as agent:
        real, written = run(recorded(agent.url, talk))
        http.put(agent.url + "_mock/scenario", content=written.text).raise_for_status()
        url = http.post(agent.url + "_mock/agents", content=written.text).json()["url"]
        assert written.remarks == []
        assert run(talk(url)) == real, written.text
        http.post(url + "_mock/reset")
        assert ends(run(talk(url, streaming=False, polling=True))) == ends(real), written.text


@contextmanager
def proxy_to(url):
    with closing(Proxy(url, 0, lambda remark: None, None)) as proxy:
        yield proxy


def test_events_are_passed_on_as_they_come_with_the_credentials(start):
    agent = start("bearer", rules=[{"steps": ["working", "hold"]}])
    with proxy_to(agent.url) as proxy, stream(proxy, headers={"Authorization": "Bearer a"}) as events:
        assert states([next(events), next(events)]) == ["submitted", "working"]
        agent.advance()
        assert states(events) == ["completed"]


def test_the_client_stays_on_the_proxy_which_forwards_nowhere_else(start):
    other = start()
    base = start().url + "agents/grpc/"
    elsewhere = {"binding": "JSONRPC", "url": other.url + "?key=1"}
    http.put(base + "_mock/scenario", json={"extends": "full", "interfaces": ["GRPC", "WEBSOCKET", "rest", elsewhere]})
    with proxy_to(base + CARD) as proxy:
        extended = http.get(
            proxy.url + "rest/extendedAgentCard", headers={"A2A-Version": "1.0", "Authorization": "Bearer a"}
        )
        for card in (http.get(proxy.url + CARD).json(), extended.json()):
            urls = [each["url"] for each in card["supportedInterfaces"]]
            assert urls == [proxy.url + "rest", proxy.url + "_interface/1/?key=1"]
        assert send(urls[1])["id"] == other.tasks[0]["id"]
        assert ["cannot be recorded" in each for each in proxy.remarks] == [True, True]
        for target, host in (
            (b"/../../_mock/health", b"localhost"),
            (b"/%2e%2e/a", b"localhost"),
            (b"/_interface/2/", b"localhost"),
            (b"/", b"evil.example"),
        ):
            assert exchange_bytes(proxy, b"GET %b HTTP/1.0\r\nHost: %b\r\n\r\n" % (target, host)).startswith(
                b"HTTP/1.1 403"
            )


def test_a_dead_or_untrusted_agent_gives_502_with_the_cause(start):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for url, cause in (
            (f"http://127.0.0.1:{unused.getsockname()[1]}", "refused"),
            (start(options={"tls": True}).url, "CERTIFICATE"),
        ):
            with proxy_to(url) as proxy:
                reply = http.get(proxy.url + CARD)
            assert reply.status_code == 502
            assert cause in reply.text


async def replay_of(start, tmp_path, real, talk, **options):
    async def talking(url):
        http.get(url + CARD)
        return talk(url)

    _, written = await recorded(real.url, talking, **options)
    (tmp_path / "real.yaml").write_text(written.text)
    assert cli("validate", tmp_path / "real.yaml").returncode == 0
    return start(tmp_path / "real.yaml"), written


@pytest.mark.parametrize(
    "name",
    [
        "no-opening-task",
        "task-after-final",
        "sse-crlf",
        "sse-unterminated",
        "ndjson-stream",
        "overclaims-streaming",
        "unavailable-then-ok",
    ],
)
async def test_a_quirk_becomes_a_fault(start, tmp_path, name):
    def talk(url):
        replies = [post(url, method, send_params()) for method in ("SendStreamingMessage",) * 3 + ("SendMessage",)]
        return [
            (each.status_code, re.findall(r'"(?:result":\{"\w+|code":-\d+|state":"\w+)|\r|\n', each.text))
            for each in replies
        ]

    replay, _ = await replay_of(start, tmp_path, start(name), talk)
    assert talk(replay.url) == talk(start(name).url)


async def test_each_rule_matches_its_own_message_alone_and_a_fault_goes_on_top(start, tmp_path):
    messages = [
        [{"text": "a"}],
        [{"text": "a b"}],
        [{"text": "a"}, {"data": {"n": 1}}],
        [{"data": {"n": 2}}],
        [{"data": [1]}],
    ]
    real = start(rules=[{"reply": "{{ input.parts }}"}])

    def talk(url):
        return [rpc(url, "SendMessage", send_params(parts=parts))["message"]["parts"] for parts in messages]

    replay, _ = await replay_of(start, tmp_path, real, talk)
    assert talk(replay.url) == talk(real.url)
    assert rpc(replay, "SendMessage", send_params("a"))
    with (
        pytest.raises(MockAgentError, match=r'The nearest rule is .*"a b"'),
        MockAgent(tmp_path / "real.yaml") as agent,
    ):
        refusal(agent, "SendMessage", send_params("a b c"))
    on_top = start(str(tmp_path / "real.yaml"), faults=[{"times": 1, "http": 503}])
    assert [post(on_top, "SendMessage", send_params("a")).status_code for _ in range(2)] == [503, 200]


async def test_no_credential_is_written_and_what_is_left_out_is_said(start, tmp_path):
    link = "https://files.example/a?page=2&sig=S3CRET-3"
    real = start("bearer", rules=[{"steps": [{"artifact": f"{{{{ call.headers.authorization }}}} {link}"}, "hold"]}])
    parts = [{"text": "use token=S3CRET-4 now"}, {"data": {"password": "S3CRET-2", "n": 1}}]

    def talk(url):
        login = {"Authorization": "Bearer S3CRET-1"}
        return rpc(url, "GetTask", {"id": send(url, headers=login, now=True, parts=parts)["id"]}, login)

    replay, written = await replay_of(start, tmp_path, real, talk)
    assert "S3CRET" not in written.text
    assert answer(talk(replay.url)) == "Bearer *** https://files.example/a?page=2&sig=***"
    assert [remark.split()[0] for remark in written.remarks] == ["Masked"] * (len(written.remarks) - 1) + ["A"]
    assert "hold" in written.remarks[-1]
    assert written.text.startswith(f"# {written.remarks[0]}\n")


async def test_a_secret_from_anywhere_in_a_request_is_masked_and_a_plain_word_in_a_cookie_is_not(start, tmp_path):
    real = start(
        rules=[{"steps": [{"artifact": "London {{ call.headers['x-api-key'] }} {{ input.metadata }} ?zipcode=94103"}]}]
    )

    def talk(url):
        for number in range(205):
            headers = {"X-API-Key": "S3CRET-1", "Cookie": "city=London", "X-Signature": f"one-time-{number:030}"}
            send(url, "in London", headers=headers, metadata={"access_token": "S3CRET-2"})

    replay, written = await replay_of(start, tmp_path, real, talk)
    assert "S3CRET" not in written.text
    assert re.fullmatch(r"London \*\*\* .* \?zipcode=94103", answer(send(replay, "in London")))


async def test_an_answer_that_repeats_at_later_turns_is_replayed_at_each(start, tmp_path):
    def talk(url):
        first = send(url, "next")
        return [answer(each) for each in (first, *(send(url, "next", contextId=first["contextId"]) for _ in "ab"))]

    real = start(rules=[{"when": {"turn": 1}, "steps": [{"artifact": "page 1"}]}, {"steps": [{"artifact": "no more"}]}])
    replay, _ = await replay_of(start, tmp_path, real, talk)
    assert talk(replay.url) == talk(real.url)


def canned(*results):
    body = "".join(f"data: {json.dumps({'jsonrpc': '2.0', 'id': 1, **each})}\n\n" for each in results)
    return {"operation": "SendStreamingMessage"}, {
        "status": 200,
        "headers": {"Content-Type": "text/event-stream"},
        "body": body,
    }


def update(name):
    return {"result": {"statusUpdate": {"taskId": "t", "status": {"state": f"TASK_STATE_{name}"}}}}


@pytest.mark.parametrize(
    ("results", "remark"),
    [
        ([update("AUTH_REQUIRED"), update("WORKING"), update("COMPLETED")], "TASK_STATE_COMPLETED"),
        ([update("ODD"), update("COMPLETED")], "TASK_STATE_ODD"),
        ([update("COMPLETED") | {"vendor": 1}], "events[0].vendor was 1, and is now absent"),
        *(
            ([{"result": {"task": {"id": "t", "status": odd}}}], "Call 1, SendStreamingMessage")
            for odd in ("completed", [1])
        ),
    ],
)
async def test_what_cannot_be_kept_gets_a_remark(start, tmp_path, results, remark):
    when, reply = canned(*results)
    real = start(faults=[{"when": when, "http": reply}])
    _, written = await replay_of(start, tmp_path, real, lambda url: post(url, "SendStreamingMessage", send_params()))
    assert remark in "".join(written.remarks)


def test_the_root_of_the_proxy_is_the_url_as_it_was_given(start):
    real = start()
    with proxy_to(real.url + "run/x?qualifier=A") as proxy:
        post(proxy.url, "SendMessage", send_params())
    assert [each.url for each in proxy.exchanges] == [real.url + "run/x?qualifier=A"]


@pytest.mark.parametrize("timing", [False, True])
async def test_pauses_are_kept_only_when_asked_for(start, tmp_path, timing):
    _, written = await replay_of(
        start, tmp_path, start(rules=[{"steps": ["working", {"wait": "200ms"}]}]), streamed, timing=timing
    )
    assert any("wait" in step for step in yaml.safe_load(written.text)["rules"][0]["steps"]) == timing


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_writes_the_file_even_with_a_stream_open(start, tmp_path, name):
    real = start(rules=[{"steps": ["working", "hold"]}])
    command = [*MOCKAGENT, "record", real.url, "-o", tmp_path / "real.yaml", "--port", "0", "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        with stream(process.stdout.readline().strip()) as events:
            assert states([next(events), next(events)]) == ["submitted", "working"]
            process.send_signal(getattr(signal, name))
            assert process.wait(20) == 0
    assert start(tmp_path / "real.yaml").scenario["rules"][0]["steps"][-1] == {"hold": True}
    assert [each.name for each in tmp_path.iterdir()] == ["real.yaml"]


def test_a_command_that_fails_still_leaves_its_recording_and_no_file_is_replaced_unasked(start, tmp_path):
    record = ["record", start("task-fails").url, "-o", tmp_path / "real.yaml"]
    assert cli(*record, "--", *EXAMPLE).returncode == 1
    assert state(send(start(tmp_path / "real.yaml"))) == "failed"
    (tmp_path / "real.yaml").write_text("mine")
    assert "--force" in cli(*record, "--", *EXAMPLE).stderr
    assert "No A2A traffic" in cli(*record, "--force", "--", "true").stderr
    assert (tmp_path / "real.yaml").read_text() == "mine"
    cli(*record, "--force", "--", *EXAMPLE)
    assert "rules:" in (tmp_path / "real.yaml").read_text()


def test_a_recording_past_the_limit_says_which_to_raise(start, tmp_path):
    real = start(rules=[{"steps": [{"artifact": "{{ 'a' * 900000 }}"}] * 2}])
    assert "--limit scenario-bytes=2MiB" in cli("record", real.url, "-o", tmp_path / "big.yaml", "--", *EXAMPLE).stderr
    assert cli("validate", tmp_path / "big.yaml", "--limit", "scenario-bytes=2MiB").returncode == 0
