"""Following each task over the calls that touch it, to learn what each message led to."""

from msgspec import Struct

from mockagent.protocol import operations, requests, states
from mockagent.protocol.jsontext import Json, as_list, as_object, present
from mockagent.record.calls import RecordedCall, RecordedEvent, message_of

_SHORTEST_PAUSE = 0.05


class RecordedTurn(Struct, eq=False):
    """One message, and its outcome in the data model's own words."""

    call: RecordedCall
    message: Json
    number: int
    """In its context."""
    reply: Json | None = None
    error: Json | None = None
    steps: list[Json] = []
    """Each is a status update, an artifact update, or `{"wait": seconds}`."""
    metadata: Json | None = None
    has_task: bool = False
    is_settled: bool = False
    went_on: bool = False
    """Whether its task changed after it had settled."""
    follow_ups: list["RecordedTurn"] = []
    last_at: float = 0

    @property
    def has_answer(self) -> bool:
        return bool(self.has_task or self.reply)


class _RecordedTask(Struct):
    turn: RecordedTurn
    status: Json | None = None
    artifacts: dict[str, list[Json]] = {}

    @property
    def state(self) -> object:
        return as_object(self.status).get("state")


class Conversations:
    def __init__(self, calls: list[RecordedCall], with_timing: bool) -> None:
        self.openings: list[RecordedTurn] = []
        self.turns: list[RecordedTurn] = []
        self.remarks: list[str] = []
        self._with_timing = with_timing
        self._tasks: dict[str, _RecordedTask] = {}
        self._turns_in: dict[str, int] = {}
        for call in calls:
            if call.operation in operations.SENDS:
                self._send(call)
            elif isinstance(call.request, requests.TaskRef) and call.request.id in self._tasks:
                self._call_on_task(call, call.request.id)
            elif call.operation in (operations.CREATE_CONFIG, operations.GET_EXTENDED_CARD):
                self.remarks.append(f"The reply to {call.operation} is not kept: the mock gives its own.")
        if any(turn.went_on and not turn.follow_ups for turn in self.turns):
            self.remarks.append(
                "A task went on with no new message, after it had ended or asked for something. That part is left out."
                " To keep a stream open at a question, give the step `keepOpen` and add the later steps."
            )

    def _call_on_task(self, call: RecordedCall, task_id: str) -> None:
        if call.operation == operations.CANCEL:  # what follows is the client's doing
            del self._tasks[task_id]
            return
        for told in call.told:
            self._follow(self._tasks[task_id], told)

    def _send(self, call: RecordedCall) -> None:
        message = message_of(call)
        if message is None:
            self.remarks.append("A message that is not valid A2A is left out.")
            return
        task = self._tasks.get(message.get("taskId", ""))
        is_waiting = task is not None and task.state in states.INTERRUPTED
        if "taskId" in message and not is_waiting:
            self.remarks.append("A message to a task that was not waiting for one is left out.")
            return
        context_id = _context_id(call, message)
        number = self._turns_in.get(context_id, 0) + 1
        turn = RecordedTurn(call, message, number, last_at=call.exchange.began)
        self.turns.append(turn)
        if task:
            task.turn.follow_ups.append(turn)
        else:
            self.openings.append(turn)
        self._read_answer(turn, task)
        if context_id and turn.has_answer:
            self._turns_in[context_id] = turn.number

    def _read_answer(self, turn: RecordedTurn, task: _RecordedTask | None) -> None:
        call = turn.call
        for told in call.told:
            ((kind, inner),) = told.event.items()
            if kind == "error":
                turn.error = inner
            elif kind == "message" and not turn.has_answer:
                turn.reply = inner
                turn.last_at = told.at
            elif kind == "message" or turn.reply:
                self.remarks.append(
                    "An event beside a Message in one stream is left out. An `events` fault can add it."
                )
            else:
                if task is None:
                    task_id = str(inner.get("id") or inner.get("taskId"))
                    task = self._tasks.setdefault(task_id, _RecordedTask(turn))
                if not turn.has_task:
                    turn.has_task = True
                    task.turn = turn
                    # An opening snapshot may still show the question, which a plain reply would ask again.
                    if not call.framing:
                        task.status = None
                self._follow(task, told)

    def _follow(self, task: _RecordedTask, told: RecordedEvent) -> None:
        ((kind, inner),) = told.event.items()
        if kind in ("error", "message"):
            return
        if task.turn.is_settled:
            if as_object(inner.get("status")).get("state") != task.state:
                task.turn.went_on = True
        elif kind == "artifactUpdate":
            self._artifact(task, told.at, inner)
        elif kind == "statusUpdate":
            self._status(task, told.at, inner)
        else:
            self._snapshot(task, told.at, inner)

    def _snapshot(self, task: _RecordedTask, at: float, snapshot: Json) -> None:
        """Only what has changed since the last event or snapshot is a step."""
        status = as_object(snapshot.get("status"))
        if snapshot.get("metadata"):
            task.turn.metadata = snapshot["metadata"]
        is_start = status.get("state") == states.SUBMITTED and "message" not in status
        is_new = not is_start and _gist(status) != _gist(as_object(task.status))
        if is_new and status.get("state") not in states.SETTLED:
            self._status(task, at, {"status": status})
        for artifact in as_list(snapshot.get("artifacts")):
            self._artifact_in_snapshot(task, at, as_object(artifact))
        if is_new and status.get("state") in states.SETTLED:
            self._status(task, at, {"status": status})

    def _artifact_in_snapshot(self, task: _RecordedTask, at: float, artifact: Json) -> None:
        known = task.artifacts.get(str(artifact.get("artifactId")))
        parts = as_list(artifact.get("parts"))
        if parts == known:
            return
        if known and parts[: len(known)] == known:
            addition = artifact | {"parts": parts[len(known) :]}
            self._artifact(task, at, {"artifact": addition, "append": True})
        else:
            self._artifact(task, at, {"artifact": artifact})

    def _status(self, task: _RecordedTask, at: float, update: Json) -> None:
        status = as_object(update.get("status"))
        if status.get("state") not in states.STATES[1:]:
            self.remarks.append("A status with an unknown state is left out. A `patch` fault can add it.")
            return
        task.status = status
        task.turn.is_settled = status["state"] in states.SETTLED
        self._add(task.turn, at, present(status=status, metadata=update.get("metadata")))

    def _artifact(self, task: _RecordedTask, at: float, update: Json) -> None:
        artifact = as_object(update.get("artifact"))
        key = str(artifact.get("artifactId"))
        parts = as_list(artifact.get("parts"))
        if update.get("append") and key in task.artifacts:
            task.artifacts[key] += parts
        else:
            task.artifacts[key] = list(parts)
        self._add(task.turn, at, update | {"artifact": artifact | {"artifactId": key}})

    def _add(self, turn: RecordedTurn, at: float, step: Json) -> None:
        if self._with_timing and at - turn.last_at >= _SHORTEST_PAUSE:
            turn.steps.append({"wait": at - turn.last_at})
        turn.steps.append(step)
        turn.last_at = at


def _context_id(call: RecordedCall, message: Json) -> str:
    """The first that an event names, or else the message's."""
    for told in call.told:
        ((kind, inner),) = told.event.items()
        context_id = as_object(inner).get("contextId")
        if kind != "error" and context_id:
            return str(context_id)
    return str(message.get("contextId") or "")


def _gist(status: Json) -> tuple[object, object]:
    return status.get("state"), as_object(status.get("message")).get("parts")
