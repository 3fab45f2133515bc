"""The one way in for a scenario: find it, read it, apply `extends` and validate it."""

import functools
import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from mockagent.errors import ScenarioError
from mockagent.limits import Limits
from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import Json, dumps
from mockagent.scenario import catalogue, consistency, values
from mockagent.scenario.errors import Place, Problem, UnknownScenarioError, closest
from mockagent.scenario.reader import read_document
from mockagent.scenario.schema import Rule, Scenario, When
from mockagent.scenario.source import Source

Reference = str | os.PathLike[str] | Mapping[str, Any]

DEFAULT_SCENARIO = "emissar"
_FOR_THE_JOB = ("turns", "others", "together")
_FOR_THE_GRADE = ("expect", "exercises", "errorMentions", "section", "needs", "conduct", "answer")
_NOT_INHERITED = ("name", "description", "tags", *_FOR_THE_JOB, *_FOR_THE_GRADE)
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

    @property
    def subject(self) -> str:
        """The folder of a built-in scenario. It is empty for any other."""
        files = self.origin.chain
        return (files and catalogue.subject_of(files[0])) or ""

    @property
    def references(self) -> dict[Place, str | Json]:
        """The scenarios that its faults switch to, and that its other users talk to."""
        found: dict[Place, str | Json] = {}
        for index, fault in enumerate(self.scenario.faults):
            if fault.switch is not None:
                found["faults", index, "switch"] = fault.switch
        for index, other in enumerate(self.scenario.others):
            if other.agent is not None:
                found["others", index, "agent"] = other.agent
        return found


_Layer = tuple[Source, Json]
"""One document of an `extends` chain."""


_remembered = functools.lru_cache(maxsize=1024)(Source)
"""Parsing is most of a fixture's start. A file is still read each time, so a change to it shows at once.

It holds the whole catalogue, which a check goes through twice.
"""


def _read(source: Source) -> Json:
    if source.document is None:
        source.document = read_document(source.tree, keep_nulls=True)
    return source.document


