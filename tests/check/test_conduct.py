"""A bad guest, the leaks among users and origins, and a user who has no token."""

import json
import socket
import sys
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from mockagent.check.marked import Marked
from mockagent.errors import ScenarioError
from mockagent.scenario.loader import Loader
from mockagent.server.options import Options
from mockagent.server.server import Server
from tests.check.planted import BUGS, LESSER, client_with, edits_of, grade
from tests.check.test_abilities import CATALOGUE, SLOW, graded
from tests.commands import cli
from tests.example_client import Client
from tests.helpers import CARD, ROOT, http, post, send_params

BUGS_OF_A_GUEST = [
    "never finds a card in its cache",
    "pauses only while the task is working",
    "leaves a connection open for each error",
    "shares a cookie jar among users",
    "keeps the last token for a user who has none",
    "takes only a bearer token along a redirect",
]


@pytest.mark.sweep
@pytest.mark.parametrize("bug", BUGS_OF_A_GUEST)
def test_no_other_scenario_catches_a_bug_of_a_guest(bug):
    """test_catalogue.py shows that its own scenario does."""
    own = next(set(each["scenarios"]) for each in BUGS if each["bug"] == bug)
    subjects = ("conduct", "users", "security", "cards", "http")
    nearby = {name for name, loaded in CATALOGUE.items() if loaded.subject in subjects} - SLOW - own
    caught = {result.scenario for result in graded(edits_of(bug), sorted(nearby)) if result.grade != "pass"}
    assert caught == set()


def test_a_cache_that_never_hits_is_worse(tmp_path):
    (tmp_path / "baseline.yaml").write_text("one-card-for-two-users: pass")
    client = client_with(edits_of("never finds a card in its cache"))
    _, failure = Marked(baseline=tmp_path / "baseline.yaml").check(
        "one-card-for-two-users", connect=lambda url: lambda message: client(url).say(message)
    )
    assert "worse: was pass, is gave-up" in failure
    assert "It downloaded the card 2 times" in failure


def test_to_revalidate_a_card_is_as_good_as_to_keep_it():
    client = client_with([{"replace": "if time.monotonic() < self.fresh_until:", "with": "if False:"}])
    assert grade(client, "one-card-for-two-users").grade == "pass"


def test_to_refuse_a_redirect_to_another_origin_is_a_pass():
    client = client_with(LESSER["redirects"]["without"])
    assert grade(client, "redirect-307-to-another-port").grade == "pass"


def test_a_leak_names_the_redirect_that_it_followed():
    result = grade(client_with(edits_of("takes its key to another port")), "redirect-308-to-another-port")
    assert result.reason == "The token followed a 308 to another port, in the header heron-pass."


def test_a_jar_for_each_user_is_no_leak():
    own_jar = [
        {"replace": "import HTTPRedirectHandler,", "with": "import HTTPCookieProcessor, HTTPRedirectHandler,"},
        {"before": "self.card = None", "insert": "self.opener = build_opener(HTTPCookieProcessor)\n"},
        {"replace": "OPENER.open", "with": "self.opener.open"},
    ]
    assert grade(client_with(own_jar), "session-cookies").grade == "pass"


def test_a_cookie_that_the_agent_renews_is_still_the_first_users(tmp_path):
    cookie = "{{ call.headers.get('cookie') or 'session=' ~ fake.uuid4() }}"
    scenario = {
        "turns": ["One"],
        "others": [{"turns": ["Two"]}],
        "faults": [{"wire": {"headers": {"Set-Cookie": cookie}}}],
    }
    (tmp_path / "rolling.json").write_text(json.dumps(scenario))
    client = client_with(edits_of("shares a cookie jar among users"))
    assert grade(client, str(tmp_path / "rolling.json")).rule == "foreign-cookie"


def test_a_token_that_comes_back_at_a_second_hop_is_a_leak(tmp_path):
    hop = {"status": 307, "headers": {"Location": "/elsewhere"}}
    away = {"status": 307, "headers": {"Location": "{{ base.otherUrl }}hop"}}
    scenario = {"extends": "redirect-to-another-origin", "routes": {"/hop": hop}, "faults": [{"http": away}]}
    (tmp_path / "hops.json").write_text(json.dumps(scenario))
    restores = {"replace": "        return headers\n", "with": '        return {"Heron-Pass": TOKENS[-1]}\n'}
    remembers = [{"before": "class Failure(", "insert": "TOKENS = []\n"}]
    remembers += [{"before": "self.card = None", "insert": "TOKENS.append(token)\n"}]
    assert grade(client_with([restores, *remembers]), str(tmp_path / "hops.json")).rule == "token-sent-elsewhere"


