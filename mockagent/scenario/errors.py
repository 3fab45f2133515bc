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
        if not self.place:
            return str(self)
        path = "".join(map(_step_as_text, self.place))
        return f"{path.removeprefix('.')}: {self}"


def _step_as_text(step: str | int) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    return f".{step}"


def closest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    import difflib

    by_fold = {fold(choice): choice for choice in choices}
    word = fold(word[:100])
    for folded, choice in by_fold.items():
        if sorted(folded) == sorted(word) and folded[0] == word[0]:  # the same letters, shuffled
            return choice
    near = difflib.get_close_matches(word, by_fold, n=1, cutoff=cutoff)
    if not near:
        return None
    return by_fold[near[0]]


def suggest(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    if near := closest(word, choices):
        return f'Did you mean "{near}"?'
    if not choices:
        return "There is none to choose from."
    return f"Use one of: {', '.join(choices)}."


def exactly_one(given: list[str], choices: Iterable[str], place: Place) -> None:
    if len(given) == 1:
        return
    advice = f"Give exactly one of: {', '.join(choices)}"
    if not given:
        raise Problem(place, f"is incomplete. {advice}")
    raise Problem(place, f"has {' and '.join(given)}. {advice}")


class UnexpectedMessageError(Exception):
    """A message met a rule that is `unexpected`."""
