"""The task engine under any order of operations, and under many clients at once."""

import inspect
import json
from concurrent.futures import ThreadPoolExecutor

from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule
from msgspec import to_builtins

from mockagent.agent.call.call import Base, Call, Caller, Decoded, HttpFields
from mockagent.agent.call.waiter import ClientGone, Waiter
from mockagent.agent.tasks.store import TaskStore
from mockagent.agent.tasks.task import LiveTask
from mockagent.bindings.jsonrpc import Envelope
from mockagent.errors import ControlError
from mockagent.server.app import shared_app
from mockagent.server.options import Options, ServerCore
from tests.example_client import apply
from tests.helpers import answer, http, poll, refusal, rpc, send, send_params, state, states, stream

TASK_NOT_FOUND = -32001
NOT_CANCELABLE = -32002
UNSUPPORTED_OPERATION = -32004
FINAL = {"completed", "failed", "canceled", "rejected"}
CHUNKS = {"artifact": {"text": "abcdef", "chunks": 3}}
SCENARIOS = [
    {"extends": "full", "pace": pace, "rules": [{"steps": steps}]}
    for pace in ("watched", "clock")
    for steps in (
        ["working", CHUNKS],
        ["hold", CHUNKS, {"wait": "1h"}, "hold"],
        ["input-required", CHUNKS],
        [CHUNKS, "failed"],
    )
]


class ImpatientWaiter(Waiter):
    """Leaves instead of waiting, so that one thread can play every client."""

    def wait(self, seconds):
        raise ClientGone


class TaskEngine(RuleBasedStateMachine):
    task_ids = Bundle("task_ids")

    def __init__(self):
        super().__init__()
        self.core = ServerCore(shared_app(), SCENARIOS[0], Options())
        self.agent = self.core.context.fleet.default
        self.seen, self.subscribers = {}, []

    def teardown(self):
        self.core.close()

    def tasks(self):
        return to_builtins(self.agent.tasks())

    def call(self, operation, params):
        """The first JSON-RPC reply and the rest of them, or None for both if the request would have had to wait."""
        base = Base("http://a/", "a", 80)
        fields = HttpFields(method="POST", path="/", base=base, headers={"a2a-version": "1.0"}, query={})
        plain = Call(http=fields, caller=Caller(ImpatientWaiter()))
        try:
            reply = self.agent.handle(plain.over("JSONRPC", "", Decoded(operation=operation, sent=params)))
        except ClientGone:
            return None, None
        replies = (json.loads(message.body) for message in reply.as_messages(Envelope()))
        return next(replies), replies

    def check_refusal(self, reply, task_id, if_finished):
        expected = None
        if task_id not in self.seen:
            expected = TASK_NOT_FOUND
        elif state(self.seen[task_id]) in FINAL:
            expected = if_finished
        first = reply[0] or {}
        assert first.get("error", {}).get("code") == expected

    @rule(target=task_ids, now=st.booleans())
    def send(self, now):
        self.call("SendMessage", send_params(now=now))
        task_id = self.tasks()[-1]["id"]
        assert task_id not in self.seen
        return task_id

    @rule(task_id=task_ids, now=st.booleans())
    def follow_up(self, task_id, now):
        self.check_refusal(
            self.call("SendMessage", send_params(now=now, taskId=task_id)), task_id, UNSUPPORTED_OPERATION
        )

    @rule(task_id=task_ids)
    def poll(self, task_id):
        self.check_refusal(self.call("GetTask", {"id": task_id}), task_id, None)

    @rule(task_id=task_ids)
    def cancel(self, task_id):
        self.check_refusal(self.call("CancelTask", {"id": task_id}), task_id, NOT_CANCELABLE)

    @rule(task_id=task_ids)
    def subscribe(self, task_id):
        reply = self.call("SubscribeToTask", {"id": task_id})
        self.check_refusal(reply, task_id, UNSUPPORTED_OPERATION)
        first, rest = reply
        if "result" in first:
            self.subscribers.append([rest, first["result"]["task"]])

    @rule(most=st.integers(1, 9))
    def read_streams(self, most):
        for subscriber in self.subscribers[:]:
            try:
                for _ in range(most):
                    (event,) = next(subscriber[0])["result"].values()
                    subscriber[1] = apply(subscriber[1], event)
            except (ClientGone, StopIteration):  # it has caught up, so its snapshot and events must add up to the task
                self.subscribers.remove(subscriber)
                (task,) = [each for each in self.tasks() if each["id"] == subscriber[1]["id"]]
                assert subscriber[1]["status"] == task["status"]
                assert answer(subscriber[1]) == answer(task)

    @rule(task_id=task_ids)
    def advance(self, task_id):
        try:
            self.agent.advance(task_id)
            status = 200
        except ControlError as error:
            status = error.status
        assert status == (404 if task_id not in self.seen else 409 if state(self.seen[task_id]) in FINAL else 200)

    @rule(scenario=st.sampled_from(SCENARIOS))
    def switch(self, scenario):
        self.agent.use(self.agent.dependencies.loader.load(scenario))
        assert self.tasks() == list(self.seen.values())

    @rule()
    def reset(self):
        self.agent.reset()
        for events, task in self.subscribers:
            if state(task) not in FINAL:
                assert "reset" in next(events)["error"]["message"]
        self.seen, self.subscribers = {}, []
        assert self.agent.tasks() == []
        assert self.agent.journal.entries() == []

    @invariant()
    def tasks_only_grow_and_finished_ones_never_change(self):
        now = {task["id"]: task for task in self.tasks()}
        for task_id, before in self.seen.items():
            assert now[task_id] == before if state(before) in FINAL else answer(now[task_id]).startswith(answer(before))
        assert all(answer(task) == "abcdef" for task in now.values() if state(task) in ("completed", "failed"))
        self.seen = now
        listed = self.call("ListTasks", {"pageSize": 100})[0]["result"]["tasks"]
        times = [task["status"]["timestamp"] for task in listed]
        assert times == sorted(times, reverse=True)
        assert sorted(task["id"] for task in listed) == sorted(now)
        assert list(self.agent.log.failures) == []


