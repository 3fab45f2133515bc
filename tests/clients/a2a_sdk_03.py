"""The official Python client of protocol 0.3, which puts a task's events together itself.

It turns on HTTP+JSON, credentials, redirects, a longer timeout, the check of signatures and a send that does not block.
"""

import asyncio
import uuid

from a2a.client import ClientConfig, ClientFactory
from a2a.types import Message, MessageSendConfiguration, Task, TaskIdParams
from driving import auth_for, drive, errors_into, gives_up, new_http, show, verifier_for

FILE_FIELDS = {"raw": "bytes", "url": "uri", "filename": "name", "mediaType": "mimeType"}
ASKING = ("input-required", "auth-required")


def old_part(part):
    if "text" in part or "data" in part:
        return part
    return {"file": {FILE_FIELDS[key]: value for key, value in part.items()}}


def new_part(part):
    part = part.model_dump(mode="json", by_alias=True)
    if part["kind"] != "file":
        return {part["kind"]: part[part["kind"]]}
    return {new: part["file"][old] for new, old in FILE_FIELDS.items() if part["file"].get(old) is not None}


def result_of(last, artifacts):
    """The client starts anew at each send, so `artifacts` keeps those from before a question."""
    state, holders = None, [last]
    if isinstance(last, Task):
        state = last.status.state.value
        artifacts |= {each.artifact_id: each for each in last.artifacts or ()}
        holders = (state == "completed" and artifacts.values()) or filter(None, [last.status.message])
    parts = [new_part(part) for holder in holders for part in holder.parts]
    return {"text": "".join(part.get("text", "") for part in parts), "parts": parts, "state": state}


async def follow(client, message, seen, blocking):
    async for event in client.send_message(message, configuration=MessageSendConfiguration(blocking=blocking)):
        last, update = event if isinstance(event, tuple) else (event, None)
        seen.append(last)
        status = getattr(update or last, "status", None)
        if status and status.state == "working" and status.message:
            show("".join(new_part(part).get("text", "") for part in status.message.parts))
        if update and status and status.state in ASKING:
            return


async def say(client, turn, ids):
    parts = [old_part(part) for part in turn.get("parts", [{"text": turn["text"]}])]
    message = Message(message_id=str(uuid.uuid4()), role="user", parts=parts, metadata=turn.get("metadata"), **ids)
    seen, seconds = [], turn.get("cancelAfter")
    stopped = await gives_up(follow(client, message, seen, blocking=not seconds), seconds, lambda: seen)
    if seconds and isinstance(seen[-1], Task) and seen[-1].status.state in ("submitted", "working"):
        await asyncio.sleep(0 if stopped else seconds)
        return await client.cancel_task(TaskIdParams(id=seen[-1].id))
    return seen[-1]


async def converse(user, results):
    async with new_http() as http:
        config = ClientConfig(httpx_client=http, supported_transports=["JSONRPC", "HTTP+JSON"])
        client = await ClientFactory.connect(
            user["url"], config, interceptors=[auth_for(user)], signature_verifier=verifier_for(user)
        )
        ids, artifacts = {}, {}
        for turn in user["turns"]:
            with errors_into(results):
                last = await say(client, turn, ids)
                results.append(result_of(last, artifacts))
                ids = {"context_id": last.context_id}
                if results[-1]["state"] in ASKING:
                    ids["task_id"] = last.id
                else:
                    artifacts = {}


drive(converse)
