"""Delivering each push config's events, in order."""

from functools import partial

from mockagent.agent.request.delivery import DeliveryError, Registration, deliver
from mockagent.protocol import wire
from mockagent.protocol.http import Delivery
from mockagent.webhooks.lanes import Lanes
from mockagent.webhooks.sender import Sender


class Listener:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._lanes = Lanes()
        self.refusal = sender.refusal

    def listen(self, registration: Registration) -> None:
        drain = partial(self._drain, registration)
        registration.state.tasks.start_reading(
            registration.subscription, partial(self._lanes.submit, registration.agent.id, drain)
        )

    def _drain(self, registration: Registration) -> None:
        while streamed := registration.state.tasks.take(registration.subscription):
            try:
                deliver(registration, streamed, _headers(registration), partial(self._post, registration))
            except Exception as error:  # later events must still go out
                registration.agent.report(error)

    def _post(self, registration: Registration, delivery: Delivery) -> int:
        subscription = registration.subscription
        if subscription.refusal:
            raise DeliveryError("Blocked", subscription.refusal)
        return self._sender.send("POST", subscription.config.url, delivery.headers, delivery.body).status

    def close(self) -> None:
        self._sender.close()
        self._lanes.close()


def _headers(registration: Registration) -> dict[str, str]:
    config, headers = registration.subscription.config, dict(registration.call.dialect.webhook_headers)
    if config.token:
        headers[wire.TOKEN_HEADER] = config.token
    if login := config.authentication:
        headers["Authorization"] = f"{login.scheme} {login.credentials}".rstrip()
    return headers
