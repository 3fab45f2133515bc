"""A baseline: the grades that a client is known to get, so that only a change fails a run."""

import hashlib
import json
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from mockagent.agent.findings import leaks
from mockagent.check.grading.rules import breakdowns, results
from mockagent.check.grading.verdict import GRADES
from mockagent.check.result import Result
from mockagent.files import write_atomically
from mockagent.limits import Limits
from mockagent.scenario import values
from mockagent.scenario.abilities import ABILITIES
from mockagent.scenario.errors import Problem, closest
from mockagent.scenario.source import Source

_HEADING = b"# The known grades of `mockagent check`: pass, gave-up, untested, or fail with the rules that it breaks.\n"
_WITH_RULES = re.compile(r"(?P<grade>[^(]*)\((?P<rules>[^()]*)\)\s*")
NEVER_EXCUSED = (breakdowns.mock_failed.name, breakdowns.answered_twice.name, results.another_jobs_result.name)
"""The first is not the client's. The blame for the others may fall on any job."""
_LEAKS = (*leaks.NAMES, results.another_users_answer.name)


class KnownGrade(NamedTuple):
    """One entry."""

    grade: str
    rules: tuple[str, ...] = ()
    """Those that a `fail` breaks."""

    @classmethod
    def of(cls, result: Result) -> "KnownGrade":
        return cls(result.grade, tuple(result.rules) if result.grade == "fail" else ())

    def __str__(self) -> str:
        return f"{self.grade} ({', '.join(self.rules)})" if self.rules else self.grade

    def excuses(self, rule: str) -> bool:
        if self.grade != "fail" or rule in NEVER_EXCUSED:
            return False
        return rule in self.rules if self.rules else rule not in _LEAKS


class GradeChange(NamedTuple):
    """How a result departs from what is known."""

    result: Result
    known: KnownGrade | None
    """None for a failure that has no entry."""
    new_rules: list[str]
    """Those that have made it worse. With none, it is better."""

    @property
    def is_worse(self) -> bool:
        return bool(self.new_rules)

    def __str__(self) -> str:
        if self.known is None:
            return "it fails"
        return f"{'worse' if self.is_worse else 'better'}: was {self.known}, is {KnownGrade.of(self.result)}"


class Baseline:
    def __init__(self, path: Path | None = None, may_be_absent: bool = False) -> None:
        """Raises ValueError, with the file, the line and a fix."""
        self.path = path
        self._content = _HEADING
        if path and (path.exists() or not may_be_absent):
            try:
                self._content = path.read_bytes()
            except OSError as error:
                raise ValueError(f"{path}: {error.strerror}. `mockagent check --update-baseline` writes one") from None
        self._source = Source(str(path), self._content, Limits())
        self.entries = _entries_in(self._source)

    def unknown_entries(self, known: list[str], is_whole_run: bool) -> list[str]:
        """A note for each entry that names no scenario. A run of a few notes only what looks misspelt."""
        notes = []
        for name in self.entries:
            if name in known or Path(name).is_file():
                continue
            if near := closest(name, known, 0.8):
                notes.append(str(self._source.error(Problem((name,), f'is no scenario. Did you mean "{near}"?'))))
            elif is_whole_run:
                notes.append(str(self._source.error(Problem((name,), "is no scenario any more. Remove the entry"))))
        return notes

    def change(self, result: Result) -> GradeChange | None:
        """Any change fails a run."""
        known = self.entries.get(result.scenario)
        if result.grade == "fail":
            new_rules = [rule for rule in result.rules if known is None or not known.excuses(rule)]
            has_mended_one = known is not None and not set(known.rules) <= set(result.rules)
            return GradeChange(result, known, new_rules) if new_rules or has_mended_one else None
        if known is None or known.grade == result.grade:
            return None
        is_worse = GRADES.index(result.grade) > GRADES.index(known.grade) or self._has_lost_a_need(result)
        return GradeChange(result, known, [result.rule] if is_worse else [])

    def _has_lost_a_need(self, result: Result) -> bool:
        """That turns a `fail` into `gave-up`, and is no gain."""
        return any(self.entries.get(ABILITIES[name].probe) == KnownGrade("pass") for name in result.lacks)

    def update(self, entries: dict[str, KnownGrade]) -> None:
        """Comments, line ends and other entries stay, also those that another run has just written.

        Raises OSError, and ValueError if the file has been damaged since it was read.
        """
        from filelock import FileLock

        from mockagent.check import baseline_text  # a run that updates nothing does not wait for these

        assert self.path
        with FileLock(_lock_file_of(self.path)):
            current = Baseline(self.path, may_be_absent=True)
            merged = current.entries | entries
            changes = {name: str(entry) for name, entry in entries.items() if current.entries.get(name) != entry}
            if not changes:
                return
            if current._source.is_json or (self.path.suffix.lower() == ".json" and not self.path.exists()):
                text = baseline_text.edited_json(current._source.tree or {}, current._source.text, changes)
            else:
                text = baseline_text.edited(current._source.text.expandtabs(), changes)
            if not _says(text, merged):
                raise ValueError(f"{self.path} cannot be updated in its present form. Put one entry on each line")
            if line_end := re.search(rb"\r\n?", current._content.replace(b"\0", b"")):
                text = text.replace("\n", line_end[0].decode())
            write_atomically(self.path, text, json.detect_encoding(current._content))


def _lock_file_of(path: Path) -> Path:
    """It lies outside the user's project, where nobody has to clear it away."""
    name = hashlib.sha256(bytes(Path.home()) + bytes(path.resolve())).hexdigest()[:16]
    return Path(tempfile.gettempdir(), f"mockagent-{name}.lock")


def _entries_in(source: Source) -> dict[str, KnownGrade]:
    if not isinstance(source.tree, dict | None):
        raise source.error(Problem((), "expected a line for each scenario, such as `emissar: pass`"))
    entries = {}
    for name, written in (source.tree or {}).items():
        try:
            entries[name] = _entry(written)
        except ValueError as error:
            raise source.error(Problem((name,), str(error))) from None
    return entries


def _entry(written: object) -> KnownGrade:
    """Raises ValueError."""
    if not isinstance(written, str):
        raise ValueError(f"expected text, but found {values.describe(written)}. Give one of: {', '.join(GRADES)}")
    found = _WITH_RULES.fullmatch(written)
    if found is None and "(" in written:
        raise ValueError("write the rules as in `fail (no-answer, missing-kind)`, and between braces in quotes")
    if found is None:
        return KnownGrade(values.choose(written, "grade", GRADES))
    grade = values.choose(found["grade"].strip(), "grade", GRADES)
    if grade != "fail":
        raise ValueError(f"only fail names its rules. Write {grade} alone, and any remark after a #")
    return KnownGrade(grade, tuple(found["rules"].lower().replace(",", " ").split()))


def _says(text: str, entries: dict[str, KnownGrade]) -> bool:
    try:
        return _entries_in(Source("baseline", text.encode(), Limits())) == entries
    except ValueError:
        return False
