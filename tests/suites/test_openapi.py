"""Schemathesis against the control API."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import http, send

CONFIG = """
seed = 1
[parameters]
"query.timeout" = 0  # or the journal would wait, as it is meant to

# OpenAPI cannot say which documents are good scenarios, and text/plain takes any body.
[[operations]]
include-operation-id = ["switchScenario", "switchScenarioIsolated", "createAgent"]
checks.positive_data_acceptance.expected-statuses = ["2xx", "400", "404"]

# The clock moves by 100 years at most.
[[operations]]
include-operation-id = ["advanceTime", "advanceTimeIsolated"]
checks.positive_data_acceptance.expected-statuses = ["2xx", "400", "404"]

# A WebSocket, which it cannot open.
[[operations]]
include-operation-id = ["followEvents", "followEventsIsolated"]
checks.positive_data_acceptance.expected-statuses = ["400", "404"]
"""


@pytest.mark.timeout(900)
def test_no_server_error_and_no_mismatch(start, tmp_path):
    agent = start("returns-early")
    send(agent)
    http.get(agent.url + "nothing")
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    command = [Path(sys.executable).parent / "schemathesis", "run", agent.url + "_mock/openapi.json", "--checks", "all"]
    result = subprocess.run([*command, "--max-examples", "30"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
