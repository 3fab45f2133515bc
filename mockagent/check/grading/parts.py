"""Holding data and file parts against the real ones."""

from typing import Any

from msgspec.structs import replace

from mockagent.check.difference import Difference
from mockagent.protocol import dialects
from mockagent.protocol.jsontext import dumps
from mockagent.protocol.model import Part


def difference(expected: list[Part], real: list[Part], with_names: bool) -> Difference | None:
    """Text parts are passed over."""
    if not with_names:
        expected = [replace(part, filename="") for part in expected]
        real = [replace(part, filename="") for part in real]
    wanted = _comparable(expected)
    got = _comparable(real)
    if len(wanted) == len(got) and all(map(_is_same_part, wanted, got)):
        return None
    # The parts that are right are written alike, so that the mark stands at the first that is wrong.
    alike = [one if _is_same_part(one, other) else other for one, other in zip(wanted, got, strict=False)]
    return Difference(dumps(wanted).decode(), dumps([*alike, *got[len(wanted) :]]).decode())


def _comparable(parts: list[Part]) -> list[Part]:
    """A file that came in chunks may be handed over whole, or chunk by chunk."""
    joined: list[Part] = []
    for part in parts:
        if part.text is not None:
            continue
        last = joined[-1] if joined else None
        if last and last.raw is not None and part.raw is not None and part.filename in ("", last.filename):
            joined[-1] = replace(last, raw=last.raw + part.raw)
        else:
            joined.append(replace(part, metadata=None))
    return joined


def _is_same_part(wanted: Part, got: Part) -> bool:
    if not wanted.is_file:
        return any(is_same_json(form, got.data) for form in dialects.forms_of_data(wanted.data))
    has_its_name = wanted.filename in ("", got.filename)
    has_its_type = wanted.media_type in ("", got.media_type)
    return wanted.raw == got.raw and wanted.url == got.url and has_its_name and has_its_type


def is_same_json(wanted: Any, got: Any) -> bool:
    """As JSON has it: 1 is 1.0, and is not true."""
    if isinstance(wanted, dict) and isinstance(got, dict):
        return wanted.keys() == got.keys() and all(is_same_json(wanted[key], got[key]) for key in wanted)
    if isinstance(wanted, list) and isinstance(got, list):
        return len(wanted) == len(got) and all(map(is_same_json, wanted, got))
    return isinstance(wanted, bool) == isinstance(got, bool) and bool(wanted == got)
