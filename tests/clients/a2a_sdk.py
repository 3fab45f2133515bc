"""The official Python client. It yields events, so this driver puts them together, and adds no fallback."""

import asyncio
import uuid

import httpx
from a2a.client import ClientConfig, create_client
from a2a.types import CancelTaskRequest, SendMessageRequest
from driving import drive
from google.protobuf.json_format import MessageToDict, ParseDict

TRUST = httpx.create_ssl_context()


async def follow(client, message, task):
    async for event in client.send_message(ParseDict({"message": message}, SendMessageRequest())):
        if not event.WhichOneof("payload"):
            continue
        ((kind, body),) = MessageToDict(event).items()
        task["id"] = body.get("taskId", body.get("id", task.get("id")))
        task.update({key: body[key] for key in ("contextId", "status") if key in body})
        if kind == "message":
            task["reply"] = body.get("parts", [])
        for artifact in [body["artifact"]] if kind == "artifactUpdate" else body.get("artifacts", []):
            earlier = task["artifacts"].get(artifact.get("artifactId"), []) if body.get("append") else []
            task["artifacts"][artifact.get("artifactId")] = earlier + artifact.get("parts", [])


def result_of(task):
    if "id" not in task:
        raise RuntimeError("the stream had no event")
    state = task.get("status", {}).get("state")
    parts = task.get("status", {}).get("message", {}).get("parts", []) if state else task["reply"]
    if state == "TASK_STATE_COMPLETED" and task["artifacts"]:
        parts = [part for parts in task["artifacts"].values() for part in parts]
    return {"text": "".join(part.get("text", "") for part in parts), "parts": parts, "state": state}


async def converse(job, results):
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {job['token']}"}, verify=TRUST) as http:
        config = ClientConfig(httpx_client=http, supported_protocol_bindings=["JSONRPC", "HTTP+JSON"])
        client = await create_client(job["url"], config)
        ids = {}
        for turn in job["turns"]:
            parts = turn.get("parts", [{"text": turn["text"]}])
            message = {"messageId": str(uuid.uuid4()), "role": "ROLE_USER", "parts": parts, **ids}
            task = {"artifacts": {}}
            try:
                await asyncio.wait_for(follow(client, message, task), turn.get("cancelAfter"))
            except asyncio.TimeoutError:
                task["status"] = MessageToDict((await client.cancel_task(CancelTaskRequest(id=task["id"]))).status)
            results.append(result_of(task))
            ids = {"contextId": task.get("contextId")}
            if str(results[-1]["state"]).endswith("_REQUIRED"):
                ids["taskId"] = task["id"]


drive(converse)
