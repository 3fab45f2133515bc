"""Modules that load on first use, because a server's start is mostly imports."""

from importlib import import_module
from typing import Any


class LazyModule:
    """Stands in for a module. Unlike importlib's LazyLoader, it is safe between threads before Python 3.12."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        value = getattr(import_module(self._name), attribute)
        setattr(self, attribute, value)
        return value
