"""Recording a client in this process, and what a client sees, for the tests of `record`."""

from a2a import types
from a2a.client import A2AClientError
from google.protobuf.json_format import MessageToDict, ParseDict

from mockagent.record import calls, scenario
from mockagent.record.proxy import Proxy
from tests.example_client import apply
from tests.helpers import message, state
from tests.peers import official_client


async def recorded(url, talk, timing=False, literal=False):
    """What `talk` saw through the proxy, and the scenario that was made of it."""
    proxy = Proxy(url, 0, lambda remark: None, None)
    try:
        seen = await talk(proxy.url)
    finally:
        proxy.close()
    return seen, scenario.Draft(
        calls.choose(calls.agents_in(proxy.exchanges), None), scenario.RecordingOptions(timing, literal), proxy.remarks
    ).checked()


def content(holder):
    return {key: holder[key] for key in ("parts", "name", "metadata") if holder.get(key)}


async def converse(url, texts, way=None, **settings):
    """For each message, how the official client saw it end, and the states on the way. It retries a 429 once."""
    turns, task = [], None
    async with official_client(url, way, **settings) as client:
        for text in texts:
            ids = {"taskId": task["id"], "contextId": task["contextId"]} if task else {}
            request, seen, result = ParseDict({"message": message(text, **ids)}, types.SendMessageRequest()), [], task
            for _ in range(2):
                try:
                    async for event in client.send_message(request):
                        (inner,) = MessageToDict(event).values()
                        result = apply(result, inner)
                        seen += [state(result)] if "status" in result else []
                    break
                except A2AClientError as error:
                    seen.append(error.__cause__.response.status_code)
            while "status" in result and state(result) in ("submitted", "working"):
                result = MessageToDict(await client.get_task(types.GetTaskRequest(id=result["id"])))
                seen.append(state(result))
            seen = list(dict.fromkeys(seen))
            if "status" not in result:
                turns.append((content(result), seen))
                continue
            task = result if state(result).endswith("required") else None
            said = content(result["status"].get("message", {}))
            turns.append(((state(result), said, [content(each) for each in result.get("artifacts", [])]), seen))
    return turns


def ends(turns):
    return [end for end, _ in turns]
