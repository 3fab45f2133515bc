"""Protocol versions. This package owns every difference between them.

The agent speaks only 1.0. A dialect is one version on some bindings: it turns a request into its 1.0 form, and a
result back. Code outside this package asks a dialect what it does, and never which version it is. A new version
is a subclass of `Dialect`, and an item in `DIALECTS`.
"""

from collections.abc import Sequence

from mockagent.protocol import wire
from mockagent.protocol.dialects import v03, v03_rest, v1
from mockagent.protocol.dialects.v1 import Dialect as Dialect
from mockagent.protocol.jsontext import Json

DIALECTS: tuple[Dialect, ...] = (v1.V1, v03.JSONRPC, v03_rest.REST)
CURRENT: Dialect = v1.V1
UNSTATED: Dialect = v03.JSONRPC
"""That of a request which states no version (section 3.6.2)."""

BY_VERSION = {each.version: next(first for first in DIALECTS if first.version == each.version) for each in DIALECTS}
BY_METHOD = {method: each for each in reversed(DIALECTS) for method in each.methods}
BY_REST_PREFIX = {each.rest_prefix: each for each in DIALECTS if each.rest_prefix}
SPOKEN_OVER = {name: [each.version for each in DIALECTS if name in each.bindings] for name in wire.BINDINGS}


def nearest(version: str) -> str:
    """The version that stands in for one that is not served."""
    return (UNSTATED if version.startswith("0") else CURRENT).version


def card_for(versions: Sequence[str], card: Json) -> Json:
    """A 1.0 card as one that the clients of all of `versions` can use."""
    for dialect in DIALECTS:
        card = dialect.card(card, versions)
    return card
