"""The operations that read or end what exists: tasks, and the extended card."""

import base64
import re

from mockagent.agent.auth.schemes import Credentials
from mockagent.agent.handlers import HandlerContext, Outcome
from mockagent.protocol import errors, requests
from mockagent.protocol.errors import A2AError
from mockagent.protocol.model import TaskPage


def get_task(request: requests.GetTask, context: HandlerContext) -> Outcome:
    return Outcome(context.state.tasks.poll(request.id, context.owner, request.history_length))


def cancel_task(request: requests.CancelTask, context: HandlerContext) -> Outcome:
    how = context.behaviour.scenario.actual.cancel
    return Outcome(context.state.tasks.cancel(request.id, context.owner, how))


def subscribe(request: requests.TaskRef, context: HandlerContext) -> Outcome:
    return Outcome(context.state.tasks.subscribe(request.id, context.owner))


def list_tasks(request: requests.ListTasks, context: HandlerContext) -> Outcome:
    position = read_cursor(request.page_token)
    tasks, total, next_position = context.state.tasks.page(request, context.owner, position)
    if request.include_artifacts:
        for task in tasks:
            task.artifacts = task.artifacts or []
    next_token = ""
    if next_position is not None:
        next_token = cursor(next_position)
    return Outcome(TaskPage(tasks, next_token, request.page_size, total))


def get_extended_card(request: requests.Request, context: HandlerContext) -> Outcome:
    if context.behaviour.extended_card is None:
        message = "This agent declares an extended card but has none configured. Use the public card."
        raise A2AError(errors.EXTENDED_CARD_NOT_CONFIGURED, message)
    Credentials(context.call, context.behaviour, context.state.tokens).require()
    caching = ("Cache-Control", f"private, max-age={context.behaviour.scenario.discovery.max_age}")  # section 13.3
    card = context.publisher.build(context.behaviour.extended_card, context.call.http.base)
    return Outcome(card, headers=[caching])


def cursor(position: int) -> str:
    return base64.urlsafe_b64encode(b"at%013d" % position).decode()


def read_cursor(token: str) -> int | None:
    if not token:
        return None
    try:
        found = re.fullmatch(rb"at(\d{13})", base64.urlsafe_b64decode(token))
    except ValueError:
        found = None
    if not found:
        raise errors.invalid("pageToken", "is not one that this agent gave. Send a nextPageToken as it came")
    return int(found[1])
