# A driver for a Python client of your own. Save it as driver.py, fill in the two places, and run:
#   mockagent check --driver -- python driver.py

import json
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

Json = dict[str, Any]

# Name the errors by which your client reports a failure. Any other is a crash, and fails the job.
CLIENT_ERRORS: tuple[type[Exception], ...] = (OSError,)


def connect(url: str, token: str | None) -> Callable[[Json], Json]:
    """Make your client for one user, who may have no token. Keep at module level what your app keeps between calls."""

    def say(turn: Json) -> Json:
        # A turn has "text". It may have "parts", "metadata" and "cancelAfter" too, which you can pass over at first.
        # Send it, and return {"text": the answer or the agent's question}. Add "state" and "parts" if you have them.
        # Call show_progress(text) when your client shows its user some text on the way. Raise an error if it fails.
        raise NotImplementedError("fill in `connect` in driver.py, so that it calls your client")

    return say


def show_progress(text: str) -> None:
    write({"progress": text})


# The rest needs no change.

output_lock = threading.Lock()


def write(line: Json) -> None:
    with output_lock:
        print(json.dumps(line), flush=True)


def converse(user: Json) -> Json:
    try:
        say = connect(user["url"], user["token"])
    except CLIENT_ERRORS as error:
        return {"turns": [{"error": repr(error)}]}
    results = []
    for turn in user["turns"]:
        try:
            results.append(say(turn))
        except CLIENT_ERRORS as error:
            results.append({"error": repr(error)})
    return {"turns": results}


if __name__ == "__main__":
    for line in sys.stdin:
        job = json.loads(line)
        users = [job, *job.get("others", [])]
        with ThreadPoolExecutor(len(users)) as pool:
            first, *others = pool.map(converse, users) if job.get("together") else map(converse, users)
        write(first | {"others": others})
