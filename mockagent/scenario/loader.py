"""The one way in for a scenario: find it, read it, apply `extends` and check it."""

import functools
import logging
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from mockagent.errors import ScenarioError
from mockagent.limits import Limits
from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import Json, dumps
from mockagent.scenario import catalogue, consistency, values
from mockagent.scenario.errors import Problem, UnknownScenarioError, closest
from mockagent.scenario.reader import read_document
from mockagent.scenario.schema import Rule, Scenario, When
from mockagent.scenario.source import Source

Reference = str | os.PathLike[str] | Mapping[str, Any]

DEFAULT_SCENARIO = "emissar"
_NOT_INHERITED = ("name", "description", "tags", "expect", "exercises")
_PREPENDED = ("rules", "faults")
_LONGEST_CHAIN = 32
_MOST_SWITCHES = 64
_SMALL_FILE = 8192


class _Origin(NamedTuple):
    """Where a document came from, which decides what its references can reach."""

    folder: Path | None
    """What relative paths start from. None allows names only."""
    nearby: tuple[Path, ...] = ()
    """Searched for a name before the catalogue."""
    chain: tuple[Path, ...] = ()
    """The files that led here."""


class Loaded(NamedTuple):
    scenario: Scenario
    document: Json
    """The same as canonical JSON, with `extends` applied."""
    origin: _Origin
    warnings: tuple[str, ...] = ()

    @property
    def is_from_network(self) -> bool:
        return self.origin.folder is None


_Layer = tuple[Source, Json]
"""One document of an `extends` chain."""


_remembered = functools.lru_cache(maxsize=256)(Source)
"""Parsing is most of a fixture's start. A file is still read each time, so a change to it shows at once."""


def _read(source: Source) -> Json:
    if source.document is None:
        source.document = read_document(source.tree, keep_nulls=True)
    return source.document


