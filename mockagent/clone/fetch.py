"""Getting a card from a file or a URL, and telling whether it is one."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import urllib3

from mockagent.clone.pools import pool_for
from mockagent.limits import Limits
from mockagent.protocol import dialects, wire
from mockagent.protocol.jsontext import Json, dumps, field_of, loads

_LIMITS = Limits()
# The scenario holds the card a few levels down, and what was inferred from it as well.
_LARGEST = _LIMITS.scenario_bytes // 4
_DEEPEST = _LIMITS.json_depth - 4
_MARKS = {
    "skills": list,
    "capabilities": dict,
    "supportedInterfaces": list,
    "url": str,
    "protocolVersion": str,
    "defaultInputModes": list,
}
_A_REPLY = re.compile(
    r'(?m)^\s*data:\s*\{|\A\s*\{\s*"error"\s*:|"(jsonrpc|task|statusUpdate|artifactUpdate|contextId|messageId)"\s*:'
)
_ARCHIVES = (b"PK\x03\x04", b"\x1f\x8b")
"""How a zip file and a gzip file begin."""


class CloneError(ValueError):
    pass


class FoundCard(NamedTuple):
    card: Json
    path: str | None
    """The well-known path at which it was served."""
    wrapper: str | None
    """The key under which the document held it."""


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def find_card(source: str, headers: dict[str, str], seconds: float = 15) -> FoundCard:
    if is_url(source):
        return _card_at_url(source, headers, seconds)
    return card_in_file(source, read_file(source, _LARGEST + 1))


def read_file(source: str, most_bytes: int) -> bytes:
    """It is read once, so it may be a pipe."""
    try:
        with Path(source).open("rb") as file:
            return file.read(most_bytes)
    except OSError as error:
        raise CloneError(f"{source}: {error.strerror}. Give a file, or a URL that starts with http") from None


def card_in_file(source: str, content: bytes) -> FoundCard:
    if content.startswith(_ARCHIVES):
        raise CloneError(f"{source}: this is a compressed archive. Unpack it, and give the file that it holds")
    try:
        return read_card(content, None)
    except CloneError as error:
        if _A_REPLY.search(content[:4096].decode(json.detect_encoding(content), "replace")):
            raise CloneError(
                f"{source}: this is an agent's reply or stream, with no card and no request. Use `mockagent record`, "
                "or save a HAR file. To serve these very bytes, put them into the body of an `http` fault"
            ) from None
        raise CloneError(f"{source}: {error}") from None


def _card_at_url(source: str, headers: dict[str, str], seconds: float) -> FoundCard:
    reasons = []
    headers = {wire.VERSION_HEADER: dialects.CURRENT.version, **headers}
    retries = urllib3.Retry(total=None, connect=0, read=0, other=0, redirect=3, respect_retry_after_header=False)
    with pool_for(source, headers=headers, retries=retries, timeout=seconds) as pool:
        for url in _candidates(source):
            try:
                path = _well_known_path(url)
                return read_card(_get(pool, url), path)
            except CloneError as error:
                reasons.append(f"\n  {url}: {error}")
    raise CloneError("found no Agent Card." + "".join(reasons))


def _well_known_path(url: str) -> str | None:
    for path in wire.WELL_KNOWN_PATHS:
        if urlsplit(url).path.endswith(path):
            return path
    return None


def _candidates(source: str) -> Iterator[str]:
    parts = urlsplit(source)
    if not parts.path.endswith(".json"):
        for path in wire.WELL_KNOWN_PATHS:
            yield parts._replace(path=parts.path.rstrip("/") + path).geturl()
    if parts.path.strip("/"):
        yield source


def _get(pool: urllib3.PoolManager, url: str) -> bytes:
    try:
        with pool.request("GET", url, preload_content=False) as response:
            if response.status in (401, 403):
                raise CloneError(f"HTTP {response.status}. Pass credentials with --header")
            if response.status != 200:
                raise CloneError(f"HTTP {response.status}")
            return response.read(_LARGEST + 1)
    except urllib3.exceptions.HTTPError as error:
        raise CloneError(f"no reply: {getattr(error, 'reason', error)}") from None


def read_card(content: bytes, path: str | None) -> FoundCard:
    if len(content) > _LARGEST:
        raise CloneError(f"it is larger than {_LARGEST} bytes, which is too much for a scenario")
    if not content.strip():
        raise CloneError("not an Agent Card: it is empty")
    try:
        text = content.decode(json.detect_encoding(content))
        document = loads(text.encode(), _DEEPEST)
    except ValueError as error:
        if content.lstrip().startswith(b"<"):
            raise CloneError("not an Agent Card: it is an HTML page") from None
        raise CloneError(f"not an Agent Card: it is not JSON ({error})") from None
    if not isinstance(document, dict):
        raise CloneError(f"not an Agent Card: a card is one JSON object, and this is {dumps(document)[:30]!r}")
    if _is_card(document):
        return FoundCard(document, path, None)
    inner = [key for key, item in document.items() if _is_card(item)]
    if len(inner) == 1:
        return FoundCard(document[inner[0]], path, inner[0])
    absent = ", ".join(name for name, kind in _MARKS.items() if not isinstance(field_of(document, name), kind))
    keys = ", ".join(map(ascii, list(document)[:8])) or "none"
    raise CloneError(f"not an A2A Agent Card: it has no usable {absent or 'name'}. Its first keys are {keys}")


def _is_card(document: Any) -> bool:
    marks = [name for name, kind in _MARKS.items() if isinstance(field_of(document, name), kind)]
    is_named = isinstance(field_of(document, "name"), str) or "skills" in marks
    return "supportedInterfaces" in marks or (is_named and len(marks) >= 2)
