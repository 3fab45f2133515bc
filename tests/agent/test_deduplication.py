"""`actual.deduplicates`: a message that comes again starts no new work."""

import threading
from concurrent.futures import ThreadPoolExecutor

from tests.example_client import Client
from tests.helpers import answer, refusal, rpc, send, send_params, state, states, streamed

KNOWS = {"deduplicates": True}
TWO_QUESTIONS = [{"steps": ["input-required", "input-required", {"artifact": "{{ input.text }}"}]}]
REPLIES = [{"reply": "{{ input.text }}"}]
TASK_NOT_FOUND = -32001


async def test_a_send_a_stream_and_a_follow_up_that_come_again_get_their_task(meet):
    agent, peer = await meet(actual=KNOWS, rules=TWO_QUESTIONS)
    first = send_params()
    task = await peer.send(first)
    assert await peer.send(first) == task
    assert await peer.events("SendStreamingMessage", first) == [{"task": task}]

    second = send_params("Monday", taskId=task["id"])
    asked_again = await peer.send(second)
    assert await peer.send(second) == asked_again
    assert state(asked_again) == "input-required"

    third = send_params("Noon", taskId=task["id"])
    assert states(await peer.events("SendStreamingMessage", third))[-1] == "completed"
    assert [answer(await peer.send(each)) for each in (first, second, third)] == ["Noon"] * 3
    assert len(agent.tasks) == 1


def test_without_it_each_send_is_new(start):
    agent = start()
    assert send(agent, messageId="m")["id"] != send(agent, messageId="m")["id"]


def test_a_stream_that_comes_again_follows_a_running_task(start):
    agent = start(actual=KNOWS)
    task = send(agent, now=True, messageId="m")
    events = streamed(agent, params=send_params(messageId="m"))
    assert events[0]["task"]["id"] == task["id"]
    assert states(events) == ["submitted", "working", "artifact", "completed"]


def test_a_direct_reply_is_given_again_and_counts_as_one_turn(start):
    agent = start(actual=KNOWS, rules=[{"reply": "turn {{ context.turn }}"}])
    params = send_params(contextId="c")
    reply = rpc(agent, "SendMessage", params)
    assert rpc(agent, "SendMessage", params) == streamed(agent, params=params)[0] == reply
    assert rpc(agent, "SendMessage", send_params(contextId="c"))["message"]["parts"] == [{"text": "turn 2"}]


def test_a_refused_message_is_not_known(start):
    agent = start(actual=KNOWS, rules=[{"times": 1, "error": "Internal"}])
    assert refusal(agent, "SendMessage", send_params(messageId="m"))
    assert state(send(agent, messageId="m")) == "completed"


def test_each_caller_has_ids_of_their_own_until_a_reset(start):
    agent = start("bearer", actual=KNOWS)

    def answer_to(text, token):
        return answer(send(agent, text, {"Authorization": f"Bearer {token}"}, messageId="m"))

    assert [answer_to("one", "a"), answer_to("two", "b"), answer_to("three", "a")] == ["one", "two", "one"]
    agent.reset()
    assert answer_to("four", "a") == "four"


def test_copies_that_come_at_once_make_one_task(start):
    agent = start(actual=KNOWS)
    may_answer = threading.Event()
    calls = []

    @agent.answers()
    def slowly(message):
        calls.append(message)
        may_answer.wait()
        return {"steps": ["artifact"]}

    with ThreadPoolExecutor(8) as pool:
        sends = [pool.submit(send, agent, messageId="m") for _ in range(8)]
        try:
            agent.wait_for("SendMessage", count=8)
        finally:
            may_answer.set()
        assert len({each.result()["id"] for each in sends}) == len(calls) == 1


def test_the_oldest_ids_are_forgotten_at_the_limits(start):
    def reply_to(agent, text, message_id):
        return rpc(agent, "SendMessage", send_params(text, messageId=message_id))["message"]["parts"][0]["text"]

    for limits in ({"tasks": 2}, {"task-bytes": 2500}):
        agent = start(actual=KNOWS, rules=REPLIES, options={"limits": limits})
        for message_id in "abc":
            reply_to(agent, "x" * 1000, message_id)
        assert [reply_to(agent, "new", message_id) == "new" for message_id in "cba"] == [False, False, True]


def test_a_reply_past_the_limit_pushes_out_no_other(start):
    agent = start(actual=KNOWS, rules=REPLIES, options={"limits": {"task-bytes": 2500}})
    first = rpc(agent, "SendMessage", send_params("small", messageId="a"))
    rpc(agent, "SendMessage", send_params("x" * 3000, messageId="b"))
    assert rpc(agent, "SendMessage", send_params("new", messageId="a")) == first


def test_a_task_that_was_dropped_is_not_started_again(start):
    agent = start(actual=KNOWS, options={"limits": {"task-bytes": 5000}})
    for message_id in "ab":
        send(agent, "x" * 1500, messageId=message_id)
    assert refusal(agent, "SendMessage", send_params(messageId="a"))["code"] == TASK_NOT_FOUND


def test_a_lost_reply_and_a_retry_make_one_task(start):
    agent = start("reply-lost-but-known")
    assert Client(agent.url).ask("Book a table") == "Book a table"
    assert (len(agent.calls("SendMessage")), len(agent.tasks)) == (2, 1)
