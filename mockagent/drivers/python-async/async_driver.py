# A driver for an asyncio client of your own. Save it as async_driver.py, fill in the two places, and run:
#   mockagent check --driver -- python async_driver.py

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from typing import Any

Json = dict[str, Any]

# Name the errors by which your client reports a failure. Any other is a crash, and fails the job.
CLIENT_ERRORS: tuple[type[Exception], ...] = (OSError,)


async def connect(url: str, token: str | None) -> Callable[[Json], Awaitable[Json]]:
    """Make your client for one user, who may have no token. Keep at module level what your app keeps between calls."""

    async def say(turn: Json) -> Json:
        # A turn has "text". It may have "parts", "metadata" and "cancelAfter" too, which you can pass over at first.
        # Send it, and return {"text": the answer or the agent's question}. Add "state" and "parts" if you have them.
        # Call show_progress(text) when your client shows its user some text on the way. Raise an error if it fails.
        raise NotImplementedError("fill in `connect` in async_driver.py, so that it calls your client")

    return say


def show_progress(text: str) -> None:
    write({"progress": text})


# The rest needs no change.


def write(line: Json) -> None:
    print(json.dumps(line), flush=True)


async def converse(user: Json) -> Json:
    try:
        say = await connect(user["url"], user["token"])
    except CLIENT_ERRORS as error:
        return {"turns": [{"error": repr(error)}]}
    results = []
    for turn in user["turns"]:
        try:
            results.append(await say(turn))
        except CLIENT_ERRORS as error:
            results.append({"error": repr(error)})
    return {"turns": results}


async def main() -> None:
    """All jobs run on one event loop, as an app's calls do."""
    for line in sys.stdin:
        job = json.loads(line)
        users = [job, *job.get("others", [])]
        if job.get("together"):
            first, *others = await asyncio.gather(*map(converse, users))
        else:
            first, *others = [await converse(user) for user in users]
        write(first | {"others": others})


if __name__ == "__main__":
    asyncio.run(main())
