"""Asserting on messages, answering from Python and moving the clock, in this process and through `connect`."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from mockagent import MockAgent, MockAgentError, ScenarioError
from tests.helpers import CARD, V1, answer, envelope, http, poll, post, rpc, send, send_params, state, streamed

OLD_MESSAGE = {"kind": "message", "messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "old"}]}


@pytest.fixture(params=["in-process", "connect"])
def anywhere(request, start):
    agents = []

    def make(**scenario):
        agents.append(
            MockAgent(scenario) if request.param == "in-process" else MockAgent.connect(start().url, scenario)
        )
        return agents[-1].start()

    yield make
    for agent in agents:
        agent.stop()


def test_messages_have_one_form_whatever_the_version_binding_or_operation(anywhere):
    agent = anywhere(extends="full", versions=["1.0", "0.3"])
    send(agent, parts=[{"text": "a"}, {"data": {"n": 1}}, {"text": "b"}])
    streamed(agent)
    http.post(agent.url + "rest/message:send", json=send_params("rest"), headers=V1).raise_for_status()
    http.post(agent.url, json=envelope("message/send", {"message": OLD_MESSAGE}))
    rpc(agent, "ListTasks", {})
    assert [each["text"] for each in agent.messages] == ["a\nb", "hello", "rest", "old"]
    assert agent.messages[3] == {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "old"}], "text": "old"}
    agent.assert_received(data={"n": 1})
    agent.assert_received(1, version="0.3")
    agent.assert_received(1, binding="HTTP+JSON", equals="REST")
    agent.assert_received(4)
    agent.assert_received(0, text="never")


def test_a_failed_assertion_shows_the_nearest_message_and_what_differed(anywhere):
    agent = anywhere(extends="full")
    with pytest.raises(AssertionError, match="0 of the 0 received"):
        agent.assert_received()
    send(agent, parts=[{"text": "book a table"}, {"data": {"seats": 2, "password": "S3CRET-1"}}])
    send(agent, "something else")
    with pytest.raises(AssertionError) as failure:
        agent.assert_received(text="table", data={"seats": 4})
    _, nearest, difference = str(failure.value).splitlines()
    assert nearest == 'The nearest is #1, "book a table":'
    assert difference.startswith('  data: wanted {"seats":4}, found ')
    assert '"seats":2,"password":"***"' in difference
    with pytest.raises(AssertionError, match=r"expected 1 message .* 2 of the 2"):
        agent.assert_received(1)
    with pytest.raises(ScenarioError, match="text"):
        agent.assert_received(txt="table")


def test_the_clock_ends_a_wait(anywhere):
    agent = anywhere(pace="clock", rules=[{"steps": ["working", {"wait": "1h"}, {"artifact": "late"}]}])
    task = send(agent, now=True)
    agent.advance_time(3000)
    assert state(rpc(agent, "GetTask", {"id": task["id"]})) != "completed"
    agent.advance_time(601)
    assert answer(poll(agent, task)) == "late"
    with pytest.raises(ValueError, match="only forward"):
        agent.advance_time(-1)


def test_the_clock_ends_a_delay(anywhere):
    agent = anywhere(faults=[{"delay": "50s"}])
    with ThreadPoolExecutor() as pool:
        sending = pool.submit(send, agent)
        agent.wait_for("SendMessage")
        while not sending.done():  # the entry comes a moment before its delay begins
            agent.advance_time(50)
        assert state(sending.result()) == "completed"


@pytest.mark.parametrize(("seconds", "findings"), [(600, []), (10, ["retry-after-ignored"])])
def test_a_backoff_on_the_moved_clock_is_judged_by_that_clock(anywhere, seconds, findings):
    agent = anywhere(faults=[{"times": 1, "http": {"status": 429, "headers": {"Retry-After": 600}}}])
    http.get(agent.url + CARD)
    params = send_params()
    assert post(agent, "SendMessage", params).status_code == 429
    agent.advance_time(seconds)
    assert post(agent, "SendMessage", params).status_code == 200
    assert [each["check"] for each in agent.findings] == findings


def test_the_report_shows_each_messages_text(anywhere):
    agent = anywhere(rules=[{"steps": [{"artifact": "Booked."}]}])
    send(agent, "a table for two")
    assert ["client:" in agent.report(), "a table for two" in agent.report(), "Booked." in agent.report()] == [True] * 3


def test_a_function_gives_text_or_a_rules_body_or_passes(start):
    agent = start(rules=[{"steps": [{"artifact": "by rule"}]}])

    @agent.answers(text="sum")
    def add(message):
        return "{{ 1 }} " + str(sum(map(int, message["text"].split()[1:])))

    @agent.answers()
    def ask(message):
        return {"steps": [{"status": "input-required", "text": "Which?"}]} if message["text"] == "book" else None

    assert rpc(agent, "SendMessage", send_params("sum 1 2"))["message"]["parts"] == [{"text": "{{ 1 }} 3"}]
    assert state(send(agent, "book")) == "input-required"
    assert answer(send(agent, "other")) == "by rule"
    agent.reset()
    assert answer(send(agent, "book")) == "by rule"


async def test_an_async_function_runs_on_the_tests_loop(start):
    agent, answers = start(), asyncio.Queue()
    answers.put_nowait("from the queue")
    loop = asyncio.get_running_loop()

    @agent.answers()
    async def from_queue(message):
        assert asyncio.get_running_loop() is loop
        return await answers.get()

    async with httpx.AsyncClient() as client:
        reply = await client.post(agent.url, json=envelope("SendMessage", send_params()), headers=V1)
    assert reply.json()["result"]["message"]["parts"] == [{"text": "from the queue"}]


def test_a_slow_function_holds_up_no_other_task(start):
    agent, has_begun, may_end = start(), threading.Event(), threading.Event()

    @agent.answers(text="slow")
    def slow(message):
        has_begun.set()
        may_end.wait(60)
        return {"steps": [{"artifact": "at last"}]}

    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(send, agent, "slow")
        assert has_begun.wait(30)
        assert state(send(agent, "quick")) == "completed"
        assert not waiting.done()
        may_end.set()
        assert answer(waiting.result()) == "at last"


@pytest.mark.parametrize(
    ("function", "said"),
    [(lambda _: 1 / 0, "ZeroDivisionError"), (lambda _: 7, "text, a dict or None"), (lambda _: {"stps": []}, "steps")],
)
def test_a_functions_mistake_is_an_error_inside_the_mock(function, said):
    agent = MockAgent()
    agent.answers()(function)
    with pytest.raises(MockAgentError, match=said), agent:
        post(agent, "SendMessage", send_params())


def test_a_function_cannot_answer_for_another_process(start):
    with MockAgent.connect(start().url) as agent, pytest.raises(MockAgentError, match="process"):
        agent.answers()(str)


def test_an_outage_ends_on_the_same_port_with_fresh_state(start):
    agent = start()
    url = agent.url
    send(agent)
    agent.stop()
    with pytest.raises(httpx.TransportError):
        send(url)
    assert (agent.start().url, agent.tasks) == (url, [])
    assert state(send(url)) == "completed"


async def test_leaving_the_block_cancels_an_async_function():
    was_called = asyncio.Event()
    was_cancelled = asyncio.Event()
    async with httpx.AsyncClient(trust_env=False) as client:
        with MockAgent() as agent:

            @agent.answers()
            async def never(message):
                was_called.set()
                try:
                    await asyncio.Event().wait()
                finally:
                    was_cancelled.set()

            body = envelope("SendMessage", send_params())
            request = asyncio.create_task(client.post(agent.url, json=body, headers=V1))
            await was_called.wait()
        await was_cancelled.wait()
        await asyncio.gather(request, return_exceptions=True)
    assert agent.errors == []


def test_a_test_whose_function_never_returns_ends_and_names_it(pytester):
    pytester.makepyfile("""
        import threading
        import httpx

        def test_stuck(mock_agent):
            was_called = threading.Event()

            @mock_agent.answers()
            def waits_for_ever(message):
                was_called.set()
                threading.Event().wait()

            message = {"messageId": "1", "role": "ROLE_USER", "parts": [{"text": "a"}]}
            try:
                url = mock_agent.url + "rest/message:send"
                impatient = httpx.Timeout(20, read=0.001)
                httpx.post(url, json={"message": message}, headers={"A2A-Version": "1.0"}, timeout=impatient)
            finally:
                was_called.wait()
    """)
    result = pytester.runpytest_subprocess(timeout=60)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["The answers function *waits_for_ever has not returned."])


def test_a_message_shows_in_the_journal_while_its_function_is_stuck(start):
    agent = start()
    may_answer = threading.Event()
    agent.answers()(lambda message: may_answer.wait() and "At last")
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(rpc, agent, "SendMessage", send_params("Anyone?"))
        try:
            assert agent.wait_for("SendMessage")[0]["open"]
            assert "client: Anyone?" in agent.report()
        finally:
            may_answer.set()
    assert reply.result()["message"]["parts"] == [{"text": "At last"}]
    assert [each["open"] for each in agent.calls()] == [False]


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("is_connected", [False, True])
def test_an_error_inside_the_mock_outlasts_a_stop(start, is_connected, restarts):
    scenario = {"rules": [{"reply": "{{ 1 / 0 }}"}]}
    agent = MockAgent.connect(start().url, scenario) if is_connected else MockAgent(scenario)

    def stage_an_outage():
        with agent:
            post(agent, "SendMessage", send_params())
            agent.stop()
            if restarts:
                agent.start()

    with pytest.raises(MockAgentError, match="ZeroDivisionError"):
        stage_an_outage()
    with agent:  # the error was raised, and is not raised again
        assert agent.errors == []
