"""One bug has one entry, which leads with the client's own error and has no other scenario's advice."""

import re
import sys

import pytest

from tests.check.planted import LESSER, client_with, driver_in, edits_of, grade
from tests.check.test_gate import in_order
from tests.commands import cli

LEAVES_AT_ONCE = [
    {"replace": "outcome_of(self.see_through(result, reply))", "with": "outcome_of(result)"},
    {"before": "self.show_progress(task)", "insert": "return task\n"},
]
EXPECTS_EVENTS = [{"replace": 'if kind == "text/event-stream":', "with": 'if "Streaming" in method:'}]
READS_THE_HISTORY = [{"replace": 'holders = result["artifacts"]', "with": 'holders = result["history"][1:2]'}]
NESTS_METADATA = [{"replace": '{"metadata": metadata}', "with": '{"metadata": {"user": metadata}}'}]


@pytest.fixture
def printed(tmp_path):
    def run(edits, scenarios):
        names = [f"--scenario={name}" for name in scenarios.split()]
        return cli("check", "--driver", "--jobs=1", *names, "--", sys.executable, driver_in(tmp_path, edits)).stdout

    return run


def raising(where, condition="True"):
    return [{"before": where, "insert": f'if {condition}:\n    raise Failure("my own error")\n'}]


def test_scenarios_that_share_an_error_each_have_their_own_sentence(printed):
    odd_lines = 'line[:1] not in (b"", b"d") or line.startswith(b"data:  ") or line == b"data: {"'
    text = printed(raising("field, _, value = line", odd_lines), "emissar sse-bom sse-comments")
    assert text.count("- my own error") + text.count("Failure: my own error") == 1
    assert sorted(re.findall(r"fix for ([\w-]+)", text)) == ["sse-bom", "sse-comments"]
    assert "fix (" not in text


def test_one_bug_in_any_turn_and_for_any_user_is_one_case_that_the_simplest_scenario_leads(printed):
    text = printed(raising("return outcome_of(self.see_through"), "always-unavailable dual-version tenant emissar")
    assert text.count("reproduce:") == 1
    assert "reproduce: mockagent check --scenario emissar" in text
    late = raising("return outcome_of(self.see_through", 'self.ids or "again" in text.lower()')
    assert printed([*late, *edits_of("writes the role as a number")], "say-more tenant").count("enum-as-number:") == 1


@pytest.mark.parametrize(
    ("edits", "scenario", "words"),
    [
        (raising("modes = list(card", 'card.get("securityRequirements")'), "bearer", "error. It stopped at the card"),
        (raising("if state in ASKING:", "state in ASKING"), "input-required", "did not hand over the agent's question"),
        (LESSER["polling"]["without"], "returns-early", "It stopped while the task was still running"),
        (raising("if state in ASKING:", 'state == "working"'), "works-for-seconds", "while the task was still running"),
        (LEAVES_AT_ONCE, "streaming-only", "It left the stream before the task had ended"),
        (
            EXPECTS_EVENTS,
            "overclaims-streaming",
            "the plain error UnsupportedOperation (-32004)",
        ),
        (edits_of("has a wrong path for the extended card"), "rest-extended-card", "nothing at GET /rest/extendedCard"),
        (edits_of("leaves the prefix out of a path of 0.3"), "v03-rest", "is a path of protocol 1.0, and not of 0.3"),
        (READS_THE_HISTORY, "input-required", "a message of the task's history in place of the answer"),
        (NESTS_METADATA, "user-sends-metadata", 'and with {"user":{"trace_id"'),
        (edits_of("books twice after a lost reply"), "reply-lost", "SendMessage (#2) lost its reply, and then came"),
    ],
)
def test_a_reason_says_where_the_client_stopped(edits, scenario, words):
    assert words in grade(client_with(edits), scenario).reason


@pytest.mark.parametrize(("error", "shown"), [("a " + "x" * 400, "x" * 400), ("word " * 400, "word [...]. It stopped")])
def test_a_long_error_keeps_its_start(error, shown):
    client = client_with([{"before": "modes = list(card", "insert": f"raise Failure({error!r})\n"}])
    assert shown in grade(client, "emissar").reason


def test_the_mark_stands_at_a_missing_part_and_not_at_a_number_that_is_written_otherwise():
    from mockagent.check.difference import marked
    from mockagent.check.grading import parts
    from mockagent.protocol.model import Part

    difference = parts.difference([Part(data=0), Part(data=[1])], [Part(data=0.0)], with_names=True)
    assert '[{"data":0}▶,{"data":[1]}]' in marked(*difference)


def test_a_driver_that_reaches_no_agent_gets_its_error_once_and_no_table():
    code = 'import sys\nfor job in sys.stdin: print(\'{"turns": [{"error": "no module named a2a"}]}\', flush=True)'
    text = cli("check", "--driver", "--tag=polling", "--scenario=emissar", "--", sys.executable, "-c", code).stdout
    assert [line for line in text.splitlines() if "reproduce" not in line and "a2a" in line] == [
        "   - no module named a2a"
    ]
    assert "polling " not in text.partition("reproduce")[2].partition("\n")[2]


def test_a_mistake_in_every_request_is_told_once_and_the_abilities_are_still_summed_up(printed):
    text = printed(edits_of("writes the role as a number"), "emissar returns-early stays-submitted bearer")
    assert text.count("enum-as-number") == 1
    assert re.search(r"polling +works +2 of 2", text)
    assert "partly" not in text


def test_a_client_that_has_an_ability_and_still_gives_up_gets_its_error_and_the_sentence(printed):
    text = printed(edits_of("subscribes again only once"), "emissar subscription-breaks-too")
    assert in_order(text, "gave-up: no-answer", "Subscribe to a task", "fix for subscription-breaks-too")


def test_a_missing_version_header_hides_no_other_bug(printed):
    no_header = [{"replace": ', "A2A-Version": version}', "with": "}"}]
    bugs = [*no_header, *edits_of("joins chunks with spaces"), *edits_of("knows only camelCase")]
    text = printed(bugs, "emissar chunks-mid-word proto-names overclaims-streaming claims-v1-speaks-v03 oauth2-code")
    assert text.count("missing-version") == 1
    assert in_order(text, "fail: answer-spacing-changed", "gave-up: no-answer", "fix for proto-names")
    assert re.search(r"stream-fallback +works.*version-fallback +works.*Also works: .*oauth2", text, re.S)


def test_a_traceback_gives_the_place_of_an_error():
    code = "import sys, urllib.request as r; r.urlopen(sys.argv[1] + 'llms.txt')\ndef parse(): {}['url']\nparse()"
    text = cli("check", "--scenario=emissar", "--scenario=full", "--", sys.executable, "-c", code, "{url}").stdout
    assert in_order(text, "KeyError: 'url'", 'raised at File "<string>", line 2, in parse')


def test_a_case_says_what_is_left_of_the_answer_and_what_its_scenarios_share(printed):
    text = printed(edits_of("never appends"), "chunked-artifact chunks-mid-word")
    assert in_order(text, "It has only the last artifact, chunk or part", "(all of them take streaming)")


def test_a_client_that_prefers_another_binding_is_told_so():
    result = grade(client_with(LESSER["http-json"]["without"]), "rest-plain")
    assert "It used JSONRPC, though the card lists HTTP+JSON first" in result.reason
