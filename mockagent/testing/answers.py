"""A test's own function as a rule."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from mockagent import types
from mockagent.agent.journal.messages import as_received
from mockagent.errors import MockAgentError
from mockagent.protocol.model import Message
from mockagent.scenario import templates
from mockagent.scenario.loader import Loader
from mockagent.scenario.schema import Rule, Scenario

Body = str | Mapping[str, Any] | None
Function = Callable[[types.ReceivedMessage], Body | Awaitable[Body]]


def as_rule_maker(function: Function) -> Callable[[Message, Scenario], Rule | None]:
    """An async function runs on the test's event loop, if there is one, so that it can share that loop's objects."""
    loop = None
    with suppress(RuntimeError):
        loop = asyncio.get_running_loop()

    async def awaited(body: Awaitable[Body]) -> Body:
        return await body

    def make_rule(message: Message, scenario: Scenario) -> Rule | None:
        try:
            body = function(as_received(message))
            if inspect.isawaitable(body):
                body = (
                    asyncio.run_coroutine_threadsafe(awaited(body), loop).result()
                    if loop and loop.is_running()
                    else asyncio.run(awaited(body))
                )
        except BaseException as error:  # pytest.fail and sys.exit too
            raise MockAgentError(f"the answers function raised {error!r}") from error
        if body is None:
            return None
        if not isinstance(body, str | Mapping):
            raise MockAgentError(
                f"the answers function must return text, a dict or None, and not a {type(body).__name__}"
            )
        return Loader().load_rule({"reply": templates.escape(body)} if isinstance(body, str) else body, scenario)

    return make_rule
