"""A baseline: the grades that a client is known to get, so that only a change fails a run."""

import json
import re
from pathlib import Path

from mockagent.check.grade import GRADES, Grade
from mockagent.check.trial import Result
from mockagent.files import write_atomically
from mockagent.limits import Limits
from mockagent.scenario import values
from mockagent.scenario.errors import Problem, closest
from mockagent.scenario.source import Source

_HEADING = "# The known grades of `mockagent check`: pass, gave-up, untested or fail.\n"


class Baseline:
    def __init__(self, path: Path | None = None, may_be_absent: bool = False) -> None:
        """Raises ValueError, with the file, the line and a fix."""
        self.path = path
        self.grades: dict[str, str] = {}
        self._text = _HEADING
        if path is None or (may_be_absent and not path.exists()):
            return
        try:
            self._source = source = Source(str(path), path.read_bytes(), Limits())
        except OSError as error:
            raise ValueError(f"{path}: {error.strerror}. `mockagent check --update-baseline` writes one") from None
        self._text = source.text
        if not isinstance(source.tree, dict | None):
            raise source.error(Problem((), "expected a line for each scenario, such as `emissar: pass`"))
        for name, written in (source.tree or {}).items():
            try:
                self.grades[name] = values.choose(written, "grade", GRADES)
            except ValueError as error:
                advice = "" if isinstance(written, str) else f". Give one of: {', '.join(GRADES)}"
                raise source.error(Problem((name,), f"{str(error).partition('. If')[0]}{advice}")) from None

    def typos(self, known: list[str]) -> list[str]:
        """An entry for a scenario that did not run is left alone, so one that looks misspelt gets only a warning."""
        near = {name: closest(name, known, 0.8) for name in self.grades if name not in known}
        problems = (Problem((name,), f'is no scenario. Did you mean "{near[name]}"?') for name in near if near[name])
        return [str(self._source.error(problem)) for problem in problems]

    def objection(self, result: Result) -> str | None:
        """Why this result fails the run, if it does."""
        known = self.grades.get(result.scenario)
        if known is None:
            return (
                ("it fails" + ", and the baseline has no entry for it" * bool(self.path))
                if result.grade == "fail"
                else None
            )
        if known == result.grade:
            return None
        if GRADES.index(result.grade) > GRADES.index(known):
            return f"it is now {result.grade}, which is worse than the baseline's {known}"
        return f"it is now {result.grade}, which is better than the baseline's {known}. Run with --update-baseline"

    def update(self, grades: dict[str, Grade]) -> None:
        """Comments and other entries stay, if the file has one entry to a line. Raises OSError."""
        assert self.path
        merged: dict[str, str] = {**self.grades, **grades}
        text = self._text.rstrip("\n") + "\n"
        for name, grade in grades.items():
            if name not in self.grades:
                text += _line(name, grade)
            elif grade != self.grades[name]:
                entry = rf"""(?m)^(["']?{re.escape(name)}["']?[ \t]*:[ \t]+)[^#\n]*[^#\s]"""
                text = re.sub(entry, rf"\g<1>{grade}", text)
        if _grades_in(text) != merged:
            text = _HEADING + "".join(_line(*entry) for entry in merged.items())
        write_atomically(self.path, text.lstrip("\n"))


def _line(name: str, grade: str) -> str:
    return f"{name if re.fullmatch(r'[A-Za-z][A-Za-z0-9_./-]*', name) else json.dumps(name)}: {grade}\n"


def _grades_in(text: str) -> dict[str, str] | None:
    try:
        tree = Source("baseline", text.encode(), Limits()).tree
        return {name: values.choose(written, "grade", GRADES) for name, written in tree.items()}
    except ValueError:
        return None
