"""The official Python client of protocol 0.3."""

import asyncio
import os
import sys

import httpx
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory, create_text_message_object


async def main():
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {os.environ['A2A_TOKEN']}"}) as http:
        card = await A2ACardResolver(http, os.environ["A2A_URL"]).get_agent_card()
        client = ClientFactory(ClientConfig(httpx_client=http, supported_transports=["JSONRPC", "HTTP+JSON"])).create(
            card
        )
        last = [
            event async for event in client.send_message(create_text_message_object(content=os.environ["A2A_MESSAGE"]))
        ][-1]
    holders = [last]
    if isinstance(last, tuple):
        task = last[0]
        if task.status.state.value != "completed":
            sys.exit(f"the task is {task.status.state.value}")
        holders = task.artifacts or [task.status.message]
    print("".join(part.root.text for holder in holders for part in holder.parts))


asyncio.run(main())
