"""Values that were used as credentials, and finding them again in any of their encodings."""

import base64
import html
import json
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote, quote_plus, unquote

from mockagent.masking.pieces import pieces_of

Span = tuple[int, int]
"""The start and the end of a secret in a text."""

SHORTEST = 6
"""A shorter secret is masked only where it stands, because elsewhere it is likely to be a word by chance."""
_FEW = 100
_LOOKED_FOR_IN_PIECES = 8
"""So many of the credentials that were used last."""


class KnownSecrets:
    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._forms: set[str] = set()
        self._lengths: dict[str, frozenset[int]] = {}
        """Of the forms, by their first characters. So the time to search a text does not grow with their number."""
        self._last_used: list[str] = []
        self._last_cut: list[str] = []
        self._pieces: dict[str, frozenset[Span]] = {}
        """By the string that has them."""

    def __len__(self) -> int:
        return len(self._secrets) + len(self._pieces)

    def add(self, secret: str) -> None:
        if len(secret) < SHORTEST or secret in self._secrets:
            return
        self._secrets.add(secret)
        for form in {*_forms_of(secret), *_forms_of(unquote(secret))}:
            if len(form) >= SHORTEST:
                self._forms.add(form)
                start = form[:SHORTEST]
                self._lengths[start] = self._lengths.get(start, frozenset()) | {len(form)}

    @property
    def has_credentials(self) -> bool:
        return bool(self._last_used)

    def add_credential(self, secret: str) -> None:
        """One that was sent to gain access. It is looked for in pieces too."""
        self.add(secret)
        if len(secret.strip()) >= SHORTEST:
            self._last_used = _with_latest(self._last_used, secret.strip())

    def add_pieces_among(self, strings: Sequence[str]) -> None:
        for secret in self._last_used:
            for number, start, end, _ in pieces_of(secret, strings):
                string = strings[number]
                self._pieces[string] = self.pieces_in(string) | {(start, end)}
                self._last_cut = _with_latest(self._last_cut, secret)
                self.add(string[start:end])

    def pieces_in(self, string: str) -> frozenset[Span]:
        return self._pieces.get(string, frozenset())

    def spans_in(self, text: str) -> Iterator[Span]:
        if len(text) < SHORTEST:
            return
        for secret in self._last_cut:
            yield from _pieces_among_words(secret, text)
        for start in self._starts_in(text):
            position = text.find(start)
            while position >= 0:
                for length in self._lengths[start]:
                    if text[position : position + length] in self._forms:
                        yield position, position + length
                position = text.find(start, position + 1)

    def _starts_in(self, text: str) -> list[str]:
        if len(self._lengths) < _FEW:
            return [start for start in list(self._lengths) if start in text]
        pieces = {text[position : position + SHORTEST] for position in range(len(text))}
        return [piece for piece in pieces if piece in self._lengths]


def _pieces_among_words(secret: str, text: str) -> Iterator[Span]:
    """A client that got a secret in pieces may print each as a word."""
    words = list(re.finditer(r"\S+", text))
    for number, start, end, _ in pieces_of(secret, [word[0] for word in words]):
        yield words[number].start() + start, words[number].start() + end


def _with_latest(secrets: list[str], latest: str) -> list[str]:
    return [*(each for each in secrets if each != latest), latest][-_LOOKED_FOR_IN_PIECES:]


def _forms_of(secret: str) -> Iterator[str]:
    content = secret.encode(errors="replace")
    in_json = json.dumps(secret)[1:-1]
    yield from (secret, in_json, in_json.replace("/", "\\/"), html.escape(secret))
    yield from (quote(content, safe=""), quote(content), quote_plus(content), content.hex(), content.hex().upper())
    for offset in range(3):
        core = _base64_core(content, offset)
        yield core
        yield core.replace("+", "-").replace("/", "_")


def _base64_core(content: bytes, offset: int) -> str:
    """The characters that depend on the content alone, where it starts so many bytes into a group of three."""
    encoded = base64.b64encode(bytes(offset) + content).decode()
    start = (offset * 4 + 2) // 3
    end = (offset + len(content)) * 4 // 3
    return encoded[start:end]
