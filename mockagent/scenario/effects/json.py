"""`json`: the same result, written as another server's serializer would write it."""

import json
import re
from typing import Annotated, Any, Literal

from msgspec import Raw, to_builtins

from mockagent.protocol import spellings
from mockagent.protocol.jsontext import dumps, loads
from mockagent.protocol.wire import Can
from mockagent.scenario.effects import AffectedRequest, Effect, Misleads, Target
from mockagent.scenario.keys import Choices, doc

Style = Literal[
    "nulls",
    "defaults",
    "unknown-fields",
    "url-safe-bytes",
    "enum-numbers",
    "reversed",
    "proto-names",
    "escaped",
    "indented",
]
_OF_OBJECTS: dict[str, spellings.Respell] = {
    "nulls": spellings.with_nulls,
    "defaults": spellings.with_defaults,
    "unknown-fields": spellings.with_unknown_field,
    "url-safe-bytes": spellings.with_url_safe_bytes,
    "enum-numbers": spellings.with_enum_numbers,
    "reversed": spellings.with_keys_reversed,
    "proto-names": spellings.with_proto_names,
}
_AGAINST_A2A = {"enum-numbers", "proto-names"}
"""ProtoJSON has them, but section 5.5 rules them out."""


class JsonEffect(Effect[list[Style]]):
    def __init__(self, due: list[list[Style]], request: AffectedRequest) -> None:
        super().__init__(due, request)
        self._styles: set[str] = set().union(*due)
        if self._styles & _AGAINST_A2A:
            self.misleads = Misleads.ALTERED

    @staticmethod
    def can_act(settings: list[Style], target: Target) -> bool:
        return Can.JSON in target.can

    def result(self, result: Any) -> Any:
        result = to_builtins(result)
        for style, respell in _OF_OBJECTS.items():
            if style in self._styles:
                result = spellings.respelt(result, respell)
        return Raw(self._text_of(result))

    def envelope(self, envelope: bytes) -> bytes:
        fields = loads(envelope)
        if "reversed" in self._styles:
            fields = dict(reversed(fields.items()))
        return self._text_of(fields)

    def _text_of(self, value: Any) -> bytes:
        escapes = "escaped" in self._styles
        if "indented" not in self._styles and not escapes:
            return dumps(value)
        is_plain_reply = not self.request.target.streams  # an event's data must stay on its line
        indent = 2 if "indented" in self._styles and is_plain_reply else None
        text = json.dumps(value, ensure_ascii=escapes, indent=indent)
        if escapes:  # as Go and Gson do for HTML, and PHP for the slash
            text = re.sub("[<>&='/]", _escape, text)
        return text.encode()


def _escape(character: re.Match[str]) -> str:
    if character[0] == "/":
        return "\\/"
    return f"\\u{ord(character[0]):04x}"


JsonKey = Annotated[list[Style], JsonEffect, Choices, doc("Other spellings of the same JSON.")]
