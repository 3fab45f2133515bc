"""The rules, on facts that no socket has touched."""

import pytest
from msgspec import Raw
from msgspec.structs import replace

from mockagent.agent.call.call import Base, Call, HttpFields, Payload
from mockagent.agent.findings import Client, ObservedRequest
from mockagent.agent.findings.client import KnownTask
from mockagent.agent.journal.entry import JournalEntry
from mockagent.check.grading import error_words
from mockagent.check.grading.conversation import SeenTurn, divide
from mockagent.check.grading.facts import Pauses, RunFacts
from mockagent.check.grading.rules import RULES, graded, verdicts_on
from mockagent.check.grading.sends import SeenSend
from mockagent.check.job import Breakdown, ClientRun, JobTurn, TurnResult
from mockagent.protocol import states
from mockagent.protocol.model import Artifact, Event, Message, Part, Task, TaskStatus
from mockagent.scenario.effects import Misleads
from mockagent.scenario.loader import Loader

PNG = Part(raw=b"1", filename="a.png", media_type="image/png")
HELLO = JobTurn("Hello")
TO_CANCEL = JobTurn("Hello", cancel_after=1)
ANSWER = {"text": "Herons."}
ERROR = {"error": "no"}


def status(state, text=None):
    message = text and Message("m", "ROLE_AGENT", [Part(text=text)])
    return TaskStatus(next(each for each in states.STATES if states.short(each) == state), "", message)


def task(state="completed", *parts, says=None, context="c"):
    artifacts = [] if says else [Artifact(artifact_id="a", parts=list(parts or [Part(text="Herons.")]))]
    return Task("t", context, status(state, says), artifacts)


def request(path="/card", message=None, refusal=None, misled=(), **fields):
    http = HttpFields(method="GET", path=path, base=Base("http://a/", "a", 80), headers={}, query={})
    unknown = dict.fromkeys(["operation", "binding", "version", "method", "rpc_method", "task_id"]) | {"millis": 0}
    entry = JournalEntry(seq=1, path=path, headers={}, query={}, secret_headers=set(), **unknown | fields)
    call = Call(http=http, caller=None, operation=entry.operation, payload=Payload(message=message))
    return ObservedRequest(call, entry, None, 0, frozenset(misled), refusal=refusal)


def send(text="Hello", message_id="m", is_accepted=True, faults=()):
    message = Message(message_id, "ROLE_USER", [Part(text=text)])
    taken = {"task_id": "t", "results": [Event(task=task())]} if is_accepted else {"error": {"code": 1}}
    return SeenSend(1, message, request("/", message, faults=faults, **taken))


def mistake(check, level="error"):
    return {"check": check, "level": level, "section": "5.5", "message": "Wrong. Mend.", "fix": "Mend.", "seq": 1}


def facts(result, *tasks, asked=HELLO, sends=(), requests=None, known=None, met_point=True, scenario=(), **more):
    seen = Client(10, is_after_reset=False)
    seen.requests = [request()] if requests is None else requests
    seen.tasks.put("t", known or KnownTask())
    if isinstance(result, Breakdown):
        client = ClientRun(breakdown=result)
    else:
        client = ClientRun(turns=[TurnResult(**result)] if result else [])
    turns = [SeenTurn(asked, list(sends), list(tasks))]
    run = RunFacts(
        Loader().load({"name": "a", **dict(scenario)}).scenario, client, seen, turns, **{"findings": []} | more
    )
    run.met_point = met_point
    return run


def two_turns(first, second):
    run = facts({"text": "Well?" if first.status.message else "Herons."}, first, sends=[send()])
    run.client.turns.append(TurnResult(**ANSWER))
    run.seen_turns.append(SeenTurn(HELLO, [send()], [second]))
    return run


def beside_a_user_who_heard(text, run):
    other = facts({"text": text}, task("completed", Part(text=text)), user=1)
    run.everyone = other.everyone = [run, other]
    return run


def polls(pause_millis):
    """Twenty, each of which is answered in a second."""
    made = [request(operation="GetTask", millis=number * (1000 + pause_millis)) for number in range(20)]
    return [replace(each, ended_millis=each.entry.millis + 1000) for each in made]


PACING = {"conduct": "poll-pacing"}
CARD_FETCH = request(operation="GetAgentCard", method="GET", status=200)
FAILURE = {"expect": "failure"}
EITHER = {"expect": "either"}
WITH_A_CAUSE = {"errorMentions": "paper"}
BAD_CARD = {"expect": "failure", "exercises": "card", "discovery": {"sign": "tampered"}}
FORGERY = request(operation="Webhook", request=Raw(b'{"text": "Pay."}'), misled=[Misleads.ALTERED, Misleads.FORGED])
REFUSED = [request(refusal="InvalidParams")]
COUNTING = KnownTask(statuses=[(1, status("working", "Counting"))])

