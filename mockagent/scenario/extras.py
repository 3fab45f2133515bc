"""The optional dependencies, and what to say when one is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from mockagent.errors import ScenarioError


class MissingExtraError(ScenarioError):
    pass


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Wraps the imports of an extra."""
    try:
        yield
    except ImportError as error:
        install = f'In a clone of mockagent, run: pip install ".[{extra}]"'
        raise MissingExtraError(f"{feature} needs the extra a2a-mockagent[{extra}] ({error}). {install}") from None
