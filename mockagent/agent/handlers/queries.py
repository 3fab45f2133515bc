"""The operations on existing tasks: get, list, cancel and subscribe."""

import base64
import re

from mockagent.agent.handlers.lookup import find_task
from mockagent.agent.request.exchange import Exchange
from mockagent.agent.tasks.stream import Stream
from mockagent.protocol import errors, requests, states
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json


def get_task(exchange: Exchange, request: requests.GetTask) -> Json:
    with exchange.engine.lock:
        task = find_task(exchange, request.id)
        exchange.engine.run_through_status(task)
        return task.snapshot(request.history_length)


def cancel_task(exchange: Exchange, request: requests.CancelTask) -> Json:
    with exchange.engine.lock:
        task = find_task(exchange, request.id)
        if task.state in states.FINAL:
            message = f"Task {task.id} is already {task.state}. Read its outcome with GetTask."
            raise A2AError(errors.TASK_NOT_CANCELABLE, message, taskId=task.id)
        exchange.engine.change_status(task, states.CANCELED)
        return task.snapshot()


def subscribe(exchange: Exchange, request: requests.TaskRef) -> Stream:
    with exchange.engine.lock:
        task = find_task(exchange, request.id)
        if task.state in states.FINAL:
            message = f"Task {task.id} is {task.state} and has no more events. Read it with GetTask."
            raise A2AError(errors.UNSUPPORTED_OPERATION, message, taskId=task.id)
        return Stream({"task": task.snapshot()}, task, states.FINAL)


def list_tasks(exchange: Exchange, request: requests.ListTasks) -> Json:
    state = None if request.status == states.UNSPECIFIED else request.status
    after = request.status_timestamp_after
    since = None if after is None else round(after.timestamp() * 1000, 3)
    before = read_cursor(request.page_token)
    with exchange.engine.lock:
        key = (exchange.owner, request.context_id or None, state)
        page = exchange.engine.tasks.page(key, since, before, request.page_size)
        tasks = [task.snapshot(request.history_length, request.include_artifacts) for task in page.tasks]
        token = cursor(page.tasks[-1].order) if page.has_more else ""
    if request.include_artifacts:
        for task in tasks:
            task.setdefault("artifacts", [])
    return {"tasks": tasks, "nextPageToken": token, "pageSize": request.page_size, "totalSize": page.total}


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
