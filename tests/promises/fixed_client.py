"""A plain 1.0 client with no fallbacks, which never changes. So a change in its grades is a change in mockagent.

python fixed_client.py URL MESSAGE
"""

import json
import sys
import uuid
from urllib.request import ProxyHandler, Request, build_opener

HEADERS = {"A2A-Version": "1.0", "Content-Type": "application/json"}
fetch = build_opener(ProxyHandler({})).open


def results_in(response):
    if "event-stream" in response.headers["Content-Type"]:
        replies = [json.loads(line[5:]) for line in response if line.startswith(b"data:")]
    else:
        replies = [json.load(response)]
    for reply in replies:
        if "error" in reply:
            sys.exit(reply["error"]["message"])
        yield from reply["result"].values()


def text_of(holder):
    return "".join(part.get("text", "") for part in holder.get("parts", []))


url, text = sys.argv[1:]
card = json.load(fetch(Request(url + ".well-known/agent-card.json", headers=HEADERS)))
interface = next(each for each in card["supportedInterfaces"] if each["protocolBinding"] == "JSONRPC")
method = "SendStreamingMessage" if card["capabilities"].get("streaming") else "SendMessage"
message = {"messageId": str(uuid.uuid4()), "role": "ROLE_USER", "parts": [{"text": text}]}
body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"message": message}}
print("sent:", text)
status = {"state": "TASK_STATE_COMPLETED"}
for result in results_in(fetch(Request(interface["url"], json.dumps(body).encode(), HEADERS))):
    status = result.get("status", status)
    for holder in [result, result.get("artifact", {}), *result.get("artifacts", [])]:
        print(text_of(holder))
if status["state"] != "TASK_STATE_COMPLETED":
    sys.exit(f"the task is {status['state']}")
