"""The grader, tested on clients whose faults are known, through `check_client`."""

import urllib.request

import pytest

from mockagent.check.clients.cause import cause_in
from mockagent.check.marked import Marked
from mockagent.scenario.loader import Loader
from tests.example_client import Client
from tests.helpers import CARD


def asking(client):
    return lambda url, message, token: client(url, token).ask(message, reply=lambda question: "Friday")


@pytest.mark.mockagent_check(protocol="0.3", tags="bindings")
def test_the_example_client_passes_as_a_function_too(check_client):
    result = check_client(asking(Client))
    assert result.grade == "pass", result.reason
    assert result.findings == []


@pytest.mark.sweep
def test_a_client_that_crashes_on_the_card_earns_nothing_past_it():
    def crash(url):
        with urllib.request.urlopen(url + CARD):
            raise KeyError("url")

    for name, loaded in Marked().selection().chosen.items():
        if "card" not in loaded.scenario.exercises and not loaded.scenario.turns:
            assert Marked().check(name, crash)[0].grade in ("fail", "gave-up" if loaded.scenario.needs else ""), name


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
            assert check_client(client).reason.endswith(". ValueError: no luck")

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
    result = pytester.runpytest("--strict-markers")
    result.assert_outcomes(passed=3, failed=2, skipped=1)
    result.stdout.fnmatch_lines(["emissar: it fails", "hung: it hung*", "*may take only url, message, token*"])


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


def test_names_and_tags_add_up():
    assert set(Marked(names=["emissar"], tags="base-path").selection().chosen) == {"emissar", "base-path"}
