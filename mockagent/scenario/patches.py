"""Patches on JSON: a mapping is a merge patch (RFC 7386), and a list is a JSON Patch (RFC 6902)."""

import copy
import re
from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import UNSET, UnsetType, field, to_builtins

from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import dumps, merge_patch
from mockagent.scenario import sandbox, templates
from mockagent.scenario import values as v
from mockagent.scenario.errors import Place, Problem
from mockagent.scenario.keys import Model, OrListOf, Patch


def _pointer(value: Any) -> str:
    written = v.text(value)
    if written and not written.startswith("/"):
        raise ValueError(f"{quote(written)} is no JSON Pointer. Start it with a slash, as in /status/state")
    if re.search("~(?![01])", written):
        raise ValueError("has a bare ~. In a JSON Pointer, write ~0 for ~ and ~1 for /")
    return written


Pointer = Annotated[str, v.ValueReader(_pointer, lambda: {"type": "string"})]


class PatchOperation(Model, omit_defaults=True):
    """One operation of a JSON Patch. One whose path is absent is passed over."""

    op: Literal["add", "remove", "replace", "move", "copy", "test"] | None = None
    path: Pointer | None = None
    value: v.TemplatedData | UnsetType = UNSET
    source: Pointer | None = field(default=None, name="from")


AnyPatch = Annotated[Patch | list[PatchOperation], OrListOf(PatchOperation)]


def validate(patch: AnyPatch | None, place: Place) -> None:
    if not isinstance(patch, list):
        return
    for index, operation in enumerate(patch):
        needed = ["op", "path"]
        if operation.op in ("add", "replace", "test"):
            needed.append("value")
        if operation.op in ("move", "copy"):
            needed.append("from")
        for key in needed:
            if key not in to_builtins(operation):
                raise Problem((*place, index), f'needs "{key}", as in {{op: replace, path: /id, value: null}}')


def apply(target: Any, patch: AnyPatch, scope: templates.Scope) -> Any:
    """The target is not changed."""
    if isinstance(patch, dict):
        return merge_patch(target, templates.render(patch, scope))
    return _apply_operations(target, patch, scope)


def _apply_operations(target: Any, operations: list[PatchOperation], scope: templates.Scope) -> Any:
    """A `test` that fails leaves the target as it was, and so is a condition for the whole list."""
    import jsonpatch

    passed_over = (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError, LookupError)
    patched = copy.deepcopy(target)
    room = sandbox.room(scope) + len(dumps(target))
    for operation in operations:
        written = to_builtins(operation)
        if "value" in written:
            written["value"] = copy.deepcopy(templates.render(written["value"], scope))
        if operation.op == "test":
            try:
                jsonpatch.apply_patch(patched, [written], in_place=True)
            except passed_over:
                return target
            continue
        with suppress(*passed_over):
            # A move removes before it adds, so it works on a copy: one that is passed over must lose nothing.
            patched = jsonpatch.apply_patch(patched, [written], in_place=operation.op != "move")
        if operation.op == "copy":  # each can double the size
            sandbox.fit(room - len(dumps(patched)))
    return patched
