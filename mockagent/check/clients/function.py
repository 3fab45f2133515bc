"""A Python function as the client: a plain one for one turn, or `connect` for a conversation."""

import asyncio
import inspect
import threading
import traceback
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from msgspec import to_builtins

from mockagent.check.clients.cause import cause_in
from mockagent.check.clients.command import exited, values_of
from mockagent.check.clients.driver_result import read_turn
from mockagent.check.job import Breakdown, ClientRun, Job, JobTurn, TurnResult, User

T = TypeVar("T")
Function = Callable[..., Any]
Finish = Callable[[Any], Any]
"""Gives what a function returned or, if that is awaitable, its result."""
_SECONDS_TO_CLOSE = 5


class SignatureError(TypeError):
    """The test's function asks for an argument that it cannot be given."""


def run_function(function: Function, job: Job, seconds: float) -> ClientRun:
    """Raises SignatureError."""
    arguments = _arguments_for(function, values_of(job))

    def run(finish: Finish) -> ClientRun:
        try:
            answer = finish(function(**arguments))
        except BaseException:  # sys.exit and pytest.fail too
            return exited(1, "", traceback.format_exc())
        return exited(0, "" if answer is None else str(answer), "")

    return _on_own_thread(run, seconds)


def run_connect(connect: Function, job: Job, seconds: float) -> ClientRun:
    """`connect` is called once for each user. Raises SignatureError."""
    traces: list[str] = []

    def error_result() -> dict[str, str]:
        traces.append(traceback.format_exc())
        return {"error": cause_in("", traces[-1])}

    def converse(finish: Finish, user: User) -> list[Any]:
        arguments = _arguments_for(connect, {"url": user.url, "token": user.token})
        try:
            say = finish(connect(**arguments))
        except BaseException:  # sys.exit and pytest.fail too
            return [error_result()]
        answers = []
        for turn in user.turns:
            arguments = _arguments_for(say, _values_of_turn(turn, job))
            try:
                answers.append(finish(say(**arguments)))
            except BaseException:
                answers.append(error_result())
        return answers

    def run(finish: Finish) -> ClientRun:
        users = [job.user, *job.others]
        if job.together:
            waits = [_start(partial(converse, finish, user)) for user in users]
            answers = [each.result() for each in waits]
        else:
            answers = [converse(finish, user) for user in users]
        try:
            first, *others = [[_read_answer(answer) for answer in of_user] for of_user in answers]
        except ValueError as error:
            return ClientRun(breakdown=Breakdown("malformed-result", str(error)), stderr="".join(traces))
        return ClientRun(turns=first, others=others, stderr="".join(traces))

    return _on_own_thread(run, seconds)


def _values_of_turn(turn: JobTurn, job: Job) -> dict[str, Any]:
    return {
        "message": turn.text,
        "parts": to_builtins(turn.parts),
        "cancel_after": turn.cancel_after,
        "metadata": turn.metadata,
        "progress": lambda text: job.note_progress(str(text)),
    }


def _read_answer(answer: Any) -> TurnResult:
    """Raises ValueError."""
    if isinstance(answer, str | None):
        return TurnResult(text=answer or "")
    try:
        return read_turn(answer)
    except ValueError as error:
        advice = "A function returns text, or one turn as a dict"
        raise ValueError(f"It returned {answer!r:.200}, but {error}. {advice}") from None


def _arguments_for(function: Function, values: dict[str, Any]) -> dict[str, Any]:
    """Those of the values that it takes, by name."""
    if not callable(function):
        raise SignatureError(f"expected a function that takes {', '.join(values)}, but got {function!r}")
    signature = inspect.signature(function)
    takes_any = any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values())
    arguments = {name: value for name, value in values.items() if takes_any or name in signature.parameters}
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise SignatureError(f"the client function may take only {', '.join(values)}, by name: {error}") from None
    return arguments


def _start(work: Callable[[], T]) -> "Future[T]":
    """On a thread that is left behind if it hangs, which a pool's would not be."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="mockagent-client", daemon=True).start()
    return future


def _on_own_thread(run: Callable[[Finish], ClientRun], seconds: float) -> ClientRun:
    with _event_loop() as finish:
        ran = _start(partial(run, finish))
        if wait([ran], seconds).done:
            return ran.result()
        return ClientRun(breakdown=Breakdown("hung"))


@contextmanager
def _event_loop() -> Iterator[Finish]:
    """One loop for all turns and users. It has a thread of its own, so a plain function may start another loop."""
    started: Future[asyncio.AbstractEventLoop] = Future()
    stop: Future[None] = Future()

    async def keep_running() -> None:
        started.set_result(asyncio.get_running_loop())
        await asyncio.wrap_future(stop)

    def finish(returned: Any) -> Any:
        if not inspect.isawaitable(returned):
            return returned
        value, error = asyncio.run_coroutine_threadsafe(_outcome_of(returned), started.result()).result()
        if error:
            raise error
        return value

    running = _start(lambda: asyncio.run(keep_running()))
    try:
        yield finish
    finally:
        stop.set_result(None)
        wait([running], _SECONDS_TO_CLOSE)  # so that the loop is closed before the test goes on


async def _outcome_of(awaitable: Awaitable[Any]) -> tuple[Any, BaseException | None]:
    """A SystemExit that left a task would stop the loop."""
    try:
        return await awaitable, None
    except BaseException as error:
        return None, error
