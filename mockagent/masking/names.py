"""Telling names, and which values under them could be a secret. `{"token": "ETH"}` has none."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from enum import IntEnum
from functools import lru_cache

from mockagent.masking.known import Span


class Secrecy(IntEnum):
    """What a name says of its value."""

    NONE = 0
    POSSIBLE = 1
    """Such as `token`. The value is a secret unless it is short, a plain word or a sentence."""
    KEY = 2
    """Such as `api_key`. A plain word is a secret too."""
    PASSWORD = 3
    """A number or a sentence is a secret too."""
    CERTAIN = 4
    """The place is made for a credential, as the header Authorization is."""


# The patterns are text, which `re` compiles at its first use, so that a start does not wait for them.
_KINDS_OF_KEY = "api|secret|private|access|account|subscription|signing|encryption|master|license|auth|app|client"
_BY_ENDING = {
    Secrecy.PASSWORD: r"pass(?:word|wd|phrase|code)s?|(?<![a-z])pwd",
    Secrecy.KEY: rf"(?:{_KINDS_OF_KEY})[ _-]?keys?|(?:access|refresh|id|auth|api)[ _-]?tokens?|client[ _-]?secrets?"
    r"|authori[sz]ation|credentials?|jwt",
    Secrecy.POSSIBLE: r"(?<!page)(?<!page_)(?<!continuation)tokens?|secrets?|cookies?|verifier"
    r"|(?<![a-z])auth|authentication",
}
_ANY_NAME = "|".join(_BY_ENDING.values())
_IN_ANY_NAME = ("pass", "pwd", "key", "token", "secret", "auth", "credential", "jwt", "cookie", "verifier")
_SECRET_HEADER = (
    r"auth(?:ori[sz]ation|entication|\b)|credential|token|jwt|secret|passw|signature|(?:api|subscription)-?key"
)
_PUBLIC_HEADER = r"^access-control-|ratelimit|idempotency|^sec-websocket-|authenticate$"
_SECRET_PARAMETER = r"(?i)(?:sig|signature|key|code|session(?:id)?)$"
_SESSION_COOKIE = r"(?i)sess|sid$|auth|login|remember|[cx]srf"
_SCHEMES = ["bearer", "basic", "digest", "dpop", "negotiate", "token", "apikey", "api-key", "none", "null", "undefined"]
"""What may stand before the secret in an Authorization header, or by a client's mistake in its place."""

_WORD = r"[A-Z]?[a-z]{1,15}|[A-Z]{1,12}"
_NO_VALUE = (
    r"(?i:true|false|yes|no|none|null|required|optional|missing|invalid|incorrect|wrong|expired|hidden|redacted|unknown"
    r"|string|str|changed|reset|include|omit|same-origin|n/a)"
    r"|\W*|[<\[{].*[>\]}]|\$\{?[A-Z_]+\}?|[A-Z]+(?:_[A-Z]+)+|\w+://\S*"
)
"""What stands in the place of a value: a state, a mask, a placeholder, a variable, JSON or a link."""
_CODE = r"<\w+|[A-Za-z_][\w.]*[(\[].*|[a-z_]+(?:\.[a-z_]+)+"
_AFTER_A_NAME = r"""(?x) [*_`"'\\\]]{0,3} [ \t]{0,3} (?P<sign> =>? | [:|] | (?<=[ ])is:? (?=[ ]) ) [*_]{0,2} [ \t]{0,9}
    (?: \\?"(?P<double>[^"\n]{1,5000}?)\\?" | '(?P<single>[^'\n]{1,5000})' | \s?`{1,3}\s?(?P<ticked>[^`\n]{1,5000})
      | [*]{0,2} (?i:(?:bearer|basic|token)[ ])? (?P<bare>[^\s"'`]+) )"""
_AFTER_A_SCHEME = r"\b(?:Bearer|bearer|Basic) ((?=[\w~+/]*(?:\d|[.=-]\w|=|[a-z][A-Z]))[\w.~+/-]{8,}=*)"
_PASSWORD_IN_A_URL = r"""://(?:[^/?#\s":@]{0,200}:([^/?#\s"]{1,2000})|([^/?#\s":@]{16,2000}))@"""
_PARAMETER = r"""[?&#;]([\w.%-]{1,60})=([^&#;\s"'<>)]+)"""


@lru_cache(maxsize=4096)
def secrecy_of_field(name: str) -> Secrecy:
    words = re.sub(r"(?<=[a-z])(?=Pwd|Auth$)", "_", name[-60:]).lower()
    for secrecy, ending in _BY_ENDING.items():
        if re.search(f"(?:{ending})$", words):
            return secrecy
    return Secrecy.NONE


