"""What only the gRPC binding has."""

import sys

import grpc
import pytest
from a2a.types import a2a_pb2, a2a_pb2_grpc
from google.protobuf.json_format import ParseDict

from mockagent import ScenarioError
from tests.helpers import http, send_params

METHOD = "/lf.a2a.v1.A2AService/ListTasks"
VERSION = [("a2a-version", "1.0")]


def address(agent):
    return agent.card["supportedInterfaces"][0]["url"]


def status_of(channel, request=b"", metadata=VERSION, method=METHOD):
    try:
        channel.unary_unary(method)(request, metadata=metadata, timeout=20)
    except grpc.RpcError as error:
        return error.code().name
    return "OK"


def test_errors_have_their_status_and_the_channel_carries_on(start):
    agent = start("grpc")
    with grpc.insecure_channel(address(agent)) as channel:
        seen = [status_of(channel, b"\xff\xff"), status_of(channel, metadata=[]), status_of(channel, method="/a/b")]
        assert [*seen, status_of(channel)] == ["INVALID_ARGUMENT", "FAILED_PRECONDITION", "UNIMPLEMENTED", "OK"]
        agent.use({"extends": "bearer", "interfaces": ["GRPC"]})
        assert status_of(channel) == "UNAUTHENTICATED"
        agent.use("full")
        assert status_of(channel) == "UNIMPLEMENTED"


def test_mutual_tls(start):
    card = {"securitySchemes": {"m": {"mtlsSecurityScheme": {}}}, "securityRequirements": [{"m": []}]}
    agent = start("grpc", {"tls": True}, card=card, credentials={"m": "ann"})
    ca = http.get(agent.url + "_mock/ca.pem").content
    seen = []
    for name in ("ann", "bob"):
        pem = http.get(f"{agent.url}_mock/client.pem?name={name}").content
        with grpc.secure_channel(address(agent), grpc.ssl_channel_credentials(ca, pem, pem)) as channel:
            seen.append(status_of(channel))
    assert seen == ["OK", "UNAUTHENTICATED"]


def test_without_the_extra_a_scenario_says_what_to_install(start, monkeypatch):
    monkeypatch.setitem(sys.modules, "mockagent.bindings.grpc", None)
    agent = start("emissar")
    with pytest.raises(ScenarioError, match=r'pip install .*"grpcio>='):
        agent.use("grpc")
    assert agent.scenario["name"] == "emissar"


def test_too_large_a_message(start):
    with grpc.insecure_channel(address(start("grpc", {"limits": {"body-bytes": 100}}))) as channel:
        assert [status_of(channel, b"\0" * 101), status_of(channel)] == ["RESOURCE_EXHAUSTED", "OK"]


def test_the_journal_tells_what_a_grpc_client_got(start):
    deep = 1
    for _ in range(60):
        deep = {"a": deep}
    agent = start("grpc", rules=[{"reply": {"data": deep}}])
    with grpc.insecure_channel(agent.card["supportedInterfaces"][0]["url"]) as channel:
        request = ParseDict(send_params(), a2a_pb2.SendMessageRequest())
        with pytest.raises(grpc.RpcError, match="does not fit protobuf") as caught:
            a2a_pb2_grpc.A2AServiceStub(channel).SendMessage(request, metadata=[("a2a-version", "1.0")])
    (entry,) = agent.calls()
    assert caught.value.code() == grpc.StatusCode.INTERNAL
    assert [entry["status"], entry["error"]["name"], entry["response"]] == [500, "Internal", None]
