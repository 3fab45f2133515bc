"""What a task did in answer to each message, put together from its events and its snapshots."""

from msgspec import Struct

from mockagent.protocol import states
from mockagent.protocol.jsontext import Json, as_list, as_object, present
from mockagent.record.calls import RecordedCall, RecordedEvent

_SHORTEST_PAUSE = 0.05
_AFTER_THE_REPLY = {"wait": 0}
"""Among the steps of a cancel, it parts those that its reply showed from those that came later."""
NO_ID = "\0"
"""Starts the key of an artifact that came with no id."""


class RecordedTurn(Struct, eq=False):
    """One message, and its outcome in the data model's own words."""

    call: RecordedCall
    message: Json
    number: int
    """In its context."""
    context_id: str
    task_id: str = ""
    reply: Json | None = None
    error: Json | None = None
    steps: list[Json] = []
    """Each is a status update, an artifact update, or `{"wait": seconds}`."""
    cancel_steps: list[Json] = []
    """What the task did when the client canceled it, and from then on."""
    metadata: Json | None = None
    is_settled: bool = False
    is_canceled: bool = False
    """Whether the task ended after a cancel."""
    follow_ups: list["RecordedTurn"] = []
    last_at: float = 0

    @property
    def has_answer(self) -> bool:
        return bool(self.task_id or self.reply)


class RecordedTask:
    def __init__(self, task_id: str, turn: RecordedTurn, gets_canceled: bool, with_timing: bool) -> None:
        self.turn = turn
        self._id = task_id
        self._gets_canceled = gets_canceled
        self._with_timing = with_timing
        self._status: Json = {}
        self._artifacts: dict[str, list[Json]] = {}
        self._said: list[object] = []
        """The parts of each status message that this turn has had."""
        self._is_stopping = False
        """Whether a cancel has been answered in this turn. All that follows comes of that."""

    @property
    def state(self) -> str | None:
        return self._status.get("state")

    def begin(self, turn: RecordedTurn) -> None:
        turn.task_id = self._id
        self.turn = turn
        self._said = []
        self._is_stopping = False
        # A first snapshot may still show the last question. Only in a reply that has waited is that a new one.
        if not turn.call.framing and not turn.call.returns_at_once:
            self._status = {}

    def follow(self, result: RecordedEvent) -> None:
        ((kind, inner),) = result.event.items()
        if kind in ("error", "message") or self.state in states.FINAL:
            return
        is_canceled = as_object(inner.get("status")).get("state") == states.CANCELED
        is_the_clients_doing = is_canceled and self._gets_canceled  # and so the reply to its cancel has it
        if not self._is_stopping and (self.turn.is_settled or is_the_clients_doing):
            return
        if kind == "artifactUpdate":
            self._take_artifact(result.at, inner)
        elif kind == "statusUpdate":
            self._take_status(result.at, inner)
        else:
            self._take_snapshot(result.at, inner)

    def follow_cancel(self, result: RecordedEvent) -> None:
        snapshot = result.event.get("task")
        if snapshot is None or self.state in states.FINAL:
            return
        if self._is_stopping:
            self.follow(result)
            return
        self._is_stopping = True
        self._status = {}
        self._take_snapshot(self.turn.last_at, snapshot)
        self.turn.cancel_steps.append(_AFTER_THE_REPLY)

    def _take_snapshot(self, at: float, snapshot: Json) -> None:
        """Only what has changed since the last event or snapshot is a step."""
        status = as_object(snapshot.get("status"))
        if snapshot.get("metadata"):
            self.turn.metadata = snapshot["metadata"]
        is_start = status.get("state") == states.SUBMITTED and "message" not in status
        is_new = not is_start and _gist(status) != _gist(self._status)
        self._take_history(at, snapshot, status)
        is_settled = status.get("state") in states.SETTLED
        if is_new and not is_settled:
            self._take_status(at, {"status": status})
        for number, artifact in enumerate(as_list(snapshot.get("artifacts"))):
            self._take_artifact_of_snapshot(at, as_object(artifact), number)
        if is_new and is_settled:
            self._take_status(at, {"status": status})

    def _take_history(self, at: float, snapshot: Json, status: Json) -> None:
        """What the agent said since the user's message, and no status showed. A status puts it into the history."""
        since_user: list[Json] = []
        for message in map(as_object, as_list(snapshot.get("history"))):
            if "user" in str(message.get("role")).lower():
                since_user.clear()
            else:
                since_user.append(message)
        current = as_object(status.get("message")).get("parts")
        shown = [*self._said, current]
        for message in since_user:
            if message.get("parts") in shown:
                shown.remove(message.get("parts"))  # the agent may say one thing twice
            else:
                self._take_status(at, {"status": {"state": states.WORKING, "message": message}})

    def _take_artifact_of_snapshot(self, at: float, artifact: Json, number: int) -> None:
        key = artifact.get("artifactId") or f"{NO_ID}{number}"
        artifact = artifact | {"artifactId": key}
        known = self._artifacts.get(str(key))
        parts = as_list(artifact.get("parts"))
        if parts == known:
            return
        if known and parts[: len(known)] == known:
            addition = artifact | {"parts": parts[len(known) :]}
            self._take_artifact(at, {"artifact": addition, "append": True})
        else:
            self._take_artifact(at, {"artifact": artifact})

    def _take_status(self, at: float, update: Json) -> None:
        status = as_object(update.get("status"))
        if status.get("state") not in states.STATES[1:]:
            return
        self._status = status
        self._said.append(as_object(status.get("message")).get("parts"))
        if self._is_stopping:
            self.turn.is_canceled = status["state"] in states.FINAL
        else:
            self.turn.is_settled = status["state"] in states.SETTLED
        self._add(at, present(status=status, metadata=update.get("metadata")))

    def _take_artifact(self, at: float, update: Json) -> None:
        artifact = as_object(update.get("artifact"))
        key = str(artifact.get("artifactId") or self._key_for_no_id(bool(update.get("append"))))
        parts = as_list(artifact.get("parts"))
        if update.get("append") and key in self._artifacts:
            self._artifacts[key] += parts
        else:
            self._artifacts[key] = list(parts)
        self._add(at, update | {"artifact": artifact | {"artifactId": key}})

    def _key_for_no_id(self, appends: bool) -> str:
        if appends and self._artifacts:
            return next(reversed(self._artifacts))
        return f"{NO_ID}{len(self._artifacts)}"

    def _add(self, at: float, step: Json) -> None:
        turn = self.turn
        steps = turn.cancel_steps if self._is_stopping else turn.steps
        if self._with_timing and at - turn.last_at >= _SHORTEST_PAUSE:
            steps.append({"wait": at - turn.last_at})
        steps.append(step)
        turn.last_at = at


def _gist(status: Json) -> tuple[object, object]:
    return status.get("state"), as_object(status.get("message")).get("parts")