TestTaskEngine = TaskEngine.TestCase


def test_64_clients_on_isolated_agents_see_exactly_their_own_events(start):
    server = start()
    scenario = {"extends": "full", "rules": [{"steps": ["working", "hold", {"artifact": {"chunks": 20}}]}]}

    def client(number):
        url = http.post(server.url + "_mock/agents", json=scenario).json()["url"]
        for round_number in range(3):
            text = "".join(f"{number:02}.{round_number}.{piece:02} " for piece in range(20))
            task = send(url, text, now=True)
            with (
                stream(url, "SubscribeToTask", {"id": task["id"]}) as one,
                stream(url, "SubscribeToTask", {"id": task["id"]}) as two,
            ):
                openings = [next(one), next(two)]
                http.post(f"{url}_mock/tasks/{task['id']}/advance")
                for opening, events in zip(openings, (list(one), list(two)), strict=True):
                    before = ["working"] if state(opening) == "submitted" else []
                    assert states(events) == [*before, *["artifact"] * 20, "completed"]
                    updates = [update for event in events for update in event.values()]
                    assert {update["taskId"] for update in updates} == {task["id"]}
                    assert answer({"artifacts": [each["artifact"] for each in updates if "artifact" in each]}) == text
        return [entry["seq"] for entry in http.get(url + "_mock/journal").json()["entries"]]

    with ThreadPoolExecutor(64) as pool:
        assert list(pool.map(client, range(64))) == [list(range(1, 10))] * 64
    assert server.calls() == []
    assert server.errors == []


def test_a_task_is_touched_only_under_the_lock(start, webhook_receiver, monkeypatch):
    agent = start(rules=[{"steps": ["working", "input-required", "hold", CHUNKS]}], faults=[{"delay": "0"}])
    lock = agent._backend._agent._state.tasks._lock
    unguarded = set()

    def is_free():
        was_free = lock.acquire(blocking=False)
        if was_free:
            lock.release()
        return was_free

    def guarded(name, method):
        def guard(*arguments, **options):
            if other_thread.submit(is_free).result():
                unguarded.add(name)
            return method(*arguments, **options)

        return guard

    with ThreadPoolExecutor(1) as other_thread, monkeypatch.context() as patch:
        for holder in (LiveTask, TaskStore):
            for name, method in list(vars(holder).items()):
                if inspect.isfunction(method):
                    patch.setattr(holder, name, guarded(name, method))
        task = send(agent, configuration={"taskPushNotificationConfig": {"url": webhook_receiver.url}})
        with stream(agent, params=send_params(taskId=task["id"])) as events:
            agent.advance(next(events)["task"]["id"])
            assert state(list(events)[-1]) == "completed"
        poll(agent, task)
        rpc(agent, "ListTasks")
        rpc(agent, "CancelTask", {"id": send(agent)["id"]})
        webhook_receiver.wait_for(8)
        agent.stop()
    assert unguarded == set()


def test_a_message_is_planned_again_if_its_task_moved_meanwhile(start):
    agent = start(rules=[{"steps": ["input-required"]}])
    task = send(agent)

    @agent.answers()
    def cancel_meanwhile(message):
        rpc(agent, "CancelTask", {"id": task["id"]})

    assert refusal(agent, "SendMessage", send_params(taskId=task["id"]))["code"] == UNSUPPORTED_OPERATION
    assert len(agent.tasks[0]["history"]) == 1