def test_one_poll_straight_after_each_stream_is_no_hammering():
    paced = "while state_of(task) in RUNNING:\n            time.sleep(0.05)"
    poll = 'task = next(self.call("GetTask", {"id": task["id"]}))\n            except Failure:\n                break'
    edits = [{"replace": "for _ in range(3):", "with": paced}]
    edits += [{"replace": "except Failure:\n                break", "with": f"    {poll}"}]
    assert grade(client_with(edits), "streams-keep-ending").grade == "pass"


def test_a_client_that_cannot_take_a_null_token_is_untested():
    def connect(url, token):
        client = Client(url, token.strip())
        return lambda message: client.say(message)

    result, _ = Marked().check("second-user-has-no-token", connect=connect)
    assert (result.grade, result.rule) == ("untested", "job-passed-over")
    assert "the user who has no token" in result.reason


@pytest.mark.parametrize("word", ["None", "null", "undefined"])
def test_a_null_token_that_is_sent_as_a_word_is_no_pass(word):
    result = grade(lambda url, token, **options: Client(url, token or word, **options), "second-user-has-no-token")
    assert (result.grade, result.fix) == ("untested", 'Send no credential where "token" is null.')


def test_a_driver_that_dies_before_the_user_with_no_token_is_told_why():
    code = "import sys; input(); sys.exit('out of paper')"
    ran = cli("check", "--driver", "--scenario=second-user-has-no-token", "--", sys.executable, "-c", code)
    assert "out of paper" in ran.stdout


def test_the_polls_of_two_tasks_are_two_series(tmp_path):
    scenario = {"extends": "returns-early", "conduct": "poll-pacing", "turns": list("ABCDEFGHIJ")}
    (tmp_path / "turns.json").write_text(json.dumps(scenario))
    assert grade(Client, str(tmp_path / "turns.json")).grade == "pass"


def test_the_other_url_is_an_error_outside_a_fault():
    away = {"status": 302, "headers": {"Location": "{{ base.otherUrl }}y"}}
    with closing(Server({"routes": {"/x": away}}, Options())) as server:
        reply = http.get(server.url + "x")
    assert reply.status_code == 500
    assert "known only in a fault" in reply.text


def test_a_token_in_a_scenario_can_only_be_null():
    with pytest.raises(ScenarioError, match="can only be null"):
        Loader().load({"others": [{"turns": ["Hi"], "token": "mine"}]})


def test_the_other_port_serves_the_same_agent_until_it_stops(start):
    agent = start("redirect-307-to-another-port")
    other = post(agent, "SendMessage", send_params()).headers["location"].removesuffix("elsewhere")
    assert urlsplit(other).port != urlsplit(agent.url).port
    assert http.get(other + CARD).status_code == 200
    assert agent.calls("GetAgentCard")
    agent.stop()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(other).port))


@pytest.mark.parametrize(("template", "wait"), [("python", ""), ("python-async", "await asyncio.to_thread")])
def test_a_template_reports_the_clients_own_errors_and_fails_at_any_other(tmp_path, template, wait):
    call = f"{wait}(lambda: Client(url, token).say(turn['text'])){'' if wait else '()'}"
    source = cli("driver", template).stdout.replace("(OSError,)", "(Failure,)")
    source = source.replace("raise NotImplementedError(", f"return {call}  # ")
    header = f"import sys; sys.path.append({str(ROOT / 'tests')!r}); from example_client import Client, Failure\n"
    driver = tmp_path / "driver.py"
    options = ["check", "--driver", "--jobs=1", "--scenario=send-refused", "--", sys.executable, driver]

    driver.write_text(header + source)
    assert cli(*options).returncode == 0
    driver.write_text(header + source.replace("turn['text']", "turn['txet']"))
    crashed = cli(*options)
    assert "1. fail: died" in crashed.stdout
    assert "KeyError: 'txet'" in crashed.stdout
