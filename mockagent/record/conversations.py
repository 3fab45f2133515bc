"""Following each task over the calls that touch it, to learn what each message led to."""

import math

from msgspec import Struct

from mockagent.agent.journal.report import printable
from mockagent.protocol import operations, requests, states
from mockagent.protocol.jsontext import Json, as_object
from mockagent.record.calls import RecordedCall, RecordedEvent, message_of
from mockagent.record.task_progress import RecordedTask, RecordedTurn


class TaskStanding(Struct):
    turn: RecordedTurn
    state: str


class Conversations(Struct):
    openings: list[RecordedTurn] = []
    turns: list[RecordedTurn] = []
    earlier_tasks: dict[str, Json] = {}
    """Those from before the recording began, as they were first shown, by id."""
    standings: dict[int, TaskStanding] = {}
    """By the identity of a call that names a task, where that task stood."""
    remarks: list[str] = []


def follow(calls: list[RecordedCall], with_timing: bool) -> Conversations:
    reader = _ConversationReader(calls, with_timing)
    for number, call in enumerate(calls, 1):
        if call.why_invalid:
            problem = printable(call.why_invalid.rstrip("."), 200)
            reader.found.remarks.append(f"Call {number} is no valid {call.operation}, and is left out: {problem}.")
        else:
            reader.read(call)
    return reader.found


class _ConversationReader:
    def __init__(self, calls: list[RecordedCall], with_timing: bool) -> None:
        self.found = Conversations()
        self._with_timing = with_timing
        self._tasks: dict[str, RecordedTask] = {}
        self._turns_in: dict[str, int] = {}
        self._canceled_at: dict[str, float] = {}
        for call in calls:
            if call.operation == operations.CANCEL and call.results and not call.error:
                self._canceled_at.setdefault(call.task_id, call.exchange.began)

    def read(self, call: RecordedCall) -> None:
        task = self._tasks.get(call.task_id)
        if task and task.state:
            self.found.standings[id(call)] = TaskStanding(task.turn, task.state)
        if call.operation in operations.SENDS:
            self._send(call)
        elif task and call.operation == operations.CANCEL:
            for result in call.results:
                task.follow_cancel(result)
        elif task and isinstance(call.request, requests.TaskRef):
            for result in call.results:
                self._follow(task, call, result)
        elif isinstance(call.request, requests.TaskRef | requests.ListTasks):
            self._note_earlier_tasks(call)

    def _note_earlier_tasks(self, call: RecordedCall) -> None:
        for result in call.results:
            snapshot = as_object(result.event.get("task"))
            task_id = snapshot.get("id")
            if not isinstance(task_id, str) or task_id in self._tasks:
                continue
            if call.operation == operations.CANCEL:
                snapshot = snapshot | {"status": {"state": states.WORKING}}
            self.found.earlier_tasks.setdefault(task_id, snapshot)

    def _send(self, call: RecordedCall) -> None:
        message = message_of(call)
        assert message
        task = self._tasks.get(call.task_id)
        context_id = _context_id(call, message)
        if task and task.state not in states.INTERRUPTED:
            return  # the mock deals with it as the protocol says, and the replay shows whether the agent did
        if call.task_id and not task:
            if call.error:
                return
            waiting = {"id": call.task_id, "contextId": context_id, "status": {"state": states.INPUT_REQUIRED}}
            self.found.earlier_tasks.setdefault(call.task_id, waiting)

        number = self._turns_in.get(context_id, 0) + 1
        turn = RecordedTurn(call, message, number, context_id, last_at=call.exchange.began)
        self.found.turns.append(turn)
        if task:
            task.turn.follow_ups.append(turn)
        else:
            self.found.openings.append(turn)
        self._read_answer(turn, task)
        if context_id and turn.has_answer:
            self._turns_in[context_id] = turn.number

    def _read_answer(self, turn: RecordedTurn, task: RecordedTask | None) -> None:
        for result in turn.call.results:
            ((kind, inner),) = result.event.items()
            if kind == "error":
                turn.error = inner
            elif kind == "message" and not turn.has_answer:
                turn.reply = inner
                turn.last_at = result.at
            elif kind != "message" and not turn.reply:
                if task is None:
                    task_id = str(inner.get("id") or inner.get("taskId"))
                    task = RecordedTask(task_id, turn, task_id in self._canceled_at, self._with_timing)
                    self._tasks[task_id] = task
                if not turn.task_id:
                    task.begin(turn)
                self._follow(task, turn.call, result)

    def _follow(self, task: RecordedTask, call: RecordedCall, result: RecordedEvent) -> None:
        """What an open stream shows after a cancel belongs to that cancel. Only the proxy times each event."""
        canceled_at = self._canceled_at.get(task.turn.task_id, math.inf)
        has_times = len(call.exchange.arrivals) > 1
        if not (has_times and call.exchange.began < canceled_at < result.at):
            task.follow(result)


def _context_id(call: RecordedCall, message: Json) -> str:
    """The first that an event names, or else the message's."""
    for result in call.results:
        ((kind, inner),) = result.event.items()
        context_id = as_object(inner).get("contextId")
        if kind != "error" and context_id:
            return str(context_id)
    return str(message.get("contextId") or "")
