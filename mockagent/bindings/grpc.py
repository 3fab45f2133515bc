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
from google.protobuf import any_pb2, json_format, message_factory
from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2  # noqa: F401 (the first registers the detail types)

from mockagent.agent.agent import Agent
from mockagent.agent.call.call import Base, Call, Caller, Decoded, HttpFields
from mockagent.agent.call.waiter import ClientGone, Waiter
from mockagent.agent.fleet import Fleet
from mockagent.agent.request.reply import Reply
from mockagent.errors import ControlError, Dropped, ScenarioError
from mockagent.protocol import errors, wire
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json
from mockagent.protocol.operations import OPERATIONS

_LONGEST_MESSAGE = 1000
"""An error travels in the trailers, which are small."""
_LARGEST_STATUS = 5000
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
            is_mutual = client_ca is not None
            credentials = grpc.ssl_server_credentials([key_and_chain], client_ca, require_client_auth=is_mutual)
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
        request_type = message_factory.GetMessageClass(method.input_type)
        codec = _ProtobufCodec(message_factory.GetMessageClass(method.output_type))

        def replies(request: bytes, context: Any) -> Iterator[bytes]:
            try:
                reply = self._handle(operation, request_type, request, context)
                with closing(reply.as_messages(codec)) as messages:
                    for message in messages:
                        if message.error:
                            _abort(context, message.error, message.body)
                        yield message.body
            except ClientGone:
                pass
            except Dropped:  # a stall that a reset has ended
                context.cancel()
            except A2AError as no_such_agent:
                _abort(context, no_such_agent, codec.error(no_such_agent))

        def only_reply(request: bytes, context: Any) -> bytes:
            return b"".join(replies(request, context))

        if OPERATIONS[operation].streams:
            return grpc.unary_stream_rpc_method_handler(replies)
        return grpc.unary_unary_rpc_method_handler(only_reply)

    def _handle(self, operation: str, request_type: Any, request: bytes, context: Any) -> Reply:
        problem = None
        sent = {}
        try:
            sent = json_format.MessageToDict(request_type.FromString(request))
        except (DecodeError, json_format.Error, ValueError) as error:
            problem = A2AError(errors.INVALID_REQUEST, f"The request is no valid {request_type.__name__}: {error}")
        agent = self._fleet().default
        tenant = None
        if "tenant" in sent:
            agent, tenant = self._agent_and_own_tenant(sent["tenant"])

        path = f"/{_SERVICE.full_name}/{operation}"
        http = HttpFields(method=None, path=path, base=self._base(agent), headers=_headers(context), query={})
        plain = Call(http=http, caller=Caller(Waiter(), _certificate_name(context)))
        if not context.add_callback(plain.caller.waiter.close):
            raise ClientGone
        decoded = Decoded(operation=operation, sent=sent, problem=problem, tenant=tenant)
        call = plain.over(wire.GRPC, "", decoded)

        reply = agent.handle(call)
        if not context.add_callback(reply.close):  # only gRPC knows when the reply has left
            reply.close()
            raise ClientGone
        if reply.extensions:
            active = ",".join(reply.extensions)
            context.send_initial_metadata([(call.dialect.extensions_header.lower(), active)])
        return reply

    def _agent_and_own_tenant(self, tenant: str) -> tuple[Agent, str]:
        if not tenant.startswith("agents/"):
            return self._fleet().default, tenant
        agent_id, _, own_tenant = tenant.removeprefix("agents/").partition("/")
        try:
            return self._fleet().get(unquote(agent_id)), own_tenant
        except (ControlError, ScenarioError) as error:
            raise A2AError(errors.NO_INTERFACE, str(error)) from None


def _certificate_name(context: Any) -> str | None:
    names = context.auth_context().get("x509_common_name", [])
    return b"".join(names).decode() or None


def _headers(context: Any) -> Json:
    headers: Json = {}
    for key, value in context.invocation_metadata():
        if not isinstance(value, str):
            continue
        if key in headers:
            headers[key] += f", {value}"
        else:
            headers[key] = value
    return headers


class _ProtobufCodec:
    has_envelope = False

    def __init__(self, reply_type: Any) -> None:
        self._reply_type = reply_type

    def result(self, result: bytes) -> bytes:
        try:
            message = json_format.Parse(result, self._reply_type(), ignore_unknown_fields=True)
            encoded = bytes(message.SerializeToString())
            self._reply_type.FromString(encoded)  # some versions write a deeper message than they can read
        except (json_format.ParseError, DecodeError) as error:
            raise A2AError(errors.INTERNAL, f"The reply does not fit protobuf: {str(error)[-200:]}") from None
        return encoded

    def error(self, error: A2AError) -> bytes:
        """A google.rpc.Status."""
        number = errors.STATUS_NUMBERS[error.kind.status]
        status = status_pb2.Status(code=number, message=error.message[:_LONGEST_MESSAGE])
        for detail in error.details():
            try:
                packed = json_format.ParseDict(detail, any_pb2.Any())
            except (json_format.Error, TypeError):  # a scenario's own type, which protobuf does not know
                packed = json_format.ParseDict(errors.as_detail(detail), any_pb2.Any())
            if status.ByteSize() + packed.ByteSize() <= _LARGEST_STATUS:
                status.details.append(packed)
        return bytes(status.SerializeToString())


def _abort(context: Any, error: A2AError, encoded_status: bytes) -> None:
    """It raises, which is how gRPC ends a call with an error."""
    trailers = [("grpc-status-details-bin", encoded_status)]
    trailers += [("www-authenticate", challenge.encode("ascii", "replace")) for challenge in error.challenges]
    context.set_trailing_metadata(trailers)
    context.abort(grpc.StatusCode[error.kind.status], error.message[:_LONGEST_MESSAGE])
