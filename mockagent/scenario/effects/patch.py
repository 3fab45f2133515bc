"""`patch`: a patch on each result, as it is on the wire."""

from typing import Annotated, Any

from msgspec import to_builtins

from mockagent.protocol.wire import Can
from mockagent.scenario import patches
from mockagent.scenario.effects import Effect, Misleads, Target
from mockagent.scenario.errors import Place
from mockagent.scenario.keys import doc
from mockagent.scenario.patches import AnyPatch


class PatchEffect(Effect[AnyPatch]):
    misleads = Misleads.ALTERED

    @staticmethod
    def validate(settings: AnyPatch, place: Place) -> None:
        patches.validate(settings, place)

    @staticmethod
    def can_act(settings: AnyPatch, target: Target) -> bool:
        return Can.JSON in target.can

    def result(self, result: Any) -> Any:
        result = to_builtins(result)
        for patch in self.due:
            result = patches.apply(result, patch, self.request.scope())
        return result


PatchKey = Annotated[AnyPatch, PatchEffect, doc("A merge patch or a JSON Patch on each result.")]
