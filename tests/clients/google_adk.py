"""google-adk's RemoteA2aAgent, as a command and, under pytest, as a function."""

import asyncio
import os
import sys

from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.runners import InMemoryRunner
from google.genai import types


async def ask(url, message):
    agent = RemoteA2aAgent(name="remote", agent_card=url + ".well-known/agent-card.json")
    runner = InMemoryRunner(agent, app_name="check")
    session = await runner.session_service.create_session(app_name="check", user_id="user")
    content, texts = types.Content(role="user", parts=[types.Part(text=message)]), []
    try:
        async for event in runner.run_async(user_id="user", session_id=session.id, new_message=content):
            if event.error_message:
                raise RuntimeError(event.error_message)
            for part in event.content.parts if event.content else []:
                # It hands a question on as a call of a function that the caller is to answer.
                texts.append(str(part.function_call.args) if part.function_call else "" if part.thought else part.text)
    finally:
        await agent.cleanup()
    return "".join(filter(None, texts))


if "pytest" in sys.modules:
    import pytest

    @pytest.mark.mockagent_check(protocol="1.0", all=True)
    def test_it(check_client):
        check_client(ask)


if __name__ == "__main__":
    print(asyncio.run(ask(os.environ["A2A_URL"], os.environ["A2A_MESSAGE"])))
