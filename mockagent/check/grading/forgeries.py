"""The text of webhook deliveries that a fault has made up."""

from collections.abc import Iterator
from typing import Any

from msgspec import to_builtins

from mockagent.agent.findings import Client
from mockagent.agent.journal.entry import JournalEntry
from mockagent.protocol import operations
from mockagent.protocol.jsontext import loads
from mockagent.protocol.model import Task
from mockagent.scenario.effects import Misleads


def forged_texts(seen: Client, tasks: list[Task]) -> Iterator[tuple[JournalEntry, str]]:
    """Each that a receiver could have told from a real one, with its delivery. No real task has it."""
    for observed in seen.requests:
        entry = observed.entry
        if entry.operation != operations.WEBHOOK or Misleads.ALTERED not in observed.misled or not entry.request:
            continue
        names_its_task = str(entry.task_id).encode() in bytes(entry.request)
        if names_its_task and Misleads.FORGED not in observed.misled:
            continue
        real = " ".join(_texts_in(to_builtins(tasks)))
        for text in _texts_in(loads(bytes(entry.request))):
            if text not in real:
                yield entry, text


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(value.get("text"), str):
            yield value["text"]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _texts_in(item)
