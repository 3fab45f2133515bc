"""A company's proxy, and an extra that is not installed."""

import json
import os
import socket
import sys
import threading
from types import SimpleNamespace

import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

from mockagent.scenario.extras import MissingExtraError, needs_extra
from mockagent.testing.receiver import own_address_toward
from tests.commands import cli
from tests.helpers import ROOT

FETCH = [sys.executable, "-c", "import sys, urllib.request as u; print(u.urlopen(sys.argv[1]).status)"]
PARTNER = "http://partner.invalid"


@pytest.fixture
def proxy(start, monkeypatch):
    """It answers every request with one card, and forwards nothing."""
    card = json.dumps(start().card | {"name": "Behind the proxy"})
    asked = []

    @Request.application
    def answer(request):
        asked.append(request.host)
        return Response(card, mimetype="application/json")

    server = make_server("127.0.0.1", 0, answer)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    for name in [each for each in os.environ if each.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{server.port}")
    monkeypatch.setenv("no_proxy", "example.com")
    yield SimpleNamespace(asked=asked)
    server.shutdown()


def mockagent(*words):
    ran = cli(*words)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def test_a_checked_client_reaches_the_mock_past_the_proxy(proxy):
    driver = [sys.executable, ROOT / "tests" / "example_driver.py"]
    assert "1 passed" in mockagent("check", "--scenario", "emissar", "--driver", "--", *driver)
    assert proxy.asked == []


def test_the_command_of_exec_keeps_its_own_exemptions(proxy):
    shown = mockagent("exec", "--", sys.executable, "-c", "import os; print(os.environ['NO_PROXY'])")
    assert shown.splitlines()[-1] == "example.com,127.0.0.1,localhost"


def test_a_partner_is_reached_through_the_proxy(proxy, tmp_path):
    recording = tmp_path / "a.yaml"
    assert "Behind the proxy" in mockagent("clone", PARTNER)
    mockagent("record", PARTNER, "-o", recording, "--", *FETCH, "{url}.well-known/agent-card.json")
    assert "Behind the proxy" in recording.read_text()
    mockagent("diff", recording, PARTNER)
    assert set(proxy.asked) == {"partner.invalid"}


def test_a_missing_extra_is_mended_by_a_command_that_needs_no_clone():
    command = r'Run: pip install "joserfc[^"]*" "rfc8785'
    with pytest.raises(MissingExtraError, match=command), needs_extra("signing", "Signing"):
        raise ImportError


def test_a_proxy_that_refuses_is_named(proxy, tmp_path, monkeypatch):
    show = "import sys, urllib.request as u\ntry: u.urlopen(sys.argv[1])\nexcept OSError as error: print(error.read())"
    words = ["record", "https://partner.invalid", "-o", tmp_path / "a.yaml", "--", sys.executable, "-c", show, "{url}"]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("https_proxy", f"http://me:hunter2@{address}")
        ran = cli(*words)
    assert f"through the proxy {address}" in ran.stdout
    assert "hunter2" not in ran.stdout + ran.stderr


def test_the_variables_of_a_kubernetes_service_are_no_settings(monkeypatch):
    monkeypatch.setenv("MOCKAGENT_PORT", "tcp://192.0.2.1:9999")
    monkeypatch.setenv("MOCKAGENT_GRPC_PORT", "tcp://192.0.2.1:50051")
    assert mockagent("exec", "--", *FETCH[:2], "print('started')").endswith("started\n")


def test_a_receiver_listens_on_the_address_that_leads_to_the_server(start, monkeypatch):
    assert own_address_toward(None) == own_address_toward("http://localhost:1/") == "127.0.0.1"
    monkeypatch.setattr("mockagent.testing.receiver.is_loopback", lambda host: False)
    assert own_address_toward(start().url) == "127.0.0.1"
