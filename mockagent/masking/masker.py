"""Masking JSON or text."""

import base64
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from mockagent.masking import layouts, names, shapes
from mockagent.masking.known import SHORTEST, KnownSecrets, Span
from mockagent.masking.names import Secrecy

MASK = "***"

_LONGEST_REMEMBERED = 200
_HEADERS = ("headers", "responseHeaders", "serviceParams")
_FILE_CONTENT = ("raw", "bytes", "fileWithBytes")
_CONTENT = ("parts", "content", "metadata", "error")
"""The fields in which an agent can say what it likes."""
_LABELS = ("kind", "mediaType", "mimeType")
_SCHEME_LISTS = ("securitySchemes", "securityRequirements")
"""In a card, where a scheme may be called `token`."""


class _Text:
    """One string of a document, with its place. The bytes of a file count as text too."""

    def __init__(self, holder: Any, key: str | int) -> None:
        self.spans: list[Span] = []
        self._holder = holder
        self._key = key
        content = _file_content(key, str(holder[key]))
        self.is_file = content is not None
        self.text = str(holder[key]) if content is None else content

    @property
    def is_a_chunk(self) -> bool:
        return self.is_file or self._key == "text"

    def replace_spans(self, mask: str) -> None:
        masked = _replaced(self.text, self.spans, mask)
        if self.is_file:
            masked = base64.b64encode(masked.encode(errors="surrogateescape")).decode()
        self._holder[self._key] = masked


class _Surroundings(NamedTuple):
    """What the keys above a value say of it."""

    name: str = ""
    secrecy: Secrecy = Secrecy.NONE
    is_a_credential: bool = False
    """Whether it stands where a request carries one."""
    has_scheme_names: bool = False
    is_content: bool = False
    chunks: list[_Text] | None = None
    """The pieces of the artifact or the message that it is in."""
    is_appended: bool = False


class _Contents:
    """A copy of a value, and the strings in it."""

    def __init__(self) -> None:
        self.texts: list[_Text] = []
        self.mappings: list[dict[str, Any]] = []
        self.chunk_lists: list[list[_Text]] = []
        self.chunks_by_artifact: dict[str, list[_Text]] = {}