@lru_cache(maxsize=4096)
def secrecy_of_header(name: str) -> Secrecy:
    name = name.lower()
    if re.search(_PUBLIC_HEADER, name):
        return Secrecy.NONE
    if re.search(_SECRET_HEADER, name):
        return Secrecy.CERTAIN
    return Secrecy.POSSIBLE if "key" in name or "session" in name else secrecy_of_field(name)


def secrecy_of_parameter(name: str) -> Secrecy:
    """Of one in a URL's query."""
    if re.search(_SECRET_PARAMETER, name):
        return max(secrecy_of_field(name), Secrecy.POSSIBLE)
    return secrecy_of_field(name)


def is_secret_cookie(name: str, value: str) -> bool:
    """Most cookies are settings, such as `region=eu-west-1`."""
    return bool(secrecy_of_field(name) or re.search(_SESSION_COOKIE, name)) or not is_ordinary(value)


def is_ordinary(value: str) -> bool:
    """Whether it is made of words and short numbers, which an answer may well have too."""
    pieces = re.findall(r"[^\W_]+", value)
    return len(pieces) <= 4 and all(len(piece) <= 4 or is_word(piece) for piece in pieces)


def is_word(value: str) -> bool:
    return bool(re.fullmatch(_WORD, value))


def could_be_secret(value: str, secrecy: Secrecy) -> bool:
    if secrecy is Secrecy.CERTAIN:
        return bool(value)
    if secrecy is Secrecy.NONE or re.fullmatch(_NO_VALUE, value[:200], re.DOTALL):
        return False
    if secrecy is Secrecy.PASSWORD:
        return True
    if re.search(r"\s", value):
        return False
    if secrecy is Secrecy.KEY:
        return len(value) >= 6
    is_an_address = re.fullmatch(r"0x[0-9a-fA-F]{40}", value)  # of a token on a blockchain
    return len(value) >= 8 and not is_word(value) and not is_an_address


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


def spans_in(text: str, key_names: frozenset[str]) -> Iterator[Span]:
    """The secrets that running text names. `key_names` are those of a card's API keys, in lower case."""
    if "earer " in text or "Basic " in text:
        yield from (found.span(1) for found in re.finditer(_AFTER_A_SCHEME, text))
    if "://" in text and "@" in text:
        yield from (found.span(found.lastindex or 0) for found in re.finditer(_PASSWORD_IN_A_URL, text))
    if "=" in text:
        for found in re.finditer(_PARAMETER, text):
            if found[1].lower() in key_names or could_be_secret(found[2], secrecy_of_parameter(found[1])):
                yield found.span(2)
    lowered = text.lower()
    if any(word in lowered for word in (*_IN_ANY_NAME, *key_names)):
        yield from _spans_after_names(text, key_names)


def _spans_after_names(text: str, key_names: frozenset[str]) -> Iterator[Span]:
    after_a_name = re.compile(_AFTER_A_NAME)
    names = "|".join([*map(re.escape, sorted(key_names)), _ANY_NAME])
    for name in re.finditer(names, text, re.IGNORECASE):
        found = after_a_name.match(text, name.end())
        if found is None:
            continue
        secrecy = secrecy_of_field(name[0]) or Secrecy.POSSIBLE
        if found["bare"] is None:
            span = found.span(str(found.lastgroup))
            start = span[0] + len(scheme_in(text[slice(*span)]))
            if could_be_secret(text[start : span[1]], secrecy):
                yield start, span[1]
        elif value := _bare_secret(found, secrecy):
            yield found.start("bare"), found.start("bare") + len(value)


def _bare_secret(found: re.Match[str], secrecy: Secrecy) -> str | None:
    """With no quotes around it, what follows a name may be the next word of a sentence, or code."""
    value = found["bare"]
    if found["sign"] == "=":
        value = re.split(r"[&;](?=[\w.-]+=|$)", value)[0]
    value = value.rstrip("*.,;:|)") if not re.fullmatch(_CODE, value) else ""
    if not could_be_secret(value, secrecy):
        return None
    if found["sign"].startswith("is"):
        return value if re.search(r"\d", value) and not value.isdigit() else None
    if not is_word(value):
        return value
    ends_its_line = re.match(r"[ \t|]*(?:[\r\n]|$)", found.string[found.end() : found.end() + 20])
    return value if secrecy is Secrecy.PASSWORD and (ends_its_line or found["sign"] == "=") else None
