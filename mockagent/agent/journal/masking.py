"""Taking credentials out of whatever is shown to people.

A secret is known by where it stands: in a header or field with a telling name, in a URL's user or query, or after such
a name in text. Once known, it is also masked wherever else it appears.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any
from urllib.parse import quote

MASK = "***"

# The patterns are text, which `re` compiles at its first use, so that a start does not wait for them.
_SECRET_HEADER = r"authorization|\bauth\b|cookie|token|jwt|(?<!idempotency-)key|secret|passw(or)?d|signature"
_SCHEMES = r"(?i)(?:(?:bearer|basic|digest|dpop|negotiate|token|api-?key|none|null|undefined)(?: +|$))+"
"""What may stand before the secret in an Authorization header, or by a client's mistake in its place."""
_SECRET_NAME = (
    r"(?<!page)(?<!page_)"
    r"(?:token|jwt|credentials?|passw(?:or)?d|secret|(?:api|secret|private|access)[_-]?key|authorization|cookie"
    r"|verifier)"
)
_SECRET_KEY = f"(?i){_SECRET_NAME}$"
_IN_TEXT = rf"""(?ix) {_SECRET_NAME}["']? (?: \s*[:=]\s* ("[^"]*"?|'[^']*'?)
                                     | (?:=|[ \t]*:[ \t]*) (?!\w*[ ]?<\w+>)  # which is a placeholder
                                       (?:(?:bearer|basic)[ ])? ([^&\s"'{{\[]+) )
             | \bbearer[ ] ((?=[\w~+/]*(?:\d|[.-]\w)) [\w.~+/-]{{6,}}=*)"""
_USER = r"""([^/?#\s"]{1,2000})@"""
_IN_URL = rf"""://(?:{_USER})?[^?\s"]{{0,2000}}(?:\?([^\s"]+))?"""
_SECRET_PARAMETER = r"[\w.-]{0,40}(?:sig|signature|-key)|key|code"
_WORD = "[A-Z]?[a-z]{1,15}[.,!]?"
_HEADERS = ("headers", "responseHeaders", "serviceParams", "query")
_SHORTEST_SECRET = 6
"""A shorter secret is masked only where it stands, because elsewhere it is likely to be a word by chance."""
_MOST_SECRETS = 200
"""So many are looked for elsewhere: those seen most often, since a credential recurs."""


