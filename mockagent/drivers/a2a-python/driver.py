# A driver for the official Python client. Save it as driver.py, and run:
#   pip install "a2a-sdk[signing]==1.4.1"
#   mockagent check --driver -- python driver.py
#
# The client yields events, so this driver puts them together. It adds no fallback of its own.
# It turns on what the SDK offers: HTTP+JSON, credentials, redirects, a longer timeout and the check of signatures.

import asyncio
import json
import sys
import uuid
from functools import partial
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx
from a2a.client import AuthInterceptor, Client, ClientCallContext, ClientConfig, CredentialService, create_client
from a2a.types import AgentCard, CancelTaskRequest, SendMessageRequest
from google.protobuf.json_format import MessageToDict, ParseDict

Json = dict[str, Any]
RUNNING = ("TASK_STATE_SUBMITTED", "TASK_STATE_WORKING")
ASKING = ("TASK_STATE_INPUT_REQUIRED", "TASK_STATE_AUTH_REQUIRED")


class Token(CredentialService):
    """The user's one credential, for whichever scheme the card names."""

    def __init__(self, token: str | None) -> None:
        self.token = token

    async def get_credentials(self, security_scheme_name: str, context: ClientCallContext | None) -> str | None:
        return self.token


def verify(agent_url: str, card: AgentCard) -> None:
    """A card with no signature passes. Only the agent's own key set is trusted."""
    if not card.signatures:
        return
    from a2a.utils.signing import create_signature_verifier  # few cards are signed, so a start does not wait for it
    from jwt import PyJWKClient

    keys = PyJWKClient(f"{agent_url.rstrip('/')}/.well-known/jwks.json")
    create_signature_verifier(lambda kid, _: keys.get_signing_key(kid or ""), ["ES256", "RS256"])(card)


def write(line: Json) -> None:
    print(json.dumps(line), flush=True)


def text_of(parts: list[Json]) -> str:
    return "".join(part.get("text", "") for part in parts)


async def follow(client: Client, message: Json, task: Json, returns_at_once: bool = False) -> None:
    """Sends the message, and takes each event into the task."""
    request = {"message": message, "configuration": {"returnImmediately": returns_at_once}}
    async for event in client.send_message(ParseDict(request, SendMessageRequest())):
        for kind, body in MessageToDict(event).items():
            task["contextId"] = body.get("contextId", task.get("contextId"))
            if kind == "message":
                task["reply"] = body.get("parts", [])
                continue
            task["id"] = body.get("taskId", body.get("id"))
            for artifact in [body["artifact"]] if "artifact" in body else body.get("artifacts", []):
                earlier = task["artifacts"].get(artifact.get("artifactId"), []) if body.get("append") else []
                task["artifacts"][artifact.get("artifactId")] = earlier + artifact.get("parts", [])
            if status := body.get("status"):
                task["status"] = status
                if status.get("state") == "TASK_STATE_WORKING" and "message" in status:
                    write({"progress": text_of(status["message"].get("parts", []))})
                if status.get("state") in ASKING and kind == "statusUpdate":
                    return


async def follow_and_cancel(client: Client, message: Json, task: Json, seconds: float) -> None:
    """A cancel takes the task's id. So the send does not block, and the cancel waits for that id."""
    following = asyncio.create_task(follow(client, message, task, returns_at_once=True))
    await asyncio.sleep(seconds)
    while "id" not in task and not following.done():
        await asyncio.sleep(0.01)
    if not following.cancel():
        following.result()  # which raises its error
    if task.get("status", {}).get("state") in RUNNING:
        task["status"] = MessageToDict((await client.cancel_task(CancelTaskRequest(id=task["id"]))).status)


def result_of(task: Json) -> Json:
    if "status" not in task and "reply" not in task:
        raise RuntimeError("the agent sent neither a task nor a message")
    state = task.get("status", {}).get("state")
    parts = task["status"].get("message", {}).get("parts", []) if "status" in task else task["reply"]
    if state == "TASK_STATE_COMPLETED" and task["artifacts"]:
        parts = [part for of_artifact in task["artifacts"].values() for part in of_artifact]
    return {"text": text_of(parts), "parts": [part for part in parts if part], "state": state}


async def say(client: Client, turn: Json, before: Json) -> Json:
    """One turn, which goes on from the task of the turn before. Returns its own task."""
    parts = turn.get("parts", [{"text": turn["text"]}])
    message = {"messageId": str(uuid.uuid4()), "role": "ROLE_USER", "parts": parts, "metadata": turn.get("metadata")}
    message["contextId"] = before.get("contextId")
    task: Json = {"artifacts": {}}
    if before.get("status", {}).get("state") in ASKING:
        message["taskId"] = before["id"]
        task["artifacts"] = before["artifacts"]
    if "cancelAfter" in turn:
        await follow_and_cancel(client, message, task, turn["cancelAfter"])
    else:
        await follow(client, message, task)
    return task


def error_of(error: Exception) -> Json:
    return {"error": f"{type(error).__name__}: {error}"}


async def converse(http: httpx.AsyncClient, user: Json) -> Json:
    config = ClientConfig(httpx_client=http, supported_protocol_bindings=["JSONRPC", "HTTP+JSON"])
    auth = AuthInterceptor(Token(user["token"]))
    try:
        client = await create_client(user["url"], config, [auth], signature_verifier=partial(verify, user["url"]))
    except Exception as error:
        return {"turns": [error_of(error)]}
    results = []
    task: Json = {}
    for turn in user["turns"]:
        try:
            task = await say(client, turn, task)
            results.append(result_of(task))
        except Exception as error:
            results.append(error_of(error))
    return {"turns": results}


async def main() -> None:
    # One for all jobs, as an app has one for all calls. By default it follows no redirect, and waits for 5 s.
    no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))  # or all users would share one session
    async with httpx.AsyncClient(follow_redirects=True, timeout=10, cookies=no_cookies) as http:
        for line in sys.stdin:
            job = json.loads(line)
            conversations = [converse(http, user) for user in (job, *job.get("others", []))]
            if job.get("together"):
                first, *others = await asyncio.gather(*conversations)
            else:
                first, *others = [await each for each in conversations]
            write(first | {"others": others})


if __name__ == "__main__":
    asyncio.run(main())
