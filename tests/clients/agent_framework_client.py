"""Microsoft Agent Framework's A2AAgent. With the argument `stream`, its streaming call."""

import asyncio
import sys

import httpx
from a2a.client import A2ACardResolver
from agent_framework_a2a import A2AAgent
from driving import drive


async def say(agent, session, text):
    if "stream" in sys.argv:
        return await agent.run(text, session=session, stream=True).get_final_response()
    return await agent.run(text, session=session)


async def converse(job, results):
    async with httpx.AsyncClient() as http:
        card = await A2ACardResolver(http, job["url"]).get_agent_card()
    async with A2AAgent(name="remote", agent_card=card) as agent:
        session = agent.create_session()
        for turn in job["turns"]:
            response = await asyncio.wait_for(say(agent, session, turn["text"]), turn.get("cancelAfter"))
            # It turns data into text, and keeps no file's name, so only a description of each file is shown.
            contents = [content for message in response.messages for content in message.contents]
            files = "".join(f"[{content.media_type}]" for content in contents if content.type in ("data", "uri"))
            results.append({"text": response.text + files})


drive(converse)
