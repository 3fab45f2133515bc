"""Holding a client's text against the agent's answer, exactly.

An answer is a list of runs. Inside a run nothing may be added or lost. At its two ends, white space is free. Chunks
that reached the client only as appended updates form one run, and every other part is a run of its own.
"""

from collections import Counter

from mockagent.check.difference import Difference
from mockagent.check.grading.answers import AgentAnswer, IsSeparate, Mismatch, MismatchKind
from mockagent.check.grading.loose import squeezed
from mockagent.check.text import common_length
from mockagent.protocol.model import Part


def mismatch(text: str, answer: AgentAnswer, is_separate: IsSeparate) -> Mismatch | None:
    runs = []
    for parts in answer.blocks:
        runs += runs_of(parts, is_separate)
    if answer.other_parts:
        return _lacking(text, runs)

    remark = runs_of(answer.remark)
    differences = [_difference(text, order) for order in (runs, runs + remark, remark + runs)]
    if None in differences:
        return None
    nearest = max(filter(None, differences), key=lambda each: common_length(*each))
    without_remark = text
    for run in remark:
        without_remark = without_remark.replace(run, "", 1)
    return Mismatch(_kind_of("".join(runs), without_remark), difference=nearest)


def runs_of(parts: list[Part], is_separate: IsSeparate = lambda part: True) -> list[str]:
    runs: list[str] = []
    follows_text = False
    for part in parts:
        if part.text is None:
            follows_text = False
        elif follows_text and not is_separate(part):
            runs[-1] += part.text
        else:
            runs.append(part.text)
            follows_text = True
    return [run.strip() for run in runs if run.strip()]


def _difference(text: str, runs: list[str]) -> Difference | None:
    real = text.strip()
    position = 0
    for number, run in enumerate(runs):
        while real[position : position + 1].isspace():
            position += 1
        if not real.startswith(run, position):
            return Difference(real[:position] + "\n".join(runs[number:]), real)
        position += len(run)
    if position < len(real):
        return Difference(real[:position], real)
    return None


def _lacking(text: str, runs: list[str]) -> Mismatch | None:
    """Data and files have no one printed form, so beside them the text need only be there."""
    if all(run in text for run in runs):
        return None
    difference = Difference("\n".join(runs), text.strip())
    if all(squeezed(run) in squeezed(text) for run in runs):
        return Mismatch("spacing", difference=difference)
    return Mismatch("lost", difference=difference)


def _kind_of(expected: str, real: str) -> MismatchKind:
    wanted = squeezed(expected)
    got = squeezed(real)
    if wanted == got:
        return "added" if "\x1b" in real else "spacing"
    if Counter(wanted) == Counter(got):
        return "order"
    if _is_within(wanted, got):
        return "added"
    if "\ufffd" in got and "\ufffd" not in wanted:
        return "altered"
    if _is_within(got, wanted) or got.isascii():
        return "lost"
    return "altered"


def _is_within(short: str, long: str) -> bool:
    """Whether `long` has all the characters of `short`, in their order."""
    characters = iter(long)
    return all(character in characters for character in short)
