"""Values that were used as credentials, and finding them again in any of their encodings."""

import base64
import html
import json
from collections.abc import Iterator
from urllib.parse import quote, quote_plus, unquote

Span = tuple[int, int]
"""The start and the end of a secret in a text."""

SHORTEST = 6
"""A shorter secret is masked only where it stands, because elsewhere it is likely to be a word by chance."""
_FEW = 100


class KnownSecrets:
    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._forms: set[str] = set()
        self._lengths: dict[str, frozenset[int]] = {}
        """Of the forms, by their first characters. So the time to search a text does not grow with their number."""

    def __len__(self) -> int:
        return len(self._secrets)

    def add(self, secret: str) -> None:
        if len(secret) < SHORTEST or secret in self._secrets:
            return
        self._secrets.add(secret)
        for form in {*_forms_of(secret), *_forms_of(unquote(secret))}:
            if len(form) >= SHORTEST:
                self._forms.add(form)
                start = form[:SHORTEST]
                self._lengths[start] = self._lengths.get(start, frozenset()) | {len(form)}

    def spans_in(self, text: str) -> Iterator[Span]:
        if len(text) < SHORTEST:
            return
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
