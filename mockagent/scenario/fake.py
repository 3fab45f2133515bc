"""The `fake` of templates: Faker's generators, drawing on one agent's own random source."""

import math
import random
import threading
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import Any

from mockagent.limits import MIB
from mockagent.scenario.errors import TemplateError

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
_LARGEST_OUTPUT = 2 * MIB
_USUAL_LENGTHS = {"texts": 150, "paragraphs": 100, "paragraph": 35, "sentences": 35}
"""Of one item, where a size counts more than words."""

_drawing: ContextVar[tuple[random.Random, Callable[[], None]]] = ContextVar("drawing")
_building = threading.Lock()


class _Lent(random.Random):
    """Building a Faker is slow, so all agents share one. It draws on the source of whichever is calling."""

    def random(self) -> float:
        source, check_time = _drawing.get()
        check_time()
        return source.random()

    def getrandbits(self, k: int, /) -> int:
        source, check_time = _drawing.get()
        check_time()
        return source.getrandbits(k)


@cache
def generators() -> dict[str, Any]:
    """The provider of each."""
    with _building:
        from faker import Factory

        faker = Factory.create()
    faker.random = _Lent()
    providers = {}
    for provider in reversed(faker.get_providers()):
        for name in dir(provider):
            if name.startswith("_") or name in _WITHHELD:
                continue
            if callable(getattr(type(provider), name, None)):
                providers[name] = provider
    return providers


def weight(value: Any, most: int) -> int:
    """About the length of its text. Counting stops past `most`."""
    total = 0
    pending = [value]
    while pending and total <= most:
        item = pending.pop()
        if isinstance(item, str):
            total += len(item)
        elif isinstance(item, list | tuple | dict):
            total += len(item)
            pending.extend(item)
            if isinstance(item, dict):
                pending.extend(item.values())
        else:
            total += 1
    return total


def _validate_size(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    given = list(args)
    given += [value for key, value in kwargs.items() if key not in _RANGE_ARGUMENTS]
    numbers = [max(abs(value), 1) for value in given if isinstance(value, int | float)]
    size: float = 1
    if name not in _RANGE_GENERATORS:
        size = math.prod(numbers)
    if size > _LARGEST_SIZE:
        raise TemplateError(f"fake.{name} was asked for more than {_LARGEST_SIZE} items")
    output = size * _longest_choice(given)
    if len(numbers) == 1:
        output *= _USUAL_LENGTHS.get(name, 1)
    if output > _LARGEST_OUTPUT:
        raise TemplateError(f"fake.{name} would produce more than a template's limit of 1 MiB. Ask for less")


def _longest_choice(arguments: list[Any]) -> int:
    """The weight of the heaviest item in any argument that is a collection."""
    choices: list[Any] = []
    for argument in arguments:
        if isinstance(argument, list | tuple | dict):
            choices.extend(argument)
    return max((weight(choice, MIB) for choice in choices), default=1)


class Fake:
    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._random: random.Random | None = None

    def generator(self, name: str, check_time: Callable[[], None]) -> Callable[..., Any]:
        if name not in generators():
            raise ValueError(f"fake.{name} is not offered")

        def generate(*args: Any, **kwargs: Any) -> Any:
            _validate_size(name, args, kwargs)
            if self._random is None:
                self._random = random.Random(self._seed)
            _drawing.set((self._random, check_time))
            provider = generators()[name]
            return getattr(provider, name)(*args, **kwargs)

        return generate
