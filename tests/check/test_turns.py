"""The grader on what a client hands its caller, through `connect`."""

import re

import grpc
import httpx
import pytest
from a2a.types import SendMessageRequest
from google.protobuf.json_format import ParseDict

from mockagent import MockAgentError
from mockagent.check.marked import Marked
from tests.example_client import Client, Failure
from tests.helpers import CARD, V1, answer, envelope, http, post, send, send_params, streamed

TWO_ARTIFACTS = "rules: [steps: [artifact: One., artifact: Two., {status: completed, text: Done.}]]"
CHUNKS = "rules: [steps: [artifact: {text: herons, chunks: 2}]]"
STREAMED_CHUNKS = f"extends: streaming-only\n{CHUNKS}"
MIXED = "rules: [steps: [artifact: {parts: [Counted, data: {n: 1}]}]]"
ITINERARY = "extends: question-after-artifact\nturns: [Plan a trip, Yes]"
REFUSED = "expect: failure\nrules: [error: {code: -32050, message: Out of herons.}]"


@pytest.fixture
def grade(tmp_path):
    def run(scenario, connect, **options):
        if ":" in scenario:
            (tmp_path / "mine.yaml").write_text(scenario)
            scenario = str(tmp_path / "mine.yaml")
        return Marked(**options).check(scenario, connect=connect)[0]

    return run


def signed(result, heard):
    """With the job's mark after each sentence, if the agent's own answer had one."""
    mark = re.search(r" Ref \w+\.", " ".join(heard))
    return result.replace(".", f".{mark[0]}") if mark and isinstance(result, str) else result


def saying(*results):
    """A sound client, whose caller is handed these results in place of the real ones."""

    def connect(url):
        client = Client(url)
        remaining = list(results)
        heard = []

        def say(message, parts, cancel_after):
            said = {}
            try:
                said = client.say(message, parts, cancel_after)
            except Failure:
                assert not remaining[1:]
            heard.append(said.get("text", ""))
            return signed(remaining.pop(0), heard)

        return say

    return connect


