"""Journal entries for people: without credentials, and with a client's text made harmless."""

from typing import Any

from mockagent import types
from mockagent.agent.journal.entry import JournalEntry
from mockagent.agent.journal.masking import Masker
from mockagent.protocol import states
from mockagent.protocol.jsontext import dumps, loads


def printable(text: str, limit: int | None = None) -> str:
    """One line that can neither steer a terminal nor break XML."""
    if limit is not None and len(text) > limit:
        text = text[:limit] + "..."
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def masked(entry: JournalEntry, masker: Masker | None = None) -> types.Entry:
    """With a one-line `summary`, `said` and `answered`. A masker that is given learns the entry's secrets."""
    masker = masker or Masker(entry.secret_headers)
    in_words = {"summary": _summary(entry), "said": entry.said, "answered": entry.answered}
    shown: types.Entry = masker.mask({**entry.as_json(), **in_words})
    shown["summary"] = printable(shown["summary"], 500)
    return shown


def masked_about(entry: JournalEntry, text: str) -> str:
    """Text that may quote the entry's request."""
    return str(
        Masker(entry.secret_headers).mask([{"headers": dict(entry.headers)}, _request_of(entry), entry.path, text])[-1]
    )


def _request_of(entry: JournalEntry) -> Any:
    return loads(bytes(entry.request)) if entry.request else None


def summary(entry: JournalEntry) -> str:
    """Such as `SendMessage JSONRPC 1.0 -> 200 completed, task 1a2b3c4d`."""
    quotes_the_client = entry.error or not (entry.binding and entry.operation)
    return printable(masked_about(entry, _summary(entry)) if quotes_the_client else _summary(entry), 500)


def _summary(entry: JournalEntry) -> str:
    where = f"{entry.method} {entry.path}"
    asked = [entry.operation, *((entry.binding, entry.version) if entry.binding else ())]
    if not entry.binding or not entry.operation:
        asked.append(where)
    told = []
    if entry.state:
        told.append(states.short(entry.state))
    if entry.events is not None:
        told.append(f"{len(entry.events)} event{'s' * (len(entry.events) != 1)}")
    if entry.task_id:
        told.append(f"task {entry.task_id[:8]}")
    if entry.faults:
        told.append(f"fault {'+'.join(entry.faults)}")
    if entry.error:
        told.append(" ".join(str(each) for each in (entry.error["code"], entry.error["message"]) if each))
    if entry.note:
        told.append(f"({entry.note})")
    outcome = entry.status or ("waiting" if entry.open else "no reply")
    return f"{' '.join(filter(None, asked))} -> {outcome} {', '.join(told)}".rstrip()


def transcript(entries: list[types.Entry], dropped: int = 0, limit: int = 30) -> str:
    """The last of some masked entries, for a failing test."""
    lines = [f"({dropped} earlier entries were dropped: see the limits journal-entries and journal-bytes)"] * bool(
        dropped
    )
    lines += [f"({len(entries) - limit} earlier entries are left out)"] * (len(entries) > limit)
    for entry in entries[-limit:]:
        lines.append(f"#{entry['seq']} {entry['summary']}")
        for who, text in (("client", entry.get("said")), ("agent", entry.get("answered"))):
            if text:
                lines.append(f"    {who}: {printable(text, 1000)}")
        events = entry["events"] or []
        bodies = [(">", entry["request"]), ("<", entry["response"]), *(("<", event) for event in events[-10:])]
        lines += [f"    {arrow} {printable(dumps(body).decode(), 400)}" for arrow, body in bodies if body]
    return "\n".join(lines) or "(no requests)"


def source_of(finding: types.Finding) -> str:
    section: str = finding["section"]
    return f"section {section}" if section[0].isdigit() else "mockagent's own advice"


def describe_findings(findings: list[types.Finding], limit: int = 30) -> str:
    """Errors first."""
    ordered = sorted(findings, key=lambda each: each["level"] != "error")
    lines = [
        printable(f"{each['level']} {each['check']} at #{each['seq']} ({source_of(each)}): {each['message']}")
        for each in ordered[:limit]
    ]
    return "\n".join(lines + [f"(and {len(findings) - limit} more)"] * (len(findings) > limit))
