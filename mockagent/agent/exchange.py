"""One request on its way through the agent, and its journal entry.

A binding calls `run`, reads the outcome, calls `reply_with` before the reply leaves and `replied`
after it has. For a stream it reads `events` in between. `messages` does all of that in one.
"""

from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Raw

from mockagent.agent import report
from mockagent.agent.call import Call
from mockagent.agent.entry import Entry
from mockagent.agent.line import ClientGone
from mockagent.agent.stream import Stream
from mockagent.protocol.errors import INTERNAL, A2AError
from mockagent.protocol.jsontext import Json, dumps

if TYPE_CHECKING:
    from mockagent.agent.agent import Agent


class Document(NamedTuple):
    """An HTTP reply that is no A2A result, such as the card."""

    status: int
    headers: dict[str, str]
    body: bytes
    is_json: bool = False


Outcome = Json | Stream | Document


class Exchange:
    # After `run`, exactly one of these four is set.
    result: bytes | None = None
    stream: Stream | None = None
    document: Document | None = None
    error: A2AError | None = None

    owner: str | None = None
    after_reply: Callable[[], None] | None = None

    def __init__(self, agent: "Agent", call: Call) -> None:
        self.agent = agent
        self.call = call
        self.engine, self.profile, self.publisher = agent.current
        self.clock = agent.services.clock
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
            self.profile.secret_headers,
            call.task_id,
        )

    def run(self, perform: Callable[["Exchange"], Outcome]) -> "Exchange":
        """Raises ClientGone, and nothing else."""
        try:
            if self.call.undecodable:
                raise self.call.undecodable
            outcome = perform(self)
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

    def answer_with(self, document: Document) -> None:
        self.document = document
        body = document.body if document.is_json else dumps(document.body.decode(errors="replace"))
        self.entry.response = Raw(body) if document.body else None

    def events(self) -> Generator[bytes, None, None]:
        """Raises A2AError and ClientGone."""
        stream, entry = self.stream, self.entry
        assert stream is not None and entry.events is not None
        try:
            while not stream.ended:
                if self.call.line.closed:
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
        except (ClientGone, GeneratorExit):
            if entry.open:
                entry.note = "the client left"
            raise
        except Exception as error:
            raise self._note_error(error) from None
        finally:
            self.finish()

    def messages(self, marks_replied: bool = True) -> Generator[bytes, None, None]:
        """The whole outcome, for a binding that has no HTTP status. Raises A2AError and ClientGone."""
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
        return ",".join(uri for uri in self.profile.extensions if uri in asked) if asked else ""

    def _encode(self, result: Any) -> bytes:
        return dumps(result)

    def _note_error(self, error: Exception) -> A2AError:
        if not isinstance(error, A2AError):
            self.agent.report(error)
            error = A2AError(INTERNAL, f"The mock failed with {type(error).__name__}: {error}")
        self.entry.error = {"code": error.kind.code, "name": error.kind.name, "message": error.message}
        return error.with_traceback(None)

    # Waiting

    def wait(self, deadline: float | None) -> None:
        """Until woken, the deadline or a little later. A request that waits is already in the journal."""
        self.publish()
        self.replied()
        line, waiting = self.call.line, self.engine.waiting
        waiting.add(line)
        try:
            if not self.engine.closed:
                line.wait(None if deadline is None else deadline - self.clock.now())
        finally:
            waiting.discard(line)

    # Recording

    def publish(self) -> None:
        entry = self.entry
        if not entry.seq:
            with self.engine.lock:
                if not self.engine.closed:
                    self.agent.journal.add(entry)

    def reply_with(self, status: int | None) -> None:
        self.entry.status = status
        if self.stream:
            self.publish()
        else:
            self.finish()

    def finish(self) -> None:
        entry = self.entry
        if entry.open:
            entry.open = False
            if entry.seq:
                self.agent.journal.update(entry, len(entry.response or b""))
            else:
                self.publish()
            if self.agent.services.log:
                self.agent.log(report.summary(entry))

    def replied(self) -> None:
        job, self.after_reply = self.after_reply, None
        if job:
            job()
