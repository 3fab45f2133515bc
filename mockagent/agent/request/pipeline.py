"""From a `Call` to a `Reply`."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec import Raw

from mockagent.agent.auth import admission
from mockagent.agent.call.call import Call
from mockagent.agent.call.waiter import ClientGone
from mockagent.agent.handlers import HandlerContext, Outcome, Page
from mockagent.agent.handlers.table import HANDLERS
from mockagent.agent.request.delivery import Registration
from mockagent.agent.request.exchange import Exchange
from mockagent.agent.request.reply import Reply
from mockagent.agent.tasks import Pending, Stream
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import Document
from mockagent.protocol.jsontext import dumps

if TYPE_CHECKING:
    from mockagent.agent.agent import Agent


def handle(agent: "Agent", call: Call, page: Page | None) -> Reply:
    exchange = Exchange(agent, call)
    try:
        if call.undecodable and not call.is_unknown_method:
            raise call.undecodable
        document = exchange.pass_faults() if exchange.served.behaviour.scenario.faults else None
        if document is None and call.undecodable:
            raise call.undecodable
        if document is None and page:
            document = page(_context(exchange, None))
        return _document_reply(exchange, document) if document else _perform(exchange)
    except ClientGone:
        exchange.note("the client left")
        exchange.finish()
        raise
    except Exception as error:
        return Reply(exchange, error=exchange.record_error(error))


def _context(exchange: Exchange, caller: str | None) -> HandlerContext:
    agent, (state, behaviour, publisher, _) = exchange.agent, exchange.served
    return HandlerContext(
        call=exchange.call,
        caller=caller,
        state=state,
        behaviour=behaviour,
        publisher=publisher,
        freshness=agent.freshness,
        clock=agent.clock,
        dependencies=agent.dependencies,
        functions=agent.functions,
        as_sent=exchange.effects.result,
    )


def _document_reply(exchange: Exchange, document: Document) -> Reply:
    exchange.record_document(document)
    return Reply(exchange, document=document)


def _perform(exchange: Exchange) -> Reply:
    call = exchange.call
    caller = admission.admit(call, exchange.served.behaviour, exchange.state.tokens)
    outcome = HANDLERS[call.operation](call.request, _context(exchange, caller))
    _take_note(exchange, outcome)
    value = outcome.value
    if isinstance(value, A2AError):
        raise value
    if isinstance(value, Stream):
        exchange.entry.events = []
        return Reply(exchange, stream=value)
    result = value.settle(exchange) if isinstance(value, Pending) else value
    encoded = dumps(exchange.effects.result(call.dialect.result(call.operation or "", result)))
    exchange.entry.response, exchange.observed.result = Raw(encoded), result
    return Reply(exchange, result=encoded, headers=outcome.headers)


def _take_note(exchange: Exchange, outcome: Outcome) -> None:
    entry = exchange.entry
    entry.task_id, entry.rule, entry.note = outcome.task_id or entry.task_id, outcome.rule, outcome.note
    entry.conversation = outcome.conversation
    if outcome.subscription:
        registration = Registration(exchange.agent, exchange.state, exchange.call, outcome.subscription)
        exchange.after_reply = partial(exchange.agent.dependencies.webhooks.listen, registration)