@pytest.mark.parametrize(
    ("scenario", "results", "expected", "words"),
    [
        (TWO_ARTIFACTS, [" One.Two.\n"], "pass", ""),
        (TWO_ARTIFACTS, ["One.\n\nTwo. Done."], "pass", ""),
        (TWO_ARTIFACTS, ["Done. One. Two."], "pass", ""),
        (TWO_ARTIFACTS, ["One. Done. Two."], "fail", ""),
        (TWO_ARTIFACTS, ["Two. One."], "fail", "wrong order"),
        (TWO_ARTIFACTS, ["Done."], "fail", "lost"),
        (TWO_ARTIFACTS, ["Answer: One. Two."], "fail", "text that does not belong"),
        (TWO_ARTIFACTS, [{"text": "One.Two.", "state": "TASK_STATE_COMPLETED"}], "pass", ""),
        (TWO_ARTIFACTS, [{"text": "One.Two.", "state": "failed"}], "fail", 'It says "failed". The task is completed'),
        (TWO_ARTIFACTS, [{"text": "One.Two.", "parts": [{"data": 1}]}], "fail", "not the agent's"),
        (TWO_ARTIFACTS, [{"answer": "One.Two."}], "fail", "malformed"),
        (f"{STREAMED_CHUNKS}\nfaults: [events: {{at: last, before: {{artifact: more}}}}]", ["herons more"], "pass", ""),
        (CHUNKS, ["her ons"], "pass", ""),
        (STREAMED_CHUNKS, ["her ons"], "fail", "white space"),
        (STREAMED_CHUNKS, ["herons"], "pass", ""),
        (MIXED, ["Counted: n=1"], "untested", "only text was shown"),
        (MIXED, ["n=1"], "fail", "lost"),
        (MIXED, [{"text": "Counted", "parts": [{"text": "x"}, {"data": {"n": 1.0}}]}], "pass", ""),
        (MIXED, [{"text": "Counted", "parts": [{"data": {"n": True}}]}], "fail", "not the agent's"),
        (MIXED, [{"text": "Counted", "parts": []}], "fail", "lost"),
        ("data-answer", [""], "fail", "handed over nothing"),
        (REFUSED, [{"error": ""}], "pass", ""),
        (REFUSED, [{"error": "no", "code": -32050}], "pass", ""),
        (REFUSED, [{"error": "no", "code": -32603}], "fail", "the agent gave -32050"),
        (REFUSED, [""], "fail", "The agent refused its message: Out of herons"),
        (f"{REFUSED}\nerrorMentions: herons", [{"error": "no"}], "gave-up", "does not have the cause"),
        (f"{REFUSED}\nerrorMentions: herons", [{"error": "Out of Herons"}], "pass", ""),
        ("task-fails", [{"text": "", "state": "failed"}], "pass", ""),
        ("task-fails", [{"text": "", "state": "completed"}], "fail", "reported success"),
        ("returns-early", [{"text": "", "state": "working"}], "gave-up", "working"),
        ("input-required", ["Which day?", "Booked for Yes"], "pass", ""),
        ("answer-a-question", ["Which day?", "Booked for Monday."], "pass", ""),
        ("answer-a-question", ["", "Booked for Monday."], "fail", "turn 1: the agent's question is lost"),
        ("answer-a-question", ["Which day?", "Which day?Booked for Monday."], "fail", "turn 2: "),
        ("question-without-a-word", ["Please say more.", "Booked for Monday."], "pass", ""),
        (CHUNKS, [{"error": "a bad card", "code": -32006}], "fail", "a bad card"),
        ("answer-a-question", [{"error": "it asks"}], "gave-up", ""),
        (ITINERARY, ["Day one is in Rome. Shall I go on?", "Day two is in Pisa."], "pass", ""),
        (ITINERARY, ["Shall I go on?", "Day two is in Pisa."], "fail", "lost"),
        ("say-more", ["The grey heron.", "The grey heron."], "fail", "turn 2: "),
        ("turns: [One, Two]", [{"error": "no luck"}], "fail", "no luck"),
        ("user-cancels", [{"text": "", "state": "cancelled"}], "pass", "asked to cancel"),
        ("user-cancels", [{"error": "aborted"}], "pass", "asked to cancel"),
    ],
)
def test_grades(grade, scenario, results, expected, words):
    result = grade(scenario, saying(*results))
    assert result.grade == expected, result.reason
    assert words in result.reason


@pytest.mark.parametrize(
    ("version", "binding", "expected"),
    [("0.3", "HTTP+JSON", "pass"), ("0.3", "JSONRPC", "fail"), ("1.0", "HTTP+JSON", "fail")],
)
def test_a_files_name_may_be_lost_only_where_the_wire_has_no_field_for_it(grade, version, binding, expected):
    scenario = f"interfaces: [{binding}]\nrules: [reply: {{raw: YQ==, filename: a.txt}}]"
    assert grade(scenario, saying({"parts": [{"raw": "YQ=="}]}), protocol=version).grade == expected


def test_the_number_of_a_grpc_status_is_the_agents_own_code(grade):
    def connect(url):
        (interface,) = http.get(url + CARD).json()["supportedInterfaces"]

        def say(message):
            params = send_params(message) | {"tenant": interface["tenant"]}
            request = ParseDict(params, SendMessageRequest()).SerializeToString()
            with grpc.insecure_channel(interface["url"]) as channel, pytest.raises(grpc.RpcError) as refusal:
                channel.unary_unary("/lf.a2a.v1.A2AService/SendMessage")(request, metadata=[("a2a-version", "1.0")])
            return {"error": refusal.value.details(), "code": refusal.value.code().value[0]}

        return say

    result = grade("expect: failure\ninterfaces: [GRPC]\nrules: [error: TaskNotFound]", connect)
    assert result.grade == "pass", result.reason


def test_a_wrong_answer_has_its_first_difference_marked(grade):
    assert grade(STREAMED_CHUNKS, saying("her\u200bons")).difference.splitlines() == [
        'expected: "her▶ons"',
        'real:     "her▶\\u200bons"',
        '▶ marks character 4, which should be "o", and is U+200B ZERO WIDTH SPACE.',
    ]


def forgetting(key):
    def connect(url):
        client = Client(url)

        def say(message):
            client.ids.pop(key, None)
            return client.say(message)

        return say

    return connect


