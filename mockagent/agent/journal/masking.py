"""Taking credentials out of whatever is shown to people.

A secret is known by where it stands: in a header or field with a telling name, in a URL's user or query, or after such
a name in text. Once known, it is also masked wherever else it appears.
"""

import re
from collections.abc import Iterable
from typing import Any

MASK = "***"
_SECRET_HEADER = re.compile("authorization|cookie|token|key|secret|password|signature")
_SECRET_NAME = r"(?<!page)(?<!page_)(?:token|credentials?|password|secret|api[_-]?key|authorization|cookie|verifier)"
_SECRET_KEY = re.compile(f"(?i){_SECRET_NAME}$")
_IN_TEXT = re.compile(rf"""(?i){_SECRET_NAME}["']?(?:\s*[:=]\s*("[^"]*"?|'[^']*'?)|=([^&\s"']+))""")
_IN_URL = re.compile(r"""://(?:([^/?#\s"@]{1,2000})@)?[^?\s"]{0,2000}(?:\?([^\s"]+))?""")
_IN_URL_BY_NAME = re.compile(r"""(?i)://([^/?#\s"@]{1,2000})@|[?&][\w.-]{0,40}(?:sig|signature|key|code)=([^&#\s"]+)""")
_HEADERS = ("headers", "responseHeaders", "serviceParams")
_NO_SECRETS = ("securitySchemes", "securityRequirements", "security")
"""A card names its schemes here."""
_TELLING = 6
"""A shorter secret is masked only where it stands, because elsewhere it is likely to be a word by chance."""
_MOST_SECRETS = 200


class Masker:
    def __init__(
        self, names: frozenset[str] = frozenset(), secrets: Iterable[str] = (), whole_queries: bool = True
    ) -> None:
        """`names` are those of a card's API keys, in lower case.

        Without `whole_queries`, only those parameters of a URL are masked that have a telling name.
        """
        self._in_url = _IN_URL if whole_queries else _IN_URL_BY_NAME
        self._names = names
        self.secrets = set(secrets)

    def mask(self, value: Any) -> Any:
        in_place = self._mask_in_place(value, is_header=False, is_secret=False)
        longest_first = sorted(self.secrets, key=len, reverse=True)[:_MOST_SECRETS]
        return _replaced(in_place, longest_first) if longest_first else in_place

    def _mask_in_place(self, value: Any, is_header: bool, is_secret: bool) -> Any:
        if isinstance(value, dict):
            return {
                key: item
                if key in _NO_SECRETS and not is_secret
                else self._mask_in_place(item, key in _HEADERS, is_secret or self._is_secret(key, item, is_header))
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self._mask_in_place(item, is_header, is_secret) for item in value]
        if is_secret and value is not None:
            return self._hide(str(value))
        if isinstance(value, str):
            return _IN_TEXT.sub(self._hide_groups, self._in_url.sub(self._hide_groups, value))
        return value

    def _is_secret(self, key: str, value: Any, is_header: bool) -> bool:
        if key == "credentials" and value in ("missing", "invalid"):  # the mock's own word, in a refusal
            return False
        return key.lower() in self._names or bool((_SECRET_HEADER if is_header else _SECRET_KEY).search(key.lower()))

    def _hide(self, secret: str) -> str:
        """Its pieces count too: the token after `Bearer`, and each value of a cookie or a query."""
        pieces = [piece.partition("=")[2].rstrip("=") or piece for piece in re.split(r"[;&]\s*", secret)]
        pieces += [secret, secret.partition(" ")[2], secret.partition(":")[2]]
        self.secrets.update(piece for piece in pieces if len(piece) >= _TELLING)
        return MASK

    def _hide_groups(self, found: re.Match[str]) -> str:
        text = found[0]
        for number in (2, 1):
            if found[number]:
                start, end = (at - found.start() for at in found.span(number))
                text = text[:start] + self._hide(found[number].strip("\"'")) + text[end:]
        return text


def _replaced(value: Any, secrets: list[str]) -> Any:
    if isinstance(value, dict):
        return {key: _replaced(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [_replaced(item, secrets) for item in value]
    if isinstance(value, str):
        for secret in secrets:
            value = value.replace(secret, MASK)
    return value
