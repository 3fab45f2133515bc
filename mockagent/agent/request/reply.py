"""The way out, for every binding: the one place that runs a reply's effects, catches errors and closes the entry.

An effect, a template or a codec can fail at any step. The client then gets an internal error, untouched by the effects.
Where the failure comes too late for that, its connection is closed. The entry closes, and the test learns of it.
"""

import itertools
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TypeVar

from mockagent.agent.call.call import Call
from mockagent.agent.call.waiter import ClientGone
from mockagent.agent.faults.stack import NO_EFFECTS, Stack
from mockagent.agent.request.codec import Answer, BodyKind, Codec, EncodedMessage, HttpCodec
from mockagent.agent.request.entry_writer import EntryWriter
from mockagent.agent.request.sleeper import Sleeper
from mockagent.agent.tasks import Stream
from mockagent.errors import Dropped
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import Frame, Outgoing
from mockagent.protocol.jsontext import dumps
from mockagent.protocol.model import Streamed
from mockagent.scenario.effects import Misleads

T = TypeVar("T")
Item = bytes | A2AError
"""What a codec writes: the JSON of a result or an event, or an error."""

CLIENT_LEFT = "the client left"
SWITCHING_PROTOCOLS = 101
_CONNECTION_ENDED = (ClientGone, Dropped, GeneratorExit)


