"""What the dashboard shows of one agent. Each list says how much it leaves out, and looking creates nothing."""

from typing import Any, NamedTuple

from mockagent.agent.agent import Agent
from mockagent.agent.call.call import Base
from mockagent.agent.journal import report
from mockagent.agent.journal.entry import JournalEntry
from mockagent.protocol import card as fields
from mockagent.protocol import states
from mockagent.protocol.any_card import understand
from mockagent.protocol.jsontext import Json, dumps, loads
from mockagent.scenario import endpoints
from mockagent.scenario.errors import TemplateError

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
    loaded, findings = (
        behaviour.loaded,
        sorted(agent.findings(with_new=True), key=lambda each: each["level"] != "error"),
    )
    chain, folders = loaded.origin.chain, agent.dependencies.loader.folders
    is_listed = (
        bool(chain)
        and chain[-1].stem == behaviour.scenario.name
        and chain[-1].parent in [each.resolve() for each in folders]
    )
    flags: dict[int, list[str]] = {}
    for each in findings:
        flags.setdefault(each["seq"], []).append(f"{each['level']}: {each['check']}")
    return {
        "url": base.url,
        "scenario": {"name": behaviour.scenario.name, "description": behaviour.scenario.description},
        # A scenario that the list lacks can be chosen again only if the page keeps it, which this mark tells it to do.
        "ownMark": None if is_listed else str(hash(dumps(loaded.document))),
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


def _claims(agent: Agent, base: Base) -> list[list[str]]:
    """Each has a name, what the served card says, and what the agent does."""
    behaviour = agent.behaviour
    scenario, actual = behaviour.scenario, behaviour.scenario.actual
    try:
        card = understand(loads(agent.card(base)))
    except TemplateError:
        return [["card", "a card", "a template that fails"]]
    does = behaviour.actual | ({} if behaviour.extended_card is not None else {"extendedAgentCard": False})
    rows: list[list[Any]] = [[flag, card["capabilities"].get(flag, False), offered] for flag, offered in does.items()]
    listed, served = card["supportedInterfaces"], endpoints.served(scenario)
    rows.append(["versions", [each["protocolVersion"] for each in listed], behaviour.versions])
    rows.append(["interfaces", [each["protocolBinding"] for each in listed], [each.binding for each in served]])
    rows += [[f"{each.binding} URL", each.url, each.path] for each in served if each.url]
    if actual.input_modes is not None:
        rows.append(["inputModes", fields.modes_of(card, "Input"), actual.input_modes])
    if actual.output_modes is not None:
        rows.append(["outputModes", fields.modes_of(card, "Output"), actual.output_modes])
    rows += [["blocking sends", True, False]] * (not actual.blocking) + [["cancel", "obeyed", actual.cancel]] * (
        actual.cancel != "obeyed"
    )
    rows += [["signature", "valid", scenario.discovery.sign]] * bool(scenario.discovery.sign)
    return [list(map(_in_words, row)) for row in rows]


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (", ".join(sorted(set(value))) or "none") if isinstance(value, list) else str(value)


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
    entries, words = agent.journal.entries(), wanted.find.lower().split()
    found = entries
    if words:
        texts = (" ".join([*map(str, _row(each).values()), *flags.get(each.seq, ())]).lower() for each in entries)
        found = [each for each, text in zip(entries, texts, strict=True) if all(word in text for word in words)]
    kept = {each.seq for each in (*found[-wanted.rows :], *[each for each in found if each.open][: wanted.rows])}
    shown = [each for each in reversed(entries) if each.seq in kept or each.seq in wanted.opened]
    return {
        "shown": [_row(each) | {"flags": flags.get(each.seq, []), "detail": _detail(each, wanted)} for each in shown],
        "more": len(found) - len(kept),
        "total": len(entries),
        "dropped": agent.journal.dropped,
    }


def _detail(entry: JournalEntry, wanted: Wanted) -> Any:
    return report.masked(entry) if entry.seq in wanted.opened else None


def _row(entry: JournalEntry) -> Json:
    if entry.row is not None:
        return entry.row
    was_open, masked = entry.open, report.masked(entry)
    said, answered = (
        text[:_LONGEST_TEXT] + "…" * (len(text) > _LONGEST_TEXT) for text in (masked["said"], masked["answered"])
    )
    operation, _, outcome = masked["summary"].partition(" -> ")
    row = {
        "seq": entry.seq,
        "time": masked["time"],
        "operation": operation,
        "outcome": outcome.replace(f", task {(entry.task_id or '')[:8]}", "").replace(
            f" task {(entry.task_id or '')[:8]}", ""
        ),
        "task": masked["taskId"],
        "tone": "error" if entry.error else "warning" if entry.faults else "",
        "isOpen": was_open,
        "said": said,
        "answered": answered,
    }
    entry.row = None if was_open else row
    return row