class Masker:
    def __init__(self, key_names: frozenset[str] = frozenset(), known: KnownSecrets | None = None) -> None:
        """`key_names` are those of a card's API keys, in lower case. What it learns is added to `known`."""
        self._key_names = key_names
        self._known = KnownSecrets() if known is None else known

    def learn(self, value: Any) -> None:
        """Take note of the secrets in it, to find them in whatever is masked later."""
        self._read([value], _Contents())

    def learn_pieces(self, value: Any) -> None:
        """Take note of the credentials that were used last, where they stand in pieces in one call or one task."""
        self._known.add_pieces_among(list(_content_in(value)))

    def without_pieces(self, string: str) -> str:
        return _replaced(string, list(self._known.pieces_in(string)), MASK)

    def mask(self, value: Any, mask: str = MASK) -> Any:
        contents = _Contents()
        copy = self._read([value], contents)
        for text in contents.texts:
            text.spans += self._known.spans_in(text.text)
        for chunks in contents.chunk_lists:
            self._find_across(chunks)
        for text in contents.texts:
            if text.spans:
                text.replace_spans(mask)
        keys = "\n".join({key for mapping in contents.mappings for key in mapping})
        if any(self._known.spans_in(keys)) or any(shapes.spans_in(keys)):
            for mapping in contents.mappings:
                self._mask_keys(mapping, mask)
        return copy[0]

    def _read(self, holder: Any, contents: _Contents, around: _Surroundings = _Surroundings()) -> Any:  # noqa: B008
        """Returns a copy of a list or a mapping. It notes each string, with the secrets that show in it."""
        copy = holder.copy()
        if isinstance(copy, dict):
            contents.mappings.append(copy)
            around = _with_chunks(copy, around, contents)
        for key, item in holder.items() if isinstance(holder, dict) else enumerate(holder):
            if not item:
                continue
            inner = self._inside(holder, key, around)
            if isinstance(item, dict | list):
                copy[key] = self._read(item, contents, inner)
            elif isinstance(item, str) or (inner.secrecy is Secrecy.CERTAIN and type(item) is int):
                text = _Text(copy, key)
                text.spans = self._spans_of(text.text, inner)
                if inner.is_content:
                    text.spans += self._known.pieces_in(text.text)
                contents.texts.append(text)
                if text.is_a_chunk and around.chunks is not None:
                    around.chunks.append(text)
        return copy

    def _inside(self, holder: Any, key: str | int, around: _Surroundings) -> _Surroundings:
        if isinstance(key, int):
            is_a_pair = key == 1 and len(holder) == 2 and isinstance(holder[0], str) and "-" in holder[0]
            is_a_header = is_a_pair or (key == 1 and str(holder[0]).lower() == "authorization")
            if is_a_header and not around.secrecy:
                return around._replace(name=holder[0], secrecy=names.secrecy_of_field(holder[0]))
            return around
        name = key
        if key == "value" and isinstance(label := holder.get("name", holder.get("key")), str):
            name = label
        lists_schemes = key in _SCHEME_LISTS or (key == "security" and isinstance(holder[key], list))
        has_scheme_names = around.has_scheme_names or lists_schemes
        secrecy = Secrecy.NONE if has_scheme_names else self._secrecy_of(name, holder, around)
        if isinstance(holder[key], dict) and name in ("auth", "authentication"):  # it describes a way to log in
            secrecy = Secrecy.NONE
        return _Surroundings(
            name=name,
            secrecy=secrecy,
            is_a_credential=around.name in (*_HEADERS, "query") or _is_for_a_webhook(name, holder, around),
            has_scheme_names=has_scheme_names,
            is_content=around.is_content or key in _CONTENT,
            chunks=around.chunks,
            is_appended=holder.get("append") is True,
        )

    def _secrecy_of(self, name: str, holder: dict[str, Any], around: _Surroundings) -> Secrecy:
        is_in_a_request = around.name in (*_HEADERS, "query")
        if name.lower() in self._key_names:
            return Secrecy.CERTAIN if is_in_a_request else max(names.secrecy_of_field(name), Secrecy.LIKELY)
        if around.name in _HEADERS:
            return names.secrecy_of_header(name)
        if around.name == "query":
            return names.secrecy_of_parameter(name)
        if _is_for_a_webhook(name, holder, around):
            return Secrecy.CERTAIN
        return names.secrecy_of_field(name, around.secrecy)

    def _spans_of(self, text: str, around: _Surroundings) -> list[Span]:
        """Also learns each secret that is safe to look for elsewhere."""
        if around.secrecy:
            if span := self._span_of_named(text, around):
                return [span]
        if len(text) < SHORTEST:
            return []
        find = _remembered_spans_in if len(text) < _LONGEST_REMEMBERED else _spans_in
        spans = list(find(text, self._key_names))
        for start, end in spans:
            self._learn_found(text[start:end])
        return spans

    def _span_of_named(self, text: str, around: _Surroundings) -> Span | None:
        if around.name.lower().endswith("cookie") and "=" in text:
            self._learn_cookies(text)
            return 0, len(text)
        start = names.secret_start(around.name, text, around.secrecy)
        if start is None:
            return None
        secret = text[start:]
        if around.secrecy is Secrecy.CERTAIN and "passw" in around.name.lower() and " " not in secret:
            self._known.add(secret)
        if around.is_a_credential and (around.secrecy is Secrecy.CERTAIN or not names.is_ordinary(secret)):
            after_own_scheme = secret.rpartition(" ")[2]
            for each in (secret, after_own_scheme, layouts.basic_password(secret)):
                self._known.add_credential(each)
        else:
            self._learn_found(secret)
        return start, len(text)

    def _learn_found(self, found: str) -> None:
        """It may run on past the secret, to the end of a line. Words are not looked for, since any answer has them."""
        first_word = re.split(r"""[\s;&]|["'`*.,)]+(?:\s|$)""", found.lstrip("\"'`*"), maxsplit=1)[0]
        for each in (found, first_word, layouts.basic_password(first_word)):
            if not names.is_ordinary(each):
                self._known.add(each)

    def _learn_cookies(self, header: str) -> None:
        for name, value in re.findall(r'([^\s;,=]+)="?([^\s;,"]+)', header):
            is_attribute = name.lower() in ("domain", "path", "expires", "max-age", "samesite")
            if name.lower() in self._key_names or (not is_attribute and names.is_secret_cookie(name, value)):
                self._known.add_credential(value)

    def _find_across(self, chunks: list[_Text]) -> None:
        """A stream may cut a secret in two. Its first piece becomes the mask, and the others become empty."""
        if len(chunks) < 2:
            return
        whole = "".join(chunk.text for chunk in chunks)
        spans = _merged([*self._spans_of(whole, _Surroundings()), *self._known.spans_in(whole)])[::-1]
        offset = 0
        for chunk in chunks:
            end = offset + len(chunk.text)
            while spans and spans[-1][0] < end:
                chunk.spans.append((spans[-1][0] - offset, min(spans[-1][1], end) - offset))
                if spans[-1][1] > end:
                    break
                spans.pop()
            offset = end

    def _mask_keys(self, mapping: dict[str, Any], mask: str) -> None:
        items = list(mapping.items())
        mapping.clear()
        for key, item in items:
            masked = _replaced(key, [*self._known.spans_in(key), *shapes.spans_in(key)], mask)
            mapping[masked if masked not in mapping else f"{masked}{len(mapping)}"] = item


