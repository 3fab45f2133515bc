"""The four operations on push notification configs (sections 3.1.7 to 3.1.10)."""

import re
from urllib.parse import urlsplit

import msgspec

from mockagent.agent.handlers.lookup import find_task
from mockagent.agent.handlers.queries import cursor, read_cursor
from mockagent.agent.request.exchange import Exchange
from mockagent.agent.tasks.task import Task
from mockagent.protocol import errors, requests
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.jsontext import Json, dumps
from mockagent.webhooks.listener import Webhook

_HEADER_VALUE = re.compile(r"[ -~]*")


def vet(exchange: Exchange, config: requests.PushConfig, prefix: str = "") -> str | None:
    """Check a config, and return why the guard blocks its URL, if it does. This may look up a name."""
    try:
        url = urlsplit(config.url)
        usable = url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[\x00-\x20\x7f\\]", config.url):
        raise errors.invalid(f"{prefix}url", "must be an absolute http or https URL")
    headers = {"token": config.token}
    if login := config.authentication:
        headers |= {"authentication.scheme": login.scheme, "authentication.credentials": login.credentials}
    for field, value in headers.items():
        if not _HEADER_VALUE.fullmatch(value):
            raise errors.invalid(prefix + field, "goes into a header, and must be printable ASCII")
    return exchange.agent.dependencies.webhooks.refusal(config.url)


def check_room(exchange: Exchange, task: Task, config: requests.PushConfig) -> None:
    limit = exchange.agent.dependencies.limits.push_configs
    if len(task.listeners) >= limit and config.id not in task.listeners:
        message = f"Task {task.id} has {limit} push configs. Delete one, or raise the limit push-configs."
        raise A2AError(errors.UNSUPPORTED_OPERATION, message, taskId=task.id)


def register(exchange: Exchange, task: Task, config: requests.PushConfig, refusal: str | None) -> Webhook:
    config_id = config.id or exchange.engine.new_id()
    stored = {"id": config_id, "taskId": task.id} | msgspec.to_builtins(config) | {"taskId": task.id}
    _remove(exchange, task, config_id)
    task.listeners[config_id] = webhook = Webhook(exchange, task, stored, refusal)
    exchange.engine.tasks.grow(task, len(dumps(stored)))
    exchange.after_reply = webhook.start
    exchange.entry.note = refusal or exchange.entry.note
    return webhook


def _remove(exchange: Exchange, task: Task, config_id: str) -> None:
    if listener := task.listeners.pop(config_id, None):
        listener.close()
        exchange.engine.tasks.grow(task, -len(dumps(listener.config)))


def create_config(exchange: Exchange, request: requests.PushConfig) -> Json:
    if not request.task_id:
        raise errors.invalid("taskId", "is required")
    refusal = vet(exchange, request)
    with exchange.engine.lock:
        task = find_task(exchange, request.task_id)
        check_room(exchange, task, request)
        return register(exchange, task, request, refusal).config


def get_config(exchange: Exchange, request: requests.PushConfigRef) -> Json:
    with exchange.engine.lock:
        task = find_task(exchange, request.task_id)
        listener = task.listeners.get(request.id)
        if exchange.call.dialect.config_id_is_optional and request.id == task.id:
            listener = listener or next(iter(task.listeners.values()), None)
    if listener is None:
        message = f"Task {task.id} has no push config {quote(request.id)}. List its configs to see their ids."
        raise A2AError(errors.TASK_NOT_FOUND, message, taskId=task.id)
    return listener.config


def list_configs(exchange: Exchange, request: requests.ListPushConfigs) -> Json:
    start = read_cursor(request.page_token) or 0
    with exchange.engine.lock:
        configs = [listener.config for listener in find_task(exchange, request.task_id).listeners.values()]
    end = start + (request.page_size or len(configs))
    return {"configs": configs[start:end], "nextPageToken": cursor(end) if end < len(configs) else ""}


def delete_config(exchange: Exchange, request: requests.PushConfigRef) -> Json:
    with exchange.engine.lock:
        _remove(exchange, find_task(exchange, request.task_id), request.id)
    return {}
