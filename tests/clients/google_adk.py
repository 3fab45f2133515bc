"""google-adk's RemoteA2aAgent. It hands a question on as a call of a function, which its caller answers.

It turns on a bearer token, redirects and metadata. It shows the client's thoughts as progress.
"""

import asyncio
import base64
import json

from driving import drive, errors_into, new_http, show
from fastapi.openapi.models import HTTPBearer
from google.adk.a2a.agent import A2aRemoteAgentConfig, RequestInterceptor
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.auth import AuthCredential
from google.adk.runners import InMemoryRunner
from google.genai import types

OPENING, CLOSING = b"<a2a_datapart_json>", b"</a2a_datapart_json>"  # it carries data as a file between these


def its_part(part):
    if "text" in part:
        return types.Part(text=part["text"])
    if "data" in part:
        return types.Part.from_bytes(data=OPENING + json.dumps(part["data"]).encode() + CLOSING, mime_type="text/plain")
    labels = {"mime_type": part.get("mediaType"), "display_name": part.get("filename")}
    if "url" in part:
        return types.Part(file_data=types.FileData(file_uri=part["url"], **labels))
    return types.Part(inline_data=types.Blob(data=base64.b64decode(part["raw"]), **labels))


def our_part(part):
    if part.function_call:
        return {"text": "".join(map(str, (part.function_call.args or {}).values()))}
    if not (blob := part.inline_data):
        return {"text": part.text or ""}
    if blob.data.startswith(OPENING):
        return {"data": json.loads(blob.data[len(OPENING) : -len(CLOSING)])}
    return {"raw": base64.b64encode(blob.data).decode(), "mediaType": blob.mime_type, "filename": blob.display_name}


async def say(runner, session, parts):
    """The parts of its reply. The chunks of one artifact come as events with one id."""
    content = types.Content(role="user", parts=parts)
    by_event = {}
    async for event in runner.run_async(user_id="user", session_id=session.id, new_message=content):
        if event.error_message:
            raise RuntimeError(event.error_message)
        parts = (event.content and event.content.parts) or []
        by_event.setdefault(event.id, []).extend(part for part in parts if not part.thought)
        if thoughts := "".join(part.text or "" for part in parts if part.thought):
            show(thoughts)
    return [part for parts in by_event.values() for part in parts]


async def converse(user, results):
    async def add_metadata(context, message, parameters):
        if "metadata" in turn:
            message.metadata.update(turn["metadata"])
        return message, parameters

    options = {"config": A2aRemoteAgentConfig(request_interceptors=[RequestInterceptor(before_request=add_metadata)])}
    if user["token"]:
        bearer = {"scheme": "bearer", "credentials": {"token": user["token"]}}
        options |= {"auth_scheme": HTTPBearer(), "auth_credential": AuthCredential(auth_type="http", http=bearer)}
    async with new_http() as http:
        agent = RemoteA2aAgent("remote", user["url"] + ".well-known/agent-card.json", httpx_client=http, **options)
        runner = InMemoryRunner(agent, app_name="check")
        session = await runner.session_service.create_session(app_name="check", user_id="user")
        question = None
        for turn in user["turns"]:
            parts = [its_part(part) for part in turn.get("parts", [turn])]
            # It would take a response to a request for authorization for a credential, and drop it.
            if question and "auth_required" not in question.args and "parts" not in turn:
                answer = types.FunctionResponse(id=question.id, name=question.name, response={"result": turn["text"]})
                parts = [types.Part(function_response=answer)]
            with errors_into(results):
                parts = await asyncio.wait_for(say(runner, session, parts), turn.get("cancelAfter"))
                question = next((part.function_call for part in parts if part.function_call), None)
                parts = [our_part(part) for part in parts]
                results.append({"text": "".join(part.get("text", "") for part in parts), "parts": parts})


drive(converse)
