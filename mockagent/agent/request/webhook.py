"""The way of a push config's events to its webhook: in order, through the fault stage, and into the journal."""

import hashlib
import secrets
from functools import partial
from urllib.parse import urlsplit

from msgspec import Raw
from msgspec.structs import replace

from mockagent import realtime
from mockagent.agent.call.call import Call, Caller, HttpFields, Payload
from mockagent.agent.call.waiter import ClientGone
from mockagent.agent.card import signing
from mockagent.agent.dependencies import DeliveryError
from mockagent.agent.journal import report
from mockagent.agent.request.entry_writer import EntryWriter
from mockagent.agent.request.fault_stage import FaultStage
from mockagent.agent.request.services import AgentServices
from mockagent.agent.request.sleeper import Sleeper
from mockagent.agent.state.served import ServedScenario
from mockagent.agent.state.state import State
from mockagent.agent.tasks import Subscription
from mockagent.protocol import wire
from mockagent.protocol.http import Delivery
from mockagent.protocol.jsontext import dumps
from mockagent.protocol.model import Streamed
from mockagent.protocol.operations import WEBHOOK

_NOT_SENT = "not sent"


class Webhook:
    def __init__(self, subscription: Subscription, registered_by: Call, state: State, services: AgentServices) -> None:
        """It belongs to `state`, even once a reset has closed that."""
        self._subscription = subscription
        self._config = subscription.config
        self._dialect = registered_by.dialect
        self._base = registered_by.http.base
        self._state = state
        self._services = services
        self._sender = services.dependencies.webhooks
        self._needs_challenge = self._served().behaviour.scenario.webhooks.challenge
        self._has_failed_challenge = False

    def start(self) -> None:
        """Deliver its events from now on, on another thread."""
        on_news = partial(self._services.dependencies.run_in_background, self._services.agent_id, self._deliver_news)
        self._state.tasks.start_reading(self._subscription, on_news)

    def _served(self) -> ServedScenario:
        return self._services.scenarios.served._replace(state=self._state)

    def _deliver_news(self) -> None:
        if self._needs_challenge and not self._subscription.refusal:
            self._needs_challenge = False
            self._has_failed_challenge = not self._challenge()
        while streamed := self._state.tasks.take(self._subscription):
            try:
                self._deliver(streamed)
            except Exception as error:  # later events must still go out
                self._services.log.failure(error)

    def _deliver(self, streamed: Streamed) -> None:
        """The faults can make any number of POSTs of one event. Each has a journal entry of its own."""
        call = self._call_for(streamed)
        served = self._served()
        writer = EntryWriter(call, served, self._services)
        sleeper = Sleeper(self._subscription.waiter, self._state, self._services.clock, writer.publish)
        faults = FaultStage(call, served, self._services, writer, sleeper)
        try:
            faults.run(self._dialect.notified_state(streamed))
            deliveries = self._deliveries(streamed, call, faults)
            if deliveries:
                self._post(deliveries[0], writer)
            else:
                writer.entry.note = _NOT_SENT
            for delivery in deliveries[1:]:
                later_writer = EntryWriter(call, self._served(), self._services)
                later_writer.record_faults(writer.entry.faults, faults.effects.misleads)
                self._post(delivery, later_writer)
        except ClientGone:  # its config was deleted during a delay
            writer.entry.note = _NOT_SENT
        except Exception as error:
            writer.record_error(error)
        finally:
            writer.close()

    def _call(self, method: str, url: str, headers: dict[str, str]) -> Call:
        http = HttpFields(method=method, path=url, base=self._base, headers=_in_lower_case(headers), query={})
        return Call(http=http, caller=Caller(self._subscription.waiter))

    def _call_for(self, streamed: Streamed) -> Call:
        payload = Payload(sent=self._dialect.notification(streamed), task_id=self._config.task_id)
        if task := self._state.tasks.facts(self._config.task_id):
            payload.message = task.turn.message
        return replace(
            self._call("POST", self._config.url, self._headers()),
            payload=payload,
            operation=WEBHOOK,
            version=self._dialect.version,
            dialect=self._dialect,
        )

    def _headers(self) -> dict[str, str]:
        headers = dict(self._dialect.webhook_headers)
        if self._config.token:
            headers[wire.TOKEN_HEADER] = self._config.token
        if login := self._config.authentication:
            headers["Authorization"] = f"{login.scheme} {login.credentials}".rstrip()
        return headers

    def _deliveries(self, streamed: Streamed, call: Call, faults: FaultStage) -> list[Delivery]:
        deliveries = []
        for edited in faults.effects.events(iter([streamed])):
            notification = call.payload.sent
            if edited is not streamed:
                notification = self._dialect.notification(edited)
            body = dumps(faults.effects.result(edited.rewrite(notification)))
            headers = self._headers()
            if faults.served.behaviour.scenario.webhooks.sign:
                headers["Authorization"] = f"Bearer {self._signature_of(body)}"
            deliveries.append(Delivery(headers, body, event_in_words=report.event_in_words(edited.event)))
        return faults.effects.deliveries(deliveries)

    def _signature_of(self, body: bytes) -> str:
        """As agents built on the samples of protocol 0.2 make it."""
        issued_at = int(realtime.wall())  # the receiver's clock does not follow `advance_time`
        return signing.jwt({"iat": issued_at, "request_body_sha256": hashlib.sha256(body).hexdigest()})

    def _post(self, delivery: Delivery, writer: EntryWriter) -> None:
        entry = writer.entry
        entry.headers = _in_lower_case(delivery.headers)
        entry.request = Raw(delivery.body)
        entry.delivered = delivery.event_in_words
        writer.publish()
        try:
            if delivery.is_omitted:
                entry.note = _NOT_SENT
            elif self._subscription.refusal:
                raise DeliveryError("Blocked", self._subscription.refusal)
            elif self._has_failed_challenge:
                raise DeliveryError("Unverified", "the receiver did not echo the validationToken of the GET")
            else:
                reply = self._sender.send("POST", self._config.url, delivery.headers, delivery.body)
                entry.status = reply.status
        except DeliveryError as error:
            _record_undelivered(error, writer)
        writer.close()

    def _challenge(self) -> bool:
        """Whether the receiver echoes a token. The GET is journalled, with no operation, and meets no fault."""
        token = secrets.token_hex(16)
        url = urlsplit(self._config.url)
        query = f"{url.query}&validationToken={token}".lstrip("&")
        target = url._replace(query=query).geturl()
        writer = EntryWriter(self._call("GET", target, {}), self._served(), self._services)
        is_echoed = False
        try:
            reply = self._sender.send("GET", target, {}, b"")
            writer.entry.status = reply.status
            is_echoed = 200 <= reply.status < 300 and reply.body.strip() == token.encode()
        except DeliveryError as error:
            _record_undelivered(error, writer)
        outcome = "echoed" if is_echoed else "not echoed"
        writer.entry.note = f"a webhook's challenge, which was {outcome}"
        writer.close()
        return is_echoed


def _record_undelivered(error: DeliveryError, writer: EntryWriter) -> None:
    writer.entry.error = {"code": None, "name": error.name, "message": str(error)}


def _in_lower_case(headers: dict[str, str]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items()}
