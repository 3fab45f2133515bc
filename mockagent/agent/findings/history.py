"""The journal from the client's side: what it asked, which cards it held, and what it was shown."""

from contextlib import suppress
from typing import Any, NamedTuple

from mockagent.agent.journal.entry import Entry
from mockagent.agent.tasks.task import state_in
from mockagent.protocol import operations, protojson, requests, states
from mockagent.protocol.any_card import understand
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json, as_list, as_object, loads


class Shown(NamedTuple):
    task_id: str
    context_id: str
    state: str | None
    """None if a fault may have kept it from the client."""


class Seen:
    """One entry, with what the client knew when it made that request."""

    def __init__(self, entry: Entry, fetch: Entry | None, cards: list[Json]) -> None:
        self.entry = entry
        self.fetch = fetch
        self.cards = cards
        """The public card and then any extended one. A finding must hold for all of them."""
        self.request: requests.Request | None = None
        self.invalid: str | None = None
        if entry.operation in operations.OPERATIONS and entry.decoded:
            try:
                params = entry.dialect.request(entry.operation, loads(bytes(entry.request or b"{}")))
                self.request = protojson.parse(params, operations.OPERATIONS[entry.operation].request)
            except A2AError as error:
                self.invalid = error.message
        self.message = self.request.message if isinstance(self.request, requests.Send) else None
        self.shown = _shown(entry)

    @property
    def error(self) -> str | None:
        """The name of a refusal that the request earned, and that no rule or fault made up."""
        entry = self.entry
        return entry.error["name"] if entry.error and not entry.scripted else None

    @property
    def subject(self) -> Any:
        """What a retry of this request has in common with it."""
        asked = (self.message.parts, self.message.task_id) if self.message else self.request
        return self.entry.operation, self.entry.path, asked


def results_of(entry: Entry) -> list[Json]:
    """What an operation sent back, in any version's spelling."""
    if entry.operation not in operations.OPERATIONS or "http" in entry.faults:
        return []
    results = [loads(bytes(raw)) for raw in entry.events or ([entry.response] if entry.response else [])]
    if entry.operation == operations.LIST_TASKS and results:
        results = as_list(results[0]) or as_list(as_object(results[0]).get("tasks"))
    return [result for result in results if isinstance(result, dict)]


def _shown(entry: Entry) -> list[Shown]:
    if entry.task_id and ("patch" in entry.faults or ("drop" in entry.faults and entry.events is None)):
        return [Shown(entry.task_id, "", None)]
    latest = {}
    for result in [] if "patch" in entry.faults else results_of(entry):
        if state := states.BY_ANY_NAME.get(state_in(result) or ""):
            holder = result.get("task") or result.get("statusUpdate") or result
            task_id = holder.get("id") or holder["taskId"]
            maybe_lost = "drop" in entry.faults and state in states.SETTLED
            latest[task_id] = Shown(task_id, holder["contextId"], None if maybe_lost else state)
    return list(latest.values())


class History:
    def __init__(self, entries: list[Entry], is_partial: bool) -> None:
        self.is_partial = is_partial
        """Whether older entries have been dropped."""
        self.all: list[Seen] = []
        fetch: Entry | None = None
        cards: list[Json] = []
        for entry in entries:
            self.all.append(Seen(entry, fetch, cards))
            if "drop" in entry.faults or entry.error or entry.method == "HEAD":
                continue
            if entry.card is not None:
                cards = cards if fetch and fetch.card == entry.card else _understood(entry.card)
                fetch = entry
            elif entry.operation == operations.GET_CARD and entry.status == 200:  # from a route or a fault
                fetch, cards = None, _understood(bytes(entry.response or b""))
            elif entry.operation == operations.GET_EXTENDED_CARD and entry.response and cards:
                cards = [cards[0], *_understood(bytes(entry.response))]
        self.calls = [seen for seen in self.all if seen.entry.binding]
        """The requests that came over a binding."""


def _understood(card: bytes) -> list[Json]:
    with suppress(ValueError):
        if isinstance(document := loads(card), dict) and "capabilities" in document:
            return [understand(document)]
    return []
