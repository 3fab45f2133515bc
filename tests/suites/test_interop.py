"""a2a-sdk 0.3 and the official JS client. a2a-sdk 1.x runs the whole behaviour suite."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.helpers import answer, states

HERE = Path(__file__).parent
both_transports = pytest.mark.parametrize("transport", ["JSONRPC", "HTTP+JSON"])


def drive(command, agent, action, transport="JSONRPC"):
    return json.loads(subprocess.check_output([*command, agent.url, action, transport]).splitlines()[-1])


def js(*arguments):
    return drive(["node", HERE / "js" / "drive.js"], *arguments)


def old(*arguments):
    return drive([os.environ["OLD_SDK_PYTHON"], HERE / "drive_old_sdk.py"], *arguments)


@both_transports
@pytest.mark.parametrize("name", ["full", "dual-version", "tenant"])
def test_js_streams_and_polls(start, name, transport):
    agent = start(name)
    assert states(js(agent, "stream", transport)) == ["submitted", "working", "artifact", "completed"]
    polls = js(agent, "poll", transport)
    assert states(polls) == ["submitted", "working", "completed"]
    assert answer(polls[-1]) == "hello"
    assert {entry["binding"] for entry in agent.calls()} == {None, transport}


@both_transports
def test_js_gets_a_typed_refusal(start, transport):
    assert "UnsupportedOperation" in js(start("overclaims-streaming"), "stream", transport)["refused"]


def test_the_js_verifier(start):
    assert js(start("signed-card"), "verify") == "verified"
    assert js(start("signed-card", versions=["1.0", "0.3"]), "verify") == "verified"
    assert "refused" in js(start("tampered-card"), "verify")


@both_transports
@pytest.mark.parametrize("name", ["legacy-v03", "dual-version"])
def test_the_old_sdk_streams_polls_and_manages(start, name, transport):
    agent = start(name)
    assert old(agent, "stream", transport) == ["submitted", "working", "artifact", "completed", "hello"]
    assert old(agent, "poll", transport) == ["submitted", "working", "completed", "hello"]
    assert old(agent, "manage", transport) == ["submitted", "canceled", "hook", "audit"]
    assert {(entry["binding"], entry["version"]) for entry in agent.calls()} == {(None, None), (transport, "0.3")}


@pytest.mark.parametrize(("transport", "words"), [("JSONRPC", "-32004"), ("HTTP+JSON", "400")])
def test_the_old_sdk_gets_a_refusal(start, transport, words):
    assert words in old(start("overclaims-streaming", versions=["0.3"]), "stream", transport)["refused"]


@pytest.mark.parametrize("name", ["legacy-v03", "dual-version"])
def test_the_old_verifier(start, name):
    assert old(start(name, discovery={"sign": "valid"}, card={"name": "Café"}), "verify") == "verified"
    assert "InvalidSignatures" in old(start(name, discovery={"sign": "tampered"}), "verify")["refused"]
