"""A Python function as the client: a plain one for one turn, or `connect` for a conversation."""

import asyncio
import inspect
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any

from msgspec import to_builtins

from mockagent.check.clients.cause import cause_in
from mockagent.check.clients.command import exited, values_of
from mockagent.check.clients.driver_result import read_turn
from mockagent.check.job import Breakdown, ClientRun, Job, TurnResult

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
    """Raises SignatureError."""
    arguments = _arguments_for(connect, {"url": job.url, "token": job.token})

    def run(finish: Finish) -> ClientRun:
        answers = []
        try:
            say = finish(connect(**arguments))
            for turn in job.turns:
                values = {"message": turn.text, "parts": to_builtins(turn.parts), "cancel_after": turn.cancel_after}
                answer = finish(say(**_arguments_for(say, values)))
                answers.append(answer)
                if isinstance(answer, dict) and answer.get("error") is not None:
                    break
        except SignatureError:
            raise
        except BaseException:
            trace = traceback.format_exc()
            return _read_answers([*answers, {"error": cause_in("", trace)}], trace)
        return _read_answers(answers, "")

    return _on_own_thread(run, seconds)


def _read_answers(answers: list[Any], trace: str) -> ClientRun:
    turns = []
    for answer in answers:
        if isinstance(answer, str | None):
            turns.append(TurnResult(text=answer or ""))
            continue
        try:
            turns.append(read_turn(answer))
        except ValueError as error:
            detail = f"It returned {answer!r:.200}, but {error}. A function returns text, or one turn as a dict"
            return ClientRun(breakdown=Breakdown("malformed-result", detail), stderr=trace)
    return ClientRun(turns=turns, stderr=trace)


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


def _on_own_thread(run: Callable[[Finish], ClientRun], seconds: float) -> ClientRun:
    """The thread is left behind if it hangs."""
    ended: SimpleQueue[ClientRun | SignatureError] = SimpleQueue()

    def work() -> None:
        try:
            with _event_loop(seconds + 1) as finish:  # by then it has its grade
                ended.put(run(finish))
        except SignatureError as error:
            ended.put(error)

    thread = threading.Thread(target=work, name="mockagent-client", daemon=True)
    thread.start()
    try:
        outcome = ended.get(timeout=seconds)
    except Empty:
        return ClientRun(breakdown=Breakdown("hung"))
    thread.join(_SECONDS_TO_CLOSE)  # so that its loop is closed before the test goes on
    if isinstance(outcome, SignatureError):
        raise outcome
    return outcome


@contextmanager
def _event_loop(seconds: float) -> Iterator[Finish]:
    """One loop for all turns. It runs only while something is awaited, so a plain function may start its own."""
    loop = asyncio.new_event_loop()

    def finish(returned: Any) -> Any:
        if inspect.isawaitable(returned):
            return loop.run_until_complete(asyncio.wait_for(returned, seconds))
        return returned

    try:
        yield finish
    finally:
        left_over = asyncio.all_tasks(loop)
        for task in left_over:
            task.cancel()
        if left_over:
            loop.run_until_complete(asyncio.wait(left_over))
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()
