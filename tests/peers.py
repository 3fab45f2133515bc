"""One way to call an agent over any binding and version. The official client carries every call that it can."""

import asyncio
import json
from contextlib import aclosing, asynccontextmanager, suppress

import grpc
import httpx
from a2a import types
from a2a.client import A2ACardResolver, ClientCallContext, ClientConfig, ClientFactory
from a2a.utils.errors import JSON_RPC_ERROR_CODE_MAP, A2AError
from google.protobuf.json_format import MessageToDict, ParseDict
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.helpers import CARD, V1, answer, envelope, http, message, state

WAYS = ["JSONRPC 1.0", "HTTP+JSON 1.0", "GRPC 1.0", "WEBSOCKET 1.0", "JSONRPC 0.3", "HTTP+JSON 0.3"]
EVERYWHERE = {"interfaces": ["JSONRPC", "HTTP+JSON", "GRPC", "WEBSOCKET"], "versions": ["1.0", "0.3"]}

_CALLS = {
    "SendMessage": ("send_message", types.SendMessageRequest),
    "SendStreamingMessage": ("send_message_streaming", types.SendMessageRequest),
    "GetTask": ("get_task", types.GetTaskRequest),
    "ListTasks": ("list_tasks", types.ListTasksRequest),
    "CancelTask": ("cancel_task", types.CancelTaskRequest),
    "SubscribeToTask": ("subscribe", types.SubscribeToTaskRequest),
    "CreateTaskPushNotificationConfig": ("create_task_push_notification_config", types.TaskPushNotificationConfig),
    "GetTaskPushNotificationConfig": ("get_task_push_notification_config", types.GetTaskPushNotificationConfigRequest),
    "ListTaskPushNotificationConfigs": (
        "list_task_push_notification_configs",
        types.ListTaskPushNotificationConfigsRequest,
    ),
    "DeleteTaskPushNotificationConfig": (
        "delete_task_push_notification_config",
        types.DeleteTaskPushNotificationConfigRequest,
    ),
    "GetExtendedAgentCard": ("get_extended_agent_card", types.GetExtendedAgentCardRequest),
}


class Refused(Exception):
    def __init__(self, code, text):
        super().__init__(f"{code}: {text}")
        self.code = code


class Peer:
    async def send(self, params, headers=None):
        return (await self.call("SendMessage", params, headers))["task"]

    async def get(self, task, **params):
        return await self.call("GetTask", {"id": task["id"], **params})

    async def events(self, operation, params, headers=None):
        return [event async for event in self.stream(operation, params, headers)]

    async def code(self, operation, params, headers=None):
        """The error's JSON-RPC code, or None if the operation succeeds."""
        try:
            if operation in ("SendStreamingMessage", "SubscribeToTask"):
                await self.events(operation, params, headers)
            else:
                await self.call(operation, params, headers)
        except Refused as refused:
            return refused.code
        return None


class OfficialPeer(Peer):
    """The SDK's transport, below the layer that declines calls which the card does not allow."""

    def __init__(self, client):
        self._transport = client._transport

    def _start(self, operation, params, headers):
        name, request = _CALLS[operation]
        context = ClientCallContext(service_parameters=headers or {})
        return getattr(self._transport, name)(ParseDict(params, request()), context=context)

    async def call(self, operation, params, headers=None):
        try:
            result = await self._start(operation, params, headers)
        except A2AError as error:
            raise Refused(JSON_RPC_ERROR_CODE_MAP.get(type(error)), error) from error
        return {} if result is None else MessageToDict(result)

    async def stream(self, operation, params, headers=None):
        try:
            async for event in self._start(operation, params, headers):
                yield MessageToDict(event)
        except A2AError as error:
            raise Refused(JSON_RPC_ERROR_CODE_MAP.get(type(error)), error) from error


