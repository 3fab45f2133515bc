"""Delivering each push config's events, in order."""

from functools import partial

from mockagent.agent.request.delivery import DeliveryError, Registration, challenge, deliver
from mockagent.protocol import wire
from mockagent.protocol.http import Delivery
from mockagent.webhooks.queues import DeliveryQueues
from mockagent.webhooks.sender import Sender


class WebhookDispatcher:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._queues = DeliveryQueues()
        self.refusal = sender.refusal

    def listen(self, registration: Registration) -> None:
        on_news = partial(self._queues.submit, registration.agent.id, _Webhook(registration, self._sender).drain)
        registration.state.tasks.start_reading(registration.subscription, on_news)

    def close(self) -> None:
        self._sender.close()
        self._queues.close()


class _Webhook:
    def __init__(self, registration: Registration, sender: Sender) -> None:
        self._registration = registration
        self._subscription = registration.subscription
        self._sender = sender
        self._is_unproven = registration.agent.served.behaviour.scenario.webhooks.challenge
        self._has_failed_challenge = False

    def drain(self) -> None:
        registration = self._registration
        if self._is_unproven and not self._subscription.refusal:
            self._is_unproven = False
            self._has_failed_challenge = not challenge(registration, lambda url: self._sender.send("GET", url, {}, b""))
        while streamed := registration.state.tasks.take(self._subscription):
            try:
                deliver(registration, streamed, self._headers(), self._post)
            except Exception as error:  # later events must still go out
                registration.agent.report(error)

    def _post(self, delivery: Delivery) -> int:
        if self._subscription.refusal:
            raise DeliveryError("Blocked", self._subscription.refusal)
        if self._has_failed_challenge:
            raise DeliveryError("Unverified", "the receiver did not echo the validationToken of the GET")
        return self._sender.send("POST", self._subscription.config.url, delivery.headers, delivery.body).status

    def _headers(self) -> dict[str, str]:
        config, headers = self._subscription.config, dict(self._registration.call.dialect.webhook_headers)
        if config.token:
            headers[wire.TOKEN_HEADER] = config.token
        if login := config.authentication:
            headers["Authorization"] = f"{login.scheme} {login.credentials}".rstrip()
        return headers
