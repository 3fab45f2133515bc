"""YAML text as a tree, built from the parser's events.

PyYAML's own constructors lose what a scenario needs: they turn `NO` into False, let a duplicate
key win in silence, expand aliases without bound and recurse as deep as the document goes.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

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
    (r"^\s*```", "remove the Markdown fence around it"),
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
        line = None
        if bad:
            line = text.count("\n", 0, bad.start()) + 1
        raise YamlError(line, f"{error.reason}. Remove the character, or escape it in quotes") from None


def _explain(error: yaml.MarkedYAMLError, text: str) -> YamlError:
    rows = text.split("\n")
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    marked_rows = [min(mark.line, len(rows) - 1) for mark in marks]
    # The parser often notices a fault only on the line after it.
    rows_before = [index - 1 for index in marked_rows if index > 0]
    for index in marked_rows + rows_before:
        for pattern, hint in _HINTS:
            if re.search(pattern, rows[index][:1000]):
                return YamlError(index + 1, f"not valid YAML: {hint}")
    line = None
    context = ""
    if marked_rows:
        line = marked_rows[0] + 1
        if error.context:
            context = f" ({error.context} from line {marked_rows[-1] + 1})"
    return YamlError(line, f"not valid YAML: {error.problem}{context}. Check the indentation, brackets and quotes")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _scalar(event: Any, tag: str) -> Any:
    is_quoted = event.style and not tag
    if is_quoted or tag in ("!", "str"):
        return event.value
    if event.value in _NULLS:
        return None
    return Plain(event.value)


def _merge_sources(value: Any, line: int) -> list[dict[str, Any]]:
    """The mappings that a `<<` key names."""
    if isinstance(value, dict):
        return [value]
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return value
    raise YamlError(line, "<< takes a mapping, or a list of mappings")


class _Anchor(NamedTuple):
    node: Any
    size: int
    height: int


class _Builder:
    def __init__(self, events: Iterator[Any], limits: Limits, tags: Tags) -> None:
        self._tags = tags
        self.lines: Lines = {}
        self._events = events
        self._limits = limits
        self._size = 0
        self._deepest = 0
        self._anchors: dict[str, _Anchor] = {}

    def document(self) -> Any:
        tree = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), ())
                if tree is None:
                    tree = node
                elif node is not None:
                    raise YamlError(_line(event), "a second YAML document starts here. Keep one to a file")
        return tree

    def _node(self, event: Any, place: Place) -> Any:
        self.lines.setdefault(place, _line(event))
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, place)
        size_before = self._size
        deepest_before = self._deepest
        self._deepest = 0
        self._grow(event, len(getattr(event, "value", "")) + 1, len(place))
        tag = (event.tag or "").removeprefix(_TAG)
        if tag in self._tags and isinstance(event, yaml.ScalarEvent):
            node = self._tags[tag](event.value)
        elif tag not in ("", "!", "str", "int", "float", "bool", "null", "map", "seq"):
            raise YamlError(_line(event), f"the tag {tag} is not supported. If this is text, put it in quotes")
        elif isinstance(event, yaml.ScalarEvent):
            node = _scalar(event, tag)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                node.append(self._node(item, (*place, len(node))))
        else:
            node = self._mapping(place)
        if event.anchor:
            size = self._size - size_before
            height = self._deepest - len(place)
            self._anchors[event.anchor] = _Anchor(node, size, height)
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _alias(self, event: Any, place: Place) -> Any:
        anchor = self._anchors.get(event.anchor)
        if anchor is None:
            message = f"no anchor &{event.anchor} ends above. If this is text, put it in quotes"
            raise YamlError(_line(event), message)
        self._grow(event, anchor.size, len(place) + anchor.height)
        return anchor.node

    def _key(self, event: Any, place: Place) -> str:
        if isinstance(event, yaml.MappingStartEvent):
            raise YamlError(_line(event), _QUOTE_TEMPLATE)
        if isinstance(event, yaml.SequenceStartEvent):
            raise YamlError(_line(event), "a key must be text")
        key = self._node(event, place)
        if isinstance(event, yaml.ScalarEvent):
            key = event.value  # as it is written, even if it reads as null
        if not isinstance(key, str):
            raise YamlError(_line(event), "a key must be text")
        return key

    def _mapping(self, place: Place) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            line = _line(event)
            key = self._key(event, place)
            is_plain = not getattr(event, "style", None)
            if key in own:
                raise YamlError(line, f'duplicate key "{key}". Keep one, or merge the two')
            if is_plain and key.startswith("\u00a0"):
                raise YamlError(line, "indent with ordinary spaces: this line has a no-break space")
            inner = (*place, fold(key))
            self.lines[inner] = line
            value = self._node(next(self._events), inner)
            if is_plain and key == "<<":
                for parent in _merge_sources(value, line):
                    merged = parent | merged
            else:
                own[str(key)] = value
        return merged | own

    def _grow(self, event: Any, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > self._limits.json_depth:
            raise YamlError(_line(event), f"nests deeper than {self._limits.json_depth} levels (limit json-depth)")
        if self._size > self._limits.scenario_bytes:
            message = f"larger than {self._limits.scenario_bytes} bytes with its aliases expanded"
            raise YamlError(_line(event), f"{message} (limit scenario-bytes)")