def writing_to_its_first_task(url):
    client = Client(url)

    def say(message):
        result = client.say(message)
        client.ids["taskId"] = http.post(url, json=envelope("ListTasks"), headers=V1).json()["result"]["tasks"][0]["id"]
        return result

    return say


def leaving(result):
    def connect(url):
        return lambda message: post(url, "SendMessage", send_params(message, now=True)) and result

    return connect


def with_one_id(url):
    return lambda message: answer(send(url, message, messageId="same", contextId="ours"))


def retrying_with_a_new_id(url):
    def say(message):
        with pytest.raises(httpx.TransportError):
            send(url, message)
        return answer(send(url, message))

    return say


def polling(times, spelling=str):
    def connect(url):
        def say(message):
            task = send(url, message, now=True)
            for _ in range(times):
                post(url, "GetTask", {"id": spelling(task["id"])})
            return {"error": "no luck"}

        return say

    return connect


def sending_anew_for_an_artifact(url):
    return lambda message: streamed(url, params=send_params(message)) and Client(url).say(message)


def sending_anew(url):
    return lambda message: streamed(url, params=send_params(message)) and answer(send(url, f"Again: {message}"))


@pytest.mark.parametrize(
    ("scenario", "connect", "expected", "words"),
    [
        ("say-more", with_one_id, "fail", "had the same messageId"),
        ("stream-ends-early", sending_anew, "fail", "done twice"),
        ("answer-in-status", sending_anew_for_an_artifact, "fail", "done twice"),
        ("returns-early", polling(0), "gave-up", "no luck"),
        ("returns-early", polling(1), "gave-up", "no luck"),
        ("returns-early", polling(9), "gave-up", "It lacks polling"),
        ("actual: {blocking: false}", polling(1, str.upper), "fail", "no luck"),
        ("task-vanishes", polling(1), "gave-up", "no luck"),
        ("question-while-polled", polling(2), "gave-up", "no luck"),
        ("question-while-polled", polling(9), "gave-up", "It lacks questions"),
        ("auth-required-while-polled", polling(9), "gave-up", "no luck"),
        ("reply-lost", retrying_with_a_new_id, "fail", "done twice"),
        ("answer-a-question", forgetting("taskId"), "gave-up", "started a new task"),
        ("say-more", forgetting("contextId"), "gave-up", "left the conversation"),
        ("turns: [One, Two, Three]\nextends: streaming-only", writing_to_its_first_task, "fail", ""),
        ("user-sends-file", forgetting(""), "untested", "sent only text"),
        ("turns: [{text: Go, cancelAfter: 1s}]", forgetting(""), "untested", "waited for the end"),
        ("user-cancels", lambda: lambda: {"error": "too slow"}, "untested", "had sent nothing"),
        ("user-cancels", leaving(""), "gave-up", "only stopped listening"),
        ("user-cancels", leaving({"state": "canceled"}), "fail", "The task is submitted"),
        ("turns: [Grüße]", lambda url: lambda message: Client(url).say(ascii(message)), "fail", "Its text differs"),
        ("user-sends-data", lambda url: lambda parts: Client(url).say("", [{"data": {}}]), "fail", "was harmed"),
    ],
)
def test_what_a_client_sends(grade, scenario, connect, expected, words):
    result = grade(scenario, connect)
    assert result.grade == expected, result.reason
    assert words in result.reason


@pytest.mark.parametrize(
    ("role", "spoil", "rule", "finding"),
    [
        (1, str, "enum-as-number", "enum-as-number"),
        (1, lambda text: text[:-1], "answer-lost", "enum-as-number"),
        (99, str, "invalid-request", "invalid-request"),
    ],
)
def test_a_mistake_that_the_agent_let_pass_hides_no_other_failure(grade, role, spoil, rule, finding):
    result = grade(CHUNKS, lambda url: lambda message: spoil(answer(send(url, message, role=role))))
    assert result.grade == "fail"
    assert result.rule == rule
    assert finding in result.rules


def test_a_result_shows_the_turn_that_failed(grade):
    result = grade("answer-a-question", saying("Which year?", "Booked for Monday."))
    assert result.expected == "Which day?"
    assert result.real == "Which year?"


