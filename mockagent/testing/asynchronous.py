"""Waiting inside an async test."""

from collections.abc import Callable
from typing import Any, TypeVar

from mockagent.testing.answers import running_loop

T = TypeVar("T")


async def in_a_thread(wait: Callable[..., T], *arguments: Any) -> T:
    import asyncio  # which a plain test need not pay for

    return await asyncio.to_thread(wait, *arguments)


def blocked_loop_advice() -> str:
    """For the message of a timeout."""
    if running_loop() is None:
        return ""
    return " wait_for blocked the event loop, so a client on it could not run. Await async_wait_for."