class Masker:
    def __init__(
        self,
        names: frozenset[str] = frozenset(),
        secrets: Iterable[str] = (),
        whole_queries: bool = True,
    ) -> None:
        """`names` are those of a card's API keys, in lower case.

        Without `whole_queries`, only those parameters of a URL are masked that have a telling name.
        """
        self._in_url = _IN_URL
        if not whole_queries:
            self._in_url = _in_url_by_name(names)
        self._names = names
        self._secrets = Counter(secrets)

    def mask(self, value: Any) -> Any:
        in_place = self._mask_in_place(value, is_header=False, is_secret=False)
        return self.mask_known(in_place)

    def learn(self, value: Any) -> None:
        """Take note of the secrets in it."""
        self._mask_in_place(value, is_header=False, is_secret=False)

    def mask_known(self, value: Any) -> Any:
        """Only the secrets that it has met so far."""
        secrets = [secret for secret, _ in self._secrets.most_common(_MOST_SECRETS)]
        if not secrets:
            return value
        secrets += {quote(secret, safe="", errors="replace") for secret in secrets}.difference(secrets)  # as in a URL
        longest_first = sorted(secrets, key=len, reverse=True)
        return _replaced(value, longest_first)

    def _mask_in_place(self, value: Any, is_header: bool, is_secret: bool) -> Any:
        if isinstance(value, dict):
            return {key: self._mask_field(key, item, is_header, is_secret) for key, item in value.items()}
        if isinstance(value, list):
            return [self._mask_in_place(item, is_header, is_secret) for item in value]
        if is_secret and not isinstance(value, bool | None):
            return self._hide(str(value))
        if isinstance(value, str):
            with_urls_masked = re.sub(self._in_url, self._hide_groups, value)
            return re.sub(_IN_TEXT, self._hide_groups, with_urls_masked)
        return value

    def _mask_field(self, key: str, value: Any, is_header: bool, is_secret: bool) -> Any:
        if not is_secret and _names_schemes(key, value):
            return value
        if is_header and key.lower().endswith("authorization") and isinstance(value, str):
            return self._hide_after_scheme(value)
        is_secret = is_secret or self._is_secret(key, value, is_header)
        is_url_without_scheme = key in ("url", "uri", "path") and isinstance(value, str) and "://" not in value
        if is_url_without_scheme and not is_secret:
            return self._mask_in_place(f"://{value}", is_header, is_secret).removeprefix("://")
        return self._mask_in_place(value, key in _HEADERS, is_secret)

    def _is_secret(self, key: str, value: Any, is_header: bool) -> bool:
        if key == "credentials" and value in ("missing", "invalid"):  # the mock's own word, in a refusal
            return False
        name = key.lower()
        if name in self._names:
            return True
        if is_header:
            return bool(re.search(_SECRET_HEADER, name))
        return bool(re.search(_SECRET_KEY, name))

    def _hide_after_scheme(self, authorization: str) -> str:
        scheme = scheme_in(authorization)
        secret = authorization.removeprefix(scheme)
        if not secret:
            return scheme
        return scheme + self._hide(secret)

    def _hide(self, secret: str, is_guess: bool = False) -> str:
        """Its pieces count too: the token after `Bearer`, and each value of a cookie or a query.

        A plain word among those values, or in a guess from running text, is masked only where it stands.
        """
        guesses = [_value_of(pair) for pair in re.split(r"[;&]\s*", secret)]
        after_scheme = secret.partition(" ")[2]
        after_user = secret.partition(":")[2]
        wholes = [secret, after_scheme, after_user]
        pieces = {each for each in guesses + wholes if not re.fullmatch(_WORD, each)}
        if not is_guess:
            pieces.update(wholes)
        self._secrets.update(piece for piece in sorted(pieces) if len(piece) >= _SHORTEST_SECRET)
        return MASK

    def _hide_groups(self, found: re.Match[str]) -> str:
        text = found[0]
        for number in range(found.re.groups, 0, -1):
            if found[number]:
                start = found.start(number) - found.start()
                end = found.end(number) - found.start()
                mask = self._hide(found[number].strip("\"'"), is_guess=True)
                text = text[:start] + mask + text[end:]
        return text


def _in_url_by_name(key_names: frozenset[str]) -> str:
    names = "|".join([_SECRET_PARAMETER, *map(re.escape, sorted(key_names))])
    return rf"""(?i)://{_USER}|[?&](?:{names})=([^&#\s"]+)"""


def scheme_in(authorization: str) -> str:
    """The start of an Authorization header that is no secret, with its space."""
    found = re.match(_SCHEMES, authorization)
    return found[0] if found else ""


def masked_command(words: Sequence[str]) -> list[str]:
    """A word with the placeholder `{token}` stays as it is, so that the command still runs."""
    masker = Masker(whole_queries=False)
    shown = []
    for before, word in pairwise(["", *words]):
        is_value_of_secret = before.startswith("-") and not word.startswith("-") and re.search(_SECRET_KEY, before)
        if "{token}" in word:
            shown.append(word)
        elif is_value_of_secret:
            shown.append(MASK)
        else:
            shown.append(masker.mask(word))
    return shown


def _value_of(pair: str) -> str:
    """Of `name=value`. What has no value, such as base64 with its padding, counts whole."""
    value = pair.partition("=")[2].rstrip("=")
    return value or pair


def _names_schemes(key: str, value: Any) -> bool:
    """As a card does, where a scheme may be called `token`."""
    if key == "security":
        return isinstance(value, list)
    return key in ("securitySchemes", "securityRequirements")


def _replaced(value: Any, secrets: list[str]) -> Any:
    if isinstance(value, dict):
        return {key: _replaced(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [_replaced(item, secrets) for item in value]
    if isinstance(value, str):
        for secret in secrets:
            value = value.replace(secret, MASK)
    return value