class Loader:
    def __init__(self, folder: str | os.PathLike[str] | None = None, limits: Limits | None = None) -> None:
        if folder is not None and not Path(folder).is_dir():
            raise ScenarioError(f"{folder}: no such folder of scenarios")
        self.folders = (catalogue.BUILT_IN,) if folder is None else (Path(folder).absolute(), catalogue.BUILT_IN)
        self._limits = limits or Limits()

    def is_built_in(self, name: str) -> bool:
        return self._find(name, _Origin(None)).parent == catalogue.BUILT_IN

    def names(self) -> list[str]:
        return catalogue.names(self.folders)

    def summaries(self) -> list[Json]:
        """One line for each scenario. A broken file has an `error`, and hides no other."""
        summaries: list[Json] = []
        for name in self.names():
            try:
                found = self.load_name(name).scenario
                details = {"description": found.description.strip(), "tags": found.tags, "expect": found.expect}
            except ScenarioError as error:
                details = {"description": "", "tags": [], "expect": None, "error": str(error)}
            summaries.append({"name": name, **details})
        return summaries

    def load(self, reference: Reference) -> Loaded:
        """A name, a path or a dict from the program that runs the mock, which may read its own files."""
        loaded = self._load(reference)
        for warning in loaded.warnings:
            logging.getLogger("mockagent").warning("warning: %s", warning)
        return loaded

    def _load(self, reference: Reference) -> Loaded:
        origin = _Origin(Path())
        if isinstance(reference, Mapping):
            return self._finish(Source("scenario", reference, self._limits), origin)
        if isinstance(reference, str) and not catalogue.is_path(reference):
            if not Path(reference).is_file() or any(catalogue.find(reference, self.folders)):
                return self.load_name(reference)
        elif not isinstance(reference, str | os.PathLike):
            raise ScenarioError(f"a scenario is a name, a path or a dict, not a {type(reference).__name__}")
        return self._load_file(Path(reference))

    def load_name(self, name: str) -> Loaded:
        return self._load_file(self._find(name, _Origin(None)))

    def load_body(self, body: bytes) -> Loaded:
        """A name, `{"name": ...}` or a document from the network, which can read no file."""
        source = Source("request body", body, self._limits)
        tree = source.tree
        if tree is None:
            raise ScenarioError('the body is empty. Send a name, {"name": "full"} or a whole scenario')
        name = tree["name"] if isinstance(tree, dict) and list(tree) == ["name"] else tree
        if isinstance(name, str):
            return self.load_name(name.strip())
        with values.from_network():
            return self._finish(source, _Origin(None))

    def load_when(self, when: Mapping[str, Any]) -> When:
        """A matcher that a program gives."""
        return self._piece({"when": when}, "when", lambda rule: None).when or When()

    def load_rule(self, body: Mapping[str, Any], scenario: Scenario) -> Rule:
        """A rule that a program gives, for an agent that runs `scenario`."""
        return self._piece(body, "answer", lambda rule: consistency.check(replace(scenario, rules=[rule])))

    def _piece(self, rule: Mapping[str, Any], label: str, check: Callable[[Rule], None]) -> Rule:
        source = Source(label, {"rules": [rule]}, self._limits)
        try:
            read = msgspec.convert(read_document(source.tree)["rules"][0], Rule)
            check(read)
        except Problem as problem:
            raise source.error(Problem(problem.place[3 if label == "when" else 2 :], str(problem))) from None
        return read

    def load_switch(self, target: str | Json, holder: Loaded) -> Loaded:
        """What a `switch` fault names. It can reach no more than the scenario that holds it."""
        return self._load_target(target, holder, set())

    def _load_target(self, target: str | Json, holder: Loaded, checked: set[bytes]) -> Loaded:
        origin = holder.origin._replace(chain=())
        if isinstance(target, dict):
            return self._finish(Source("inline scenario", target, self._limits), origin, holder.scenario.name, checked)
        path = self._find(target, origin)
        return self._finish(*self._open(path, ()), path.stem, checked)

    def _find(self, reference: str, origin: _Origin) -> Path:
        if catalogue.is_path(reference):
            if origin.folder is None:
                raise UnknownScenarioError(
                    f"{quote(reference)} is a path, and a scenario sent over HTTP can read no file. "
                    "Give a scenario's name, or send the file's content"
                )
            return origin.folder / reference.replace("\\", "/")
        found = list(catalogue.find(reference, origin.nearby + self.folders))
        if not found:
            near = closest(reference, catalogue.names(origin.nearby + self.folders))
            hint = f'Did you mean "{near}"? ' if near else ""
            raise UnknownScenarioError(f"unknown scenario {quote(reference)}. {hint}`mockagent list` shows all.")
        # A file may extend the built-in scenario whose name it takes.
        return next((path for path in found if path.resolve() not in origin.chain[-1:]), found[0])

    def _open(self, path: Path, chain: tuple[Path, ...]) -> tuple[Source, _Origin]:
        try:
            with path.open("rb") as file:
                content = file.read(self._limits.scenario_bytes + 1)
        except (OSError, ValueError) as error:
            raise UnknownScenarioError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from None
        folder = path.parent
        source = (_remembered if len(content) <= _SMALL_FILE else Source)(str(path), content, self._limits)
        return source, _Origin(folder, (folder,), (*chain, path.resolve()))

    def _load_file(self, path: Path) -> Loaded:
        return self._finish(*self._open(path, ()), name=path.stem)

    def _finish(
        self, source: Source, origin: _Origin, name: str = "scenario", checked: set[bytes] | None = None
    ) -> Loaded:
        layers, origin = self._ancestry(source, origin)
        document = {"name": name} | read_document(functools.reduce(_inherit, [each for _, each in reversed(layers)]))
        loaded = Loaded(msgspec.convert(document, Scenario), document, origin)
        try:
            consistency.check(loaded.scenario)
            self._check_switches(loaded, set() if checked is None else checked)
        except Problem as problem:
            raise _blame(problem, layers) from None
        doubts = [_blame(problem, layers) for problem in consistency.doubts(loaded.scenario)]
        if source.tree is None:
            doubts.append(source.error(Problem((), "is empty, so the agent has every default")))
        return loaded._replace(warnings=tuple(map(str, doubts)))

    def _ancestry(self, source: Source, origin: _Origin) -> tuple[list[_Layer], _Origin]:
        """The document and its ancestors, nearest first, and its origin with their folders added."""
        layers: list[_Layer] = []
        own = origin
        while True:
            try:
                document = dict(_read(source))
                layers.append((source, document))
                if (reference := document.pop("extends", None)) is None:
                    return layers, own
                source, origin = self._open_parent(reference, origin)
            except Problem as problem:
                raise source.error(problem) from None
            own = own._replace(nearby=tuple(dict.fromkeys(own.nearby + origin.nearby)))

    def _open_parent(self, reference: str, origin: _Origin) -> tuple[Source, _Origin]:
        try:
            parent, found = self._open(self._find(reference, origin), origin.chain)
        except UnknownScenarioError as error:
            raise Problem(("extends",), str(error)) from None
        if found.chain[-1] in origin.chain or len(found.chain) > _LONGEST_CHAIN:
            route = " -> ".join(path.name for path in found.chain)
            raise Problem(("extends",), f"forms a cycle or too long a chain: {route}. Remove one link")
        return parent, found

    def _check_switches(self, loaded: Loaded, checked: set[bytes]) -> None:
        """Each target loads once, so that scenarios may switch to each other."""
        for index, fault in enumerate(loaded.scenario.faults):
            if fault.switch is not None and (key := dumps(fault.switch)) not in checked:
                checked.add(key)
                try:
                    if len(checked) > _MOST_SWITCHES:
                        raise ScenarioError(f"leads to more than {_MOST_SWITCHES} scenarios. Use fewer")
                    self._load_target(fault.switch, loaded, checked)
                except ScenarioError as error:
                    raise Problem(("faults", index, "switch"), str(error)) from None


def _blame(problem: Problem, layers: list[_Layer]) -> ScenarioError:
    """A problem of the merged document, placed in the file that wrote it."""
    key, *rest = problem.place
    for source, document in layers:
        own = document.get(str(key))
        if key in _PREPENDED and rest and isinstance(index := rest[0], int):
            if index < len(own or ()):
                return source.error(Problem((key, *rest), str(problem)))
            rest[0] = index - len(own or ())
        elif own is not None and (not rest or not isinstance(own, dict) or rest[0] in own):
            return source.error(problem)
    return layers[0][0].error(problem)


def _inherit(parent: Json, child: Json) -> Json:
    merged = _merge({key: item for key, item in parent.items() if key not in _NOT_INHERITED}, child)
    return merged | {
        key: child[key] + parent[key] for key in _PREPENDED if child.get(key) is not None and parent.get(key)
    }


def _merge(parent: Json, child: Json, is_patch: bool = False) -> Json:
    merged = dict(parent)
    for key, item in child.items():
        if item is None and key in merged and not is_patch:
            del merged[key]
        elif isinstance(item, dict) and isinstance(merged.get(key), dict):
            # Inside a merge patch, null is an instruction to keep.
            merged[key] = _merge(merged[key], item, is_patch or key == "patch")
        else:
            merged[key] = item
    return merged
