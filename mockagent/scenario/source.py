"""A scenario's bytes as a tree of dicts, lists and scalars, and the line that each came from.

No scalar gets a type here. An unquoted one is kept as `Plain`, and the reader decides by what the
schema expects there, so that `1.10` can stay text and `no` can be a flag.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

from mockagent.errors import ScenarioError
from mockagent.limits import Limits
from mockagent.protocol.jsontext import fold, nests_deeper
from mockagent.scenario.errors import Place, Problem
from mockagent.scenario.yaml_tree import Lines, Plain, YamlError, read_yaml

_NO_COMMENTS = "not valid JSON: it allows no comments. Remove this one"


class Source:
    def __init__(self, label: str, content: bytes | Mapping[str, Any], limits: Limits) -> None:
        self.label = label
        self.document: dict[str, Any] | None = None
        """The tree as the reader has read it. It is never changed."""
        self._limits = limits
        self._lines: Lines = {}
        self._json = ""
        if isinstance(content, bytes):
            self.text = self._decode(content)
            self.tree = self._parse(self.text)
        else:
            self._room = limits.scenario_bytes
            self.tree = self._copy(content, ())

    @property
    def is_json(self) -> bool:
        return bool(self._json)

    def error(self, problem: Problem) -> ScenarioError:
        place = problem.place
        if problem.key is not None:
            place = (*place, problem.key)
        return self._error(self._line_of(place), problem.describe())

    def _error(self, line: int | None, message: str) -> ScenarioError:
        printable = message.encode(errors="backslashreplace").decode()
        if line:
            return ScenarioError(f"{self.label}:{line}: {printable}")
        return ScenarioError(f"{self.label}: {printable}")

    def _too_big(self) -> ScenarioError:
        limit = self._limits.scenario_bytes
        return self._error(None, f"larger than {limit} bytes. Shorten it, or raise the limit scenario-bytes")

    def _decode(self, content: bytes) -> str:
        if len(content) > self._limits.scenario_bytes:
            raise self._too_big()
        try:
            text = content.decode(json.detect_encoding(content))
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            message = f"byte 0x{error.object[error.start]:02x} is not valid here. Save the file as UTF-8"
            raise self._error(line, message) from None
        # Old Windows tools end a file with Ctrl-Z, and joining files can double the mark.
        text = text.lstrip("\ufeff").rstrip("\x1a")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def _parse(self, text: str) -> Any:
        json_error = None
        looks_like_json = text.lstrip().startswith(("{", "[", '"'))
        if looks_like_json and not nests_deeper(text.encode(), self._limits.json_depth):
            try:
                tree = json.loads(
                    text,
                    object_pairs_hook=_unique,
                    parse_int=Plain,
                    parse_float=Plain,
                    parse_constant=Plain,
                )
            except json.JSONDecodeError as error:
                json_error = error
            except KeyError:
                text = _as_yaml(text)  # a duplicate key, which the YAML reader reports with its line
            else:
                self._json = text
                return tree
        try:
            tree, self._lines = read_yaml(text, self._limits)
        except YamlError as error:
            raise self._syntax_error(text, error, json_error) from None
        return tree

    def _syntax_error(self, text: str, yaml_error: YamlError, json_error: json.JSONDecodeError | None) -> ScenarioError:
        """In the terms of the language that the author seems to have meant."""
        if json_error is None:
            if line := _line_of_json_comment(text):
                return self._error(line, _NO_COMMENTS)
        elif re.match(r'\s*\{\s*["/#]', text):
            if text.startswith(("/", "#"), json_error.pos):
                return self._error(json_error.lineno, _NO_COMMENTS)
            return self._error(json_error.lineno, f"not valid JSON: {json_error.msg}")
        return self._error(yaml_error.line, str(yaml_error))

    def _copy(self, value: Any, place: Place) -> Any:
        """A Python value as JSON types, within the limits."""
        self._room -= 1
        if isinstance(value, str):
            self._room -= len(value)
        if self._room < 0:
            raise self._too_big()
        if len(place) > self._limits.json_depth:
            raise self._error(None, f"nests deeper than {self._limits.json_depth} levels (limit json-depth)")
        if isinstance(value, Mapping):
            return {str(key): self._copy(item, (*place, str(key))) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._copy(item, (*place, index)) for index, item in enumerate(value)]
        if value is None or isinstance(value, bool | str):
            return value
        if isinstance(value, int | float):
            return Plain(value)
        raise self.error(Problem(place, f"a {type(value).__name__} is no JSON value. Write it as text"))

    def _line_of(self, place: Place) -> int | None:
        if self._json and not self._lines:
            try:
                _, self._lines = read_yaml(_as_yaml(self._json), self._limits)
            except YamlError:
                return None
        folded = tuple(step if isinstance(step, int) else fold(step) for step in place)
        for length in range(len(folded), -1, -1):
            prefix = folded[:length]
            if prefix in self._lines:
                return self._lines[prefix]
        return None


def _line_of_json_comment(text: str) -> int | None:
    """That of the first comment, if the text without its comments starts like a JSON object."""
    comment = re.search(r"(?m)^[ \t]*(//|/\*|#)", text)
    if comment is None:
        return None
    without_comments = re.sub(r"(?m)^[ \t]*(//|#|/?\*).*", "", text)
    if not re.match(r'\s*\{\s*"', without_comments):
        return None
    return text.count("\n", 0, comment.start()) + 1


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise KeyError
    return mapping


def _as_yaml(json_text: str) -> str:
    """JSON that YAML can read for its line numbers: no tabs, and no escaped surrogates."""
    return re.sub(r"\\u(?=[dD][89a-fA-F])", "_u", json_text).replace("\t", " ")
