"""The variables of a template."""

from msgspec import to_builtins

from mockagent.agent.request.call import Base
from mockagent.protocol.model import Message
from mockagent.scenario.budget import Budget
from mockagent.scenario.fake import Fake
from mockagent.scenario.templates import Scope


def scope_for(
    base: Base,
    fake: Fake,
    message: Message | None = None,
    task_id: str = "",
    context_id: str = "",
    budget: Budget | None = None,
) -> Scope:
    return {
        "input": {
            "text": message.text if message else "",
            "data": next(iter(message.data), None) if message else None,
            "parts": to_builtins(message.parts) if message else [],
            "messageId": message.message_id if message else "",
            "metadata": (message and message.metadata) or {},
        },
        "task": {"id": task_id, "contextId": context_id},
        "base": {"url": base.url, "host": base.host, "port": base.port, "grpc": ""},
        "fake": fake,
        "budget": budget or Budget(),  # no template can name it
    }
