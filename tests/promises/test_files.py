"""Scenario files of each released format load whole, and do what they did.

Beside each file, `NAME.expected.json` has the document as it was read, and a series of requests with the replies
that they must get. A later release may add fields to a reply, and may reword the mock's own messages.
"""

import json
import re
from pathlib import Path

import pytest

from mockagent import MockAgent
from tests.helpers import http, send, states, url_of

FORMAT_1 = Path(__file__).parent / "format1"
FILES = [path for path in sorted(Path(__file__).parent.glob("format1*/*")) if ".expected" not in path.name]
HEADERS = ("content-type", "cache-control", "retry-after", "www-authenticate", "a2a-extensions")
KEYS_OF_FORMAT_1 = """
    name description tags extends seed card extendedCard versions interfaces actual credentials discovery routes
    pace rules faults expect binding tenant path url capabilities streaming pushNotifications extendedAgentCard
    inputModes outputModes blocking paths maxAge auth sign patch when skill reply error steps code message status
    artifact wait hold text data raw filename mediaType metadata parts id chunks append lastChunk regex messageId
    extension operation version headers request state body skip times probability delay http drop sse webhook
    switch before each afterEvents as afterBytes how task newline comments multiline fields chunkBytes padTo
"""
KEYS_ADDED_BY_0_2_0 = """
    exercises cancel versionHeader webhooks challenge equals memory turn rpcMethod remember taskMetadata eventMetadata
    keepOpen extensions referenceTaskIds events at omit repeat after result wire envelope gzip framing
"""
KEYS_ADDED_BY_0_3_0 = """
    turns cancelAfter errorMentions section idPrefix realOauthPaths tasks like query unexpected onCancel json space
    oneWrite end truncate
"""
KEYS_ADDED_BY_0_4_0 = "needs others agent together answer"


def observe(agent, request):
    """A reply, without what changes from run to run."""
    reply = http.request(
        request["method"], url_of(agent) + request["path"], json=request["body"], headers=request["headers"]
    )
    text = re.sub(r"\d{4}-[\d-]+T[\d:.]+Z", "TIME", reply.text.replace(url_of(agent).split("/")[2], "HOST"))
    seen = {
        "status": reply.status_code,
        "headers": {key: reply.headers[key] for key in HEADERS if key in reply.headers},
    }
    if "json" in reply.headers["content-type"]:
        return seen | {"json": json.loads(text)}
    if re.fullmatch(r"(data: .*\n\n)+", text):
        return seen | {"events": [json.loads(line[5:]) for line in text.splitlines() if line]}
    return seen | {"text": text}


def only(seen, expected):
    """What was seen, less the fields that a later release has added. Null in `expected` stands for absent."""
    if isinstance(seen, dict) and isinstance(expected, dict):
        return {key: only(seen.get(key), item) for key, item in expected.items()}
    if isinstance(seen, list) and isinstance(expected, list) and len(seen) == len(expected):
        return [only(*pair) for pair in zip(seen, expected, strict=True)]
    return seen


def expected_of(file):
    return json.loads(file.with_suffix(".expected.json").read_text())


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_a_file_of_format_1_loads_whole_and_keeps_its_meaning(file):
    expected = expected_of(file)
    with MockAgent(file) as agent:
        assert only(agent.scenario, expected["document"]) == expected["document"]
        for step in expected["steps"]:
            assert only(observe(agent, step["request"]), step["reply"]) == step["reply"], step["request"]


def test_its_webhook_fault_keeps_its_meaning(webhook_receiver):
    with MockAgent(FORMAT_1 / "faults.yaml") as agent:
        send(agent, configuration={"taskPushNotificationConfig": {"url": webhook_receiver.url}})
        bodies = [each["body"] for each in webhook_receiver.wait_for(5)]
    assert states(bodies) == ["submitted", "working", "working", "artifact", "completed"]


def test_the_files_use_every_key_of_format_1():
    used = set(re.findall(r'"(\w+)":', json.dumps([expected_of(file)["document"] for file in FILES])))
    keys = " ".join([KEYS_OF_FORMAT_1, KEYS_ADDED_BY_0_2_0, KEYS_ADDED_BY_0_3_0, KEYS_ADDED_BY_0_4_0])
    assert set(keys.split()) - used == set()
