"""Following each task over the calls that touch it, to learn what each message led to."""

from msgspec import Struct

from mockagent.protocol import operations, requests, states
from mockagent.protocol.jsontext import Json, as_list, as_object, present
from mockagent.record.calls import Call, Told, message_of

_SHORTEST_PAUSE = 0.05


class Turn(Struct, eq=False):
    """One message, and its outcome in the data model's own words."""

    call: Call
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
    follow_ups: list["Turn"] = []
    last_at: float = 0

    @property
    def has_answer(self) -> bool:
        return bool(self.has_task or self.reply)


class _Task(Struct):
    turn: Turn
    status: Json | None = None
    artifacts: dict[str, list[Json]] = {}


class Conversations:
    def __init__(self, calls: list[Call], with_timing: bool) -> None:
        self.openings: list[Turn] = []
        self.turns: list[Turn] = []
        self.remarks: list[str] = []
        self._with_timing = with_timing
        self._tasks: dict[str, _Task] = {}
        self._turns_in: dict[str, int] = {}
        for call in calls:
            if call.operation in operations.SENDS:
                self._send(call)
            elif isinstance(call.request, requests.TaskRef) and (task := self._tasks.get(call.request.id)):
                for told in call.told if call.operation != operations.CANCEL else ():
                    self._follow(task, told)
                if call.operation == operations.CANCEL:  # what follows is the client's doing
                    del self._tasks[call.request.id]
            elif call.operation in (operations.CREATE_CONFIG, operations.GET_EXTENDED_CARD):
                self.remarks.append(f"The reply to {call.operation} is not kept: the mock gives its own.")
        if any(turn.went_on and not turn.follow_ups for turn in self.turns):
            self.remarks.append(
                "A task went on with no new message, after it had ended or asked for something. That part is left out."
                " To keep a stream open at a question, give the step `keepOpen` and add the later steps."
            )

    def _send(self, call: Call) -> None:
        message = message_of(call)
        if message is None:
            self.remarks.append("A message that is not valid A2A is left out.")
            return
        task = self._tasks.get(message.get("taskId", ""))
        if "taskId" in message and not (task and as_object(task.status).get("state") in states.INTERRUPTED):
            self.remarks.append("A message to a task that was not waiting for one is left out.")
            return
        events = [as_object(next(iter(told.event.values()))) for told in call.told if "error" not in told.event]
        context_id = next((str(each["contextId"]) for each in (*events, message) if each.get("contextId")), "")
        turn = Turn(call, message, self._turns_in.get(context_id, 0) + 1, last_at=call.exchange.began)
        self.turns.append(turn)
        (task.turn.follow_ups if task else self.openings).append(turn)
        for told in call.told:
            ((kind, inner),) = told.event.items()
            if kind == "error":
                turn.error = inner
            elif kind == "message" and not turn.has_answer:
                turn.reply, turn.last_at = inner, told.at
            elif kind == "message" or turn.reply:
                self.remarks.append(
                    "An event beside a Message in one stream is left out. An `events` fault can add it."
                )
            else:
                is_first, turn.has_task = not turn.has_task, True
                task = task or self._tasks.setdefault(str(inner.get("id") or inner.get("taskId")), _Task(turn))
                if is_first:  # an opening snapshot may still show the question, which a plain reply would ask again
                    task.turn, task.status = turn, task.status if call.framing else None
                self._follow(task, told)
        if context_id and turn.has_answer:
            self._turns_in[context_id] = turn.number

    def _follow(self, task: _Task, told: Told) -> None:
        ((kind, inner),) = told.event.items()
        if kind in ("error", "message"):
            return
        if task.turn.is_settled:
            task.turn.went_on |= as_object(inner.get("status")).get("state") != as_object(task.status).get("state")
        elif kind == "artifactUpdate":
            self._artifact(task, told.at, inner)
        elif kind == "statusUpdate":
            self._status(task, told.at, inner)
        else:
            self._snapshot(task, told.at, inner)

    def _snapshot(self, task: _Task, at: float, snapshot: Json) -> None:
        """Only what has changed since the last event or snapshot is a step."""
        status = as_object(snapshot.get("status"))
        task.turn.metadata = snapshot.get("metadata") or task.turn.metadata
        is_start = status.get("state") == states.SUBMITTED and "message" not in status
        is_new = not is_start and _gist(status) != _gist(as_object(task.status))
        if is_new and status.get("state") not in states.SETTLED:
            self._status(task, at, {"status": status})
        for artifact in map(as_object, as_list(snapshot.get("artifacts"))):
            known, parts = task.artifacts.get(str(artifact.get("artifactId"))), as_list(artifact.get("parts"))
            if known and parts[: len(known)] == known and parts != known:
                self._artifact(task, at, {"artifact": artifact | {"parts": parts[len(known) :]}, "append": True})
            elif parts != known:
                self._artifact(task, at, {"artifact": artifact})
        if is_new and status.get("state") in states.SETTLED:
            self._status(task, at, {"status": status})

    def _status(self, task: _Task, at: float, update: Json) -> None:
        status = as_object(update.get("status"))
        if status.get("state") not in states.STATES[1:]:
            self.remarks.append("A status with an unknown state is left out. A `patch` fault can add it.")
            return
        task.status, task.turn.is_settled = status, status["state"] in states.SETTLED
        self._add(task.turn, at, present(status=status, metadata=update.get("metadata")))

    def _artifact(self, task: _Task, at: float, update: Json) -> None:
        artifact = as_object(update.get("artifact"))
        key, parts = str(artifact.get("artifactId")), as_list(artifact.get("parts"))
        if update.get("append") and key in task.artifacts:
            task.artifacts[key] += parts
        else:
            task.artifacts[key] = list(parts)
        self._add(task.turn, at, update | {"artifact": artifact | {"artifactId": key}})

    def _add(self, turn: Turn, at: float, step: Json) -> None:
        if self._with_timing and at - turn.last_at >= _SHORTEST_PAUSE:
            turn.steps.append({"wait": at - turn.last_at})
        turn.steps.append(step)
        turn.last_at = at


def _gist(status: Json) -> tuple[object, object]:
    return status.get("state"), as_object(status.get("message")).get("parts")