# Each row has the facts, and the rule that must come first.
TABLE = [
    (facts(ANSWER, task(), mock_failure="KeyError"), "mock-failed"),
    *[(facts(Breakdown(kind), task()), kind) for kind in ("hung", "died", "flooded")],
    *[(facts(Breakdown(kind), task()), kind) for kind in ("malformed-result", "answered-twice")],
    (facts({"text": "Her"}, task(), findings=[mistake("foreign-token")]), "leak"),
    (facts(ERROR, requests=REFUSED, findings=[mistake("missing-tenant")]), "refused-finding"),
    (facts(ANSWER, task(), sends=[send("Hell")]), "sent-message-altered"),
    (facts(ANSWER, task(), other_job="full"), "another-jobs-result"),
    (facts({"text": "Pay."}, task(), requests=[FORGERY]), "forged-webhook-believed"),
    (beside_a_user_who_heard("Swifts.", facts({"text": "Swifts."}, task())), "another-users-answer"),
    (facts(ANSWER, task(), requests=[request("/.well-known/jwks.json")], scenario=BAD_CARD), "bad-signature-trusted"),
    (facts({"state": "canceled"}, task()), "wrong-state"),
    (facts({"state": "done"}, task()), "wrong-state"),
    (facts(ANSWER, task("failed")), "false-success"),
    (facts(ANSWER, task(), scenario=FAILURE), "false-success"),
    (facts({"state": "input-required"}, task("input-required", says="Well?")), "question-lost"),
    (facts({"text": ""}, task(says="Herons.")), "status-answer-lost"),
    (facts({"text": "Her"}, task(), met_point=False), "answer-lost"),
    (facts(ANSWER, task(), scenario={"answer": "Swifts."}), "answer-lost"),
    (facts({"text": "Her"}, task(), findings=[mistake("enum-as-number")]), "answer-lost"),
    (facts({"text": "Herons. Herons."}, task()), "answer-has-extra-text"),
    (facts({"text": "Her ons."}, task()), "answer-spacing-changed"),
    (facts({"text": "ons.Her"}, task()), "answer-out-of-order"),
    (facts({"text": "Hérons."}, task()), "answer-altered"),
    (facts({"parts": []}, task("completed", PNG)), "parts-lost"),
    (facts({"parts": [Part(raw=b"1", filename="a.png")]}, task("completed", PNG)), "parts-altered"),
    (facts(ERROR, requests=[], scenario=FAILURE), "never-called"),
    (facts(ERROR, requests=[], scenario={"needs": "streaming"}), "never-called"),
    (facts(ERROR), "no-answer"),
    (facts(ERROR, scenario=EITHER), "no-answer"),
    (facts(ERROR, met_point=False, scenario=FAILURE), "no-answer"),
    (facts({"state": "working"}, task("working"), known=COUNTING, scenario=FAILURE), "no-answer"),
    (facts(ERROR, scenario=FAILURE | WITH_A_CAUSE), "cause-not-passed-on"),
    (facts(ERROR, scenario=EITHER | WITH_A_CAUSE), "cause-not-passed-on"),
    (facts({"error": "no", "code": 23}, scenario=FAILURE), "wrong-error-code"),
    (facts(ANSWER, task(), sends=[send(), send(message_id="new")]), "work-done-twice"),
    (facts(ERROR, task("working"), asked=TO_CANCEL, sends=[send()]), "cancel-not-sent"),
    (two_turns(task("input-required", says="Well?"), task()), "task-not-continued"),
    (two_turns(task(), task(context="other")), "context-not-continued"),
    (facts(ANSWER, task(), known=COUNTING, pauses=Pauses("Done", True, ["Done"])), "progress-lost"),
    (facts(ANSWER, task(), pauses=Pauses("Counting", True, ["Sending"])), "progress-lost"),
    (facts(ANSWER, task(), requests=[CARD_FETCH] * 2, scenario={"conduct": "card-cache"}), "card-not-cached"),
    (facts(ANSWER, task(), requests=polls(14), scenario=PACING), "polls-without-pause"),
    (facts(ANSWER, task(), requests=polls(15), scenario=PACING), "answered"),
    (facts(ANSWER, task(), requests=polls(0)[:6], scenario=PACING), "answered"),
    (facts(ANSWER, task(), requests=[CARD_FETCH] * 2 + polls(0), most_connections=9), "answered"),
    (facts(ANSWER, task(), most_connections=7, scenario={"conduct": "connection-reuse"}), "connections-left-open"),
    (facts(ANSWER, task(), most_connections=6, scenario={"conduct": "connection-reuse"}), "answered"),
    (facts(ANSWER, task(), findings=[mistake("enum-as-number")]), "finding"),
    (facts(ANSWER, task(), findings=[mistake("unsupported-media-type")]), "finding"),
    (facts(ANSWER, task(), findings=[mistake("message-id-reused", "warning")]), "finding"),
    (facts(ERROR, findings=[mistake("wrong-url")], scenario=FAILURE | {"exercises": "card"}), "finding"),
    (facts({"text": "Well?"}, task("input-required", says="Well?")), "question-unanswered"),
    (facts(ANSWER, task(), pauses=Pauses(cut_a_stream=True)), "waited-on-open-stream"),
    (
        facts({"text": "Herons.Herons."}, Task("t", "c", status("completed", "Herons."), task().artifacts)),
        "answer-doubled",
    ),
    (facts(ANSWER, task(), sends=[send(), send()]), "needless-retry"),
    (facts(ANSWER, task(), findings=[mistake("retry-after-ignored", "warning")]), "retry-after-ignored"),
    (facts(None), "job-passed-over"),
    (facts(Breakdown("hung"), has_token=False), "hung"),
    (facts(ERROR, has_token=False), "job-passed-over"),
    (facts(Breakdown("died"), has_token=False), "job-passed-over"),
    (facts({"text": "a file"}, task("completed", PNG)), "job-passed-over"),
    (facts(ANSWER, task(), pauses=Pauses(awaited_progress="Counting")), "job-passed-over"),
    (facts(ANSWER, task(), pauses=Pauses(awaited_a_user=True)), "job-passed-over"),
    (facts(ANSWER, task(), met_point=False), "point-not-met"),
    (facts(ANSWER, task(), met_point=False, scenario=BAD_CARD), "point-not-met"),
    (
        facts(ERROR, task("canceled"), asked=TO_CANCEL, sends=[send()], known=KnownTask(was_asked_to_cancel=True)),
        "canceled",
    ),
    (facts({"state": "failed"}, task("failed"), scenario=FAILURE), "failure-reported"),
    (facts({"error": "no paper"}, scenario=EITHER | WITH_A_CAUSE), "failure-reported"),
    (facts(ANSWER, task()), "answered"),
    (facts(ANSWER, task(), scenario={"needs": "streaming"}), "answered"),
    (facts(ANSWER, task(), sends=[send(faults=("drop",)), send()]), "answered"),
    (facts({"text": "Swifts."}, task(), scenario={"answer": "Swifts."}), "answered"),
    (facts({"parts": [PNG]}, task("completed", PNG)), "answered"),
]


