"""What the dashboard shows of one agent. Each list says how much it leaves out, and looking creates nothing."""

from typing import Any, NamedTuple

from mockagent import suites
from mockagent.agent.agent import Agent
from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Base
from mockagent.agent.journal import report
from mockagent.agent.journal.entry import JournalEntry
from mockagent.protocol import card as fields
from mockagent.protocol import states
from mockagent.protocol.any_card import understand
from mockagent.protocol.jsontext import Json, dumps, loads
from mockagent.scenario import endpoints
from mockagent.scenario.errors import TemplateError
from mockagent.scenario.loader import Loader

_LONGEST_TEXT = 300


class Wanted(NamedTuple):
    """How many of each list, and what to keep in view besides."""

    rows: int
    findings: int
    tasks: int
    find: str
    opened: list[int]
    advanced: list[str]


def view(agent: Agent, base: Base, wanted: Wanted) -> Json:
    behaviour = agent.behaviour
    findings = agent.findings(suites.LATEST)
    findings = sorted(findings, key=lambda each: each["level"] != "error")  # errors first
    flags: dict[int, list[str]] = {}
    for each in findings:
        flags.setdefault(each["seq"], []).append(f"{each['level']}: {each['check']}")
    return {
        "url": base.url,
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
        if chain[-1].parent in listed_folders:
            return None
    return str(hash(dumps(behaviour.loaded.document)))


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
    rows += [[f"{each.binding} URL", each.url, each.path] for each in served if each.url]
    if actual.input_modes is not None:
        rows.append(["inputModes", fields.modes_of(card, "Input"), actual.input_modes])
    if actual.output_modes is not None:
        rows.append(["outputModes", fields.modes_of(card, "Output"), actual.output_modes])
    if not actual.blocking:
        rows.append(["blocking sends", True, False])
    if actual.cancel != "obeyed":
        rows.append(["cancel", "obeyed", actual.cancel])
    if scenario.discovery.sign:
        rows.append(["signature", "valid", scenario.discovery.sign])
    return [[name, _in_words(claimed), _in_words(done)] for name, claimed, done in rows]


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(sorted(set(value))) or "none"
    return str(value)


def _tasks(agent: Agent, wanted: Wanted) -> Json:
    """Oldest first. One that was just advanced stays, so that nothing moves under the pointer."""
    every = agent.task_states()
    unfinished = [task_id for task_id, state in every.items() if state not in states.FINAL]
    kept = {*unfinished[: wanted.tasks], *wanted.advanced}
    shown = [
        {"id": key, "state": states.short(state), "isFinal": state in states.FINAL}
        for key, state in every.items()
        if key in kept
    ]
    return {"shown": shown, "more": len(set(unfinished) - kept)}


def _timeline(agent: Agent, wanted: Wanted, flags: dict[int, list[str]]) -> Json:
    """Newest first. An entry that is still going on, or that the reader has opened, is never left out."""
    entries = agent.journal.entries()
    found = entries
    if words := wanted.find.lower().split():
        found = [entry for entry in entries if _has_all_words(entry, flags, words)]
    newest = found[-wanted.rows :]
    still_open = [entry for entry in found if entry.open]
    kept = {entry.seq for entry in newest + still_open[: wanted.rows]}

    shown = []
    for entry in reversed(entries):
        is_opened = entry.seq in wanted.opened
        if is_opened or entry.seq in kept:
            row = _row(entry)
            detail = report.masked(entry) if is_opened else None
            shown.append(row | {"flags": flags.get(entry.seq, []), "detail": detail})
    return {
        "shown": shown,
        "more": len(found) - len(kept),
        "total": len(entries),
        "dropped": agent.journal.dropped,
    }


def _has_all_words(entry: JournalEntry, flags: dict[int, list[str]], words: list[str]) -> bool:
    cells = [str(value) for value in _row(entry).values()]
    text = " ".join(cells + flags.get(entry.seq, [])).lower()
    return all(word in text for word in words)


def _row(entry: JournalEntry) -> Json:
    """A closed entry keeps its row, because it will not change again."""
    if entry.row is not None:
        return entry.row
    was_open = entry.open
    masked = report.masked(entry)
    operation, _, outcome = masked["summary"].partition(" -> ")
    row = {
        "seq": entry.seq,
        "time": masked["time"],
        "operation": operation,
        "outcome": _without_task(outcome, entry.task_id or ""),
        "task": masked["taskId"],
        "tone": _tone(entry),
        "isOpen": was_open,
        "said": _shortened(masked["said"]),
        "answered": _shortened(masked["answered"]),
    }
    entry.row = None if was_open else row
    return row


def _without_task(outcome: str, task_id: str) -> str:
    mention = f" task {task_id[:8]}"
    return outcome.replace("," + mention, "").replace(mention, "")


def _tone(entry: JournalEntry) -> str:
    if entry.error:
        return "error"
    if entry.faults:
        return "warning"
    return ""


def _shortened(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        return text[:_LONGEST_TEXT] + "…"
    return text
