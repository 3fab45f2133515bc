"""The official Python client of protocol 0.3, which puts a task's events together itself."""

import asyncio
import uuid

import httpx
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory
from a2a.types import Message, Task, TaskIdParams
from driving import drive

FILE_FIELDS = {"raw": "bytes", "url": "uri", "filename": "name", "mediaType": "mimeType"}


def old_part(part):
    if "text" in part or "data" in part:
        return part
    return {"file": {FILE_FIELDS[key]: value for key, value in part.items()}}


def new_part(part):
    part = part.model_dump(mode="json", by_alias=True)
    if part["kind"] != "file":
        return {part["kind"]: part[part["kind"]]}
    return {new: part["file"][old] for new, old in FILE_FIELDS.items() if part["file"].get(old) is not None}


def result_of(last):
    state = last.status.state.value if isinstance(last, Task) else None
    holders = [last]
    if state:
        holders = (state == "completed" and last.artifacts) or filter(None, [last.status.message])
    parts = [new_part(part) for holder in holders for part in holder.parts]
    return {"text": "".join(part.get("text", "") for part in parts), "parts": parts, "state": state}


async def follow(client, message, seen):
    async for event in client.send_message(message):
        seen.append(event[0] if isinstance(event, tuple) else event)


async def converse(job, results):
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {job['token']}"}) as http:
        card = await A2ACardResolver(http, job["url"]).get_agent_card()
        config = ClientConfig(httpx_client=http, supported_transports=["JSONRPC", "HTTP+JSON"])
        client = ClientFactory(config).create(card)
        ids = {}
        for turn in job["turns"]:
            parts = [old_part(part) for part in turn.get("parts", [{"text": turn["text"]}])]
            message = Message(message_id=str(uuid.uuid4()), role="user", parts=parts, **ids)
            seen = []
            try:
                await asyncio.wait_for(follow(client, message, seen), turn.get("cancelAfter"))
            except asyncio.TimeoutError:
                seen.append(await client.cancel_task(TaskIdParams(id=seen[-1].id)))
            results.append(result_of(seen[-1]))
            ids = {"context_id": seen[-1].context_id}
            if str(results[-1]["state"]).endswith("-required"):
                ids["task_id"] = seen[-1].id


drive(converse)
