"""The fixture beside what users' tests have in them. Each case runs in a pytest of its own."""

import textwrap

import pytest

COMMON = """
import json, os, time, urllib.request
import pytest

SLOW = {"extends": "full", "faults": [{"delay": "20ms"}], "rules": [{"steps": [{"wait": "50ms"}]}]}
pytestmark = pytest.mark.mockagent(SLOW)

def call(agent, method, params):
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
    request = urllib.request.Request(agent.url, body, {"A2A-Version": "1.0", "Content-Type": "application/json"})
    with urllib.request.urlopen(request, timeout=20) as reply:
        return json.load(reply)["result"]

def works(agent, receiver):
    message = {"messageId": "1", "role": "ROLE_USER", "parts": [{"text": "hello"}]}
    options = {"taskPushNotificationConfig": {"url": receiver.url}}
    status = call(agent, "SendMessage", {"message": message, "configuration": options})["task"]["status"]
    assert status["state"] == "TASK_STATE_COMPLETED"
    assert status["timestamp"] > "2025"
    assert len(receiver.wait_for(2, 20)) == 2
    assert call(agent, "ListTasks", {"statusTimestampAfter": "2025-01-01T00:00:00Z"})["totalSize"] == 1
    for waiting in (lambda: agent.wait_for("CancelTask", timeout=0.05), lambda: receiver.wait_for(3, 0.05)):
        with pytest.raises(TimeoutError):
            waiting()
"""
TEST = "def test_it(mock_agent, webhook_receiver):\n    "
WORKS = "works(mock_agent, webhook_receiver)"
CASES = {
    "fork": """
        from concurrent.futures import ProcessPoolExecutor
        import multiprocessing, socket

        def test_it(mock_agent, webhook_receiver):
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
                assert pool.submit(abs, -1).result() == 1
                if os.fork() == 0:  # a child that stops its copy must leave the parent's alone
                    mock_agent.stop(), webhook_receiver.close(), os._exit(0)
                os.wait()
                works(mock_agent, webhook_receiver)
                mock_agent.stop(), webhook_receiver.close()
                with pytest.raises(ConnectionRefusedError):
                    socket.create_connection(("127.0.0.1", int(mock_agent.url.split(":")[2][:-1])))
    """,
    "freezegun": f"import freezegun\n@freezegun.freeze_time('2001-01-01')\n{TEST}{WORKS}",
    "freezegun before the import": f"import freezegun\nfreezegun.freeze_time('2001-01-01').start()\n{TEST}{WORKS}",
    "time-machine": f"import time_machine\n{TEST}with time_machine.travel(0, tick=False): {WORKS}",
    "vcrpy": f"import vcr\n{TEST}with vcr.use_cassette('tape.yaml', record_mode='all'): {WORKS}",
    "responses": f"import requests, responses\n@responses.activate\n{TEST}responses.add_passthru(mock_agent.url)\n"
    f"    assert requests.get(mock_agent.url + 'llms.txt').ok\n    {WORKS}",
    "respx": f"import httpx, respx\n@respx.mock\n{TEST}respx.route(host='127.0.0.1').pass_through()\n"
    f"    assert httpx.get(mock_agent.url + 'llms.txt').is_success\n    {WORKS}",
    "pytest-socket": f"@pytest.mark.allow_hosts(['127.0.0.1'])\n{TEST}{WORKS}",
    "gevent": f"{TEST}{WORKS}",
}


@pytest.mark.parametrize("name", CASES)
def test_the_fixture_works_beside(pytester, name):
    if name == "gevent":
        pytester.makeconftest("from gevent import monkey; monkey.patch_all()")
    pytester.makepyfile(COMMON + textwrap.dedent(CASES[name]))
    pytester.runpytest_subprocess("-p", "no:schemathesis", timeout=60).assert_outcomes(passed=1)