class WebSocketPeer(Peer):
    """No official client has this binding."""

    def __init__(self, socket, tenant):
        self._socket = socket
        self._tenant = {"tenant": tenant} if tenant else {}
        self._replies = []

    async def read(self):
        with suppress(ConnectionClosed):
            async for text in self._socket:
                reply = json.loads(text)
                self._replies[reply.get("params", reply)["id"]].put_nowait(reply)
        for replies in self._replies:
            replies.put_nowait({"error": {"code": None, "message": f"closed with {self._socket.close_code}"}})

    async def call(self, operation, params, headers=None):
        async with aclosing(self.stream(operation, params, headers)) as results:
            return await anext(results)

    async def stream(self, operation, params, headers=None):
        request = envelope(operation, params | self._tenant, len(self._replies)) | {"serviceParams": headers}
        self._replies.append(replies := asyncio.Queue())
        await self._socket.send(json.dumps(request))
        while "result" in (reply := await replies.get()):
            yield reply["result"]
        if "error" in reply:
            raise Refused(reply["error"]["code"], reply["error"]["message"])


@asynccontextmanager
async def official_client(url, way=None, headers=None, patience=20, **settings):
    """A client that has read the card. `way` leaves it only that binding and version to choose."""
    version = {"A2A-Version": way.split()[1]} if way else {}
    async with httpx.AsyncClient(
        verify=False, trust_env=False, timeout=patience, headers=version | (headers or {})
    ) as pool:
        card = await A2ACardResolver(pool, url).get_agent_card()
        if way:
            chosen = [
                each
                for each in card.supported_interfaces
                if f"{each.protocol_binding} {each.protocol_version[:3]}" == way
            ]
            card.ClearField("supported_interfaces")
            card.supported_interfaces.extend(chosen)
        settings = {
            "supported_protocol_bindings": ["JSONRPC", "HTTP+JSON", "GRPC"],
            "grpc_channel_factory": grpc.aio.insecure_channel,
        } | settings
        config = ClientConfig(httpx_client=pool, **settings)
        async with ClientFactory(config).create(card) as client:
            yield client


@asynccontextmanager
async def open_peer(url, way, headers=None):
    if way.startswith("WEBSOCKET"):
        (interface,) = [each for each in http.get(url + CARD).json()["supportedInterfaces"] if each["url"][:2] == "ws"]
        async with connect(
            interface["url"], subprotocols=["a2a.v1"], additional_headers=V1 | (headers or {})
        ) as socket:
            peer = WebSocketPeer(socket, interface.get("tenant"))
            reader = asyncio.create_task(peer.read())
            yield peer
            reader.cancel()
    else:
        async with official_client(url, way) as client:
            yield OfficialPeer(client)


async def ask_officially(url, text="hello", parts=None, headers=None, **settings):
    """Send as the official client chooses to, poll while the task runs, and return the states and the last result."""
    request = ParseDict({"message": message(text) | ({"parts": parts} if parts else {})}, types.SendMessageRequest())
    async with official_client(url, headers=headers, **settings) as client:
        events = [MessageToDict(event) async for event in client.send_message(request)]
        seen = [state(event) for event in events]
        if "message" in events[0]:
            return seen, events[0]["message"]
        (first,) = events[0].values()
        task_id = first.get("id") or first["taskId"]
        while True:
            task = MessageToDict(await client.get_task(types.GetTaskRequest(id=task_id)))
            if state(task) != seen[-1]:
                seen.append(state(task))
            if seen[-1] not in ("submitted", "working"):
                return seen, task


async def check_first_run(url):
    """The official client polls the all-false card to the end and, after one switch, a new client streams."""
    assert set(http.get(url + CARD).json()["capabilities"].values()) == {False}
    seen, task = await ask_officially(url, "ping", polling=True)
    assert seen == ["submitted", "working", "completed"]
    assert answer(task) == "ping"
    http.put(url + "_mock/scenario", content="full").raise_for_status()
    assert (await ask_officially(url))[0] == ["submitted", "working", "artifact", "completed"]
