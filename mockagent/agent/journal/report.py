"""Journal entries for people: without credentials, and with a client's text made harmless."""

import re
from typing import Any

from mockagent.agent.journal.entry import Entry
from mockagent.protocol import states
from mockagent.protocol.jsontext import Json, dumps

MASK = "***"
_SECRET_HEADER = re.compile("authorization|cookie|token|key|secret|password|signature")
_SECRET_KEY = r"(?<!page)(?<!page_)(?:token|credentials?|password|secret|api[_-]?key|authorization|cookie)"
_SECRET_IN_TEXT = rf"""(?i)({_SECRET_KEY}["']?\s*[:=]\s*)(?:"[^"]*"?|'[^']*'?|[^&\n]*)"""
_URL_SECRETS = re.compile(r"(?<=://)[^/?#\s]+(?=@)|(?<=\?)[^\s\"]+")
_STATE = re.compile(rb'"state":"([\w-]{1,40})"')


def printable(text: str, limit: int | None = None) -> str:
    """One line that can neither steer a terminal nor break XML."""
    if limit is not None and len(text) > limit:
        text = text[:limit] + "..."
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def masked(entry: Entry) -> Json:
    shown = entry.as_json()
    shown["headers"] = _mask_headers(shown["headers"], entry.secret_headers)
    for key in ("request", "response"):
        body = shown[key]
        shown[key] = (
            re.sub(_SECRET_IN_TEXT, rf"\1{MASK}", body) if isinstance(body, str) else _mask(body, entry.secret_headers)
        )
    return shown | {"path": _URL_SECRETS.sub(MASK, entry.path), "summary": summary(entry)}


def _mask_headers(headers: Json, named: frozenset[str]) -> Json:
    return {
        name: MASK if name.lower() in named or _SECRET_HEADER.search(name.lower()) else value
        for name, value in headers.items()
    }


def _mask(value: Any, named: frozenset[str], key: str = "") -> Any:
    if isinstance(value, dict):
        if key == "serviceParams":
            return _mask_headers(value, named)
        return {name: _mask(item, named, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_mask(item, named, key) for item in value]
    if re.search(f"(?i){_SECRET_KEY}$", key):
        return MASK
    return _URL_SECRETS.sub(MASK, value) if key == "url" and isinstance(value, str) else value


def summary(entry: Entry) -> str:
    """Such as `SendMessage JSONRPC 1.0 -> 200 completed, task 1a2b3c4d`."""
    where = f"{entry.method} {_URL_SECRETS.sub(MASK, entry.path)}"
    asked = [entry.operation, *((entry.binding, entry.version) if entry.binding else ())]
    if not entry.binding or not entry.operation:
        asked.append(where)
    told = []
    last = entry.events[-1] if entry.events else entry.response
    if entry.task_id and last and (state := _STATE.search(last)):
        told.append(states.short(state[1].decode()))
    if entry.events is not None:
        told.append(f"{len(entry.events)} event{'s' * (len(entry.events) != 1)}")
    if entry.task_id:
        told.append(f"task {entry.task_id[:8]}")
    if entry.faults:
        told.append(f"fault {'+'.join(entry.faults)}")
    if entry.error:
        told.append(" ".join(str(entry.error[key]) for key in ("code", "message") if entry.error[key]))
    if entry.note:
        told.append(f"({entry.note})")
    outcome = entry.status or ("waiting" if entry.open else "no reply")
    return printable(f"{' '.join(filter(None, asked))} -> {outcome} {', '.join(told)}".rstrip(), 500)


def transcript(entries: list[Json], dropped: int = 0, limit: int = 30) -> str:
    """The last of some masked entries, for a failing test."""
    lines = [f"({dropped} earlier entries were dropped: see the limits journal-entries and journal-bytes)"] * bool(
        dropped
    )
    lines += [f"({len(entries) - limit} earlier entries are left out)"] * (len(entries) > limit)
    for entry in entries[-limit:]:
        lines.append(f"#{entry['seq']} {entry['summary']}")
        events = entry["events"] or []
        bodies = [(">", entry["request"]), ("<", entry["response"]), *(("<", event) for event in events[-10:])]
        lines += [f"    {arrow} {printable(dumps(body).decode(), 400)}" for arrow, body in bodies if body]
    return "\n".join(lines) or "(no requests)"


def source_of(finding: Json) -> str:
    section: str = finding["section"]
    return f"section {section}" if section[0].isdigit() else "mockagent's own advice"


def describe_findings(findings: list[Json], limit: int = 30) -> str:
    """Errors first."""
    ordered = sorted(findings, key=lambda each: each["level"] != "error")
    lines = [
        printable(f"{each['level']} {each['check']} at #{each['seq']} ({source_of(each)}): {each['message']}")
        for each in ordered[:limit]
    ]
    return "\n".join(lines + [f"(and {len(findings) - limit} more)"] * (len(findings) > limit))
