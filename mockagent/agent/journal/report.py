"""Journal entries for people: without credentials, and with a client's text made harmless."""

import re
from typing import Any

from mockagent import types
from mockagent.agent.journal.entry import JournalEntry
from mockagent.masking import KnownSecrets, Masker
from mockagent.protocol import states
from mockagent.protocol.jsontext import dumps, loads
from mockagent.protocol.model import Event

_EVENTS_AT_EACH_END = 15
_LONGEST_SECRET = 4000


def printable(text: str, limit: int | None = None) -> str:
    """One line that can neither steer a terminal or a CI runner, nor break XML."""
    if limit is not None and len(text) > limit:
        text = text[:limit] + "..."
    if "##" in text:  # GitHub and Azure take these for commands anywhere in a line
        text = text.replace("##[", "##\\x5b").replace("##vso[", "##vso\\x5b")
    if text.isprintable():
        return text
    return "".join(map(_escaped, text))


def _escaped(char: str) -> str:
    if char.isprintable():
        return char
    return char.encode("unicode_escape").decode()


def masked(entry: JournalEntry, known: KnownSecrets) -> types.Entry:
    """With a one-line `summary`, `said` and `answered`. `known` has the secrets of other entries."""
    masker = Masker(entry.secret_headers, known)
    shown: types.Entry = masker.mask({**entry.as_json(), **_in_words(entry, masker)})
    shown["summary"] = printable(shown["summary"], 500)
    return shown


def masked_and_shortened(entry: JournalEntry, longest: int, known: KnownSecrets) -> types.Entry:
    """No text in it is longer. A text is cut well past that first, because masking megabytes takes seconds."""
    masker = Masker(entry.secret_headers, known)
    whole = {**entry.as_json(), **_in_words(entry, masker)}
    shown = masker.mask(_shortened(whole, longest + _LONGEST_SECRET))
    shortened: types.Entry = _shortened(shown, longest)
    shortened["summary"] = printable(shortened["summary"], 500)
    return shortened


def _shortened(value: Any, longest: int) -> Any:
    if isinstance(value, dict):
        return {key: _shortened(item, longest) for key, item in value.items()}
    if isinstance(value, list):
        return [_shortened(item, longest) for item in value]
    if isinstance(value, str) and len(value) > longest:
        return value[:longest] + "…"
    return value


def _in_words(entry: JournalEntry, masker: Masker) -> dict[str, str]:
    return {"summary": _summary(entry), "said": entry.said, "answered": entry.answered_with(masker.without_pieces)}


def event_in_words(event: Event) -> str:
    """Such as `status working`."""
    if event.state:
        kind = "task" if event.task else "status"
        return f"{kind} {states.short(event.state)}"
    return "artifact" if event.artifact_update else "message"


def masked_about(entry: JournalEntry, text: str) -> str:
    """Text that may quote the entry's request."""
    request = None
    if entry.request:
        request = loads(bytes(entry.request))
    # The masker learns the secrets from the first three, and then finds them in the text.
    values = [entry.credentials, request, entry.path, text]
    masked_values = Masker(entry.secret_headers).mask(values)
    return str(masked_values[-1])


def summary(entry: JournalEntry) -> str:
    """Such as `SendMessage JSONRPC 1.0 -> 200 completed, task 1a2b3c4d`."""
    text = _summary(entry)
    quotes_the_client = entry.error or not entry.binding or not entry.operation
    if quotes_the_client:
        text = masked_about(entry, text)
    return printable(text, 500)


def _summary(entry: JournalEntry) -> str:
    details = ", ".join(_details_of(entry))
    return f"{_request_in_words(entry)} -> {_status_in_words(entry)} {details}".rstrip()


def _request_in_words(entry: JournalEntry) -> str:
    words = [entry.operation]
    if entry.binding:
        words += [entry.binding, entry.version]
    if not entry.binding or not entry.operation:
        words += [entry.method, entry.path]
    return " ".join(word for word in words if word)


