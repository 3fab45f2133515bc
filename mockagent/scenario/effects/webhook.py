"""`webhook`: a delivery that comes twice, does not come, or carries the wrong credentials or none."""

from typing import Annotated, Literal

from mockagent.protocol import wire
from mockagent.protocol.http import Delivery
from mockagent.scenario.effects import Effect, Misleads, Stacking, Target

_WRONG = "wrong-token"


class WebhookEffect(Effect[str]):
    stacking = Stacking.EXCLUDES
    misleads = Misleads.FORGED
    is_for_webhooks = True

    @staticmethod
    def can_act(settings: str, target: Target) -> bool:
        return target.is_webhook

    def deliveries(self, deliveries: list[Delivery]) -> list[Delivery]:
        if self.due[0] == "duplicate":
            doubled = []
            for delivery in deliveries:
                doubled += [delivery, delivery]
            return doubled
        if self.due[0] == "omit":
            return [delivery._replace(is_omitted=True) for delivery in deliveries]
        if self.due[0] == "no-token":
            return [delivery._replace(headers=_without_credentials(delivery.headers)) for delivery in deliveries]
        return [delivery._replace(headers=_forged(delivery.headers)) for delivery in deliveries]


def _without_credentials(headers: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name not in (wire.TOKEN_HEADER, "Authorization")}


def _forged(headers: dict[str, str]) -> dict[str, str]:
    forged = headers | {wire.TOKEN_HEADER: _WRONG}
    if authorization := headers.get("Authorization"):
        scheme = authorization.partition(" ")[0]
        forged["Authorization"] = f"{scheme} {_WRONG}"
    return forged


WebhookKey = Annotated[Literal["duplicate", "omit", "wrong-token", "no-token"], WebhookEffect]
