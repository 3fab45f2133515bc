"""A company's proxy, and an extra that is not installed."""

import os
import subprocess
import sys

import pytest

from mockagent.scenario.extras import MissingExtraError, needs_extra
from tests.helpers import MOCKAGENT, ROOT

FETCH = [sys.executable, "-c", "import sys, urllib.request as u; print(u.urlopen(sys.argv[1]).status)"]
PARTNER = "http://partner.invalid"


def behind(proxy):
    others = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    return others | {"http_proxy": proxy.url_for("/"), "no_proxy": "example.com"}


def test_a_checked_client_reaches_the_mock_past_the_proxy(httpserver):
    driver = [sys.executable, ROOT / "tests" / "example_driver.py"]
    checked = subprocess.run(
        [*MOCKAGENT, "check", "--scenario", "emissar", "--driver", "--", *driver], env=behind(httpserver)
    )
    assert checked.returncode == 0
    assert httpserver.log == []


def test_the_command_of_exec_keeps_its_own_exemptions(httpserver):
    show = [sys.executable, "-c", "import os; print(os.environ['NO_PROXY'])"]
    shown = subprocess.check_output([*MOCKAGENT, "exec", "--", *show], env=behind(httpserver), text=True)
    assert shown.splitlines()[-1] == "example.com,127.0.0.1,localhost"


def test_a_partner_is_reached_through_the_proxy(start, httpserver, tmp_path):
    card = start().card | {"name": "Behind the proxy"}
    httpserver.expect_request("/.well-known/agent-card.json").respond_with_json(card)

    def mockagent(*words):
        return subprocess.check_output([*MOCKAGENT, *words], env=behind(httpserver), text=True, cwd=tmp_path)

    assert "Behind the proxy" in mockagent("clone", PARTNER)
    mockagent("record", PARTNER, "-o", "a.yaml", "--", *FETCH, "{url}.well-known/agent-card.json")
    assert "Behind the proxy" in (tmp_path / "a.yaml").read_text()
    mockagent("diff", "a.yaml", PARTNER)


def test_a_missing_extra_is_mended_by_a_command_that_needs_no_clone():
    command = r'Run: pip install "joserfc[^"]*" "rfc8785'
    with pytest.raises(MissingExtraError, match=command), needs_extra("signing", "Signing"):
        raise ImportError
