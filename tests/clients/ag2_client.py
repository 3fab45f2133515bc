"""ag2's Agent over A2AConfig. It asks for the answer to a question through a hook, which takes the next turn.

It turns on credentials, redirects, the check of signatures and extra parts. Its events give progress and a task's id.
"""

from functools import partial

from a2a.types import Part, TaskState
from ag2 import Agent, Context, MemoryStream
from ag2.a2a import A2AConfig
from ag2.a2a.errors import A2ATaskTerminalError
from ag2.a2a.events import A2ATaskSnapshot, A2ATaskStatusUpdate
from ag2.a2a.extension import EXTRA_PARTS_DEPENDENCY_KEY
from ag2.a2a.tasks import cancel_task
from driving import auth_for, drive, errors_into, gives_up, new_http, show, verifier_for
from google.protobuf.json_format import ParseDict


def result_of(task):
    return {
        "text": "".join(part.text for part in task.status.message.parts),
        "state": TaskState.Name(task.status.state),
    }


async def converse(user, results):
    turns, task_ids, variables = list(user["turns"]), [], {}

    async def answer(event):
        results.append({"text": event.content})
        return turns.pop(0)["text"]

    async def watch(event, context: Context):
        nonlocal variables
        variables = context.variables  # they have the context's id, also after an error
        if isinstance(event, A2ATaskSnapshot):
            task_ids.append(event.task.id)
        elif isinstance(event, A2ATaskStatusUpdate) and event.state == TaskState.TASK_STATE_WORKING:
            show("".join(part.text for part in event.update.status.message.parts))

    async def say(turn):
        parts = turn.get("parts", [turn])
        texts = [part["text"] for part in parts if "text" in part]
        extra = {EXTRA_PARTS_DEPENDENCY_KEY: [ParseDict(part, Part()) for part in parts if "text" not in part]}
        try:
            reply = await agent.ask(*texts, stream=stream, variables=variables, dependencies=extra)
            results.append({"text": (reply.body or "") + "".join("[a file]" for _ in reply.files)})
        except A2ATaskTerminalError as error:
            results.append(result_of(error.task))

    # It asks for an extended card by itself, and the interceptor adds nothing unless the card requires it.
    http = partial(new_http, headers={"Authorization": f"Bearer {user['token']}"} if user["token"] else {})
    options = {"interceptors": [auth_for(user)], "card_signature_verifier": verifier_for(user)}
    config = A2AConfig(user["url"], httpx_client_factory=http, polling_interval=0.05, **options)
    agent = Agent("remote", config=config, hitl_hook=answer)
    stream = MemoryStream()
    stream.subscribe(watch)
    while turns:
        turn = turns.pop(0)
        task_ids.clear()
        with errors_into(results):
            if await gives_up(say(turn), turn.get("cancelAfter"), lambda: task_ids):
                results.append(result_of(await cancel_task(config, task_ids[-1])))
    del results[len(user["turns"]) :]  # the hook's error at a question that no turn answers


drive(converse)
