"""`patch`: a JSON merge patch on each result, as it is on the wire."""

from typing import Annotated, Any

from msgspec import to_builtins

from mockagent.protocol.jsontext import Json, merge_patch
from mockagent.protocol.wire import Can
from mockagent.scenario import templates
from mockagent.scenario.effects import Effect, Misleads, Target
from mockagent.scenario.keys import Patch, doc


class PatchEffect(Effect[Json]):
    misleads = Misleads.ALTERED

    @staticmethod
    def can_act(settings: Json, target: Target) -> bool:
        return Can.JSON in target.can

    def result(self, result: Any) -> Any:
        result = to_builtins(result)
        for patch in self.due:
            result = merge_patch(result, templates.render(patch, self.request.scope()))
        return result


PatchKey = Annotated[Patch, PatchEffect, doc("A JSON merge patch on each result.")]
