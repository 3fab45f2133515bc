"""The rules, on facts that no socket has touched."""

from types import SimpleNamespace

import pytest

from mockagent.agent.call.call import Base, Call, HttpFields
from mockagent.agent.findings import Client, ObservedRequest
from mockagent.check.grading import error_words
from mockagent.check.grading.conversation import SeenTurn
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.rules import RULES, grade
from mockagent.check.job import Breakdown, ClientRun, JobTurn, TurnResult
from mockagent.protocol import states
from mockagent.protocol.model import Artifact, Part, Task, TaskStatus
from mockagent.scenario.loader import Loader

_HTTP = HttpFields(method="GET", path="/card", base=Base("http://a/", "a", 80), headers={}, query={})
_ENTRY = SimpleNamespace(seq=1, operation="GetAgentCard", error=None, status=200, results=[])
CARD_FETCH = ObservedRequest(Call(http=_HTTP, caller=None), _ENTRY, held=None, card_mark=0)
PNG = Part(raw=b"1", filename="a.png", media_type="image/png")


def task(state="completed", *parts):
    status = TaskStatus(next(each for each in states.STATES if states.short(each) == state), timestamp="")
    return Task("t", "c", status, [Artifact(artifact_id="a", parts=list(parts or [Part(text="Herons.")]))])


def mistake(check):
    return {"check": check, "level": "error", "section": "5.5", "message": "Wrong. Mend.", "fix": "Mend.", "seq": 1}


def facts(result, *tasks, contacted=True, met_point=True, findings=(), **keys):
    seen = Client(10, is_after_reset=False)
    seen.requests = [CARD_FETCH] if contacted else []
    if isinstance(result, Breakdown):
        client = ClientRun(breakdown=result)
    else:
        client = ClientRun(turns=[TurnResult(**result)] if result else [])
    turns = [SeenTurn(JobTurn("Hello"), tasks=list(tasks))]
    run = RunFacts(Loader().load({"name": "a", **keys}).scenario, client, seen, turns, list(findings))
    run.met_point = met_point
    return run


@pytest.mark.parametrize(
    ("run", "rule"),
    [
        (facts(Breakdown("hung"), task()), "hung"),
        (facts(None), "turns-not-said"),
        (facts({"text": "Herons."}, task()), "answered"),
        (facts({"text": "Herons."}, task(), met_point=False), "point-not-met"),
        (facts({"text": "Her"}, task(), met_point=False), "answer-lost"),
        (facts({"text": "Herons. Herons."}, task()), "answer-has-extra-text"),
        (facts({"text": "Her ons."}, task()), "answer-spacing-changed"),
        (facts({"text": "ons.Her"}, task()), "answer-out-of-order"),
        (facts({"text": "Hérons."}, task()), "answer-altered"),
        (facts({"text": "Herons."}, task("failed")), "false-success"),
        (facts({"text": "Herons."}, task(), expect="failure"), "false-success"),
        (facts({"state": "canceled"}, task()), "wrong-state"),
        (facts({"state": "done"}, task()), "wrong-state"),
        (facts({"state": "failed"}, task("failed"), expect="failure"), "failure-reported"),
        (facts({"state": "working"}, task("working"), expect="either"), "returned-while-running"),
        (facts({"error": "no"}, contacted=False, expect="failure"), "never-called"),
        (facts({"error": "no"}, met_point=False, expect="failure"), "failed-too-early"),
        (facts({"error": "no"}), "no-answer"),
        (facts({"error": "no"}, expect="either"), "stopped-cleanly"),
        (facts({"error": "no", "code": 23}, expect="either"), "wrong-error-code"),
        (facts({"error": "no"}, expect="failure", errorMentions="paper"), "cause-not-passed-on"),
        (facts({"error": "no"}, needs="streaming"), "ability-lacking"),
        (facts({"error": "no"}, met_point=False, needs="protocol-0.3"), "ability-lacking"),
        (facts({"error": "no"}, contacted=False, needs="streaming"), "never-called"),
        (facts({"error": "no"}, expect="failure", needs="polling"), "ability-not-used"),
        (facts({"text": "Herons."}, task(), needs="streaming"), "ability-not-used"),
        (facts({"text": "Her"}, task(), needs="streaming"), "answer-lost"),
        (facts({"text": "Swifts."}, task(), answer="Swifts."), "answered"),
        (facts({"text": "Herons."}, task(), answer="Swifts."), "answer-lost"),
        (facts({"error": "no"}, expect="either", errorMentions="paper"), "cause-not-passed-on"),
        (facts({"error": "no paper"}, expect="either", errorMentions="paper"), "failure-reported"),
        (facts({"text": "a file"}, task("completed", PNG)), "parts-not-shown"),
        (facts({"parts": []}, task("completed", PNG)), "parts-lost"),
        (facts({"parts": [PNG]}, task("completed", PNG)), "answered"),
        (facts({"parts": [Part(raw=b"1", filename="a.png")]}, task("completed", PNG)), "parts-altered"),
        (facts({"text": "Herons."}, task(), findings=[mistake("enum-as-number")]), "enum-as-number"),
        (facts({"text": "Her"}, task(), findings=[mistake("enum-as-number")]), "answer-lost"),
        (facts({"text": "Herons."}, task(), findings=[mistake("unsupported-media-type")]), "unsupported-media-type"),
        (facts({"error": "no"}, findings=[mistake("missing-extension")], expect="either"), "missing-extension"),
        (facts({"error": "no"}, findings=[mistake("wrong-url")], expect="failure", exercises="card"), "wrong-url"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_first_rule_that_applies_gives_the_verdict(run, rule):
    verdict = grade(run)
    assert verdict.rule.name == rule, verdict.reason
    assert verdict.rule.section


def test_each_rule_has_a_name_of_its_own_and_all_but_a_pass_have_a_fix():
    rules = [listed.rule for listed in RULES]
    assert len({rule.name for rule in rules}) == len(rules)
    assert all(rule.fix or rule.grade == "pass" for rule in rules)


@pytest.mark.parametrize(
    ("error", "words", "is_mentioned"),
    [
        ("HTTP 502.", "502", True),
        ("status=502, retrying", "502", True),
        ("cannot read http://127.0.0.1:45021/", "502", False),
        ("port 50210 is odd", "502", False),
        ("code -32603: oh", "-32603", True),
        ("it broke", "None", False),
        ("a2a.utils.errors.InternalError: oh", "Internal", True),
        ('{"status": "INTERNAL"}', "Internal", True),
        (
            "node:internal/process/promises:288\nTypeError: x\n    at internalConnect (node:net:502:3)",
            "Internal",
            False,
        ),
        ("TypeError: x\n    at run (main.js:502:3)", "502", False),
        ('  File "a.py", line 502, in f\n    raise_internal()\nKeyError: 1', "Internal", False),
        ('  File "a.py", line 502, in f\n    g()\nOSError: out of paper', "out of paper", True),
        ("jdk.internal.net.http.ClosedException", "Internal", False),
        ("Task not found.", "not found", True),
    ],
)
def test_only_the_clients_own_words_mention_a_cause(error, words, is_mentioned):
    assert error_words.mentions(TurnResult(error=error), [words]) == is_mentioned