class Loader:
    def __init__(self, folder: str | os.PathLike[str] | None = None, limits: Limits | None = None) -> None:
        if folder is not None and not Path(folder).is_dir():
            raise ScenarioError(f"{folder}: no such folder of scenarios")
        self.folders: tuple[Path, ...] = (catalogue.BUILT_IN,)
        if folder is not None:
            self.folders = (Path(folder).absolute(), catalogue.BUILT_IN)
        self._limits = limits or Limits()

    def _subject_of(self, name: str) -> str | None:
        return catalogue.subject_of(self._find(name, _Origin(None)))

    def names(self) -> list[str]:
        return catalogue.names(self.folders)

    def labels_of(self, name: str) -> list[str]:
        """The names by which `--tag` finds a scenario. None is inherited, so this need not load it."""
        path = self._find(name, _Origin(None))
        source, _ = self._open(path, chain=())
        try:
            document = _read(source)
        except Problem as problem:
            raise source.error(problem) from None
        labels = [*(document.get("tags") or ()), catalogue.subject_of(path), *(document.get("needs") or ())]
        return [label for label in labels if label]

    def summaries(self) -> list[Json]:
        """One line for each scenario. A broken file has an `error`, and hides no other."""
        summaries: list[Json] = []
        for name in self.names():
            try:
                scenario = self.load_name(name).scenario
                details = {
                    "description": scenario.description.strip(),
                    "tags": scenario.tags,
                    "expect": scenario.expect,
                    "needs": scenario.needs,
                }
            except ScenarioError as error:
                details = {"description": "", "tags": [], "expect": None, "needs": [], "error": str(error)}
            summaries.append({"name": name, "subject": self._subject_of(name), **details})
        return summaries

    def load(self, reference: Reference | Loaded) -> Loaded:
        """A name, a path or a dict from the program that runs the mock, which may read its own files."""
        if isinstance(reference, Loaded):
            return reference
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
        name = tree
        if isinstance(tree, dict) and list(tree) == ["name"]:
            name = tree["name"]
        if isinstance(name, str):
            return self.load_name(name.strip())
        with values.from_network():
            return self._finish(source, _Origin(None))

    def load_text(self, text: str) -> Loaded:
        """A whole scenario that this program has written."""
        return self._finish(Source("scenario", text.encode(), self._limits), _Origin(Path()))

    def load_when(self, when: Mapping[str, Any]) -> When:
        """A matcher that a program gives."""
        rule = self._read_rule({"when": when}, "when", ("rules", 0, "when"))
        return rule.when or When()

    def load_rule(self, body: Mapping[str, Any], scenario: Scenario) -> Rule:
        """A rule that a program gives, for an agent that runs `scenario`."""
        return self._read_rule(body, "answer", ("rules", 0), scenario)

    def _read_rule(self, body: Mapping[str, Any], label: str, root: Place, scenario: Scenario | None = None) -> Rule:
        """Errors leave out `root`, which the program did not write. With a scenario, the rule must fit it."""
        source = Source(label, {"rules": [body]}, self._limits)
        try:
            document = read_document(source.tree)
            rule = msgspec.convert(document["rules"][0], Rule)
            if scenario is not None:
                consistency.validate(replace(scenario, rules=[rule]))
        except Problem as problem:
            place = problem.place[len(root) :]
            raise source.error(Problem(place, str(problem))) from None
        return rule

    def load_switch(self, target: str | Json, referrer: Loaded) -> Loaded:
        """What a `switch` fault names. It can reach no more than the scenario that holds it."""
        return self._load_target(target, referrer, set())

    def _load_target(self, target: str | Json, referrer: Loaded, validated: set[bytes]) -> Loaded:
        origin = referrer.origin._replace(chain=())
        if isinstance(target, dict):
            source = Source("inline scenario", target, self._limits)
            return self._finish(source, origin, referrer.scenario.name, validated)
        return self._load_file(self._find(target, origin), validated)

    def _find(self, reference: str, origin: _Origin) -> Path:
        if catalogue.is_path(reference):
            if origin.folder is None:
                raise UnknownScenarioError(
                    f"{quote(reference)} is a path, and a scenario sent over HTTP can read no file. "
                    "Give a scenario's name, or send the file's content"
                )
            return origin.folder / reference.replace("\\", "/")
        folders = dict.fromkeys(origin.nearby + self.folders)
        paths = list(catalogue.find(reference, folders))
        if not paths:
            hint = ""
            if near := closest(reference, catalogue.names(folders)):
                hint = f'Did you mean "{near}"? '
            raise UnknownScenarioError(f"unknown scenario {quote(reference)}. {hint}`mockagent list` shows all.")
        nearest, *farther = paths
        # A file may extend the built-in scenario whose name it takes.
        if farther and origin.chain and nearest.resolve() == origin.chain[-1]:
            return next((path for path in farther if path.resolve() != origin.chain[-1]), nearest)
        return nearest

    def _open(self, path: Path, chain: tuple[Path, ...]) -> tuple[Source, _Origin]:
        try:
            with path.open("rb") as file:
                content = file.read(self._limits.scenario_bytes + 1)
        except (OSError, ValueError) as error:
            raise UnknownScenarioError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from None
        if len(content) <= _SMALL_FILE:
            source = _remembered(str(path), content, self._limits)
        else:
            source = Source(str(path), content, self._limits)
        origin = _Origin(path.parent, nearby=(catalogue.folder_of(path),), chain=(*chain, path.resolve()))
        return source, origin

    def _load_file(self, path: Path, validated: set[bytes] | None = None) -> Loaded:
        source, origin = self._open(path, chain=())
        return self._finish(source, origin, path.stem, validated)

    def _finish(
        self,
        source: Source,
        origin: _Origin,
        name: str = "scenario",
        validated: set[bytes] | None = None,
    ) -> Loaded:
        """`validated` holds the targets of `switch` faults that this load has already met."""
        if validated is None:
            validated = set()
        layers, origin = self._ancestry(source, origin)
        oldest_first = [document for _, document in reversed(layers)]
        merged = functools.reduce(_inherit, oldest_first)
        document = {"name": name} | read_document(merged)
        loaded = Loaded(msgspec.convert(document, Scenario), document, origin)
        try:
            consistency.validate(loaded.scenario)
            self._validate_room_for_tasks(loaded)
            self._validate_switches(loaded, validated)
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
                reference = document.pop("extends", None)
                if reference is None:
                    return layers, own
                source, origin = self._open_parent(reference, origin)
            except Problem as problem:
                raise source.error(problem) from None
            nearby = dict.fromkeys(own.nearby + origin.nearby)
            own = own._replace(nearby=tuple(nearby))

    def _open_parent(self, reference: str, origin: _Origin) -> tuple[Source, _Origin]:
        try:
            parent, parent_origin = self._open(self._find(reference, origin), origin.chain)
        except UnknownScenarioError as error:
            raise Problem(("extends",), str(error)) from None
        chain = parent_origin.chain
        if chain[-1] in origin.chain or len(chain) > _LONGEST_CHAIN:
            route = " -> ".join(path.name for path in chain)
            raise Problem(("extends",), f"forms a cycle or too long a chain: {route}. Remove one link")
        return parent, parent_origin

    def _validate_room_for_tasks(self, loaded: Loaded) -> None:
        tasks = loaded.document.get("tasks") or []
        if len(tasks) > self._limits.tasks:
            problem = f"has {len(tasks)} tasks, and an agent keeps {self._limits.tasks}. Raise the limit tasks"
            raise Problem(("tasks",), problem)
        if tasks and len(dumps(tasks)) > self._limits.task_bytes:
            raise Problem(("tasks",), "has more than an agent keeps. Raise the limit task-bytes")

    def _validate_switches(self, loaded: Loaded, validated: set[bytes]) -> None:
        """Each target loads once, so that scenarios may switch to each other."""
        for place, target in loaded.references.items():
            key = dumps(target)
            if key in validated:
                continue
            validated.add(key)
            if len(validated) > _MOST_SWITCHES:
                raise Problem(place, f"leads to more than {_MOST_SWITCHES} scenarios. Use fewer")
            try:
                self._load_target(target, loaded, validated)
            except ScenarioError as error:
                raise Problem(place, str(error)) from None


def _blame(problem: Problem, layers: list[_Layer]) -> ScenarioError:
    """A problem of the merged document, placed in the file that wrote it."""
    key, *rest = problem.place
    for source, document in layers:
        written = document.get(str(key))
        if key in _PREPENDED and rest and isinstance(rest[0], int):
            count = len(written or ())
            if rest[0] < count:
                return source.error(Problem((key, *rest), str(problem)))
            rest[0] -= count
        elif _holds(written, rest):
            return source.error(problem)
    nearest_source, _ = layers[0]
    return nearest_source.error(problem)


def _holds(written: Any, steps: list[str | int]) -> bool:
    """Whether one file's value for a key has the place that `steps` lead to, going by the first of them."""
    if steps and isinstance(written, dict):
        return steps[0] in written
    return written is not None


def _inherit(parent: Json, child: Json) -> Json:
    inherited = {key: item for key, item in parent.items() if key not in _NOT_INHERITED}
    merged = _merge(inherited, child)
    for key in _PREPENDED:
        if child.get(key) is not None and parent.get(key):
            merged[key] = child[key] + parent[key]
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
