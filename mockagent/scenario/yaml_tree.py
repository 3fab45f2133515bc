"""YAML text as a tree, built from the parser's events.

PyYAML's own constructors lose what a scenario needs: they turn `NO` into False, let a duplicate
key win in silence, expand aliases without bound and recurse as deep as the document goes.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import yaml

from mockagent.limits import Limits
from mockagent.protocol.jsontext import fold
from mockagent.scenario.errors import Place

Lines = dict[Place, int]
Tags = Mapping[str, Callable[[str], Any]]
"""How to read a scalar with a tag beyond those of JSON's types."""

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TAG = "tag:yaml.org,2002:"
_NULLS = ("", "~", "null", "Null", "NULL")
_QUOTE_TEMPLATE = 'a value that starts with {{ needs quotes, as in "{{ input.text }}"'
_HINTS = [
    (r"(^|[:,\[-])\s*\*[/.\w]*/", 'a value that starts with * needs quotes, as in "*/*"'),
    (r"^[^\"'#]*\{\{", 'a value with {{ needs quotes, as in "{{ input.text }}"'),
    (r"^ *\t", "indent with spaces, because YAML allows no tab there"),
    (r"^ *\u00a0|^[^\"'#:]*:\u00a0", "use ordinary spaces: this line has a no-break space"),
    (r"^\s*```", "remove the Markdown fence around the scenario"),
    (r"^\s*(//|/\*)", "a comment starts with #, and JSON has none"),
    (r'"[^"]*\\[^"\\nt]', "put text with a backslash in single quotes"),
    (r"^[^\"'#]*: [^\"'#{]*: ", 'put text that contains ": " in quotes'),
]


class Plain(str):
    """A scalar written without quotes."""


class YamlError(Exception):
    def __init__(self, line: int | None, message: str) -> None:
        super().__init__(message)
        self.line = line


def read_yaml(text: str, limits: Limits, tags: Tags | None = None) -> tuple[Any, Lines]:
    builder = _Builder(yaml.parse(text, _LOADER), limits, tags or {})
    try:
        return builder.document(), builder.lines
    except yaml.MarkedYAMLError as error:
        raise _explain(error, text) from None
    except yaml.reader.ReaderError as error:
        bad = re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", text)
        line = text.count("\n", 0, bad.start()) + 1 if bad else None
        raise YamlError(line, f"{error.reason}. Remove the character, or escape it in quotes") from None


def _explain(error: yaml.MarkedYAMLError, text: str) -> YamlError:
    rows = text.split("\n")
    numbers = [min(mark.line, len(rows) - 1) for mark in (error.problem_mark, error.context_mark) if mark]
    # The parser often notices a fault only on the line after it.
    for number in numbers + [number - 1 for number in numbers if number]:
        for pattern, hint in _HINTS:
            if re.search(pattern, rows[number][:1000]):
                return YamlError(number + 1, f"not valid YAML: {hint}")
    context = f" ({error.context} from line {numbers[-1] + 1})" if error.context and numbers else ""
    message = f"not valid YAML: {error.problem}{context}. Check the indentation, brackets and quotes"
    return YamlError(numbers[0] + 1 if numbers else None, message)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


class _Builder:
    def __init__(self, events: Iterator[Any], limits: Limits, tags: Tags) -> None:
        self._tags = tags
        self.lines: Lines = {}
        self._events = events
        self._limits = limits
        self._size = 0
        self._deepest = 0
        self._anchors: dict[str, tuple[Any, int, int]] = {}

    def document(self) -> Any:
        tree = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), ())
                if tree is not None and node is not None:
                    raise YamlError(_line(event), "a second YAML document starts here. Keep one to a file")
                tree = node if tree is None else tree
        return tree

    def _node(self, event: Any, place: Place) -> Any:
        self.lines.setdefault(place, _line(event))
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                message = f"no anchor &{event.anchor} ends above. If this is text, put it in quotes"
                raise YamlError(_line(event), message)
            node, size, height = self._anchors[event.anchor]
            self._grow(event, size, len(place) + height)
            return node
        size_before, deepest_before, self._deepest = self._size, self._deepest, 0
        self._grow(event, len(getattr(event, "value", "")) + 1, len(place))
        tag = (event.tag or "").removeprefix(_TAG)
        if tag in self._tags and isinstance(event, yaml.ScalarEvent):
            node = self._tags[tag](event.value)
        elif tag not in ("", "!", "str", "int", "float", "bool", "null", "map", "seq"):
            raise YamlError(_line(event), f"the tag {tag} is not supported. If this is text, put it in quotes")
        elif isinstance(event, yaml.ScalarEvent):
            is_text = tag in ("!", "str") or (event.style and not tag)
            node = event.value if is_text else None if event.value in _NULLS else Plain(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                node.append(self._node(item, (*place, len(node))))
        else:
            node = self._mapping(place)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._size - size_before, self._deepest - len(place))
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _mapping(self, place: Place) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if isinstance(event, yaml.MappingStartEvent):
                raise YamlError(_line(event), _QUOTE_TEMPLATE)
            key = self._node(event, place) if not isinstance(event, yaml.SequenceStartEvent) else []
            key = event.value if isinstance(event, yaml.ScalarEvent) else key
            if not isinstance(key, str):
                raise YamlError(_line(event), "a key must be text")
            if key in own:
                raise YamlError(_line(event), f'duplicate key "{key}". Keep one, or merge the two')
            if key.startswith("\u00a0") and not getattr(event, "style", None):
                raise YamlError(_line(event), "indent with ordinary spaces: this line has a no-break space")
            inner = (*place, fold(key))
            self.lines[inner] = _line(event)
            value = self._node(next(self._events), inner)
            if key != "<<" or getattr(event, "style", None):
                own[str(key)] = value
                continue
            for parent in value if isinstance(value, list) else [value]:
                if not isinstance(parent, dict):
                    raise YamlError(_line(event), "<< takes a mapping, or a list of mappings")
                merged = {**parent, **merged}
        return {**merged, **own}

    def _grow(self, event: Any, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > self._limits.json_depth:
            raise YamlError(_line(event), f"nests deeper than {self._limits.json_depth} levels (limit json-depth)")
        if self._size > self._limits.scenario_bytes:
            message = f"larger than {self._limits.scenario_bytes} bytes with its aliases expanded"
            raise YamlError(_line(event), f"{message} (limit scenario-bytes)")
