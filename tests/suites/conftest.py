import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_agent():
    """Gives the URL of a real agent on the official SDK, for protocol "1.0" or "0.3"."""
    running = {}

    def url_of(version):
        if version not in running:
            python = os.environ["OLD_SDK_PYTHON"] if version == "0.3" else sys.executable
            command = [python, Path(__file__).with_name("real_agent.py")]
            quiet = os.environ | {"OTEL_SDK_DISABLED": "true"}
            process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=quiet)
            running[version] = process, process.stdout.readline().strip()
        return running[version][1]

    yield url_of
    for process, _ in running.values():
        with process:
            process.kill()


QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
QUIET_FIREFOX = {
    "toolkit.telemetry.unified": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "services.settings.server": "data:,",
    "network.dns.forceResolve": "127.0.0.1",
}


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    if firefox := os.environ.get("FIREFOX"):
        with sync_playwright() as playwright:
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=firefox, firefox_user_prefs=QUIET_FIREFOX
            )
        return
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "install Chromium, or set CHROMIUM to its path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)
