"""What the dashboard shows of one agent. Each list says how much it leaves out, and looking creates nothing."""

import hashlib
from typing import Any, NamedTuple

import msgspec

from mockagent.agent.agent import Agent
from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Base
from mockagent.agent.call.variables import scope_for
from mockagent.agent.journal import report
from mockagent.agent.journal.entry import JournalEntry
from mockagent.masking import KnownSecrets
from mockagent.protocol import card as fields
from mockagent.protocol import states
from mockagent.protocol.any_card import understand
from mockagent.protocol.jsontext import Json, dumps, loads
from mockagent.protocol.times import timestamp
from mockagent.scenario import catalogue, endpoints, templates
from mockagent.scenario.errors import TemplateError
from mockagent.scenario.fake import Fake
from mockagent.scenario.loader import Loader

_ANY_MODE = ["*/*"]
"""An agent that takes anything keeps every promise of its card."""
_LONGEST_IN_A_ROW = 300
_LONGEST_IN_A_DETAIL = 10_000


class Wanted(NamedTuple):
    """How many of each list, and what to keep in view besides."""

    rows: int
    findings: int
    tasks: int
    find: str
    opened: list[int]
    zone_minutes: int
    """How far the page's time zone is ahead of UTC."""


def view(agent: Agent, base: Base, wanted: Wanted) -> Json:
    behaviour = agent.behaviour
    findings = agent.findings()
    findings = sorted(findings, key=lambda each: each["level"] != "error")  # errors first
    flags: dict[int, list[str]] = {}
    for each in findings:
        flags.setdefault(each["seq"], []).append(f"{each['level']}: {each['check']}")
    return {
        "url": base.url,
        "journalMark": agent.journal.mark,
        "scenario": {"name": behaviour.scenario.name, "description": behaviour.scenario.description},
        "ownMark": _own_mark(behaviour, agent.dependencies.loader),
        "claims": _claims(agent, base),
        "findings": {
            "shown": [each | {"source": report.source_of(each)} for each in findings[: wanted.findings]],
            "total": len(findings),
            "errors": sum(each["level"] == "error" for each in findings),
            "dropped": agent.dropped_findings,
        },
        "tasks": _tasks(agent, wanted),
        "timeline": _timeline(agent, wanted, flags),
    }


def _own_mark(behaviour: Behaviour, loader: Loader) -> str | None:
    """A scenario that the list lacks can be chosen again only if the page keeps it, which this mark tells it to do."""
    chain = behaviour.loaded.origin.chain
    if chain and chain[-1].stem == behaviour.scenario.name:
        listed_folders = [folder.resolve() for folder in loader.folders]
        if catalogue.folder_of(chain[-1]).resolve() in listed_folders:
            return None
    document = {"description": ""} | behaviour.loaded.document  # as the page sends it back
    return hashlib.sha256(dumps(document)).hexdigest()


def _claims(agent: Agent, base: Base) -> list[list[str]]:
    """Each has a name, what the served card says, and what the agent does."""
    behaviour = agent.behaviour
    scenario = behaviour.scenario
    actual = scenario.actual
    try:
        card = understand(loads(agent.card(base)))
    except TemplateError:
        return [["card", "a card", "a template that fails"]]

    capabilities = dict(behaviour.actual)
    if behaviour.extended_card is None:
        capabilities["extendedAgentCard"] = False
    rows: list[list[Any]] = []
    for flag, is_offered in capabilities.items():
        rows.append([flag, card["capabilities"].get(flag, False), is_offered])

    listed = card["supportedInterfaces"]
    served = endpoints.served(scenario)
    rows.append(["versions", [each["protocolVersion"] for each in listed], behaviour.versions])
    rows.append(["interfaces", [each["protocolBinding"] for each in listed], [each.binding for each in served]])
    rows += [_url_claim(each, base) for each in served if each.url]
    if actual.input_modes not in (None, _ANY_MODE):
        rows.append(["inputModes", fields.modes_of(card, "Input"), actual.input_modes])
    if actual.output_modes not in (None, _ANY_MODE):
        rows.append(["outputModes", fields.modes_of(card, "Output"), actual.output_modes])
    if not actual.blocking:
        rows.append(["blocking sends", True, False])
    if actual.cancel != "obeyed":
        rows.append(["cancel", "obeyed", actual.cancel])
    if scenario.discovery.sign:
        rows.append(["signature", "valid", scenario.discovery.sign])
    return [[name, _in_words(claimed), _in_words(_in_order_of(claimed, done))] for name, claimed, done in rows]