class Reply:
    """A binding takes it by `over_http` or by `as_messages`, and calls `close` once that is written."""

    def __init__(self, call: Call, answer: Answer, effects: Stack, writer: EntryWriter, sleeper: Sleeper) -> None:
        self._call = call
        self._answer = answer
        self._effects = effects
        self._writer = writer
        self._sleeper = sleeper

    @property
    def extensions(self) -> Sequence[str]:
        """Those that both sides declare."""
        return self._answer.extensions

    def close(self) -> None:
        """However the reply went, or if it was never started."""
        self._writer.close()
        self._sleeper.run_deferred_job()

    # Over HTTP

    def over_http(self, codec: HttpCodec) -> Outgoing:
        """Reading its body raises ClientGone and Dropped, and nothing else."""
        outgoing = self._encode_or_fail(lambda: self._effects.http(self._outgoing(codec)))
        if not outgoing.is_withheld:
            self._writer.entry.status = outgoing.status
            self._writer.entry.reply_headers = outgoing.headers
        if isinstance(outgoing.body, bytes):
            self._writer.close()
            return outgoing._replace(close=self.close)
        self._writer.publish()
        return outgoing._replace(body=self._cut_on_failure(outgoing.body), close=self.close)

    def _outgoing(self, codec: HttpCodec) -> Outgoing:
        if document := self._answer.document:
            return Outgoing(document.status, list(document.headers.items()), document.body)

        head = codec.head(self._answer)
        if head.note:
            self._writer.entry.note = head.note
        if head.body is BodyKind.EVENTS:
            return Outgoing(head.status, head.headers, self._frames(codec))
        if head.body is BodyKind.PLAIN:
            return Outgoing(head.status, head.headers, self._encoded(codec, self._plain_item()))
        if self._answer.result is not None:
            self._plain_item()  # nobody gets the result, but the journal shows it
        return Outgoing(head.status, head.headers, b"")

    def _frames(self, codec: HttpCodec) -> Iterator[bytes]:
        numbers = itertools.count(1)

        def frame(item: Item, is_last: bool) -> bytes:
            name = None
            if isinstance(item, A2AError):
                name = codec.error_event_name
            written = self._encoded(codec, item)
            return self._effects.frame(Frame(written, name, next(numbers), is_last))

        return self._events_and_error(frame)

    def _cut_on_failure(self, body: Iterator[bytes]) -> Iterator[bytes]:
        """An effect that works on the body's bytes fails too late for an error to be sent."""
        try:
            yield from body
        except _CONNECTION_ENDED:
            raise
        except Exception as error:
            self._fail(error)
            raise Dropped("cut") from None
        finally:
            self._writer.close()

    def accept_upgrade(self) -> bool:
        """Whether the connection becomes a WebSocket. If not, the binding goes on to `over_http`."""
        document = self._answer.document
        if document is None or document.status != SWITCHING_PROTOCOLS:
            return False
        if Misleads.LOST in self._effects.misleads:
            return False
        # Its messages are journalled. The upgrade itself is in the journal only if it had to wait.
        if self._writer.entry.seq:
            self._writer.entry.status = SWITCHING_PROTOCOLS
            self._writer.close()
        return True

    # Over a binding that has no HTTP status

    def as_messages(self, codec: Codec) -> Generator[EncodedMessage, None, None]:
        """The result or the error or, for a stream, each event and then any error. Raises ClientGone and Dropped."""

        def message(item: Item, is_last: bool = True) -> EncodedMessage:
            written = self._encoded(codec, item)
            if isinstance(item, A2AError):
                return EncodedMessage(written, error=item)
            return EncodedMessage(written, error=None)

        def only_message() -> EncodedMessage:
            encoded = message(self._plain_item())
            self._effects.message()
            return encoded

        entry = self._writer.entry
        if self._answer.stream:
            entry.status = 200
            self._writer.publish()
            yield from self._events_and_error(message)
            return
        try:
            only = self._encode_or_fail(only_message)
            if only.error:
                entry.status = only.error.kind.http
            else:
                entry.status = 200
        finally:
            self._writer.close()
        yield only

    # What both share

    def _plain_item(self) -> Item:
        if self._answer.error:
            return self._answer.error
        result = self._answer.result
        assert result is not None
        translated = self._call.dialect.result(self._call.operation or "", result)
        on_the_wire = dumps(self._effects.result(translated))
        self._writer.record_result(result, on_the_wire)
        return on_the_wire

    def _encoded(self, codec: Codec, item: Item) -> bytes:
        if isinstance(item, A2AError):
            written = codec.error(item)
        else:
            written = codec.result(item)
        if codec.has_envelope:
            return self._effects.envelope(written)
        return written

    def _events_and_error(self, encode: Callable[[Item, bool], T]) -> Generator[T, None, None]:
        """A stream's events, and then the error that ends it early. A refusal is a stream of just its error."""
        try:
            if self._answer.stream:
                yield from self._events(self._answer.stream, encode)
        except _CONNECTION_ENDED:
            if self._writer.entry.open:
                self._writer.entry.note = CLIENT_LEFT
            self._writer.close()
            raise
        except Exception as error:
            self._fail(error)

        if self._answer.error:
            last = self._encode_or_fail(lambda: encode(self._plain_item(), True))
            self._writer.close()
            yield last
        self._writer.close()

    def _events(self, stream: Stream, encode: Callable[[Item, bool], T]) -> Iterator[T]:
        for number, streamed in enumerate(self._effects.events(self._watch(stream)), 1):
            translated = self._call.dialect.event(streamed.event, streamed.is_final)
            on_the_wire = dumps(self._effects.result(streamed.rewrite(translated)))
            encoded = encode(on_the_wire, streamed.is_last)
            self._writer.record_event(streamed.event, self._effects.event_as_sent(number, on_the_wire))
            if streamed.is_last:  # a client that has read the last event finds the entry closed
                self._writer.close()
            yield encoded
            self._sleeper.run_deferred_job()

    def _watch(self, stream: Stream) -> Iterator[Streamed]:
        """Asking for the next event is what moves the task."""
        while not stream.ended:
            if self._sleeper.waiter.closed:
                raise ClientGone
            yield stream.next(self._sleeper)

    def _encode_or_fail(self, encode: Callable[[], T]) -> T:
        """`encode` reads `self._answer`. If it fails, the failure becomes that answer, and it runs with no effects."""
        try:
            return encode()
        except _CONNECTION_ENDED:
            self._writer.close()
            raise
        except Exception as error:
            self._fail(error)
            self._effects = NO_EFFECTS
            return encode()

    def _fail(self, error: Exception) -> None:
        self._answer = Answer(error=self._writer.record_error(error))
        if not isinstance(error, A2AError):  # an effect may be what is broken
            self._effects = NO_EFFECTS
