"""The loop that the Python drivers share. With A2A_URL set, it is a plain command of one turn."""

import asyncio
import json
import os
import sys
import traceback


def described(error):
    """With its cause, which the client's caller gets too."""
    text = f"{type(error).__name__}: {error}"
    if error.__cause__ and str(error.__cause__) not in text:
        text += f", from {described(error.__cause__)}"
    return text


def drive(converse):
    """`converse(job, results)` says each turn to one client, and adds each turn's result to the list."""
    if "A2A_URL" in os.environ:
        results = []
        turns = [{"text": os.environ["A2A_MESSAGE"]}]
        asyncio.run(converse({"url": os.environ["A2A_URL"], "token": os.environ["A2A_TOKEN"], "turns": turns}, results))
        print(results[0]["text"])
        return
    for line in sys.stdin:
        results = []
        try:
            asyncio.run(converse(json.loads(line), results))
        except Exception as error:
            traceback.print_exc()
            results.append({"error": described(error)})
        print(json.dumps({"turns": results}), flush=True)
