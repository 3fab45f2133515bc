"""The official Python client for `mockagent check`, with no fallback of its own."""

import asyncio
import os
import sys
import uuid

import httpx
from a2a.client import ClientConfig, create_client
from a2a.types import Message, Part, Role, SendMessageRequest, TaskState


async def main():
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {os.environ['A2A_TOKEN']}"}) as http:
        config = ClientConfig(httpx_client=http, supported_protocol_bindings=["JSONRPC", "HTTP+JSON"])
        client = await create_client(os.environ["A2A_URL"], config)
        message = Message(
            message_id=str(uuid.uuid4()), role=Role.ROLE_USER, parts=[Part(text=os.environ["A2A_MESSAGE"])]
        )
        held, status = {}, None
        async for event in client.send_message(SendMessageRequest(message=message)):
            kind = event.WhichOneof("payload")
            status = getattr(getattr(event, kind), "status", status)
            if event.message.parts:
                held[None] = list(event.message.parts)
            for artifact in (event.artifact_update.artifact, *event.task.artifacts):
                earlier = held.get(artifact.artifact_id, []) if event.artifact_update.append else []
                held[artifact.artifact_id] = [*earlier, *artifact.parts]
    parts = [part for each in held.values() for part in each]
    if status and status.state != TaskState.TASK_STATE_COMPLETED:
        sys.exit(f"the task is {TaskState.Name(status.state)}")
    print("".join(part.text for part in parts or (status.message.parts if status else [])))


asyncio.run(main())
