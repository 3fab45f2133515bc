"""ag2's Agent over A2AConfig. It asks for the answer to a question through a hook, which takes the next turn."""

import asyncio

from ag2 import Agent
from ag2.a2a import A2AConfig
from driving import drive


async def converse(job, results):
    turns = list(job["turns"])

    def answer(event):
        if not turns:
            return "Yes"
        results.append({"text": event.content})
        return turns.pop(0)["text"]

    config = A2AConfig(job["url"], headers={"Authorization": f"Bearer {job['token']}"}, polling_interval=0.05)
    partner = Agent("remote", config=config, hitl_hook=answer)
    while turns:
        turn = turns.pop(0)
        partner = await asyncio.wait_for(partner.ask(turn["text"]), turn.get("cancelAfter"))
        results.append({"text": (partner.body or "") + "".join("[a file]" for _ in partner.files)})


drive(converse)
