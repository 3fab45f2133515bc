"""Telling names, and the few values under them that are no secret. A name tells by its whole words."""

import re
from difflib import get_close_matches
from enum import IntEnum
from functools import lru_cache


class Secrecy(IntEnum):
    """What a name says of its value."""

    NONE = 0
    LIKELY = 1
    """The name has an everyday meaning too, as in `{"token": "ETH"}`."""
    CERTAIN = 2


# The patterns are text, which `re` compiles at its first use, so that a start does not wait for them.
# Those for names are matched against a name's words, in lower case and with a space between them.
_KINDS_OF_KEY = "api|private|access|account|subscription|signing|encryption|master|license|auth|app|client|secret"
_CERTAIN_NAME = (
    rf"(?:pass ?(?:word|wd|phrase|code)|\bpwd|credential|authori[sz]ation|jwt|(?:{_KINDS_OF_KEY}) ?(?:key|secret)"
    r"|(?:access|refresh|\bid|auth|api|bearer|session) ?token)s?\b"
)
_LIKELY_NAME = r"(?:tokens?|secrets?|cookies?|verifier|\bauth|authentication|\bpass)(?: value| \d+)?$"
_NAME_OF_SOMETHING_ELSE = (
    r"(?:\b(?:url|uri|endpoint|type|name|count|length|format|file|path|policy|status|required|at|in|scheme|header)s?"
    r"|(?:page|continuation) ?token)$"
)
_HEADER = r"\bauth\b|authentication|token|secret|signature"
_PUBLIC_HEADER = r"^access control |rate ?limit|idempotency|^sec web ?socket |authenticate$"
_PARAMETER = r"(?:sig|signature|\bkey|session(?: ?id)?|^code)$"
_SESSION_COOKIE = r"(?i)sess|sid$|auth|login|remember|[cx]srf"
STEMS = ("pass", "pwd", "key", "token", "secret", "auth", "credential", "jwt", "cookie", "verifier")
"""Each telling name has one of these in it."""
_SCHEMES = ["bearer", "basic", "digest", "dpop", "negotiate", "token", "apikey", "api-key", "none", "null", "undefined"]
"""What may stand before the secret in an Authorization header, or by a client's mistake in its place."""

_WORD = r"(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,12})"
_THEN_A_STOP = r"[.,;:!)}\]]*$|\)?[.,;] [A-Za-z][a-z_ ]{2}"
_NO_SECRET = (
    r"(?i)(?:true|false|yes|no|none|null|undefined|required|optional|missing|invalid|incorrect|wrong|expired|unknown"
    r"|hidden|changed|reset|string|str|include|omit|same-origin|n/a|\*{3,}|\.{3}|''|\"\"|your[_-][a-z_-]+"
    rf"|[{{\[])(?:{_THEN_A_STOP})"
    rf"|\$?[<{{\[]+[a-z_ .-]*(?:{'|'.join(STEMS)}|redacted)[a-z_ -]*[>}}\]]+(?: |{_THEN_A_STOP})"
    r'|\{\s*"[\w-]+"\s*:'
)
"""A state, a type, a mask, a placeholder, or the start of JSON, whose fields have names of their own."""
_EVERYDAY_VALUES = (
    r"\S{1,5}$",
    rf"(?:[A-Z][a-z]{{1,15}}|[A-Za-z]{{1,5}}|\d{{1,7}}(?:[,.]\d+)*)(?:{_THEN_A_STOP})",  # a name or a number
    rf"(?!.*[A-Za-z]\d)(?:{_WORD}|\d{{1,7}}) {_WORD}(?:[ ']|{_THEN_A_STOP})",  # a phrase
    r"\w+://|\{\{ ",  # a link or a template
    r"0x[0-9a-fA-F]{40}$",  # the address of a token on a blockchain
)
"""These are no secret under a name that is only likely."""
_JUDGED_CHARACTERS = 200


def _words_of(name: str) -> str:
    """`X-APIKey2` has the words `x api key 2`."""
    return " ".join(re.findall(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+", name[-80:])).lower()


@lru_cache(maxsize=4096)
def secrecy_of_field(name: str, inherited: Secrecy = Secrecy.NONE) -> Secrecy:
    """`inherited` is that of the field around it. Not all that stands in `credentials` is a secret."""
    words = _words_of(name)
    if re.search(_NAME_OF_SOMETHING_ELSE, words):
        return Secrecy.NONE
    if re.search(_CERTAIN_NAME, words):
        return Secrecy.CERTAIN
    if inherited or re.search(_LIKELY_NAME, words):
        return Secrecy.LIKELY
    return Secrecy.NONE


@lru_cache(maxsize=4096)
def secrecy_of_header(name: str) -> Secrecy:
    words = _words_of(name)
    if re.search(_PUBLIC_HEADER, words):
        return Secrecy.NONE
    if re.search(_HEADER, words) or re.search(_CERTAIN_NAME, words):
        return Secrecy.CERTAIN
    if "key" in words or "session" in words:
        return Secrecy.LIKELY
    return secrecy_of_field(name)


def secrecy_of_parameter(name: str) -> Secrecy:
    """Of one in a URL's query."""
    if re.search(_PARAMETER, _words_of(name)):
        return max(secrecy_of_field(name), Secrecy.LIKELY)
    return secrecy_of_field(name)


def is_secret(value: str, secrecy: Secrecy) -> bool:
    start = value[:_JUDGED_CHARACTERS]
    if not secrecy or not value or re.match(_NO_SECRET, start):
        return False
    return secrecy is Secrecy.CERTAIN or not any(re.match(each, start) for each in _EVERYDAY_VALUES)


def is_secret_cookie(name: str, value: str) -> bool:
    """Most cookies are settings, such as `region=eu-west-1`."""
    return bool(secrecy_of_field(name) or re.search(_SESSION_COOKIE, name)) or not is_ordinary(value)


def is_ordinary(value: str) -> bool:
    """Whether it is made of words and short numbers, which an answer may well have too."""
    pieces = re.findall(r"[^\W_]+", value[:_JUDGED_CHARACTERS])
    return len(pieces) <= 4 and all(len(piece) <= 4 or re.fullmatch(_WORD, piece) for piece in pieces)


def scheme_in(authorization: str) -> str:
    """The start of an Authorization header that is no secret, with its space. A misspelt scheme counts too."""
    length = 0
    for word in re.finditer(r"[A-Za-z-]{3,10}:?(?: +|$)", authorization[:40]):
        spelling = word[0].strip(": ").lower()
        is_misspelt = (
            word[0].endswith(" ") and spelling not in _SCHEMES and get_close_matches(spelling, _SCHEMES, 1, 0.7)
        )
        if word.start() != length or not (spelling in _SCHEMES or is_misspelt):
            break
        length = word.end()
    return authorization[:length]


def secret_start(name: str, value: str, secrecy: Secrecy) -> int | None:
    """Where the secret starts in a named value, which is after its scheme. None if there is no secret in it."""
    scheme = scheme_in(value) if re.search("(?i)auth|credential|token", name) else ""
    secret = value[len(scheme) :]
    if secrecy and scheme and " " not in secret:
        secrecy = Secrecy.CERTAIN
    return len(scheme) if is_secret(secret, secrecy) else None