def _url_claim(endpoint: endpoints.Endpoint, base: Base) -> list[Any]:
    """A query or a closing slash makes no other place."""
    claimed = str(templates.render(endpoint.url, scope_for(base, Fake("dashboard"))))
    real = base.url + endpoint.path.lstrip("/")
    is_true = claimed.partition("?")[0].rstrip("/") == real.rstrip("/")
    return [f"{endpoint.binding} URL", claimed, claimed if is_true else real]


def _in_order_of(claimed: Any, done: Any) -> Any:
    """So that a claim which is true reads the same in both columns."""
    if not isinstance(claimed, list):
        return done
    return [each for each in claimed if each in done] + list(done)


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(dict.fromkeys(value)) or "none"
    return str(value)


def _tasks(agent: Agent, wanted: Wanted) -> Json:
    """Oldest first."""
    unfinished = [
        {"id": task_id, "shortId": report.short_id(task_id), "state": states.short(state)}
        for task_id, state in agent.task_states().items()
        if state not in states.FINAL
    ]
    shown = unfinished[: wanted.tasks]
    return {"shown": shown, "more": len(unfinished) - len(shown)}


def _timeline(agent: Agent, wanted: Wanted, flags: dict[int, list[str]]) -> Json:
    """Newest first. An entry that is still going on, or that the reader has opened, is never left out."""
    entries = agent.journal.entries()
    secrets = agent.journal.secrets()
    found = entries
    if wanted.find.strip():
        found = [entry for entry in entries if _fits_filter(entry, flags.get(entry.seq, []), wanted, secrets)]
    newest = found[-wanted.rows :]
    still_open = [entry for entry in found if entry.open]
    kept = {entry.seq for entry in newest + still_open[: wanted.rows]}

    shown = []
    for entry in reversed(entries):
        is_opened = entry.seq in wanted.opened
        if is_opened or entry.seq in kept:
            row = _row(entry, secrets)
            detail = _detail(entry, secrets) if is_opened else None
            shown.append(row | {"flags": flags.get(entry.seq, []), "detail": detail})
    return {
        "shown": shown,
        "more": len(found) - len(kept),
        "total": len(entries),
        "dropped": agent.journal.dropped,
    }


def _fits_filter(entry: JournalEntry, flags: list[str], wanted: Wanted, secrets: KnownSecrets) -> bool:
    """Each word is the row's `#number` or its task's id, or stands in the row or in the whole of a message's text."""
    row = _row(entry, secrets)
    _, _, local_time = timestamp(entry.millis + wanted.zone_minutes * 60_000).removesuffix("Z").partition("T")
    cells = [str(entry.seq), local_time]
    cells += [row["operation"], row["outcome"], row["shortTask"], row["said"], row["answered"], *flags]
    shown = " ".join(cells).lower()
    names = (f"#{entry.seq}", (row["task"] or "").lower())
    missing = [word for word in wanted.find.lower().split() if word not in names and word not in shown]
    if not missing:
        return True
    if not _has_all(missing, entry.said, entry.answered):
        return False
    masked = report.masked(entry, secrets)  # which costs more, and keeps a secret from being found
    return _has_all(missing, masked["said"], masked["answered"])


def _has_all(words: list[str], *texts: str) -> bool:
    whole = " ".join(texts).lower()
    return all(word in whole for word in words)


def _detail(entry: JournalEntry, secrets: KnownSecrets) -> str:
    """As text, because a browser would round its large numbers."""
    masked = report.masked_and_shortened(entry, _LONGEST_IN_A_DETAIL, secrets)
    return msgspec.json.format(dumps(masked)).decode()


def _row(entry: JournalEntry, secrets: KnownSecrets) -> Json:
    """A closed entry keeps its row, because it will not change again."""
    if entry.row is not None:
        return entry.row
    was_open = entry.open
    masked = report.masked_and_shortened(entry, _LONGEST_IN_A_ROW, secrets)
    operation, _, outcome = masked["summary"].partition(" -> ")
    outcome = _without_task(outcome, entry.task_id or "")
    row = {
        "seq": entry.seq,
        "time": masked["time"],
        "operation": operation,
        "outcome": f"{outcome} (open)" if was_open else outcome,
        "task": masked["taskId"],
        "shortTask": report.short_id(masked["taskId"] or ""),
        "tone": _tone(entry),
        "said": masked["said"],
        "answered": masked["answered"],
    }
    entry.row = None if was_open else row
    return row


def _without_task(outcome: str, task_id: str) -> str:
    mention = f" task {report.short_id(task_id)}"
    return outcome.replace("," + mention, "").replace(mention, "")


def _tone(entry: JournalEntry) -> str:
    if entry.error:
        return "error"
    if entry.faults:
        return "warning"
    return ""
