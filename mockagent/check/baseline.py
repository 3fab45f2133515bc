"""A baseline: the grades that a client is known to get, so that only a change fails a run."""

import codecs
import hashlib
import re
import tempfile
from pathlib import Path

from mockagent.check.grading.verdict import GRADES, Grade
from mockagent.check.result import Result
from mockagent.files import write_atomically
from mockagent.limits import Limits
from mockagent.scenario import values
from mockagent.scenario.errors import Problem, closest
from mockagent.scenario.source import Source

_HEADING = b"# The known grades of `mockagent check`: pass, gave-up, untested or fail.\n"
_OUT_OF_STEP = ("answered-twice", "another-jobs-result")
"""Rules whose blame may fall on any job, so that no entry can excuse them."""


class Baseline:
    def __init__(self, path: Path | None = None, may_be_absent: bool = False) -> None:
        """Raises ValueError, with the file, the line and a fix."""
        self.path = path
        self.grades: dict[str, str] = {}
        self._content = _HEADING
        if path and (path.exists() or not may_be_absent):
            try:
                self._content = path.read_bytes()
            except OSError as error:
                raise ValueError(f"{path}: {error.strerror}. `mockagent check --update-baseline` writes one") from None
        self._source = Source(str(path), self._content, Limits())
        self.grades = _grades_in(self._source)

    def typos(self, known: list[str]) -> list[str]:
        """An entry for a scenario that did not run is left alone, so one that looks misspelt gets only a warning."""
        warnings = []
        for name in self.grades:
            near = name not in known and closest(name, known, 0.8)
            if near:
                problem = Problem((name,), f'is no scenario. Did you mean "{near}"?')
                warnings.append(str(self._source.error(problem)))
        return warnings

    def objection(self, result: Result) -> str | None:
        """Why this result fails the run, if it does."""
        known = self.grades.get(result.scenario)
        if result.rule in _OUT_OF_STEP:
            return "it fails"
        if known is None and result.grade == "fail":
            if self.path:
                return "it fails, and the baseline has no entry for it"
            return "it fails"
        if known is None or known == result.grade:
            return None
        if GRADES.index(result.grade) > GRADES.index(known):
            return f"it is now {result.grade}, which is worse than the baseline's {known}"
        return f"it is now {result.grade}, which is better than the baseline's {known}. Run with --update-baseline"

    def update(self, grades: dict[str, Grade]) -> None:
        """Comments, line ends and other entries stay, also those that another run has just written.

        Raises OSError, and ValueError if the file has been damaged since it was read.
        """
        from filelock import FileLock

        from mockagent.check import baseline_text  # a run that updates nothing does not wait for these

        assert self.path
        with FileLock(_lock_file_of(self.path)):
            current = Baseline(self.path, may_be_absent=True)
            merged: dict[str, str] = {**current.grades, **grades}
            changes = {name: grade for name, grade in grades.items() if current.grades.get(name) != grade}
            if not changes:
                return
            text = baseline_text.edited(current._source.text.expandtabs(), changes)
            if not _says(text, merged):
                raise ValueError(f"{self.path} cannot be updated in its present form. Put one entry on each line")
            if current._content.startswith(codecs.BOM_UTF8):
                text = "\ufeff" + text
            if line_end := re.search(rb"\r\n?", current._content.replace(b"\0", b"")):
                text = text.replace("\n", line_end[0].decode())
            write_atomically(self.path, text)


def _lock_file_of(path: Path) -> Path:
    """It lies outside the user's project, where nobody has to clear it away."""
    name = hashlib.sha256(bytes(Path.home()) + bytes(path.resolve())).hexdigest()[:16]
    return Path(tempfile.gettempdir(), f"mockagent-{name}.lock")


def _grades_in(source: Source) -> dict[str, str]:
    if not isinstance(source.tree, dict | None):
        raise source.error(Problem((), "expected a line for each scenario, such as `emissar: pass`"))
    grades = {}
    for name, written in (source.tree or {}).items():
        if not isinstance(written, str):
            problem = f"expected text, but found {values.describe(written)}. Give one of: {', '.join(GRADES)}"
            raise source.error(Problem((name,), problem))
        try:
            grades[name] = values.choose(written, "grade", GRADES)
        except ValueError as error:
            raise source.error(Problem((name,), str(error))) from None
    return grades


def _says(text: str, grades: dict[str, str]) -> bool:
    try:
        return _grades_in(Source("baseline", text.encode(), Limits())) == grades
    except ValueError:
        return False
