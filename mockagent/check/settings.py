"""What the user chose for a run, whether on the command line or in a marker."""

from typing import NamedTuple

from mockagent.server.options import DEFAULT_HOST

DEFAULT_MESSAGE = "Hello from mockagent check"
DEFAULT_SECONDS = 30.0


class Settings(NamedTuple):
    is_loose: bool = False
    message: str = DEFAULT_MESSAGE
    timeout: float = DEFAULT_SECONDS
    host: str = DEFAULT_HOST
    says_turns: bool = True
    """Whether the client is a driver or a `connect`, and so can hold a conversation."""
    required: frozenset[str] = frozenset()
    """The abilities of `--require`. Their probes run even if no grade needs them."""
    keeps_exchange: bool = True
    """Whether a result has its journal entries. Masking them is slow, so a run that shows none leaves them out."""
