"""What the agent answers, for a binding to encode."""

from collections.abc import Callable, Generator, Iterator, Sequence

from mockagent.agent.call.waiter import ClientGone
from mockagent.agent.request.exchange import Exchange
from mockagent.agent.tasks import Stream
from mockagent.errors import Dropped
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import Document, Outgoing
from mockagent.protocol.jsontext import dumps
from mockagent.protocol.model import Streamed


class Reply:
    """A result, an error, a document or a stream of events. Results and events are JSON, in the call's version.

    It has two ways out, and each closes the journal entry: `over_http` takes the reply that a binding has encoded,
    and `messages` serves a binding that has no HTTP status. The second must be followed by `close`.
    """

    def __init__(
        self,
        exchange: Exchange,
        result: bytes = b"",
        error: A2AError | None = None,
        document: Document | None = None,
        stream: Stream | None = None,
        headers: Sequence[tuple[str, str]] = (),
    ) -> None:
        self.headers = headers
        self.result = result
        self.error = error
        self.document = document
        self.is_stream = stream is not None
        self.effects = exchange.effects
        self._exchange = exchange
        self._stream = stream

    @property
    def extensions(self) -> str:
        """Those that both sides declare, for the reply's header."""
        asked = self._exchange.call.extensions
        return ",".join(uri for uri in self._exchange.served.behaviour.extensions if uri in asked) if asked else ""

    def events(self, convert: Callable[[bytes], bytes] = bytes) -> Generator[tuple[bytes, bool], None, None]:
        """Each event, and whether it is the last. Raises A2AError, ClientGone and Dropped."""
        if self.error:
            raise self.error
        exchange = self._exchange
        try:
            for streamed in self.effects.events(self._watch()):
                translated = exchange.call.dialect.event(streamed.event, streamed.is_final)
                encoded = dumps(self.effects.result(streamed.rewrite(translated)))
                converted = convert(encoded)
                exchange.record_event(streamed.event, encoded)
                if streamed.is_last:
                    exchange.finish()
                yield converted, streamed.is_last
                exchange.replied()
        except (ClientGone, GeneratorExit, Dropped):
            if exchange.entry.open:
                exchange.note("the client left")
            raise
        except Exception as error:
            raise exchange.record_error(error) from None
        finally:
            exchange.finish()

    def _watch(self) -> Iterator[Streamed]:
        stream = self._stream
        while stream and not stream.ended:
            if self._exchange.waiter.closed:
                raise ClientGone
            yield stream.next(self._exchange)

    def over_http(self, encoded: Outgoing, note: str | None = None) -> Outgoing:
        exchange = self._exchange
        exchange.entry.note = note or exchange.entry.note
        outgoing = self.effects.http(encoded)
        exchange.entry.status = None if outgoing.is_withheld else outgoing.status
        exchange.entry.reply_headers = () if outgoing.is_withheld else outgoing.headers
        if isinstance(outgoing.body, bytes):
            exchange.finish()
            return outgoing._replace(close=self.close) if exchange.after_reply else outgoing
        if self.error and outgoing.body is encoded.body:
            exchange.finish()
        exchange.publish()
        return outgoing._replace(close=self.close)

    def messages(self, convert: Callable[[bytes], bytes] = bytes) -> Generator[bytes, None, None]:
        """The result, or each event, through `convert`, whose failure is journalled as the reply.

        Raises A2AError, ClientGone and Dropped.
        """
        exchange = self._exchange
        if not self.is_stream:
            try:
                self.result = self.result and convert(self.result)
            except Exception as error:
                self.error = exchange.record_error(error)
                exchange.entry.response = exchange.observed.result = None
            self.effects.message()
        exchange.entry.status = self.error.kind.http if self.error else 200
        if self.is_stream:
            exchange.publish()
            yield from (encoded for encoded, _ in self.events(convert))
            return
        exchange.finish()
        if self.error:
            raise self.error
        yield self.result

    def close(self) -> None:
        """However the reply went, or if it was never started."""
        self._exchange.finish()
        self._exchange.replied()
