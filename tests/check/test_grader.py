"""The grader, tested on clients whose faults are known, through `check_client`."""

import types
import urllib.request

import pytest

from mockagent.check.clients.cause import cause_in
from mockagent.check.marked import Marked
from mockagent.scenario.loader import Loader
from tests.example_client import Client
from tests.helpers import CARD, ROOT

SOURCE = (ROOT / "tests" / "example_client.py").read_text()
# A piece of the example client, its buggy form, a scenario, and `fail` or the finding that must come of it.
BUGS = [
    (".get(flag, False)", ".get(flag, True)", "no-flags", "undeclared-capability"),
    (', "A2A-Version": version}', "}", "emissar", "missing-version"),
    ('"A2A-Version": version}', '"A2A-Version": version + ".0"}', "emissar", "version-with-patch"),
    ("        if required:", "        if False:", "required-extension", "missing-extension"),
    ('({"tenant": tenant} if tenant else {})', "{}", "tenant", "missing-tenant"),
    ('{"tenant": tenant} if tenant else {}', '{"tenant": tenant or "default"}', "emissar", "undeclared-tenant"),
    ("        old_method, verb", "        url = self.url\n        old_method, verb", "rpc-on-subpath", "wrong-url"),
    ("from (each for each in listed if", "from (each for each in listed[::-1] if", "two-rpc-urls", "interface-order"),
    ('{"messageId": str', '{"message_id": str', "emissar", "snake-case-field"),
    ('"role": "ROLE_USER"', '"role": 1', "emissar", "enum-as-number"),
    ('"role": "ROLE_USER"', '"role": "ROLE_AGENT"', "emissar", "message-not-from-user"),
    ('"role": "ROLE_USER"', '"role": "user"', "emissar", "invalid-request"),
    ('"ROLE_USER", **self', '"ROLE_USER", "taskId": "1", **self', "emissar", "invented-task-id"),
    ('"ROLE_USER", **self', '"ROLE_USER", "contextId": "1", **self', "emissar", "invented-context-id"),
    ("str(uuid.uuid4())", '"1"', "input-required", "message-id-reused"),
    ('self.ids["taskId"] = result["id"]', "pass", "input-required", "follow-up-without-task-id"),
    ('{"returnImmediately": not waits}', '{"blocking": waits}', "emissar", "field-of-older-version"),
    ("return int(retry_after)", "return 0", "rate-limited", "retry-after-ignored"),
    ('card = next(self.call("GetExt', 'next(self.call("GetExt', "extended-card-narrows", "extended-card-ignored"),
    (
        "if state in RUNNING:  #",
        "if state in RUNNING:\n                return result | DONE\n            if 0:  #",
        "returns-early",
        "fail",
    ),
    ('"completed") != "completed":', '"completed") in ASKING:', "task-fails", "fail"),
    (
        ' and result.get("artifacts"):\n        holders = result["artifacts"]',
        ':\n        holders = result.get("artifacts", [])',
        "answer-in-status",
        "fail",
    ),
    ('elif event.get("append"):', "elif False:", "chunked-artifact", "fail"),
    (r'rb"\r\n|\r|\n"', r'rb"\r\n|\n"', "sse-cr", "fail"),
    ('b"\\n".join(data)', "data[-1]", "sse-multiline", "fail"),
    ("holders = [result]  #", "holders = []  #", "direct-reply", "fail"),
    ('raise Failure("the card\'s signature does not verify")', "return card", "tampered-card", "fail"),
    ('if "status" not in result:', 'if not result["history"]:', "no-history", "fail"),
]


def asking(client):
    return lambda url, message, token: client(url, token).ask(message, reply=lambda question: "Friday")


@pytest.mark.parametrize(("right", "wrong", "scenario", "sign"), BUGS)
def test_a_planted_bug_is_caught(right, wrong, scenario, sign):
    assert right in SOURCE
    buggy = types.ModuleType("buggy")
    buggy.DONE = {"status": {"state": "completed"}}
    exec(SOURCE.replace(right, wrong), vars(buggy))
    result, _ = Marked(suite="0.3").check(scenario, asking(buggy.Client))
    assert sign in (result.grade, *(finding["check"] for finding in result.findings)), result.reason


@pytest.mark.mockagent_check(protocol="0.3", suite="0.3", tags="bindings")
def test_the_example_client_passes_as_a_function_too(check_client):
    result = check_client(asking(Client))
    assert result.grade == "pass", result.reason
    assert result.findings == []


def test_a_client_that_crashes_on_the_card_earns_nothing_past_it():
    def crash(url):
        with urllib.request.urlopen(url + CARD):
            raise KeyError("url")

    for name, loaded in Marked(all=True).selection().chosen.items():
        if "card" not in loaded.scenario.exercises:
            assert Marked().check(name, crash)[0].grade == "fail", name


def test_every_graded_built_in_scenario_says_what_it_exercises_and_passes_that_on_to_none():
    for name in Loader().names():
        scenario = Loader().load(name).scenario
        assert bool(scenario.exercises) == bool(scenario.expect), name
    assert Loader().load({"extends": "sse-cr"}).scenario.exercises is None


def test_the_fixture(pytester):
    pytester.makefile(".yaml", known="emissar: fail\nfull: fail")
    pytester.makepyfile("""
        import threading, pytest

        @pytest.mark.mockagent_check("task-fails", "emissar", "full", baseline="known.yaml")
        def test_async(check_client):
            async def client(url, token):
                import httpx
                message = {"messageId": "1", "role": "ROLE_USER", "parts": [{"text": token}]}
                httpx.post(url + "rest/message:send", headers={"A2A-Version": "1.0"}, json={"message": message})
                raise ValueError("no luck")
            assert check_client(client).reason == "exit 1: ValueError: no luck"

        @pytest.mark.mockagent_check("emissar", timeout=0.1)
        def test_hangs(check_client):
            check_client(lambda: threading.Event().wait())

        @pytest.mark.mockagent_check(tags="discovery")
        def test_asks_for_too_much(check_client):
            check_client(lambda address: None)

        @pytest.mark.mockagent_check("tenant", protocol="0.3")
        def test_cannot_exist(check_client):
            pass
    """)
    result = pytester.runpytest_subprocess("--strict-markers")
    result.assert_outcomes(passed=3, failed=2, skipped=1)
    result.stdout.fnmatch_lines(["emissar: it fails: it hung*", "*may take only url, message, token*"])


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        ("[eval]:1\nthrow new Error('boom')\n^\n\nError: boom\n    at [eval]:1:7\n\nNode.js v20.20.2\n", "Error: boom"),
        (
            "TypeError: fetch failed\n    at x {\n  [cause]: Error: reset\n}\n\nNode.js v22.1.0",
            "TypeError: fetch failed",
        ),
        (
            'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    g()\n    ^^^\nhttpx.Bad: 401\n'
            "For more information check: https://developer.example/401\n",
            "httpx.Bad: 401",
        ),
        ('  | Traceback:\n    |   File "a.py", line 1, in f\n    | KeyError: 1\n    +-----\n', "KeyError: 1"),
        ('Exception in thread "main" java.io.IOException: closed\n\tat A.b(A.java:1)', "java.io.IOException: closed"),
        ("panic: no card\n\ngoroutine 1 [running]:\nexit status 2", "panic: no card"),
        ("connecting\n\x1b[31mno luck\x1b[0m\nhttps://docs.example/errors\n", "no luck"),
        ("", "it printed nothing"),
    ],
)
def test_the_cause_is_the_exception_and_its_message(printed, cause):
    assert cause_in("", printed) == cause
