"""One request on its way through the agent, and its journal entry.

A binding calls `run`, reads the outcome, calls `reply_with` before the reply leaves and `replied`
after it has. For a stream it reads `events` in between. `messages` does all of that in one.
"""

import itertools
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Raw

from mockagent.agent.faults.trigger import NO_EFFECTS, Dropped
from mockagent.agent.journal import report
from mockagent.agent.journal.entry import Entry
from mockagent.agent.request.call import Call
from mockagent.agent.request.waiter import ClientGone
from mockagent.agent.scripted import Document, ScriptedError, scripted_document, scripted_error
from mockagent.agent.tasks.content import scope_for
from mockagent.agent.tasks.stream import Stream
from mockagent.protocol.errors import INTERNAL, A2AError
from mockagent.protocol.jsontext import Json, dumps, merge_patch, present
from mockagent.scenario import templates

if TYPE_CHECKING:
    from mockagent.agent.agent import Agent


def was_reset() -> A2AError:
    return A2AError(INTERNAL, "The mock agent was reset while this request was open.")


Outcome = Json | Stream | Document


class Exchange:
    # After `run`, exactly one of these four is set.
    result: bytes | None = None
    stream: Stream | None = None
    document: Document | None = None
    error: A2AError | None = None

    effects = NO_EFFECTS
    owner: str | None = None
    after_reply: Callable[[], None] | None = None

    def __init__(self, agent: "Agent", call: Call) -> None:
        self.agent = agent
        self.call = call
        self.engine, self.behaviour, self.publisher, self._faults = agent.current
        self.clock = agent.dependencies.clock
        self.entry = Entry(
            agent.id,
            self.clock.millis(),
            call.operation,
            call.binding,
            call.version,
            call.method,
            call.path,
            call.headers,
            None if call.sent is None else Raw(dumps(call.sent)),
            self.behaviour.secret_headers,
            call.task_id,
            call.dialect,
            bool(call.stated_version),
            call.extensions,
            call.undecodable is None,
            self.behaviour.card_mark,
        )

    def run(self, perform: Callable[["Exchange"], Outcome], with_faults: bool = True) -> "Exchange":
        """Raises ClientGone, and nothing else."""
        try:
            if self.call.undecodable:
                raise self.call.undecodable
            outcome = (self._pass_faults() if with_faults and self.behaviour.scenario.faults else None) or perform(self)
            if isinstance(outcome, dict):
                self.result = self._encode(self.call.dialect.result(self.call.operation or "", outcome))
                self.entry.response = Raw(self.result)
            elif isinstance(outcome, Stream):
                self.stream = outcome
                self.entry.events = []
            else:
                self.answer_with(outcome)
        except ClientGone:
            self.entry.note = "the client left"
            self.finish()
            raise
        except Exception as error:
            self.error = self._note_error(error)
        return self

    def _pass_faults(self) -> Document | None:
        """The one fault stage. A reply that it returns or raises takes the operation's place."""
        effects = self._faults.effects_for(self.call, self.engine.chance, may_switch=True)
        if effects.switch is not None:
            self.agent.use(
                self.agent.dependencies.loader.load_switch(effects.switch, self.behaviour.loaded), self.behaviour
            )
            _, self.behaviour, self.publisher, self._faults = self.agent.current
            self.entry.secret_headers |= self.behaviour.secret_headers
            effects = self._faults.effects_for(self.call, self.engine.chance, may_switch=False)
            effects.names = ("switch", *effects.names)
        self.effects, self.entry.faults = effects, effects.names
        self.sleep(effects.before)
        if effects.error and not effects.error.after_events:
            raise scripted_error(effects.error, self.scope())
        return scripted_document(effects.http, self.scope()) if effects.http else None

    def scope(self) -> templates.Scope:
        """The variables of a fault's or a route's templates."""
        task = self.engine.tasks.get(self.entry.task_id or "")
        message = msgspec.to_builtins(self.call.message) if self.call.message else task.input if task else None
        return scope_for(
            self.call.base, self.engine.fake, message, self.entry.task_id or "", task.context_id if task else ""
        )

    def patched(self, result: Any) -> Any:
        for patch in self.effects.patches:
            result = merge_patch(result, templates.render(patch, self.scope()))
        return result

    def drop(self) -> None:
        """Carry out the drop fault, now that its moment has come. It returns only for a clean close."""
        drop = self.effects.drop
        assert drop is not None
        self.entry.note = f"dropped: {drop.how}"
        with self.engine.lock:
            if drop.task == "finishes" and (task := self.engine.tasks.get(self.entry.task_id or "")):
                self.engine.run(task, skip_pauses=True)
        try:
            if drop.how == "stall":
                with suppress(A2AError):  # a reset ends it
                    self.sleep(None)
        finally:
            self.finish()
        if drop.how != "close":
            raise Dropped(drop.how)

    def answer_with(self, document: Document) -> None:
        self.document, self.entry.reply_headers = document, document.headers
        body = document.body if document.is_json else dumps(document.body.decode(errors="replace"))
        self.entry.response = Raw(body) if document.body else None

    def events(self) -> Generator[bytes, None, None]:
        """Raises A2AError and ClientGone."""
        stream, entry, effects = self.stream, self.entry, self.effects
        assert stream is not None and entry.events is not None
        try:
            for count in itertools.count():
                if effects.drop and effects.drop.after_bytes is None and count == (effects.drop.after_events or 0):
                    self.drop()
                    return
                if stream.ended:
                    return
                if effects.error and count == effects.error.after_events:
                    raise scripted_error(effects.error, self.scope())
                self.sleep(effects.each if count else 0)
                if self.call.waiter.closed:
                    raise ClientGone
                event = stream.next(self)
                encoded = self._encode(self.call.dialect.event(event, stream.ended))
                if entry.size:
                    entry.events.append(Raw(encoded))
                    self.agent.journal.update(entry, len(encoded))
                if stream.ended:
                    self.finish()
                yield encoded
                self.replied()
        except (ClientGone, GeneratorExit, Dropped):
            if entry.open:
                entry.note = "the client left"
            raise
        except Exception as error:
            raise self._note_error(error) from None
        finally:
            self.finish()

    def messages(self, marks_replied: bool = True) -> Generator[bytes, None, None]:
        """The whole outcome, for a binding that has no HTTP status. Raises A2AError and ClientGone."""
        if self.effects.drop and not self.stream:
            self.drop()
            raise Dropped("close")
        self.reply_with(self.error.kind.http if self.error else 200)
        if self.error:
            raise self.error
        try:
            yield from self.events() if self.stream else [self.result or b"{}"]
        finally:
            if marks_replied:
                self.replied()

    def active_extensions(self) -> str:
        """Those that both sides declare, for the reply's header."""
        asked = self.call.extensions
        return ",".join(uri for uri in self.behaviour.extensions if uri in asked) if asked else ""

    def _encode(self, result: Any) -> bytes:
        return dumps(self.patched(result) if self.effects.patches else result)

    def _note_error(self, error: Exception) -> A2AError:
        if not isinstance(error, A2AError):
            self.agent.report(error)
            error = A2AError(INTERNAL, f"The mock failed with {type(error).__name__}: {error}")
        basics = {"code": error.kind.code, "name": error.kind.name, "message": error.message}
        self.entry.error = basics | present(field=error.field) | error.metadata
        self.entry.scripted = isinstance(error, ScriptedError)
        return error.with_traceback(None)

    # Waiting

    def wait(self, deadline: float | None) -> None:
        """Until woken, the deadline or a little later. A request that waits is already in the journal."""
        self.publish()
        self.replied()
        waiter, waiting = self.call.waiter, self.engine.waiting
        waiting.add(waiter)
        try:
            if not self.engine.closed:
                waiter.wait(None if deadline is None else deadline - self.clock.now())
        finally:
            waiting.discard(waiter)

    def sleep(self, seconds: float | None) -> None:
        """For so long, or for ever. A reset ends it with an error."""
        deadline = None if seconds is None else self.clock.now() + seconds
        while deadline is None or self.clock.now() < deadline:
            self.wait(deadline)
            if self.engine.closed:
                raise was_reset()

    # Recording

    def publish(self) -> None:
        entry = self.entry
        if not entry.seq:
            with self.engine.lock:
                if not self.engine.closed:
                    self.agent.journal.add(entry)

    def reply_with(self, status: int | None) -> None:
        self.entry.status = status
        if self.stream or self.effects.drop:
            self.publish()
        else:
            self.finish()

    def finish(self) -> None:
        entry = self.entry
        if entry.open:
            entry.ended_millis, entry.open = self.clock.millis(), False
            if entry.seq:
                self.agent.journal.update(entry, len(entry.response or b""))
            else:
                self.publish()
            if self.agent.dependencies.log:
                self.agent.log(report.summary(entry))

    def end(self) -> None:
        """However the reply went, or if it was never started."""
        self.finish()
        self.replied()

    def replied(self) -> None:
        job, self.after_reply = self.after_reply, None
        if job:
            job()
