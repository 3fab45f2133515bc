"""Reading the recordings of other tools: HAR 1.2, and the cassettes of vcrpy."""

import base64
import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from mockagent.limits import MIB, Limits
from mockagent.protocol import dialects
from mockagent.protocol.jsontext import Json, as_list, as_object, dumps, loads
from mockagent.record.recorded import MOST_BYTES, Ending, Recorded, RecordingError, headers_from
from mockagent.scenario import values
from mockagent.scenario.yaml_tree import YamlError, read_yaml

_ESCAPE = re.compile(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)")
_MAY_BE_A2A = re.compile(rf"/\.well-known/agent|/message:s|\b({'|'.join(dialects.BY_METHOD)})\b")
_TAGS: dict[str, Callable[[str], Any]] = {"binary": base64.b64decode, "python/unicode": str, "python/str": str}
"""A cassette is data. Any other tag is refused."""


def _text(content: bytes) -> str:
    return content.decode(json.detect_encoding(content), "replace")


def _whole_escape(found: re.Match[str]) -> str:
    """A browser saves half of a surrogate pair as it found it, in some page's script."""
    if found[1]:
        return r"\ufffd"
    return found[0]


def read_document(path: Path, content: bytes) -> Json:
    """A HAR file, a cassette or a card. Raises RecordingError."""
    if len(content) > MOST_BYTES:
        raise RecordingError(f"{path}: larger than {MOST_BYTES // MIB} MiB. Record less, or remove other traffic")
    text = _text(content)
    try:
        if text.lstrip().startswith("{"):
            document = loads(_ESCAPE.sub(_whole_escape, text).encode(), Limits().json_depth)
        else:
            document = read_yaml(text, Limits(scenario_bytes=MOST_BYTES), _TAGS)[0]
    except YamlError as error:
        raise RecordingError(f"{path}:{error.line or 1}: the file is cut short or damaged: {error}") from None
    except ValueError as error:
        raise RecordingError(f"{path}: the file is cut short or damaged: {error}. Save it again") from None
    return as_object(document)


def is_recording(document: Json) -> bool:
    return "interactions" in document or isinstance(document.get("log"), dict)


def read_recording(path: Path, document: Json) -> list[Recorded]:
    """Raises RecordingError."""
    if "log" not in document and "version" not in document:  # vcrpy writes it last
        raise RecordingError(f"{path}: the cassette has no version at its end, so it is cut short. Record it again")
    read: Callable[[Json], Recorded] = _interaction
    items = as_list(document.get("interactions"))
    if "log" in document:
        read = partial(_har_entry, folder=path.parent)
        items = as_list(as_object(document["log"]).get("entries"))
    exchanges = []
    for number, item in enumerate(items, 1):
        try:
            exchanges.append(read(item))
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            if _MAY_BE_A2A.search(str(item)):  # another site's entry does not matter
                problem = str(error) if isinstance(error, RecordingError) else f"is incomplete ({error!r})"
                raise RecordingError(f"{path}: exchange {number} {problem}. Remove it, or record again") from None
    return exchanges


def _bytes(body: Any) -> bytes:
    if isinstance(body, dict):
        if body.get("base64_string"):
            return base64.b64decode(body["base64_string"])
        if "string" in body or "base64_string" in body:
            return _bytes(body.get("string"))
        return dumps(values.data(body))  # for aiohttp, vcrpy keeps a JSON body as the mapping that it was
    if isinstance(body, bytes):
        return body
    return str(body or "").encode()


def _cassette_status(response: Json) -> int:
    if "status" in response:
        return int(response["status"]["code"])
    return int(response["status_code"])


def _interaction(item: Json) -> Recorded:
    request = item["request"]
    response = item["response"]
    return Recorded(
        method=request["method"].upper(),
        url=str(request["uri"]),
        request_headers=headers_from(as_object(request.get("headers")).items()),
        request_body=_bytes(request.get("body")),
        status=_cassette_status(response),
        headers=headers_from(as_object(response.get("headers")).items()),
        body=_bytes(response.get("body", response.get("content"))),
    )


def _attached(holder: Json, folder: Path) -> bytes:
    """Playwright can keep a body in a file beside the HAR file."""
    name = str(holder["_file"])
    file = (folder / name).resolve()
    if not file.is_relative_to(folder.resolve()) or not file.is_file() or file.stat().st_size > MOST_BYTES // 4:
        raise RecordingError(f"has its body in the file {name!a}, which is not beside it or is too large")
    return file.read_bytes()


def _har_request_body(request: Json, folder: Path) -> bytes:
    posted = as_object(request.get("postData"))
    if "_file" in posted and not posted.get("text"):
        return _attached(posted, folder)
    return _bytes(posted.get("text"))


def _har_body(item: Json, folder: Path) -> bytes:
    """Raises RecordingError if the reply had a body that was not saved."""
    response = item["response"]
    content = as_object(response.get("content"))
    text = content.get("text")
    if not text and "_file" in content:
        return _attached(content, folder)
    if not text:
        messages = item.get("_eventSourceMessages", ())
        text = "".join(f"data: {each['data']}\n\n" for each in messages)
    had_a_body = int(content.get("size") or 0) > 0 or ("text" not in content and response["status"] == 200)
    if had_a_body and not text:
        raise RecordingError("was saved without its body")
    if content.get("encoding") == "base64":
        return base64.b64decode(text)
    return _bytes(text)


def _har_start(item: Json) -> float:
    written = str(item.get("startedDateTime")).replace("Z", "+00:00")
    with suppress(ValueError):
        return datetime.fromisoformat(written).timestamp()
    return 0.0


def _har_seconds(item: Json) -> float:
    millis = float(item.get("time") or 0)
    return max(millis, 0) / 1000


def _har_entry(item: Json, folder: Path) -> Recorded:
    request = item["request"]
    response = item["response"]
    body = b""
    why_no_body = ""
    try:
        body = _har_body(item, folder)
    except RecordingError as error:
        why_no_body = str(error)
    status = max(int(response["status"]), 0)
    headers = headers_from((each["name"], each["value"]) for each in response.get("headers", ()))
    headers.setdefault("content-type", str(as_object(response.get("content")).get("mimeType", "")))
    began = _har_start(item)
    return Recorded(
        method=request["method"].upper(),
        url=str(request["url"]),
        request_headers=headers_from((each["name"], each["value"]) for each in request.get("headers", ())),
        request_body=_har_request_body(request, folder),
        status=status,
        headers=headers,
        body=body,
        why_no_body=why_no_body,
        ending=Ending.WHOLE if status else Ending.BROKEN,
        began=began,
        arrivals=[(len(body), began + _har_seconds(item))],
    )
