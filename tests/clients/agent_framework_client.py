"""Microsoft Agent Framework's A2AAgent."""

import asyncio
import os

import httpx
from a2a.client import A2ACardResolver
from agent_framework_a2a import A2AAgent


async def main():
    async with httpx.AsyncClient() as http:
        card = await A2ACardResolver(http, os.environ["A2A_URL"]).get_agent_card()
    async with A2AAgent(name="remote", agent_card=card) as agent:
        print((await agent.run(os.environ["A2A_MESSAGE"])).text)


asyncio.run(main())
