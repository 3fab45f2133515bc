"""google-adk's RemoteA2aAgent. It hands a question on as a call of a function, which its caller answers."""

import asyncio

from driving import drive
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.runners import InMemoryRunner
from google.genai import types


async def say(runner, session, part):
    """The parts of its reply, less those that it marks as thoughts."""
    content = types.Content(role="user", parts=[part])
    parts = []
    async for event in runner.run_async(user_id="user", session_id=session.id, new_message=content):
        if event.error_message:
            raise RuntimeError(event.error_message)
        if event.content:
            parts += [part for part in event.content.parts or () if not part.thought]
    return parts


def text_of(part):
    if part.function_call:
        return "".join(map(str, (part.function_call.args or {}).values()))
    if part.inline_data or part.file_data:
        return "[a file or data]"
    return part.text or ""


async def converse(job, results):
    agent = RemoteA2aAgent(name="remote", agent_card=job["url"] + ".well-known/agent-card.json")
    runner = InMemoryRunner(agent, app_name="check")
    session = await runner.session_service.create_session(app_name="check", user_id="user")
    question = None
    try:
        for turn in job["turns"]:
            part = types.Part(text=turn["text"])
            if question:
                answer = types.FunctionResponse(id=question.id, name=question.name, response={"result": turn["text"]})
                part = types.Part(function_response=answer)
            parts = await asyncio.wait_for(say(runner, session, part), turn.get("cancelAfter"))
            question = next((part.function_call for part in parts if part.function_call), None)
            results.append({"text": "".join(map(text_of, parts))})
    finally:
        await agent.cleanup()


drive(converse)
