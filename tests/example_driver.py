"""The example client as a driver: `mockagent check --driver -- python tests/example_driver.py`."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

from example_client import Client, Failure

CARDS = {}


def write(line):
    sys.stdout.write(json.dumps(line) + "\n")
    sys.stdout.flush()


def converse(user):
    client = Client(user["url"], user["token"], cards=CARDS)
    results = []
    for turn in user["turns"]:
        options = {"metadata": turn.get("metadata"), "progress": lambda text: write({"progress": text})}
        try:
            results.append(client.say(turn["text"], turn.get("parts"), turn.get("cancelAfter"), **options))
        except Failure as failure:
            results.append({"error": str(failure), "code": failure.code})
        except Exception as error:
            results.append({"error": repr(error)})
    return {"turns": results}


for line in sys.stdin:
    job = json.loads(line)
    users = [job, *job.get("others", [])]
    with ThreadPoolExecutor(len(users) if job.get("together") else 1) as pool:
        first, *others = pool.map(converse, users)
    write(first | {"others": others})
