"""A scenario's point: whether a request meets it, and how to say it in words."""

from typing import Any

from msgspec import to_builtins

from mockagent.agent.findings import Client, ObservedRequest
from mockagent.protocol import operations
from mockagent.protocol.jsontext import dumps
from mockagent.scenario import faults, matcher
from mockagent.scenario.schema import Point, Scenario, When

_IN_WORDS = {
    "card": "read the agent's card",
    "card-again": "ask for the card once more",
    "send": "send a message that the agent accepts",
    "integers": "send each whole number as 2, and not as 2.0",
    "notified": "give a webhook, and answer a notification there",
    "webhook-and-poll": "give a webhook, and also poll or subscribe to that task",
}


def is_met(point: Point, client: Client) -> bool:
    requests = client.requests
    if point == "webhook-and-poll":
        polled = [each.call.task_id for each in requests if each.call.operation in operations.FOLLOWING_A_TASK]
        return any(client.task(task_id).has_webhook for task_id in polled if task_id)
    return any(_meets(point, each) for each in requests)


def _meets(point: Point, observed: ObservedRequest) -> bool:
    call = observed.call
    entry = observed.entry
    if point == "card":
        return call.operation == operations.GET_CARD
    if point == "card-again":
        return call.operation == operations.GET_CARD and observed.held is not None
    if point == "fault":
        return bool(entry.faults)
    if point == "notified":
        return call.operation == operations.WEBHOOK and bool(entry.status)
    if point == "send":
        has_new_task = entry.task_id and not call.task_id
        is_answered = has_new_task or entry.events is not None or observed.result
        return bool(call.binding and call.message and is_answered)
    if point == "integers":
        data = call.message.data if call.message else []
        return bool(data) and not _has_a_whole_float(data)
    return not isinstance(point, str) and not matcher.Matching(call.subject()).mismatches(point)


def _has_a_whole_float(data: Any) -> bool:
    if isinstance(data, dict):
        return any(map(_has_a_whole_float, data.values()))
    if isinstance(data, list):
        return any(map(_has_a_whole_float, data))
    return isinstance(data, float) and data.is_integer()


def in_words(scenario: Scenario) -> str:
    """Such as `It would have had to call SendStreamingMessage`."""
    ways = [_point_in_words(point, scenario) for point in scenario.exercises or ()]
    return f"It would have had to {', or '.join(ways) or 'make a request'}"


def _point_in_words(point: Point, scenario: Scenario) -> str:
    if point == "fault":
        names = faults.operations_reached(scenario)
        if set(operations.SENDS) <= set(names):
            return "send a message"
        return f"call {' or '.join(names)}"
    if isinstance(point, str):
        return _IN_WORDS[point]
    return _matcher_in_words(point)


def _matcher_in_words(when: When) -> str:
    keys = {key: choices for key, choices in to_builtins(when).items() if choices}
    if "operation" in keys:
        action = f"call {' or '.join(keys.pop('operation'))}"
    elif "path" in keys:
        action = f"fetch {' or '.join(keys.pop('path'))}"
    else:
        action = "make a request"
    conditions = []
    for key, choices in keys.items():
        values = " or ".join(dumps(choice).decode() for choice in choices)
        conditions.append(f"{key} {values}")
    if conditions:
        return f"{action} with {' and '.join(conditions)}"
    return action
