"""Journal entries for people: without credentials, and with a client's text made harmless."""

import re
from typing import Any

from mockagent.agent.entry import Entry
from mockagent.protocol import states
from mockagent.protocol.jsontext import Json, dumps, fold

MASK = "***"
_SECRET_HEADER = re.compile("authorization|cookie|token|key|secret|password|signature")
_SECRET_KEYS = {
    *("token", "credentials", "password", "secret", "clientsecret", "accesstoken", "refreshtoken"),
    *("apikey", "authorization"),
}
_URL_SECRETS = re.compile(r"(?<=://)[^/?#@\s]+(?=@)|(?<=\?)[^\s\"]+")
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
    shown["headers"] = {
        name: MASK if name in entry.secret_headers or _SECRET_HEADER.search(name) else value
        for name, value in shown["headers"].items()
    }
    for key in ("request", "response"):
        shown[key] = _mask(shown[key])
    return shown | {"path": _URL_SECRETS.sub(MASK, entry.path), "summary": summary(entry)}


def _mask(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _mask(item, fold(name)) for name, item in value.items()}
    if isinstance(value, list):
        return [_mask(item, key) for item in value]
    if key in _SECRET_KEYS:
        return MASK
    if isinstance(value, str) and not key:  # a body that is no JSON
        return re.sub(rf"(?i)(\b(?:\w*_)?(?:{'|'.join(_SECRET_KEYS)})\W{{1,4}})[^\"&\s]+", rf"\1{MASK}", value)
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


def transcript(entries: list[Json], limit: int = 30) -> str:
    """The last of some masked entries, for a failing test."""
    lines = [f"({len(entries) - limit} earlier entries are left out)"] if len(entries) > limit else []
    for entry in entries[-limit:]:
        lines.append(f"#{entry['seq']} {entry['summary']}")
        events = entry["events"] or []
        bodies = [(">", entry["request"]), ("<", entry["response"]), *(("<", event) for event in events[-10:])]
        lines += [f"    {arrow} {printable(dumps(body).decode(), 400)}" for arrow, body in bodies if body]
    return "\n".join(lines) or "(no requests)"


def describe_findings(findings: list[Json], limit: int = 30) -> str:
    """Errors first."""
    ordered = sorted(findings, key=lambda each: each["level"] != "error")
    lines = [
        printable(f"{each['level']} {each['check']} at #{each['seq']} (section {each['section']}): {each['message']}")
        for each in ordered[:limit]
    ]
    return "\n".join(lines + [f"(and {len(findings) - limit} more)"] * (len(findings) > limit))
