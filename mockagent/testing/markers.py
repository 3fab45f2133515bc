"""Which scenarios a test's `mockagent` and `mockagent_matrix` markers choose."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pytest

SCENARIOS = "mockagent"
MATRIX = "mockagent_matrix"
CHECK = "mockagent_check"


def of_parameters(test: pytest.Item, name: str) -> list[pytest.Mark]:
    """Those from `pytest.param(marks=...)`. They come too late to run the test once for each scenario."""
    parameters = getattr(test, "callspec", None)
    if parameters is None:
        return []
    return [marker for marker in parameters.marks if marker.name == name]


def options_of(test: pytest.Item) -> dict[str, Any]:
    """The keywords of the nearest marker, which are options of `MockAgent`."""
    for marker in [*of_parameters(test, SCENARIOS), *test.iter_markers(SCENARIOS)]:
        return {name: value for name, value in marker.kwargs.items() if name != "scenario"}
    return {}


def scenarios_of(test: pytest.Item) -> list[Any]:
    scenarios = [beside(test.path, each) for each in _nearest_scenarios(test)]
    if not test.get_closest_marker(MATRIX):
        return scenarios
    combinations: list[Any] = []
    for base in scenarios or [{}]:
        combinations += _matrix(base)
    return combinations


def _nearest_scenarios(test: pytest.Item) -> list[Any]:
    """A parameter's win over its function's, those over its class's, and those over its module's."""
    levels = [of_parameters(test, SCENARIOS)]
    levels += [node.own_markers for node in reversed(test.listchain())]
    for markers in levels:
        if scenarios := list(_scenarios_in(markers)):
            return scenarios
    return []


def _scenarios_in(markers: Iterable[pytest.Mark]) -> Iterator[Any]:
    for marker in markers:
        if marker.name != SCENARIOS:
            continue
        yield from marker.args
        if "scenario" in marker.kwargs:
            yield marker.kwargs["scenario"]


def beside(test_file: Path, scenario: Any) -> Any:
    """A relative path is looked for beside the test first, also one that a dict extends."""
    if isinstance(scenario, Mapping) and isinstance(scenario.get("extends"), str | Path):
        return {**scenario, "extends": str(beside(test_file, scenario["extends"]))}
    if isinstance(scenario, str | Path) and Path(scenario).suffix:
        path = test_file.parent / scenario
        if path.is_file():
            return path
    return scenario


def label(scenario: Any) -> str:
    if isinstance(scenario, Mapping):
        return str(scenario.get("name", "scenario"))
    if isinstance(scenario, Path):
        return scenario.stem
    return str(scenario)


def _matrix(base: Any) -> Iterator[dict[str, Any]]:
    from mockagent.protocol.jsontext import merge_patch
    from mockagent.protocol.operations import CAPABILITIES

    document: dict[str, Any] = {"extends": str(base)}
    if isinstance(base, Mapping):
        document = dict(base)
    for values in itertools.product((False, True), repeat=len(CAPABILITIES)):
        flags = {capability.flag: value for capability, value in zip(CAPABILITIES, values, strict=True)}
        name = "+".join(flag for flag in flags if flags[flag]) or "none"
        if base:
            name = f"{label(base)}-{name}"
        card = merge_patch(document.get("card"), {"capabilities": flags})
        yield {"extendedCard": {}, **document, "name": name, "card": card}
