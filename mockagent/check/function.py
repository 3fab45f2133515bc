"""A Python function as the client."""

import asyncio
import inspect
import threading
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from mockagent.check.grade import Ran


def run_function(function: Callable[..., Any], seconds: float, given: dict[str, str]) -> Ran:
    """On a thread of its own, which is left behind if it hangs. Raises TypeError if it asks for something else."""
    signature = inspect.signature(function)
    takes_any = any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values())
    arguments = {name: value for name, value in given.items() if takes_any or name in signature.parameters}
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise TypeError(f"the client function may take only {', '.join(given)}, by name: {error}") from None
    ended: SimpleQueue[Ran] = SimpleQueue()

    async def awaited(answer: Awaitable[Any]) -> Any:
        return await asyncio.wait_for(answer, seconds + 1)  # by then it has its grade

    def run() -> None:
        try:
            answer = function(**arguments)
            answer = asyncio.run(awaited(answer)) if inspect.isawaitable(answer) else answer
            ended.put(Ran(0, "" if answer is None else str(answer), ""))
        except BaseException:  # sys.exit and pytest.fail too
            ended.put(Ran(1, "", traceback.format_exc()))

    threading.Thread(target=run, name="mockagent-client", daemon=True).start()
    with suppress(Empty):
        return ended.get(timeout=seconds)
    return Ran(None, "", "")
