"""`switch`: the agent changes to another scenario just before the request."""

from typing import Annotated, Any

from mockagent.scenario.effects import Effect, Stacking
from mockagent.scenario.keys import Nested, doc


class SwitchEffect(Effect[Any]):
    stacking = Stacking.RESTARTS

    def before(self) -> None:
        self.request.switch(self.due[0])


SwitchKey = Annotated[Any, SwitchEffect, Nested(), doc("Change to this scenario just before the request.")]
