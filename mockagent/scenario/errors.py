"""How a bad scenario is reported."""

from collections.abc import Iterable

from mockagent.errors import ScenarioError
from mockagent.protocol.jsontext import fold

Place = tuple[str | int, ...]


class UnknownScenarioError(ScenarioError):
    pass


class TemplateError(ValueError):
    """A template is malformed, or has failed on a request's values."""


class Problem(Exception):
    """A fault at a place in a document. The loader adds the file and the line."""

    def __init__(self, place: Place, message: str, *, key: str | None = None) -> None:
        super().__init__(message)
        self.place = place
        self.key = key
        """The key under `place` whose line is meant."""

    def describe(self) -> str:
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.place)
        return f"{place.removeprefix('.')}: {self}" if place else str(self)


def closest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    import difflib

    by_fold, word = {fold(choice): choice for choice in choices}, fold(word[:100])
    shuffled = [choice for choice in by_fold if sorted(choice) == sorted(word) and choice[0] == word[0]]
    near = shuffled or difflib.get_close_matches(word, by_fold, 1, cutoff)
    return by_fold[near[0]] if near else None


def suggest(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    if near := closest(word, choices):
        return f'Did you mean "{near}"?'
    return f"Use one of: {', '.join(choices)}." if choices else "There is none to choose from."


def exactly_one(given: list[str], choices: Iterable[str], place: Place) -> None:
    if len(given) != 1:
        found = f"has {' and '.join(given)}" if given else "is incomplete"
        raise Problem(place, f"{found}. Give exactly one of: {', '.join(choices)}")
