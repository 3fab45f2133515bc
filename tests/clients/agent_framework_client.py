"""Microsoft Agent Framework's A2AAgent, which takes its card from the caller.

It turns on streaming, HTTP+JSON, credentials, redirects, metadata and the SDK's check of signatures.
"""

import asyncio

from a2a.client import A2ACardResolver
from a2a.types import TaskState
from agent_framework import Message
from agent_framework_a2a import A2AAgent
from driving import auth_for, drive, errors_into, new_http, verifier_for


async def say(agent, session, turn):
    message = Message("user", [turn["text"]], additional_properties={"a2a": turn.get("metadata")})
    before = session.service_session_id
    response = await agent.run(message, session=session, stream=True).get_final_response()
    # It turns data into text, and keeps no file's name, so only a description of each file is shown.
    contents = [content for message in response.messages for content in message.contents]
    files = "".join(f"[{content.media_type}]" for content in contents if content.type in ("data", "uri"))
    # It raises no error for a task that has not completed. Its session has the state of the last task.
    ids = session.service_session_id or {}
    has_task = ids.get("task_id") and (ids != before or ids["task_id"] == response.response_id or not contents)
    return {"text": response.text + files, "state": TaskState.Name(ids["task_state"]) if has_task else None}


async def converse(user, results):
    async with new_http() as http:
        card = await A2ACardResolver(http, user["url"]).get_agent_card(signature_verifier=verifier_for(user))
        options = {"auth_interceptor": auth_for(user), "supported_protocol_bindings": ["JSONRPC", "HTTP+JSON"]}
        agent = A2AAgent(name="remote", agent_card=card, http_client=http, **options)
        session = agent.create_session()
        for turn in user["turns"]:
            with errors_into(results):
                results.append(await asyncio.wait_for(say(agent, session, turn), turn.get("cancelAfter")))


drive(converse)
