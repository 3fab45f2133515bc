"""Looking for the agent's answer among other output, for `--loose`."""

from mockagent.check.grading.answers import AgentAnswer, Mismatch
from mockagent.check.text import without_colours

_TELLING = 8
"""A piece shorter than this can turn up in a client's own words by chance."""
_NO_WHITE_SPACE = {code: None for code in range(0x3001) if chr(code).isspace()}


def squeezed(text: str) -> str:
    """Without colours and white space, because a client may print each chunk on a line of its own."""
    return without_colours(text).translate(_NO_WHITE_SPACE)


def mismatch(output: str, answer: AgentAnswer, message: str) -> Mismatch | None:
    """How the output falls short of holding the whole answer, once. `message` is what the client sent."""
    printed = squeezed(output)
    sent = squeezed(message)
    blocks = []
    for parts in answer.blocks:
        blocks.append([squeezed(part.text or "") for part in parts])
    if not printed and any(blocks):
        return Mismatch("lost", "It printed nothing")

    # Data and files have no one printed form, so only text is looked for.
    longest_first = sorted(filter(any, blocks), key=lambda pieces: -len("".join(pieces)))
    rest = printed
    for pieces in longest_first:
        whole = "".join(pieces)
        before, found, after = rest.partition(whole)
        if not found:
            return Mismatch("lost", _why_missing(whole, rest.replace(sent, "")))
        if whole != sent:
            before = _without_message(before, sent, whole)
            after = _without_message(after, sent, whole)
        # The same text may fairly be in two artifacts.
        is_repeated = sum(whole in "".join(other) for other in blocks) > 1
        if not is_repeated and any(_is_doubled(piece, before, after) for piece in (whole, *pieces) if piece):
            return Mismatch("added", "It printed the answer, or part of it, twice")
        rest = f"{before}\0{after}"
    return None


def _why_missing(whole: str, unprompted: str) -> str:
    has_its_start = whole[:_TELLING] in unprompted
    is_from_its_middle = len(unprompted) >= _TELLING and unprompted in whole
    if has_its_start or is_from_its_middle:
        return "It printed only part of the answer"
    return "It did not print the answer"


def _without_message(side: str, sent: str, whole: str) -> str:
    """An answer may quote the message, and a client may show what it sent."""
    if whole in side:
        return side
    return side.replace(sent, "\0")


def _is_doubled(piece: str, before: str, after: str) -> bool:
    if len(piece) >= _TELLING:
        return piece in before or piece in after
    is_beside = before.endswith(piece) or after.startswith(piece)
    is_all_there_is = not (before + after).replace(piece, "")
    return is_beside and (len(piece) > 2 or is_all_there_is)
