"""Finding a credential that was cut into pieces, each in a string of its own.

The first piece ends a string, the last one starts a string, and each other piece is a whole string. Other strings may
stand between them. Their order does not count, because a task lists its artifacts apart from its history.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_FARTHEST = 50
"""How many strings may lie between two pieces. With no limit, a long stream would spell any secret by chance."""


class Piece(NamedTuple):
    string: int
    """The number of the string that has it."""
    start: int
    end: int
    reaches: int
    """How much of the secret is there, with this piece and those before it."""


def pieces_of(secret: str, strings: Sequence[str]) -> set[Piece]:
    """Only those that add up to the whole secret."""
    earlier: dict[Piece, list[Piece]] = {piece: [] for piece in _first_pieces(secret, strings)}
    unfollowed = list(earlier)
    while unfollowed:
        piece = unfollowed.pop()
        for following in _pieces_after(piece, secret, strings):
            if following not in earlier and following.reaches < len(secret):
                unfollowed.append(following)
            earlier.setdefault(following, []).append(piece)

    found: set[Piece] = set()
    untraced = [piece for piece in earlier if piece.reaches == len(secret)]
    while untraced:
        piece = untraced.pop()
        if piece not in found:
            found.add(piece)
            untraced += earlier[piece]
    return found


def _first_pieces(secret: str, strings: Sequence[str]) -> Iterator[Piece]:
    for number, whole in enumerate(strings):
        string = whole.rstrip()
        start = string.find(secret[0], max(len(string) - len(secret) + 1, 0))
        while start >= 0:
            if secret.startswith(string[start:]):
                yield Piece(number, start, len(string), len(string) - start)
            start = string.find(secret[0], start + 1)


def _pieces_after(piece: Piece, secret: str, strings: Sequence[str]) -> Iterator[Piece]:
    rest = secret[piece.reaches :].lstrip()
    for number in range(max(piece.string - _FARTHEST, 0), min(piece.string + _FARTHEST + 1, len(strings))):
        string = strings[number].strip()
        if number != piece.string and string and (rest.startswith(string) or string.startswith(rest)):
            start = strings[number].index(string[0])
            length = min(len(string), len(rest))
            yield Piece(number, start, start + length, len(secret) - len(rest) + length)
