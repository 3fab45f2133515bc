"""A test's own function as a rule.

It runs on a thread of its own, and its request waits for that. So an agent can stop whatever the function is doing.
"""

import asyncio
import inspect
import logging
import threading
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import Any, NamedTuple

from mockagent import types
from mockagent.agent.handlers import AnsweringFunction
from mockagent.agent.journal.messages import as_received
from mockagent.errors import MockAgentError
from mockagent.protocol.errors import INTERNAL, A2AError
from mockagent.protocol.model import Message
from mockagent.scenario import templates
from mockagent.scenario.loader import Loader
from mockagent.scenario.schema import Rule, Scenario, When

Body = str | Mapping[str, Any] | None
Function = Callable[[types.ReceivedMessage], Body | Awaitable[Body]]
_SLOW_SECONDS = 1
"""A request enters the journal with its answer or, if its function takes longer than this, without."""


class RegisteredFunction(NamedTuple):
    when: When
    function: Function
    loop: asyncio.AbstractEventLoop | None
    """The test's own, on which an async function runs so that it can share that loop's objects."""

    @property
    def name(self) -> str:
        return getattr(self.function, "__qualname__", repr(self.function))


def running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


class FunctionRunner:
    """Runs the functions of one agent, from its start to its stop."""

    def __init__(self) -> None:
        self._stopped: Future[Any] = Future()
        self._running: list[RegisteredFunction] = []

    def adopt(self, registered: RegisteredFunction) -> AnsweringFunction:
        return AnsweringFunction(registered.when, partial(self._make_rule, registered))

    def still_running(self) -> list[str]:
        """A sentence for each function that has been called and has not returned."""
        names = dict.fromkeys(registered.name for registered in list(self._running))
        return [f"The answers function {name} has not returned." for name in names]

    def stop(self) -> None:
        """Requests stop waiting for their functions. An async one is cancelled, and a plain one is left behind."""
        for sentence in self.still_running():
            logging.getLogger("mockagent").warning("warning: the agent is stopping. %s", sentence)
        self._stopped.set_result(None)

    def _make_rule(
        self, registered: RegisteredFunction, message: Message, scenario: Scenario, on_slow: Callable[[], None]
    ) -> Rule | None:
        body = self._wait_for(registered, as_received(message), on_slow)
        if body is None:
            return None
        if isinstance(body, str):
            body = {"reply": templates.escape(body)}
        if not isinstance(body, Mapping):
            returned = type(body).__name__
            raise MockAgentError(f"the answers function must return text, a dict or None, and not a {returned}")
        return Loader().load_rule(body, scenario)

    def _wait_for(
        self, registered: RegisteredFunction, message: types.ReceivedMessage, on_slow: Callable[[], None]
    ) -> Body:
        outcome: Future[Body] = Future()
        thread = threading.Thread(
            target=self._run,
            args=(registered, message, outcome),
            name="mockagent-answers",
            daemon=True,
        )
        self._running.append(registered)
        try:
            thread.start()
            if not wait([outcome, self._stopped], _SLOW_SECONDS, return_when=FIRST_COMPLETED).done:
                on_slow()
                wait([outcome, self._stopped], return_when=FIRST_COMPLETED)
        finally:
            self._running.remove(registered)
        if self._stopped.done():
            raise A2AError(INTERNAL, f"The mock stopped before its answers function {registered.name} returned.")
        thread.join()
        return outcome.result()

    def _run(self, registered: RegisteredFunction, message: types.ReceivedMessage, outcome: Future[Body]) -> None:
        try:
            body = registered.function(message)
            if inspect.isawaitable(body):
                body = self._run_async(body, registered.loop)
        except BaseException as error:  # pytest.fail and sys.exit too
            failure = MockAgentError(f"the answers function raised {error!r}")
            failure.__cause__ = error
            outcome.set_exception(failure)
        else:
            outcome.set_result(body)

    def _run_async(self, body: Awaitable[Body], loop: asyncio.AbstractEventLoop | None) -> Body:
        coroutine = body if inspect.iscoroutine(body) else _awaited(body)
        if loop is None or not loop.is_running():
            return asyncio.run(coroutine)
        on_the_loop: Future[Body] = asyncio.run_coroutine_threadsafe(coroutine, loop)
        wait([on_the_loop, self._stopped], return_when=FIRST_COMPLETED)
        on_the_loop.cancel()  # which does nothing to one that is done
        return on_the_loop.result()


async def _awaited(body: Awaitable[Body]) -> Body:
    return await body
