"""Real agents on both official SDKs, recorded and replayed with the official client."""

import json
import math
import subprocess
import uuid
from datetime import datetime, timezone
from functools import partial
from pathlib import Path

import pytest

from tests.commands import MOCKAGENT
from tests.example_client import Client, Failure
from tests.helpers import states
from tests.recording import converse, ends, recorded

TALKS = {
    "a direct reply": ["ping"],
    "a chunked artifact": ["chunks"],
    "files and data": ["files"],
    "a failed task": ["fail"],
    "a slow task": ["slow"],
    "three turns": ["book", "Friday", "Four"],
    "a 429 first": ["busy"],
}
MANNERS = {"stream": {}, "blocking": {"streaming": False}, "polling": {"streaming": False, "polling": True}}


@pytest.mark.parametrize("way", ["JSONRPC 1.0", "HTTP+JSON 1.0", "JSONRPC 0.3", "HTTP+JSON 0.3"])
@pytest.mark.parametrize("manner", MANNERS)
@pytest.mark.parametrize("name", TALKS)
async def test_the_scenario_shows_what_the_real_agent_did(start, real_agent, tmp_path, way, manner, name):
    if (name, manner, way[-3:]) == ("three turns", "polling", "1.0"):
        pytest.skip("that SDK returns the old question to a follow-up that does not wait, so the client sees a race")
    talk = partial(converse, texts=TALKS[name], way=way, **MANNERS[manner])
    real, written = await recorded(real_agent(way[-3:]), talk)
    assert written.remarks == []
    (tmp_path / "real.yaml").write_text(written.text)
    replayed = await talk(start(tmp_path / "real.yaml").url)
    assert ends(replayed) == ends(real)
    if manner != "polling":  # which states a poll meets is a matter of timing
        assert replayed == real
    assert ends(await converse(start(tmp_path / "real.yaml").url, TALKS[name], **MANNERS["polling"])) == ends(real)


def test_the_js_client_as_the_command(start, real_agent, tmp_path):
    drive = ["node", Path(__file__).parent / "js" / "drive.js"]
    record = [*MOCKAGENT, "record", real_agent("1.0"), "-o", tmp_path / "real.yaml", "--"]
    real = subprocess.check_output([*record, *drive, "{url}", "stream", "JSONRPC"], text=True).splitlines()[1]
    replayed = subprocess.check_output([*drive, start(tmp_path / "real.yaml").url, "stream", "JSONRPC"])
    assert states(json.loads(replayed)) == states(json.loads(real)) == ["submitted", "working", "artifact", "completed"]


class Talker:
    """A client over plain JSON-RPC, which keeps all that it is told. It puts a fresh id and time into its messages."""

    def __init__(self, url, streams):
        self.client = Client(url)
        self.client.read_card()["capabilities"]["streaming"] = streams
        self.client.fresh_until = math.inf
        self.fresh = [str(uuid.uuid4()), datetime.now(timezone.utc).isoformat()]
        self.told = []

    def say(self, text, parts=None, cancel_after=None):
        try:
            told = self.client.say(text, parts, cancel_after)
        except Failure as failure:
            told = {"error": str(failure), "code": failure.code}
        self.told.append(json.dumps(told).replace(self.fresh[0], "ID").replace(self.fresh[1], "TIME"))


def whole_conversation(url, streams, version):
    talker = Talker(url, streams)
    reference, now = talker.fresh
    talker.say(f"echo {reference} at {now}")
    talker.say("", [{"text": "files"}, {"data": {"at": now}}, {"raw": "AAEC", "filename": "a.bin"}])
    for text in ("refuse", "fail", "count", "count"):
        talker.say(text)
    talker.say(f"wait {reference}", cancel_after=0.2)
    talker.say("book")
    if streams or version == "0.3":  # the 1.0 SDK returns the old question to a follow-up that does not wait
        talker.say("Four")
    return talker.told


@pytest.mark.parametrize("version", ["1.0", "0.3"])
@pytest.mark.parametrize("streams", [True, False])
async def test_a_whole_conversation_runs_again_with_fresh_ids_and_times(start, real_agent, tmp_path, version, streams):
    async def talk(url):
        return whole_conversation(url, streams, version)

    real, written = await recorded(real_agent(version), talk)
    assert written.remarks == []
    assert "echo ID at TIME" in real[0]
    assert real[4] != real[5]
    assert "canceled" in real[6]
    (tmp_path / "real.yaml").write_text(written.text)
    assert await talk(start(tmp_path / "real.yaml").url) == real
