"""Marks: a word that only one job has. Its answers, its token and its ids are made with it.

So what turns up in the wrong job is known for what it is.
"""

import hashlib
import itertools
import re
import threading
from collections.abc import Container

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_SIGNED = re.compile(r"Ref ([a-z]{8})\b")

_owners: dict[str, str] = {}
"""The scenario of each mark that this process has given out."""
_lock = threading.Lock()


def new_mark(scenario: str) -> str:
    """A scenario's first mark is the same in every run, so that two runs can be compared."""
    with _lock:
        marks = (_word_for(f"{scenario}/{number}") for number in itertools.count())
        mark = next(each for each in marks if each not in _owners)
        _owners[mark] = scenario
        return mark


def _word_for(seed: str) -> str:
    digest = hashlib.blake2s(seed.encode(errors="replace"), digest_size=4).digest()
    return "".join(_SYLLABLES[byte % len(_SYLLABLES)] for byte in digest)


def signed(sentence: str, mark: str) -> str:
    return f"{sentence} Ref {mark}."


def other_owner(text: str, own_marks: Container[str]) -> str | None:
    """The scenario of another job, if its agent signed something in this text."""
    for mark in _SIGNED.findall(text):
        if mark not in own_marks and mark in _owners:
            return _owners[mark]
    return None