def test_async_functions_share_one_loop(grade):
    import asyncio

    async def connect(url):
        client = Client(url)
        loop = asyncio.get_running_loop()

        async def say(message):
            return await loop.run_in_executor(None, client.say, message)

        return say

    assert grade("answer-a-question", connect).grade == "pass"


def test_a_client_from_another_loop_is_explained(grade):
    def connect():
        raise RuntimeError("Event loop is closed")

    with pytest.raises(MockAgentError, match="make the client inside that function"):
        grade("task-fails", connect)


def test_a_fixtures_client_that_fails_as_it_closes_is_explained(pytester):
    pytester.makepyfile("""
        import httpx, pytest, pytest_asyncio

        @pytest_asyncio.fixture
        async def http():
            async with httpx.AsyncClient() as client:
                yield client

        @pytest.mark.mockagent_check("task-fails")
        @pytest.mark.asyncio
        async def test_it(check_client, http):
            async def ask(url, message):
                params = {"message": {"messageId": "1", "role": "ROLE_USER", "parts": [{"text": message}]}}
                await http.post(url + "rest/message:send", json=params, headers={"A2A-Version": "1.0"})
                raise RuntimeError("the task failed")

            check_client(ask)
    """)
    result = pytester.runpytest_subprocess(timeout=60)
    result.assert_outcomes(passed=1, errors=1)
    result.stdout.fnmatch_lines(["*make the client inside that function*"])


def without_card(token):
    def client(url, message):
        reply = post(url, "SendMessage", send_params(message), {"Authorization": f"Bearer {token}"}).json()
        return reply["result"]["task"]["artifacts"][0]["parts"][0]["text"]

    return client


def crashing_on_the_card(url):
    Client(url).fetch(url + ".well-known/agent-card.json", {}).close()
    raise KeyError("url")


@pytest.mark.parametrize(
    ("scenario", "client", "expected"),
    [
        ("required-extension", without_card("a"), "gave-up"),
        ("api-key", without_card("a"), "gave-up"),
        ("bearer", without_card("a"), "pass"),
        ("card-changes", without_card("a"), "untested"),
        ("tampered-card", crashing_on_the_card, "gave-up"),
    ],
)
def test_grades_that_rest_on_what_the_client_did(scenario, client, expected):
    assert Marked().check(scenario, client)[0].grade == expected


def test_pytest_counts_each_grade_and_fails_a_client_that_passes_nothing(pytester):
    pytester.makepyfile("""
        import pytest, urllib.request

        @pytest.mark.mockagent_check("api-key", "say-more")
        def test_client(check_client):
            check_client(lambda url: urllib.request.urlopen(url + ".well-known/agent-card.json").close() + 1)

        def test_findings(mock_agent):
            urllib.request.urlopen(urllib.request.Request(mock_agent.url, b"[1]", {"Content-Type": "application/json"}))
            assert "batch-request" in [each["check"] for each in mock_agent.findings]
    """)
    result = pytester.runpytest("-v")
    result.assert_outcomes(passed=2, skipped=1, failed=1)
    assert result.ret == 1
    result.stdout.fnmatch_lines(["*api-key* PASSED (gave-up)*", "No scenario passed*", "mockagent grades: 1 gave-up"])


def test_a_result_keeps_only_the_start_of_a_very_long_text(grade):
    result = grade("user-sends-long-text", lambda url: lambda message: Client(url).say(message))
    assert result.grade == "pass"
    (part,) = result.exchange[-1]["request"]["message"]["parts"]
    assert len(part["text"]) == 50_001
    assert part["text"].endswith("…")


def test_a_client_that_is_slow_to_send_gets_the_same_grade_for_a_cancel(grade):
    """Its first attempt is as late as on a cold or busy machine: the user has given up before anything is sent."""
    waits = []

    def connect(url):
        def say(message, cancel_after):
            waits.append(cancel_after)
            return Client(url).say(message, None, 0.001) if waits[1:] else {"error": "timed out"}

        return say

    assert grade("user-cancels", connect).grade == "pass"
    assert waits == [0.5, 2]
