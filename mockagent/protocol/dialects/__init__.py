"""Protocol versions. This package owns every difference between them.

The agent speaks only 1.0. A dialect is one version on some bindings: it turns a request into its 1.0 form, and a
result back. Code outside this package asks a dialect what it does, and never which version it is. A new version
is a subclass of `Dialect`, and an item in `DIALECTS`.
"""

from collections.abc import Sequence
from typing import Any

from mockagent.protocol import wire
from mockagent.protocol.dialects import v03, v03_rest, v1
from mockagent.protocol.dialects.v1 import Dialect as Dialect
from mockagent.protocol.jsontext import Json

DIALECTS: tuple[Dialect, ...] = (v1.V1, v03.JSONRPC, v03_rest.REST)
CURRENT: Dialect = v1.V1
UNSTATED: Dialect = v03.JSONRPC
"""That of a request which states no version (section 3.6.2)."""


def _first_by_version() -> dict[str, Dialect]:
    by_version: dict[str, Dialect] = {}
    for dialect in DIALECTS:
        by_version.setdefault(dialect.version, dialect)
    return by_version


def _first_by_method() -> dict[str, Dialect]:
    by_method: dict[str, Dialect] = {}
    for dialect in reversed(DIALECTS):
        by_method |= dict.fromkeys(dialect.methods, dialect)
    return by_method


def _versions_over(binding: str) -> list[str]:
    return [dialect.version for dialect in DIALECTS if binding in dialect.bindings]


BY_VERSION = _first_by_version()
BY_METHOD = _first_by_method()
BY_REST_PREFIX = {dialect.rest_prefix: dialect for dialect in DIALECTS if dialect.rest_prefix}
SPOKEN_OVER = {binding: _versions_over(binding) for binding in wire.BINDINGS}


def forms_of_data(data: Any) -> list[Any]:
    """A data part's value, as a client of each version gets it."""
    return [data, v03.data_out(data)]


def nearest(version: str) -> str:
    """The version that stands in for one that is not served."""
    if version.startswith("0"):
        return UNSTATED.version
    return CURRENT.version


def card_for(versions: Sequence[str], card: Json) -> Json:
    """A 1.0 card as one that the clients of all of `versions` can use."""
    for dialect in DIALECTS:
        card = dialect.card(card, versions)
    return card
