"""A company's proxy, and an extra that is not installed."""

import json
import os
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

from mockagent.scenario.extras import MissingExtraError, needs_extra
from tests.helpers import MOCKAGENT, ROOT

FETCH = [sys.executable, "-c", "import sys, urllib.request as u; print(u.urlopen(sys.argv[1]).status)"]
PARTNER = "http://partner.invalid"


@pytest.fixture
def proxy(start):
    """It answers every request with one card, and forwards nothing."""
    card = json.dumps(start().card | {"name": "Behind the proxy"})
    asked = []

    @Request.application
    def answer(request):
        asked.append(request.host)
        return Response(card, mimetype="application/json")

    server = make_server("127.0.0.1", 0, answer)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    others = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    yield SimpleNamespace(
        asked=asked, environment=others | {"http_proxy": f"http://127.0.0.1:{server.port}", "no_proxy": "example.com"}
    )
    server.shutdown()


def mockagent(proxy, *words, **options):
    return subprocess.check_output([*MOCKAGENT, *words], env=proxy.environment, text=True, **options)


def test_a_checked_client_reaches_the_mock_past_the_proxy(proxy):
    driver = [sys.executable, ROOT / "tests" / "example_driver.py"]
    assert "1 passed" in mockagent(proxy, "check", "--scenario", "emissar", "--driver", "--", *driver)
    assert proxy.asked == []


def test_the_command_of_exec_keeps_its_own_exemptions(proxy):
    shown = mockagent(proxy, "exec", "--", sys.executable, "-c", "import os; print(os.environ['NO_PROXY'])")
    assert shown.splitlines()[-1] == "example.com,127.0.0.1,localhost"


def test_a_partner_is_reached_through_the_proxy(proxy, tmp_path):
    recording = tmp_path / "a.yaml"
    assert "Behind the proxy" in mockagent(proxy, "clone", PARTNER)
    mockagent(proxy, "record", PARTNER, "-o", recording, "--", *FETCH, "{url}.well-known/agent-card.json")
    assert "Behind the proxy" in recording.read_text()
    mockagent(proxy, "diff", recording, PARTNER)
    assert set(proxy.asked) == {"partner.invalid"}


def test_a_missing_extra_is_mended_by_a_command_that_needs_no_clone():
    command = r'Run: pip install "joserfc[^"]*" "rfc8785'
    with pytest.raises(MissingExtraError, match=command), needs_extra("signing", "Signing"):
        raise ImportError
