"""Writing one request's journal entry, and showing it to the judge."""

from typing import cast

from msgspec import Raw

from mockagent import types
from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Call
from mockagent.agent.findings import ObservedRequest
from mockagent.agent.handlers import Outcome
from mockagent.agent.journal.entry import JournalEntry, ReceivedSend
from mockagent.agent.request.services import AgentServices
from mockagent.agent.state.served import ServedScenario
from mockagent.protocol.errors import INTERNAL, A2AError
from mockagent.protocol.http import Document
from mockagent.protocol.jsontext import dumps, present
from mockagent.protocol.model import Event, Task
from mockagent.protocol.requests import Result
from mockagent.scenario.effects import Misleads
from mockagent.scenario.scripted import ScriptedError


class EntryWriter:
    def __init__(self, call: Call, served: ServedScenario, services: AgentServices) -> None:
        self._journal = services.journal
        self._clock = services.clock
        self._log = services.log
        self._judge = served.state.judge
        self._epoch = served.state.epoch
        self.entry = _new_entry(call, served.behaviour, self._clock.millis())
        self._observed = ObservedRequest(call, self.entry, self._judge.held, served.behaviour.card_mark)

    # On the way in

    def record_faults(self, names: tuple[str, ...], misleads: frozenset[Misleads]) -> None:
        self.entry.faults += names
        self._observed.misled = misleads

    def record_switch(self, behaviour: Behaviour) -> None:
        self.entry.secret_headers |= behaviour.secret_headers
        self._observed.card_mark = behaviour.card_mark

    def record_outcome(self, outcome: Outcome) -> None:
        entry = self.entry
        entry.task_id = outcome.task_id or entry.task_id
        entry.rule = outcome.rule
        entry.note = outcome.note
        entry.conversation = outcome.conversation
        if entry.seq and outcome.conversation:
            self._journal.update(entry, outcome.conversation.size)

    # On the way out

    def record_result(self, result: Result, on_the_wire: bytes) -> None:
        self._observed.result = result
        self.entry.response = Raw(on_the_wire)
        if isinstance(result, Task):
            self.entry.results.append(Event(task=result))
        elif isinstance(result, Event):
            self.entry.results.append(result)

    def record_event(self, event: Event, on_the_wire: bytes) -> None:
        self._observed.shown_millis = self._clock.millis()
        self._judge.show(self._observed, event)
        if self.entry.is_kept and self.entry.events is not None:
            self.entry.events.append(Raw(on_the_wire))
            self.entry.results.append(event)
            self._journal.update(self.entry, len(on_the_wire))

    def record_document(self, document: Document) -> None:
        self._observed.document = document
        if not document.body:
            return
        if document.is_json:
            self.entry.response = Raw(document.body)
        else:
            self.entry.response = Raw(dumps(document.body.decode(errors="replace")))

    def record_error(self, error: Exception) -> A2AError:
        """The error that the client gets in place of any result. Any but an A2AError is the mock's own failure."""
        if not isinstance(error, A2AError):
            self._log.failure(error)
            error = A2AError(INTERNAL, f"The mock failed with {type(error).__name__}: {error}")

        fields = present(code=error.kind.code, name=error.kind.name, message=error.message, field=error.field)
        self.entry.error = cast(types.EntryError, fields | error.metadata)
        self._observed.error_kind = error.kind
        if isinstance(error, ScriptedError):
            self._observed.refusal = None
        else:
            self._observed.refusal = error.kind.name

        self._observed.result = None
        self._observed.document = None
        self.entry.response = None
        if self.entry.events is None:
            self.entry.results.clear()
        return error.with_traceback(None)

    # Publishing and closing

    def publish(self) -> None:
        """Put the entry into the journal, unless it is there."""
        if not self.entry.seq:
            self._journal.add(self.entry, self._epoch, self._review)

    def close(self) -> None:
        """Only the first call counts."""
        if self._observed.ended_millis:
            return
        self._observed.ended_millis = self._clock.millis()
        if self.entry.seq:
            self._review()  # first, so that whoever sees the entry closed also sees its findings
            self.entry.open = False
            self._journal.update(self.entry, len(self.entry.response or b""))
        else:
            self.entry.open = False
            self.publish()
        self._log.entry(self.entry)

    def _review(self) -> None:
        try:
            self._judge.review(self._observed)
        except Exception as error:  # a bug in a finding must surface, and must not cost the client its reply
            self._log.failure(error)


def _new_entry(call: Call, behaviour: Behaviour, millis: int) -> JournalEntry:
    payload = call.payload
    entry = JournalEntry(
        millis=millis,
        operation=call.operation,
        binding=call.binding,
        version=call.version,
        method=call.http.method,
        rpc_method=payload.rpc_method,
        path=call.http.path,
        headers=call.http.headers,
        query=call.http.query,
        secret_headers=behaviour.secret_headers,
        task_id=payload.task_id,
    )
    if connection := call.caller.waiter.connection:
        entry.connection = connection.number
    if payload.sent is not None:
        entry.request = Raw(dumps(payload.sent))
    if payload.envelope is not None:
        entry.envelope = Raw(dumps(payload.envelope))
    if call.binding and payload.message:
        entry.received = ReceivedSend(payload.message, payload.params, call.extensions)
    return entry
