"""The one way in for a scenario: find it, read it, apply `extends` and check it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from mockagent.limits import Limits
from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import Json
from mockagent.scenario import catalogue, consistency
from mockagent.scenario.errors import Problem, ScenarioError, UnknownScenarioError, closest
from mockagent.scenario.reader import read_document
from mockagent.scenario.schema import Scenario
from mockagent.scenario.source import Source

Reference = str | os.PathLike[str] | Mapping[str, Any]

DEFAULT_SCENARIO = "emissar"
_NOT_INHERITED = ("name", "description", "tags", "expect")
_PREPENDED = ("rules", "faults")
_LONGEST_CHAIN = 32


class Loaded(NamedTuple):
    scenario: Scenario
    document: Json
    """The same as canonical JSON, with `extends` applied."""


class _Origin(NamedTuple):
    """Where a document came from, which decides what its references can reach."""

    folder: Path | None
    """What relative paths start from. None allows names only."""
    nearby: tuple[Path, ...] = ()
    """Searched for a name before the catalogue."""
    chain: tuple[Path, ...] = ()
    """The files that led here."""


class Loader:
    def __init__(self, folder: str | os.PathLike[str] | None = None, limits: Limits | None = None) -> None:
        if folder is not None and not Path(folder).is_dir():
            raise ScenarioError(f"{folder}: no such folder of scenarios")
        self.folders = (catalogue.BUILT_IN,) if folder is None else (Path(folder).absolute(), catalogue.BUILT_IN)
        self._limits = limits or Limits()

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
        return self.load_name(name.strip()) if isinstance(name, str) else self._finish(source, _Origin(None))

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
        return Source(str(path), content, self._limits), _Origin(folder, (folder,), (*chain, path.resolve()))

    def _load_file(self, path: Path) -> Loaded:
        return self._finish(*self._open(path, ()), name=path.stem)

    def _finish(self, source: Source, origin: _Origin, name: str = "scenario") -> Loaded:
        try:
            document = {"name": name} | read_document(self._flatten(source, origin))
            scenario = msgspec.convert(document, Scenario)
            consistency.check(scenario)
        except Problem as problem:
            raise source.error(problem) from None
        return Loaded(scenario, document)

    def _flatten(self, source: Source, origin: _Origin) -> Json:
        """The document merged over its ancestors."""
        try:
            document = read_document(source.tree, keep_nulls=True)
            reference = document.pop("extends", None)
            if reference is None:
                return document
            try:
                parent, parent_origin = self._open(self._find(reference, origin), origin.chain)
            except UnknownScenarioError as error:
                raise Problem(("extends",), str(error)) from None
            chain = parent_origin.chain
            if chain[-1] in origin.chain or len(chain) > _LONGEST_CHAIN:
                route = " -> ".join(path.name for path in chain)
                raise Problem(("extends",), f"forms a cycle or too long a chain: {route}. Remove one link")
        except Problem as problem:
            raise source.error(problem) from None
        inherited = self._flatten(parent, parent_origin)
        merged = _merge({key: item for key, item in inherited.items() if key not in _NOT_INHERITED}, document)
        for key in _PREPENDED:
            if document.get(key) is not None and inherited.get(key):
                merged[key] = document[key] + inherited[key]
        return merged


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
