"""A real agent on the official SDK, of whichever version is installed. It prints its URL, and serves on loopback."""

import asyncio
import itertools
import socket
from importlib.metadata import version

import uvicorn
from a2a import types
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from starlette.applications import Starlette
from starlette.responses import Response

IS_OLD = version("a2a-sdk").startswith("0")
if IS_OLD:
    from a2a.utils import new_agent_text_message as new_text_message
    from a2a.utils import new_task
else:
    from a2a.helpers import new_task_from_user_message as new_task
    from a2a.helpers import new_text_message
    from google.protobuf.json_format import ParseDict


def text(words):
    return types.Part(root=types.TextPart(text=words)) if IS_OLD else types.Part(text=words)


def file_and_data():
    if IS_OLD:
        file = types.FileWithUri(uri="https://files.example/a.pdf", name="a.pdf", mime_type="application/pdf")
        return [types.Part(root=types.FilePart(file=file)), types.Part(root=types.DataPart(data={"total": "{{ 7 }}"}))]
    parts = [{"raw": "AAEC", "filename": "a.bin", "mediaType": "application/pdf"}, {"data": {"total": "{{ 7 }}"}}]
    return [ParseDict(part, types.Part()) for part in parts]


def refusal():
    if IS_OLD:
        from a2a.utils.errors import ServerError

        return ServerError(types.InvalidParamsError(message="Too many seats.", data={"most": "8"}))
    from a2a.utils.errors import InvalidParamsError

    return InvalidParamsError("Too many seats.", data={"most": "8"})


COUNTER = itertools.count(1)


class Agent(AgentExecutor):
    async def execute(self, context, event_queue):
        said = context.get_user_input()
        if said == "ping":
            return await event_queue.enqueue_event(new_text_message("pong"))
        if said == "refuse":
            raise refusal()
        if not context.current_task:
            await event_queue.enqueue_event(new_task(context.message))
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        await task.start_work()
        if said in ("book", "Friday"):
            question = "Which day?" if said == "book" else "For how many?"
            return await task.requires_input(
                task.new_agent_message([text(question)]), **{"final": True} if IS_OLD else {}
            )
        if said == "fail":
            return await task.failed(task.new_agent_message([text("Out of stock.")]))
        if said.startswith("wait"):
            await asyncio.sleep(60)  # until the client cancels
        if said == "count":
            said = f"number {next(COUNTER)}"
        if said == "slow":
            await asyncio.sleep(0.3)  # so that a client polls
        if said == "chunks":
            for number, piece in enumerate(["One, ", "two, ", "three."]):
                await task.add_artifact([text(piece)], "count", append=number > 0, last_chunk=number == 2)
        else:
            await task.add_artifact(file_and_data() if said == "files" else [text(said)])
        return await task.complete()

    async def cancel(self, context, event_queue):
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        await task.cancel(task.new_agent_message([text("Stopped.")]))


def build(url):
    common = {"name": "real", "description": "Real.", "version": "1.0.0", "default_input_modes": ["text/plain"]}
    common |= {"default_output_modes": ["text/plain"], "capabilities": types.AgentCapabilities(streaming=True)}
    common["skills"] = [types.AgentSkill(id="all", name="All", description="All.", tags=["test"])]
    places = {"JSONRPC": url, "HTTP+JSON": url + "rest"}
    if IS_OLD:
        from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication

        others = [types.AgentInterface(url=place, transport=name) for name, place in places.items()]
        card = types.AgentCard(url=url, additional_interfaces=others, **common)
        handler = DefaultRequestHandler(Agent(), InMemoryTaskStore())
        app = A2AStarletteApplication(card, handler).build()
        app.mount("/rest", A2ARESTFastAPIApplication(card, handler).build())
        return app
    from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes

    listed = [
        types.AgentInterface(url=place, protocol_binding=name, protocol_version="1.0") for name, place in places.items()
    ]
    card = types.AgentCard(supported_interfaces=listed, **common)
    handler = DefaultRequestHandler(agent_executor=Agent(), task_store=InMemoryTaskStore(), agent_card=card)
    routes = [*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")]
    return Starlette(routes=[*routes, *create_rest_routes(handler, path_prefix="/rest")])


def with_rate_limit(app):
    """Refuses every other message that says `busy`."""
    refusals = []

    async def limited(scope, receive, send):
        held = [await receive()]
        while held[-1].get("more_body"):
            held.append(await receive())
        if any(b'"busy"' in each.get("body", b"") for each in held):
            refusals.append(1)
            if len(refusals) % 2:
                return await Response("Slow down", 429, {"Retry-After": "1"})(scope, receive, send)

        async def again():
            return held.pop(0) if held else await receive()

        return await app(scope, again, send)

    return limited


if __name__ == "__main__":
    listening = socket.create_server(("127.0.0.1", 0))
    base = f"http://127.0.0.1:{listening.getsockname()[1]}/"
    print(base, flush=True)
    uvicorn.Server(uvicorn.Config(with_rate_limit(build(base)), log_level="critical", lifespan="off")).run([listening])
