"""Drives a2a-sdk 0.3: python drive_old_sdk.py URL ACTION TRANSPORT. Prints what it saw, as JSON."""

import asyncio
import json
import sys

import httpx
import jwt
from a2a import types
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory, create_text_message_object
from a2a.utils.signing import create_signature_verifier


async def main(url, action, transport):
    async with httpx.AsyncClient(trust_env=False, headers={"Authorization": "Bearer any"}) as http:
        card = await A2ACardResolver(http, url).get_agent_card()
        if action == "verify":
            verify = create_signature_verifier(
                lambda kid, jku: jwt.PyJWKSet.from_dict(httpx.get(jku).json())[kid], ["ES256"]
            )
            verify(card)
            return "verified"
        streams = action == "stream"
        config = ClientConfig(
            httpx_client=http, supported_transports=[transport], streaming=streams, polling=not streams
        )
        client = ClientFactory(config).create(card)
        seen = []
        async for task, update in client.send_message(create_text_message_object(content="hello")):
            seen.append("artifact" if isinstance(update, types.TaskArtifactUpdateEvent) else task.status.state.value)
        if action == "manage":
            seen.append((await client.cancel_task(types.TaskIdParams(id=task.id))).status.state.value)
            hook = types.PushNotificationConfig(id="hook", url=url)
            await client.set_task_callback(
                types.TaskPushNotificationConfig(task_id=task.id, push_notification_config=hook)
            )
            query = types.GetTaskPushNotificationConfigParams(id=task.id, push_notification_config_id="hook")
            seen.append((await client.get_task_callback(query)).push_notification_config.id)
            return [*seen, (await client.get_card()).skills[-1].id]
        while task.status.state != types.TaskState.completed:
            task = await client.get_task(types.TaskQueryParams(id=task.id))
            seen.append(task.status.state.value)
        return [*seen, task.artifacts[0].parts[0].root.text]


try:
    print(json.dumps(asyncio.run(main(*sys.argv[1:]))))
except Exception as error:
    print(json.dumps({"refused": f"{type(error).__name__}: {error}"}))
