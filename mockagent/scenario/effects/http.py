"""`http`: a fixed reply in place of the real one."""

from typing import Annotated

from mockagent.protocol.http import Document
from mockagent.protocol.wire import Can
from mockagent.scenario.effects import Effect, Misleads, Stacking, Target
from mockagent.scenario.errors import Place
from mockagent.scenario.keys import doc
from mockagent.scenario.scripted import HttpReply, scripted_document


class HttpEffect(Effect[HttpReply]):
    stacking = Stacking.EXCLUDES
    misleads = Misleads.REPLACED

    @staticmethod
    def validate(settings: HttpReply, place: Place) -> None:
        settings.validate(place)

    @staticmethod
    def can_act(settings: HttpReply, target: Target) -> bool:
        return Can.HTTP in target.can

    def before(self) -> Document:
        return scripted_document(self.due[0], self.request.scope())


HttpKey = Annotated[HttpReply, HttpEffect, doc("This reply in place of the real one.")]
