"""Rules that did not answer a message, and which of them came nearest."""

from difflib import get_close_matches
from typing import Any, NamedTuple

from msgspec import to_builtins

from mockagent.agent.handlers import HandlerContext
from mockagent.masking import Masker
from mockagent.protocol.jsontext import dumps
from mockagent.scenario.errors import UnexpectedMessageError
from mockagent.scenario.schema import Rule

_COMPARED_CHARACTERS = 300


class Miss(NamedTuple):
    number: int
    rule: Rule
    keys: list[str]
    """Those of its matcher that do not hold. With none, its `times` are used up."""

    @property
    def in_words(self) -> str:
        if not self.keys:
            return f"rules[{self.number}] has used up its times"
        return f"rules[{self.number}] differs in {', '.join(self.keys)}"

    @property
    def wanted(self) -> dict[str, Any]:
        when = to_builtins(self.rule.when) or {}
        if when.get("like"):
            when["like"] = [like["parts"] for like in when["like"]]
        return {key: choices[0] if len(choices) == 1 else choices for key, choices in when.items() if choices}


def unexpected(context: HandlerContext, misses: list[Miss]) -> UnexpectedMessageError:
    message = context.call.message
    assert message
    masker = Masker(context.behaviour.secret_headers)
    got = _shown(masker.mask(to_builtins(message.parts)))
    problem = f"The scenario does not expect the message {got}."
    if misses:
        nearest = _nearest(got, misses)
        problem += f" The nearest rule is {_shown(masker.mask(nearest.wanted))}: {nearest.in_words}."
    return UnexpectedMessageError(f"{problem} Add a rule for it, or record again.")


def _nearest(got: str, misses: list[Miss]) -> Miss:
    """One that is only used up comes first. Then the one whose matcher reads most like the message."""
    for miss in reversed(misses):
        if not miss.keys:
            return miss
    by_text = {_shown(miss.wanted).lower(): miss for miss in reversed(misses)}
    (text,) = get_close_matches(got.lower(), by_text, n=1, cutoff=0)
    return by_text[text]


def _shown(value: Any) -> str:
    text = dumps(value).decode()
    if len(text) > _COMPARED_CHARACTERS:
        return text[:_COMPARED_CHARACTERS] + "..."
    return text
