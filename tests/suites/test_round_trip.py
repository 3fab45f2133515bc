"""Real agents on both official SDKs, recorded and replayed with the official client."""

import json
import subprocess
from functools import partial
from pathlib import Path

import pytest

from tests.helpers import MOCKAGENT, states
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
