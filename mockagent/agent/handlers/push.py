"""The four operations on push notification configs (sections 3.1.7 to 3.1.10)."""

import re
from urllib.parse import urlsplit

from msgspec.structs import replace

from mockagent.agent.handlers import HandlerContext, Outcome
from mockagent.agent.handlers.queries import cursor, read_cursor
from mockagent.agent.tasks import Subscription
from mockagent.protocol import errors, requests
from mockagent.protocol.errors import A2AError, quote

_HEADER_VALUE = re.compile(r"[ -~]*")


def _is_http_url(text: str) -> bool:
    if re.search(r"[\x00-\x20\x7f\\]", text):
        return False
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False


def vet(config: requests.PushConfig, context: HandlerContext, prefix: str = "") -> str | None:
    """Check a config, and return why the guard blocks its URL, if it does. This may look up a name."""
    if not _is_http_url(config.url):
        raise errors.invalid(f"{prefix}url", "must be an absolute http or https URL")
    headers = {"token": config.token}
    if login := config.authentication:
        headers["authentication.scheme"] = login.scheme
        headers["authentication.credentials"] = login.credentials
    for field, value in headers.items():
        if not _HEADER_VALUE.fullmatch(value):
            raise errors.invalid(prefix + field, "goes into a header, and must be printable ASCII")
    return context.dependencies.webhooks.refusal(config.url)


def subscription_for(
    config: requests.PushConfig, task_id: str, refusal: str | None, context: HandlerContext
) -> Subscription:
    config_id = config.id or context.state.seeded.new_id()
    return Subscription(replace(config, id=config_id, task_id=task_id), refusal)


def create_config(request: requests.PushConfig, context: HandlerContext) -> Outcome:
    if not request.task_id:
        raise errors.invalid("taskId", "is required")
    refusal = vet(request, context)
    context.state.tasks.configs(request.task_id, context.owner)  # an unknown task must not use up an id
    subscription = subscription_for(request, request.task_id, refusal, context)
    context.state.tasks.add_config(subscription, context.owner)
    return Outcome(subscription.config, note=refusal, subscription=subscription)


def get_config(request: requests.PushConfigRef, context: HandlerContext) -> Outcome:
    configs = context.state.tasks.configs(request.task_id, context.owner)
    found = [config for config in configs if config.id == request.id]
    if context.call.dialect.config_id_is_optional and request.id == request.task_id:
        found += configs
    if not found:
        message = f"Task {request.task_id} has no push config {quote(request.id)}. List its configs to see their ids."
        raise A2AError(errors.TASK_NOT_FOUND, message, taskId=request.task_id)
    return Outcome(found[0])


def list_configs(request: requests.ListPushConfigs, context: HandlerContext) -> Outcome:
    start = read_cursor(request.page_token) or 0
    configs = context.state.tasks.configs(request.task_id, context.owner)
    page_size = request.page_size or len(configs)
    end = start + page_size
    next_token = ""
    if end < len(configs):
        next_token = cursor(end)
    return Outcome(requests.PushConfigPage(configs[start:end], next_token))


def delete_config(request: requests.PushConfigRef, context: HandlerContext) -> Outcome:
    context.state.tasks.remove_config(request.task_id, context.owner, request.id)
    return Outcome({})
