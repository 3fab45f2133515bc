"""`expire`: the agent's OAuth2 access tokens expire just before the request."""

from typing import Annotated, Literal

from mockagent.scenario.effects import Effect
from mockagent.scenario.keys import doc


class ExpireEffect(Effect[str]):
    def before(self) -> None:
        self.request.expire_tokens()


ExpireKey = Annotated[Literal["tokens"], ExpireEffect, doc("Every access token expires just before the request.")]
