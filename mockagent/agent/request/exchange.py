"""One request's side of things while it is open: its journal entry, its faults and its waiting."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from msgspec import Raw
from msgspec.structs import replace

from mockagent import types
from mockagent.agent.auth import admission
from mockagent.agent.call.call import Call
from mockagent.agent.call.variables import Turn, scope_for, variables_of
from mockagent.agent.faults.stack import NO_EFFECTS, Stack
from mockagent.agent.faults.trigger import target_of
from mockagent.agent.findings import ObservedRequest
from mockagent.agent.journal import report
from mockagent.agent.journal.entry import JournalEntry
from mockagent.agent.state.state import State
from mockagent.agent.tasks.content import agent_message
from mockagent.protocol.errors import INTERNAL, A2AError, was_reset
from mockagent.protocol.http import Document
from mockagent.protocol.jsontext import dumps, present
from mockagent.protocol.model import Event, Message
from mockagent.scenario import templates
from mockagent.scenario.content import Content
from mockagent.scenario.effects import Target
from mockagent.scenario.matcher import Conversation
from mockagent.scenario.patterns import Groups
from mockagent.scenario.scripted import ScriptedError

if TYPE_CHECKING:
    from mockagent.agent.agent import Agent


class Exchange:
    """It is the `AffectedRequest` of the effects, and the `Watcher` of a task."""

    effects = NO_EFFECTS
    _groups: Groups = {}
    after_reply: Callable[[], None] | None = None
    """What must not overtake the reply, unless the request has to wait."""

    def __init__(self, agent: "Agent", call: Call, state: State | None = None) -> None:
        """A webhook names the `state` that it belongs to, which a reset may have closed."""
        self.agent = agent
        self.call = call
        self.waiter = call.waiter
        self.served = served = agent.served
        self.state = state or served.state
        self.entry = JournalEntry(
            millis=agent.clock.millis(),
            operation=call.operation,
            binding=call.binding,
            version=call.version,
            method=call.method,
            path=call.path,
            headers=call.headers,
            request=None if call.sent is None else Raw(dumps(call.sent)),
            secret_headers=served.behaviour.secret_headers,
            task_id=call.task_id,
            sending=(call.dialect, call.rpc_method, call.extensions) if call.message and call.binding else None,
        )
        self.observed = ObservedRequest(call, self.entry, self.state.judge.held, served.behaviour.card_mark)

    # Faults

    def pass_faults(self, may_restart: bool = True) -> Document | None:
        """A document that it returns, or an error that it raises, takes the operation's place."""
        call = self.call
        if call.binding and call.task_id:
            call = replace(call, state=self.state.tasks.state_of(call.task_id))
        matching = self.served.behaviour.matching(call, self._context)
        due, self._groups = self.served.trigger.due(call, matching, self.state.seeded.draw, may_restart)
        self.effects = Stack.of(due, self)
        self.entry.faults += tuple(name for name, _ in due)
        self.observed.misled = self.effects.misleads
        document = self.effects.before()
        return self.pass_faults(may_restart=False) if self.effects.restarts else document

    def switch(self, target: Any) -> None:
        behaviour = self.served.behaviour
        self.agent.use(self.agent.dependencies.loader.load_switch(target, behaviour.loaded), behaviour)
        self.served = self.agent.served._replace(state=self.state)
        self.entry.secret_headers |= self.served.behaviour.secret_headers
        self.observed.card_mark = self.served.behaviour.card_mark

    @property
    def target(self) -> Target:
        return target_of(self.call)

    def _context(self) -> Conversation:
        """Faults come before the checks, so a caller that these would refuse has no conversation."""
        call, about = self.call, self.state.tasks.about(self.entry.task_id or "")
        if about and not (call.binding and call.message):
            return self.state.memory.recall(about.owner, about.context_id)._replace(turn=0)
        try:
            caller = admission.caller_of(call, self.served.behaviour, self.state.tokens)
        except A2AError:
            return Conversation(turn=int(call.message is not None))
        context_id = about.context_id if about else call.message.context_id if call.message else ""
        return self.state.memory.recall(caller, context_id) if call.message else Conversation()

    def scope(self) -> templates.Scope:
        call, task_id = self.call, self.entry.task_id or ""
        about, memory = self.state.tasks.about(task_id), self._context()
        # Once the message has been taken, its own turn is the task's.
        is_taken = about and (not call.message or about.turn.message is call.message)
        number = about.turn.number if about and is_taken else memory.turn
        turn = Turn(
            call.message or (about.turn.message if about else None),
            number,
            memory.memory,
            self._groups,
            variables_of(call),
        )
        context_id = about.context_id if about else call.message.context_id if call.message else ""
        return scope_for(call.base, self.state.seeded.fake, turn, task_id, context_id, call.budget)

    def agent_message(self, content: Content) -> Message:
        return agent_message(content, self.scope(), self.state.seeded.new_id)

    def finish_task(self) -> None:
        self.state.tasks.run_to_end(self.entry.task_id or "")

    # Waiting

    def wait(self, deadline: float | None) -> None:
        """Until woken, the deadline or a little later. Raises ClientGone."""
        self.publish()
        self.replied()
        state = self.state
        state.waiting.add(self.waiter)
        try:
            if not state.closed:
                self.waiter.wait(None if deadline is None else deadline - self.now())
        finally:
            state.waiting.discard(self.waiter)

    def now(self) -> float:
        return self.agent.clock.now()

    def sleep_until(self, deadline: float | None) -> None:
        while deadline is None or self.now() < deadline:
            self.wait(deadline)
            if self.state.closed:
                raise was_reset()

    def replied(self) -> None:
        job, self.after_reply = self.after_reply, None
        if job:
            job()

    # Recording

    def note(self, text: str) -> None:
        self.entry.note = text

    def record_event(self, event: Event, encoded: bytes) -> None:
        self.observed.shown_millis = self.agent.clock.millis()
        self.state.judge.show(self.observed, event)
        if self.entry.size and self.entry.events is not None:
            self.entry.events.append(Raw(encoded))
            self.agent.journal.update(self.entry, len(encoded))

    def record_document(self, document: Document) -> None:
        self.observed.document = document
        body = document.body if document.is_json else dumps(document.body.decode(errors="replace"))
        self.entry.response = Raw(body) if document.body else None

    def record_error(self, error: Exception) -> A2AError:
        """Any other exception is the mock's own failure."""
        if not isinstance(error, A2AError):
            self.agent.report(error)
            error = A2AError(INTERNAL, f"The mock failed with {type(error).__name__}: {error}")
        basics = {"code": error.kind.code, "name": error.kind.name, "message": error.message}
        self.entry.error = cast(types.EntryError, basics | present(field=error.field) | error.metadata)
        self.observed.refusal = None if isinstance(error, ScriptedError) else error.kind.name
        return error.with_traceback(None)

    def publish(self) -> None:
        if not self.entry.seq:
            self.agent.journal.add(self.entry, self.state.epoch, self._judge)

    def finish(self) -> None:
        entry = self.entry
        if not self.observed.ended_millis:
            self.observed.ended_millis = self.agent.clock.millis()
            if entry.seq:
                self._judge()  # first, so that whoever sees the entry closed also sees its findings
                entry.open = False
                self.agent.journal.update(entry, len(entry.response or b""))
            else:
                entry.open = False
                self.publish()
            self.effects = NO_EFFECTS  # they point back here, and the cycle would keep the request's body
            if self.agent.dependencies.log:
                self.agent.log(report.summary(entry))

    def _judge(self) -> None:
        try:
            self.state.judge.review(self.observed)
        except Exception as error:  # a bug in a finding must surface, and must not cost the client its reply
            self.agent.report(error)