def _is_for_a_webhook(name: str, holder: dict[str, Any], around: _Surroundings) -> bool:
    if name == "credentials":
        return around.name == "authentication"
    return name == "token" and "url" in holder and ("taskId" in holder or around.name.lower().endswith("config"))


def _file_content(key: str | int, encoded: str) -> str | None:
    if key in _FILE_CONTENT:
        with suppress(ValueError):
            unpadded = encoded.replace("-", "+").replace("_", "/").rstrip("=")
            content = base64.b64decode(unpadded + "=" * (-len(unpadded) % 4), validate=True)
            return content.decode(errors="surrogateescape")
    return None


def _content_in(value: Any, key: str = "", is_content: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _content_in(item, name, is_content or name in _CONTENT)
    elif isinstance(value, list):
        for item in value:
            yield from _content_in(item, "", is_content)
    elif isinstance(value, str) and is_content and key not in _LABELS:
        yield _file_content(key, value) or value


def _spans_in(text: str, key_names: frozenset[str]) -> tuple[Span, ...]:
    return (*shapes.spans_in(text), *layouts.spans_in(text, key_names))


_remembered_spans_in = lru_cache(maxsize=2048)(_spans_in)
"""Most strings of a journal are short, and stand in every entry."""


def _with_chunks(mapping: dict[str, Any], around: _Surroundings, contents: _Contents) -> _Surroundings:
    """The parts of a message or an artifact are one list of chunks, which an appended update continues."""
    if not isinstance(mapping.get("parts", mapping.get("content")), list):
        return around
    artifact_id = str(mapping.get("artifactId"))
    if not around.is_appended or artifact_id not in contents.chunks_by_artifact:
        contents.chunks_by_artifact[artifact_id] = []
        contents.chunk_lists.append(contents.chunks_by_artifact[artifact_id])
    return around._replace(chunks=contents.chunks_by_artifact[artifact_id])


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged


def _replaced(text: str, spans: list[Span], mask: str) -> str:
    """A span that starts before the text goes on from an earlier chunk, which has the mask."""
    pieces = []
    position = 0
    for start, end in _merged(spans):
        if start >= 0:
            pieces += [text[position:start], mask]
        position = end
    return "".join(pieces) + text[position:]


def changed_places(original: Any, masked: Any, place: str = "") -> Iterator[str]:
    """Where a masked copy differs, as in `parts[0].text`."""
    if original == masked:
        return
    if isinstance(original, dict) and isinstance(masked, dict):
        for (key, item), (masked_key, masked_item) in zip(original.items(), masked.items(), strict=True):
            inner = f"{place}.{masked_key}".removeprefix(".")
            if key != masked_key:
                yield inner
            yield from changed_places(item, masked_item, inner)
    elif isinstance(original, list) and isinstance(masked, list):
        for number, (item, masked_item) in enumerate(zip(original, masked, strict=True)):
            yield from changed_places(item, masked_item, f"{place}[{number}]")
    else:
        yield place


def masked_command(words: Sequence[str]) -> list[str]:
    """A word with the placeholder `{token}` stays as it is, so that the command still runs."""
    masker = Masker()
    shown = []
    for before, word in pairwise(["", *words]):
        follows_a_telling_option = before.startswith("-") and names.secrecy_of_field(before) and word[:1] != "-"
        if "{token}" in word:
            shown.append(word)
        else:
            shown.append(MASK if follows_a_telling_option else masker.mask(word))
    return shown
