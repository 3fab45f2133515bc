"""What a seed fixes: ids, chance and fake text. Each has a source of its own, so that one does not shift another."""

import hashlib
import itertools
import random

from mockagent.scenario.fake import Fake


def stem(seed: int) -> str:
    """Changing this would change what users' seeds give."""
    return f"{seed}/default"


class SeededSource:
    def __init__(self, seed: int, identity: str) -> None:
        """Agents with one seed have the same chance and text. `identity` sets their ids apart."""
        self._identity = identity
        self._ids = itertools.count(1)
        self._start(seed)

    def reseed(self, seed: int) -> None:
        """The id counter runs on, so that ids stay unique."""
        if seed != self._seed:
            self._start(seed)

    def _start(self, seed: int) -> None:
        self._seed = seed
        self._chance: random.Random | None = None
        self.fake = Fake(f"{stem(seed)}/fake")

    def draw(self) -> float:
        if self._chance is None:
            self._chance = random.Random(f"{stem(self._seed)}/chance")
        return self._chance.random()

    def new_id(self) -> str:
        """Shaped like a version 4 UUID."""
        source = f"{self._seed}/{self._identity}/{next(self._ids)}"
        digits = hashlib.blake2s(source.encode(), digest_size=15).hexdigest()
        return f"{digits[:8]}-{digits[8:12]}-4{digits[12:15]}-a{digits[15:18]}-{digits[18:]}"
