"""The credentials of a journal's entries, since a later reply can repeat them. They are read only when asked for."""

from collections.abc import Sequence

from mockagent.agent.journal.entry import JournalEntry
from mockagent.masking import KnownSecrets, Masker

_ENTRIES_OF_A_TASK = 200
"""A credential's pieces are looked for in so many entries before a new one."""


class JournalSecrets:
    def __init__(self) -> None:
        self.known = KnownSecrets()
        self._sizes: dict[int, int] = {}
        """Of each entry when it was read, by its number. An open one grows."""

    def read(self, entries: Sequence[JournalEntry]) -> None:
        sizes = {entry.seq: entry.size for entry in entries}
        changed = [entry for entry in entries if self._sizes.get(entry.seq) != sizes[entry.seq]]
        for entry in changed:
            self._masker(entry).learn(entry.credentials)
        if self.known.has_credentials:
            tasks: dict[str | int, list[JournalEntry]] = {_task_of(entry): [] for entry in changed}
            for entry in entries:
                tasks.get(_task_of(entry), []).append(entry)
            for of_one_task in tasks.values():
                unchanged = sum(self._sizes.get(entry.seq) == sizes[entry.seq] for entry in of_one_task)
                self._find_pieces(of_one_task[max(unchanged - _ENTRIES_OF_A_TASK, 0) :])
        self._sizes = sizes

    def _find_pieces(self, entries: list[JournalEntry]) -> None:
        if not entries:
            return
        for entry in entries:
            self._masker(entry).learn(entry.credentials)  # which makes them the ones that were used last
            entry.row = None
        self._masker(entries[0]).learn_pieces([entry.as_json() for entry in entries])

    def _masker(self, entry: JournalEntry) -> Masker:
        return Masker(entry.secret_headers, self.known)


def _task_of(entry: JournalEntry) -> str | int:
    """An entry with no task stands alone."""
    return entry.task_id or entry.seq
