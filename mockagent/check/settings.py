"""What the user chose for a run, whether on the command line or in a marker."""

from typing import NamedTuple

DEFAULT_MESSAGE = "Hello from mockagent check"
DEFAULT_SECONDS = 30.0


class Settings(NamedTuple):
    suite: str
    is_loose: bool = False
    message: str = DEFAULT_MESSAGE
