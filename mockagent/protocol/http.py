"""HTTP messages as values, on their way between the agent, the fault effects and the bindings."""

import io
import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from mockagent.protocol import wire
from mockagent.protocol.jsontext import dumps

Headers = list[tuple[str, str]]

REALM = 'realm="mockagent"'


class Document(NamedTuple):
    """A reply that is no A2A result, such as the card."""

    status: int
    headers: dict[str, str]
    body: bytes
    is_json: bool = False
    card: bytes | None = None
    """The agent's own card, if this delivers or confirms it."""


def json_document(status: int, body: Any, **headers: str) -> Document:
    return Document(status, {"Content-Type": wire.JSON, **headers}, dumps(body), is_json=True)


def gunzip(body: bytes, most: int) -> bytes:
    """No more than `most` bytes are ever built. Raises ValueError."""
    import gzip  # few clients send it, so a start does not wait for it

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(body)) as file:
            return file.read(most)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"not valid gzip: {error}") from None


class Outgoing(NamedTuple):
    """An encoded reply."""

    status: int
    headers: Headers
    body: bytes | Iterator[bytes]
    """The headers leave with an iterator's first piece."""
    is_withheld: bool = False
    """Whether the connection will end before even the headers have left."""
    close: Callable[[], None] | None = None
    """To call once it is written, or can no longer be."""


class Frame(NamedTuple):
    """One Server-Sent Event."""

    data: bytes
    name: bytes | None
    number: int
    is_last: bool

    def plain(self) -> bytes:
        if self.name:
            return b"event: %b\ndata: %b\n\n" % (self.name, self.data)
        return b"data: %b\n\n" % self.data


class Delivery(NamedTuple):
    """One POST to a webhook."""

    headers: dict[str, str]
    body: bytes
    is_omitted: bool = False
    event_in_words: str = ""


def in_chunks(body: bytes | Iterator[bytes], size: int) -> Iterator[bytes]:
    pieces = [body] if isinstance(body, bytes) else body
    for piece in pieces:
        for start in range(0, len(piece), size):
            yield piece[start : start + size]
