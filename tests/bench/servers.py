"""The three servers under measurement, each as a process on loopback, and a lean client for them."""

import json
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from tests.helpers import CARD, envelope, send_params

HERE = Path(__file__).parent
HEADERS = {"Content-Type": "application/json", "A2A-Version": "1.0"}
SEND = json.dumps(envelope("SendMessage", send_params()))
COMMANDS = {
    "mockagent": [Path(sys.executable).parent / "mockagent", "serve", "full", "--quiet", "--port"],
    "aimock": [
        "node",
        HERE / "node_modules/.bin/aimock",
        "--config",
        HERE / "aimock.json",
        "--host",
        "127.0.0.1",
        "--port",
    ],
    "a2a-sdk": [sys.executable, HERE / "sdk_agent.py"],
}


def first_card(port, path="/"):
    connection = HTTPConnection("127.0.0.1", port)
    try:
        connection.request("GET", path + CARD)
        assert json.load(connection.getresponse())["name"]
    finally:
        connection.close()


class Running:
    def __init__(self, process, port, path, start_seconds):
        self.process, self.port, self.path, self.start_seconds = process, port, path, start_seconds
        self.connection = HTTPConnection("127.0.0.1", port)

    def ask(self, body, method="POST", path=None):
        is_old = '"message/send"' in (body or "")[:60]
        self.connection.request(method, path or self.path, body, HEADERS | ({"A2A-Version": "0.3"} if is_old else {}))
        return self.connection.getresponse().read()

    def rpc(self, method, params):
        return json.loads(self.ask(json.dumps(envelope(method, params))))["result"]

    def megabytes(self):
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) * 1024 / 1e6

    def load(self, seconds):
        """Blocking sends on 8 connections. Returns their number and their rate."""
        assert b"TASK_STATE_COMPLETED" in self.ask(SEND)
        with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
            headers = "".join(f'wrk.headers["{name}"] = "{value}"\n' for name, value in HEADERS.items())
            script.write(f'wrk.method = "POST"\nwrk.body = [==[{SEND}]==]\n{headers}')
            script.flush()
            url = f"http://127.0.0.1:{self.port}{self.path}"
            report = subprocess.check_output(["wrk", "-t1", "-c8", f"-d{seconds}s", "-s", script.name, url], text=True)
        assert "Non-2xx" not in report and "Socket errors" not in report, report
        self.connection.close()  # it has been idle, and the server may have closed it
        return int(re.search(r"(\d+) requests in", report)[1]), float(re.search(r"Requests/sec:\s*([\d.]+)", report)[1])


@contextmanager
def running(name, command=None, **options):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    path = "/a2a/" if name == "aimock" else "/"
    began = time.perf_counter()
    with subprocess.Popen([*(command or COMMANDS[name]), str(port)], stdout=subprocess.DEVNULL, **options) as process:
        try:
            while True:
                assert process.poll() is None and time.perf_counter() < began + 60, f"{name} did not start"
                try:
                    first_card(port, path)
                    break
                except ConnectionError:
                    time.sleep(0.002)
            yield Running(process, port, path, time.perf_counter() - began)
        finally:
            process.kill()
