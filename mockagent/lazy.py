"""Modules that load on first use, because a server's start is mostly imports."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any


class LazyModule:
    """Stands in for a module. Unlike importlib's LazyLoader, it is safe between threads before Python 3.12."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        value = getattr(import_module(self._name), attribute)
        setattr(self, attribute, value)
        return value


@contextmanager
def postponed(functions_by_module: Mapping[str, tuple[str, ...]]) -> Iterator[None]:
    """Inside the block, importing one of these functions gives one that loads its module when it is called.

    Asking such a module for any other name loads it at once, so a library that changes is only slower.
    """
    stand_ins = {name: ModuleType(name) for name in functions_by_module if name not in sys.modules}

    def withdraw(name: str) -> None:
        if sys.modules.get(name) is stand_ins[name]:
            del sys.modules[name]

    def real(name: str, attribute: str) -> Any:
        if attribute.startswith("__"):  # the import system's own questions
            raise AttributeError(attribute)
        withdraw(name)
        return getattr(import_module(name), attribute)

    def call(name: str, function: str, /, *args: Any, **kwargs: Any) -> Any:
        return real(name, function)(*args, **kwargs)

    for name, stand_in in stand_ins.items():
        vars(stand_in).update({each: partial(call, name, each) for each in functions_by_module[name]})
        vars(stand_in)["__getattr__"] = partial(real, name)
    sys.modules.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            withdraw(name)
