"""The `fake` of templates: Faker's generators, drawing on one agent's own random source."""

import math
import random
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

# These build archives and images, or call other generators by name with sizes that cannot be checked.
_WITHHELD = {
    *("binary", "csv", "dsv", "enum", "fixed_width", "image", "json", "json_bytes", "psv", "pydict"),
    *("pyiterable", "pylist", "pyobject", "pyset", "pystr_format", "pystruct", "pytuple", "tar"),
    *("time_series", "tsv", "xml", "zip"),
}
# Arguments are sizes, except for these generators and names, where they are the range of a value.
_RANGE_GENERATORS = {"random_int", "pyint", "randomize_nb_elements"}
_RANGE_ARGUMENTS = {"min_value", "max_value", "start_datetime", "end_datetime", "start_date", "end_date"}
_LARGEST_SIZE = 100_000

# Building a Faker is slow, so all agents share one and lend it their random source for each call.
_lock = threading.Lock()


@cache
def _faker() -> Any:
    from faker import Factory

    return Factory.create()


@cache
def generators() -> frozenset[str]:
    with _lock:
        offered = {
            name
            for provider in _faker().get_providers()
            for name in dir(provider)
            if not name.startswith("_") and callable(getattr(type(provider), name, None))
        }
    return frozenset(offered - _WITHHELD)


class Fake:
    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._random: random.Random | None = None

    def generator(self, name: str) -> Callable[..., Any]:
        if name not in generators():
            raise ValueError(f"fake.{name} is not offered")

        def generate(*args: Any, **kwargs: Any) -> Any:
            given = [*args, *(value for key, value in kwargs.items() if key not in _RANGE_ARGUMENTS)]
            size = math.prod(max(abs(value), 1) for value in given if isinstance(value, int | float))
            if size > _LARGEST_SIZE and name not in _RANGE_GENERATORS:
                raise ValueError(f"fake.{name} was asked for more than {_LARGEST_SIZE} items")
            with _lock:
                self._random = self._random or random.Random(self._seed)
                _faker().random = self._random
                return getattr(_faker(), name)(*args, **kwargs)

        return generate