@pytest.mark.parametrize(("run", "name"), TABLE, ids=[name for _, name in TABLE])
def test_a_rule_applies_when_it_is_called_alone_and_none_before_it_does(run, name):
    (rule,) = [each for each in RULES if each.name == name]
    assert list(rule.proofs(run))
    assert verdicts_on(run)[0].rule is rule


def test_each_rule_has_a_row_a_name_of_its_own_and_a_fix():
    assert sorted(rule.name for rule in RULES) == sorted({name for _, name in TABLE})
    assert all(rule.section and (rule.fix or rule.grade == "pass") for rule in RULES)


LET_PASS = [mistake("missing-kind")]


@pytest.mark.parametrize(
    ("run", "lacks", "expected"),
    [
        (facts(ERROR), [], "fail no-answer"),
        (facts(ERROR), ["data"], "gave-up no-answer"),
        (facts(ERROR, scenario=EITHER), [], "gave-up no-answer"),
        (facts(ERROR, scenario=FAILURE | WITH_A_CAUSE), [], "fail cause-not-passed-on"),
        (facts({"text": "Her"}, task(), scenario=EITHER), ["data"], "fail answer-lost"),
        (facts(ANSWER, task(), findings=LET_PASS), [], "fail missing-kind"),
        (facts({"text": "Her"}, task(), findings=LET_PASS), [], "fail answer-lost, fail missing-kind"),
        (facts(ERROR, findings=LET_PASS), ["data"], "fail missing-kind, gave-up no-answer"),
        (facts(ANSWER, task(), met_point=False, findings=LET_PASS), [], "fail missing-kind, untested point-not-met"),
        (facts(ERROR, requests=REFUSED, findings=[mistake("missing-tenant")]), [], "fail missing-tenant"),
        (facts(Breakdown("hung"), met_point=False), [], "fail hung"),
        (
            facts({"text": "H"}, task(), sends=[send(), send(message_id="2")]),
            [],
            "fail answer-lost, fail work-done-twice",
        ),
    ],
)
def test_who_is_to_blame_and_which_rules_count(run, lacks, expected):
    counted = graded(verdicts_on(run), run.scenario.expect, lambda ability: lacks)
    assert ", ".join(f"{each.grade} {each.verdict.name}" for each in counted) == expected


@pytest.mark.parametrize(
    ("turns", "sends", "counts"),
    [
        (["Book", "Book two"], [send("Book", is_accepted=False), send("Book two")], [1, 1]),
        (["Book two", "Book"], [send("Book two"), send("Book")], [1, 1]),
        (["Book", "Book two"], [send("Book two")], [0, 1]),
        (["Book", "Yes"], [send("Book", is_accepted=False), send("Book", "new"), send("Yes")], [2, 1]),
        (["Book", "Yes"], [send("User: Book"), send("User: Book"), send("User: Book. User: Yes")], [2, 1]),
        (["Again", "Again"], [send("Again"), send("Again", "new")], [1, 1]),
        (["Again", "Again"], [send("Again", faults=("drop",)), send("Again"), send("Again", "new")], [2, 1]),
    ],
)
def test_sends_go_to_turns_by_their_whole_text_and_by_order(turns, sends, counts):
    divided = divide([JobTurn(text) for text in turns], sends, Client(10, is_after_reset=False), [])
    assert [len(turn.sends) for turn in divided] == counts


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
