"""`_mock/...` under each agent's base URL."""

import re

from flask import Blueprint, Response, request
from msgspec import Raw

from mockagent.agent.agent import Agent
from mockagent.agent.journal import report
from mockagent.agent.journal.journal import operation_named
from mockagent.agent.journal.messages import received_in
from mockagent.control import events
from mockagent.control.context import base_of, current_context
from mockagent.control.replies import flag_parameter, json_reply, number_parameter, only_parameters
from mockagent.errors import ControlError
from mockagent.limits import Limits
from mockagent.protocol.jsontext import as_object, loads
from mockagent.protocol.times import timestamp
from mockagent.scenario import values
from mockagent.web.environ import waiter_of

routes = Blueprint("agent", __name__)

MOST = 2**31 - 1
LONGEST_WAIT = 600


def _agent(agent_id: str | None) -> Agent:
    may_create = flag_parameter("create", request.args.get("create", "true"))
    return current_context().fleet.get(agent_id, may_create=may_create)


@routes.get("/scenario")
def get_scenario(agent_id: str | None = None) -> Response:
    return json_reply(_agent(agent_id).behaviour.loaded.document)


@routes.put("/scenario")
def put_scenario(agent_id: str | None = None) -> Response:
    context = current_context()
    loaded = context.fleet.dependencies.loader.load_body(context.read_body(request.environ))
    agent = _agent(agent_id)
    agent.use(loaded)
    for warning in loaded.warnings:
        agent.log.line(f"warning: {report.printable(warning)}")
    return json_reply(loaded.document)


@routes.get("/card")
def get_card(agent_id: str | None = None) -> Response:
    agent = _agent(agent_id)
    return json_reply(Raw(agent.card(base_of(agent))))


@routes.post("/reset")
def reset(agent_id: str | None = None) -> Response:
    _agent(agent_id).reset()
    return get_scenario(agent_id)


@routes.get("/journal")
def get_journal(agent_id: str | None = None) -> Response:
    only_parameters(("operation", "since", "count", "timeout", "masked"))
    try:
        operation = operation_named(request.args.get("operation"))
    except ValueError as error:
        raise ControlError(400, str(error)) from None
    since = int(number_parameter("since", 0, MOST))
    count = int(number_parameter("count", 0, MOST))
    seconds = number_parameter("timeout", 5, LONGEST_WAIT, whole=False)
    masked = flag_parameter("masked")
    journal = _agent(agent_id).journal
    if count:
        entries = journal.wait_for(waiter_of(request.environ), count, seconds, operation, since)
    else:
        entries = journal.entries(operation, since)
    shown: list[object]
    if masked:
        secrets = journal.secrets()
        shown = [report.masked(entry, secrets) for entry in entries]
    else:
        shown = [Raw(entry.encode()) for entry in entries]
    return json_reply({"entries": shown, "dropped": journal.dropped})


@routes.get("/findings")
def get_findings(agent_id: str | None = None) -> Response:
    only_parameters(())
    agent = _agent(agent_id)
    return json_reply({"findings": agent.findings(), "dropped": agent.dropped_findings})


@routes.get("/errors")
def get_errors(agent_id: str | None = None) -> Response:
    return json_reply({"errors": list(_agent(agent_id).log.failures)})


@routes.get("/tasks")
def get_tasks(agent_id: str | None = None) -> Response:
    only_parameters(("unfinished",))
    only_unfinished = flag_parameter("unfinished")
    return json_reply({"tasks": _agent(agent_id).tasks(only_unfinished)})


@routes.post("/tasks/<path:task_id>/advance")
def advance(task_id: str, agent_id: str | None = None) -> Response:
    return json_reply(_agent(agent_id).advance(task_id))


@routes.get("/connections")
def get_connections(agent_id: str | None = None) -> Response:
    return json_reply({"open": _agent(agent_id).open_connections})


@routes.get("/received")
def get_received(agent_id: str | None = None) -> Response:
    entries = _agent(agent_id).journal.entries()
    return json_reply({"received": list(received_in(entries))})


@routes.post("/clock")
def advance_time(agent_id: str | None = None) -> Response:
    context = current_context()
    try:
        body = loads(context.read_body(request.environ), Limits().json_depth)
        duration = as_object(body).get("advance")
        if not isinstance(duration, str) or not re.fullmatch(values.DURATION_PATTERN, duration):
            raise ValueError("a duration is text, with a number and one of the units ms, s, m and h")
        seconds = values.seconds(duration)
    except ValueError as error:
        raise ControlError(400, f'send {{"advance": "30s"}}: {error}') from None
    agent = _agent(agent_id)
    agent.advance_time(seconds)
    return json_reply({"time": timestamp(agent.clock.millis())})


@routes.post("/tokens/expire")
def expire_tokens(agent_id: str | None = None) -> Response:
    return json_reply({"expired": _agent(agent_id).expire_tokens()})


@routes.get("/events", websocket=True)
@routes.get("/events")
def get_events(agent_id: str | None = None) -> Response:
    return events.follow(_agent(agent_id))