def _status_in_words(entry: JournalEntry) -> str:
    if entry.status:
        return str(entry.status)
    if entry.open:
        return "waiting"
    return "no reply"


def _details_of(entry: JournalEntry) -> list[str]:
    details = []
    if entry.delivered:
        details.append(entry.delivered)
    if entry.state:
        details.append(states.short(entry.state))
    if entry.events is not None:
        count = len(entry.events)
        noun = "event" if count == 1 else "events"
        details.append(f"{count} {noun}")
    if entry.task_id:
        details.append(f"task {short_id(entry.task_id)}")
    if entry.faults:
        details.append(f"fault {'+'.join(entry.faults)}")
    if entry.error:
        code_and_message = (entry.error["code"], entry.error["message"])
        details.append(" ".join(str(each) for each in code_and_message if each))
    if entry.note:
        details.append(f"({entry.note})")
    return details


def transcript(entries: list[types.Entry], dropped: int = 0, limit: int = 30, with_headers: bool = False) -> str:
    """The last of some masked entries, for a failing test."""
    lines = []
    if dropped:
        lines.append(f"({dropped} earlier entries were dropped: see the limits journal-entries and journal-bytes)")
    if len(entries) > limit:
        lines.append(f"({len(entries) - limit} earlier entries are left out)")
    for entry in entries[-limit:]:
        lines += _transcript_lines(entry, with_headers)
    if not lines:
        return "(no requests)"
    return "\n".join(lines)


def _transcript_lines(entry: types.Entry, with_headers: bool) -> list[str]:
    lines = [f"#{entry['seq']} {entry['summary']}"]
    if said := entry.get("said"):
        lines.append(f"    client: {printable(said, 1000)}")
    if answered := entry.get("answered"):
        lines.append(f"    agent: {printable(answered, 1000)}")
    if with_headers:
        headers = "; ".join(f"{name}: {value}" for name, value in entry["headers"].items())
        target = entry["path"]
        if entry["query"]:
            target += "?" + "&".join(f"{name}={value}" for name, value in entry["query"].items())
        lines.append(f"    > {entry['method'] or ''} {printable(target, 400)} with {printable(headers, 1000)}")
    if with_headers or entry["error"]:
        lines += _body_lines(">", [entry["envelope"]])
    lines += _body_lines(">", [entry["request"]])
    lines += _body_lines("<", [entry["response"]])
    events = entry["events"] or []
    left_out = len(events) - 2 * _EVENTS_AT_EACH_END
    if left_out <= 0:
        return lines + _body_lines("<", events)
    lines += _body_lines("<", events[:_EVENTS_AT_EACH_END])
    lines.append(f"    ({left_out} events are left out)")
    return lines + _body_lines("<", events[-_EVENTS_AT_EACH_END:])


def _body_lines(arrow: str, bodies: list[Any]) -> list[str]:
    return [f"    {arrow} {printable(dumps(body).decode(), 600)}" for body in bodies if body]


def source_of(finding: types.Finding) -> str:
    section: str = finding["section"]
    if section[0].isdigit():
        return f"section {section}"
    if section == "advice":
        return "mockagent's own advice"
    return section


def describe_findings(findings: list[types.Finding], limit: int = 30) -> str:
    """Errors first."""
    ordered = sorted(findings, key=lambda each: each["level"] != "error")
    lines = [
        printable(f"{each['level']} {each['check']} at #{each['seq']} ({source_of(each)}): {each['message']}")
        for each in ordered[:limit]
    ]
    if len(findings) > limit:
        lines.append(f"(and {len(findings) - limit} more)")
    return "\n".join(lines)


def short_id(task_id: str) -> str:
    """The start of the UUID in it, which tells it from others whatever their prefix. Any other id stays whole."""
    found = re.search(r"([0-9a-f]{8})(-[0-9a-f]{4}){3}-[0-9a-f]{12}$", task_id)
    return found[1] if found else task_id
