"""The gRPC binding (section 10), over the message classes of the official SDK. It needs the `grpc` extra.

One port serves every agent. An isolated agent's card gives it the tenant `agents/ID`.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any
from urllib.parse import unquote

import grpc
from a2a.types import a2a_pb2
from google.protobuf import json_format, message_factory
from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2  # noqa: F401 (the first registers the detail types)

from mockagent.agent.agent import Agent
from mockagent.agent.faults.trigger import Dropped
from mockagent.agent.fleet import Fleet
from mockagent.agent.handlers.table import perform
from mockagent.agent.request.call import Base, Call
from mockagent.agent.request.exchange import Exchange
from mockagent.agent.request.waiter import ClientGone, Waiter
from mockagent.errors import ControlError, ScenarioError
from mockagent.protocol import dialects, errors, wire
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json
from mockagent.protocol.operations import OPERATIONS

_SERVICE = a2a_pb2.DESCRIPTOR.services_by_name["A2AService"]


class GrpcServer:
    def __init__(
        self, fleet: Callable[[], Fleet], base: Callable[[Agent], Base], connections: int, body_bytes: int
    ) -> None:
        self._fleet = fleet
        self._base = base
        self._pool = ThreadPoolExecutor(connections, "mockagent-grpc")
        options = [("grpc.so_reuseport", 0), ("grpc.max_receive_message_length", body_bytes)]
        handlers = {name: self._handler(name) for name in OPERATIONS}
        service = grpc.method_handlers_generic_handler(_SERVICE.full_name, handlers)
        self._server = grpc.server(self._pool, [service], options=options, maximum_concurrent_rpcs=connections)

    def listen(self, address: str, key_and_chain: tuple[bytes, bytes] | None, client_ca: bytes | None) -> int:
        try:
            if key_and_chain is None:
                return int(self._server.add_insecure_port(address))
            credentials = grpc.ssl_server_credentials([key_and_chain], client_ca, client_ca is not None)
            return int(self._server.add_secure_port(address, credentials))
        except RuntimeError:
            raise ScenarioError(f"cannot listen for gRPC on {address}. Try another --grpc-port") from None

    def start(self) -> None:
        self._server.start()

    def close(self) -> None:
        self._server.stop(None).wait()
        self._pool.shutdown()

    def _handler(self, operation: str) -> Any:
        method = _SERVICE.methods_by_name[operation]
        request_type, reply_type = map(message_factory.GetMessageClass, (method.input_type, method.output_type))

        def replies(request: bytes, context: Any) -> Iterator[bytes]:
            try:
                exchange = self._exchange(operation, request_type, request, context)
                with closing(exchange.messages(marks_replied=False)) as results:
                    for result in results:
                        yield json_format.Parse(result, reply_type(), ignore_unknown_fields=True).SerializeToString()
            except ClientGone:
                pass
            except Dropped:  # a stall that a reset has ended
                context.cancel()
            except A2AError as error:
                _abort(context, error)

        if OPERATIONS[operation].streams:
            return grpc.unary_stream_rpc_method_handler(replies)
        return grpc.unary_unary_rpc_method_handler(lambda request, context: b"".join(replies(request, context)))

    def _exchange(self, operation: str, request_type: Any, request: bytes, context: Any) -> Exchange:
        problem, sent = None, {}
        try:
            sent = json_format.MessageToDict(request_type.FromString(request))
        except (DecodeError, json_format.Error, ValueError) as error:
            problem = A2AError(errors.INVALID_REQUEST, f"The request is no valid {request_type.__name__}: {error}")
        agent, tenant = self._route(sent.get("tenant", ""))
        call = Call(None, f"/{_SERVICE.full_name}/{operation}", self._base(agent), _headers(context), {}, Waiter())
        call.client_name = b"".join(context.auth_context().get("x509_common_name", [])).decode() or None
        call.arrive(wire.GRPC)
        call.decode(operation, sent)
        if call.request:
            call.request.tenant = tenant
        call.undecodable = problem
        exchange = Exchange(agent, call)

        def on_end() -> None:
            call.waiter.close()
            exchange.replied()

        if not context.add_callback(on_end):
            raise ClientGone
        exchange.run(perform)
        if active := exchange.active_extensions():
            context.send_initial_metadata([(dialects.EXTENSIONS_KEYS[0], active)])
        return exchange

    def _route(self, tenant: str) -> tuple[Agent, str]:
        if not tenant.startswith("agents/"):
            return self._fleet().default, tenant
        agent_id, _, own_tenant = tenant.removeprefix("agents/").partition("/")
        try:
            return self._fleet().get(unquote(agent_id)), own_tenant
        except (ControlError, ScenarioError) as error:
            raise A2AError(errors.NO_INTERFACE, str(error)) from None


def _headers(context: Any) -> Json:
    headers: Json = {}
    for key, value in context.invocation_metadata():
        if isinstance(value, str):
            headers[key] = f"{headers[key]}, {value}" if key in headers else value
    return headers


def _abort(context: Any, error: A2AError) -> None:
    code, message = grpc.StatusCode[error.kind.status], error.message[:1000]  # trailers are small
    status = {"code": code.value[0], "message": message, "details": error.details()}
    trailers = [("grpc-status-details-bin", json_format.ParseDict(status, status_pb2.Status()).SerializeToString())]
    challenges = [("www-authenticate", each.encode("ascii", "replace")) for each in error.challenges]
    context.set_trailing_metadata(trailers + challenges)
    context.abort(code, message)
