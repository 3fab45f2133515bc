"""The way in: from a `Call` to a `Reply`."""

from collections.abc import Sequence

from mockagent.agent.auth import admission
from mockagent.agent.call.call import Call
from mockagent.agent.call.waiter import ClientGone
from mockagent.agent.handlers import AnsweringFunction, HandlerContext, Page
from mockagent.agent.handlers.table import HANDLERS
from mockagent.agent.request.codec import Answer
from mockagent.agent.request.entry_writer import EntryWriter
from mockagent.agent.request.fault_stage import FaultStage
from mockagent.agent.request.reply import CLIENT_LEFT, Reply
from mockagent.agent.request.services import AgentServices
from mockagent.agent.request.sleeper import Sleeper
from mockagent.agent.request.webhook import Webhook
from mockagent.agent.tasks import Pending, Stream
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import Document


class Pipeline:
    def __init__(self, services: AgentServices) -> None:
        self.functions: Sequence[AnsweringFunction] = ()
        self._services = services

    def handle(self, call: Call, page: Page | None) -> Reply:
        """A page, such as the card, skips admission. Raises ClientGone, and nothing else."""
        served = self._services.scenarios.served
        writer = EntryWriter(call, served, self._services)
        sleeper = Sleeper(call.caller.waiter, served.state, self._services.clock, writer.publish)
        faults = FaultStage(call, served, self._services, writer, sleeper)
        try:
            document = _pass_faults(call, faults)
            if document is None and page:
                document = page(self._context(call, faults, writer, owner=None))
            if document:
                writer.record_document(document)
                answer = Answer(document=document)
            else:
                answer = self._perform(call, faults, writer, sleeper)
        except ClientGone:
            writer.entry.note = CLIENT_LEFT
            writer.close()
            raise
        except Exception as error:
            answer = Answer(error=writer.record_error(error))
        return Reply(call, answer, faults.effects, writer, sleeper)

    def _perform(self, call: Call, faults: FaultStage, writer: EntryWriter, sleeper: Sleeper) -> Answer:
        served = faults.served
        owner = admission.admit(call, served.behaviour, served.state.tokens)
        handler = HANDLERS[call.operation]
        outcome = handler(call.request, self._context(call, faults, writer, owner))
        writer.record_outcome(outcome)
        if outcome.subscription:
            sleeper.deferred_job = Webhook(outcome.subscription, call, served.state, self._services).start

        value = outcome.value
        if isinstance(value, A2AError):
            raise value
        extensions = [uri for uri in served.behaviour.extensions if uri in call.extensions]
        if isinstance(value, Stream):
            writer.entry.events = []
            return Answer(stream=value, extensions=extensions)
        if isinstance(value, Pending):
            value = value.settle(sleeper)
        return Answer(result=value, extensions=extensions, headers=outcome.headers)

    def _context(self, call: Call, faults: FaultStage, writer: EntryWriter, owner: str | None) -> HandlerContext:
        served = faults.served
        return HandlerContext(
            call=call,
            owner=owner,
            state=served.state,
            behaviour=served.behaviour,
            rule_counts=served.rule_counts,
            publisher=served.publisher,
            freshness=self._services.scenarios.freshness,
            clock=self._services.clock,
            dependencies=self._services.dependencies,
            functions=self.functions,
            as_sent=faults.effects.result,
            show_as_waiting=writer.publish,
        )


def _pass_faults(call: Call, faults: FaultStage) -> Document | None:
    """Of the requests that are no operation, only one with an unknown method can meet a fault."""
    undecodable = call.payload.undecodable
    if undecodable and not call.is_unknown_method:
        raise undecodable
    task_state = None
    if call.task_id:
        task_state = faults.served.state.tasks.state_of(call.task_id)
    document = faults.run(task_state)
    if undecodable and document is None:
        raise undecodable
    return document
