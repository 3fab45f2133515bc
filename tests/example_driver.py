"""The example client as a driver: `mockagent check --driver -- python tests/example_driver.py`."""

import json
import sys

from example_client import Client, Failure

for line in sys.stdin:
    job = json.loads(line)
    client = Client(job["url"], job["token"])
    results = []
    try:
        for turn in job["turns"]:
            # Once the turns have run out, this user agrees to whatever the agent asks.
            reply = (lambda question: "Yes") if turn is job["turns"][-1] else None
            results.append(client.say(turn["text"], turn.get("parts"), turn.get("cancelAfter"), reply))
    except Failure as failure:
        results.append({"error": str(failure), "code": failure.code})
    except Exception as error:
        results.append({"error": repr(error)})
    print(json.dumps({"turns": results}), flush=True)
