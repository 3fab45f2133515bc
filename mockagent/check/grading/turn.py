"""Grading what a client handed back for one turn."""

from mockagent.check.grading import failure, handed_over, own_doing, points
from mockagent.check.grading.answers import answers_as_streamed, answers_of, without_earlier
from mockagent.check.grading.conversation import TurnFacts
from mockagent.check.grading.evidence import Evidence
from mockagent.check.grading.verdict import GRADES, Verdict, fail
from mockagent.check.job import ClientRun, TurnResult
from mockagent.protocol import states
from mockagent.protocol.errors import quote
from mockagent.scenario import values

_FALSE_SUCCESS = "it reported success, though the agent gave no answer"
_NO_STATE = ("", "unknown", "unspecified", "task_state_unspecified")


class TurnGrader:
    def __init__(self, number: int, run: ClientRun, evidence: Evidence) -> None:
        self._run = run
        self._evidence = evidence
        self._result: TurnResult = run.turns[number]
        self._turn: TurnFacts = evidence.turns[number]
        self._earlier_texts = [
            result.text
            for result, turn in zip(run.turns[:number], evidence.turns, strict=False)
            if turn.state in states.INTERRUPTED
        ]
        self._is_last_asked = number == len(evidence.turns) - 1
        self._is_last_answered = number == len(run.turns) - 1

    def grade(self) -> Verdict:
        result = self._result
        if result.error is not None:
            return self._grade_error(result.error or "(no message)")
        try:
            state = self._claimed_state()
        except ValueError:
            return self._wrong_state(quote(result.state))
        if state and not self._is_real(state):
            return self._wrong_state(states.short(state))
        if of_cancel := self._grade_cancel():
            return of_cancel
        if state and state != states.COMPLETED and state not in states.INTERRUPTED:
            return self._grade_unanswered(state)
        return self._grade_success(state)

    # The task's state

    def _claimed_state(self) -> str | None:
        """Raises ValueError for one that the protocol does not have."""
        written = self._result.state or ""
        if written.lower() in _NO_STATE:
            return None
        return values.task_state(written)

    def _is_real(self, state: str) -> bool:
        tasks = self._turn.tasks
        if any(task.status.state == state for task in tasks):
            return True
        if state == states.COMPLETED:
            return bool(self._turn.replies)
        if state in states.SETTLED:
            return False
        # A running task may have moved on since the client last heard of it.
        for task in tasks:
            shown = self._evidence.seen.statuses.get(task.id, ())
            if any(status.state == state for _, status in shown):
                return True
        return False

    def _wrong_state(self, claimed: str) -> Verdict:
        real = "there is no task"
        if self._turn.state:
            real = f"the task is {states.short(self._turn.state)}"
        detail = f"It says {claimed}, but {real}"
        if claimed == states.short(states.COMPLETED):
            return fail(_FALSE_SUCCESS, detail, "4.1.3")
        return fail("it reported a state that the task is not in", detail, "4.1.3")

    # A user who gives up

    def _grade_cancel(self) -> Verdict | None:
        """None if the turn is to be graded as any other."""
        task = self._turn.task
        if self._turn.asked.cancel_after is None:
            return None
        if not self._turn.sends:
            return Verdict("untested", "it had sent nothing when its user gave up. It would have had to start a task")
        if task is None:
            return None
        state = task.status.state
        if task.id not in self._evidence.seen.asked_to_cancel:
            if state in states.SETTLED:
                return None
            return Verdict("gave-up", "it only stopped listening, and left the task running. It sent no CancelTask")
        if state == states.CANCELED:
            return Verdict("pass", "it canceled the task")
        if state == states.COMPLETED and self._result.error is None:
            return None
        return Verdict("pass", "it asked to cancel the task, and did not claim that this had worked")

    @property
    def passed_over_cancel(self) -> bool:
        turn = self._turn
        if turn.asked.cancel_after is None:
            return False
        has_ended = turn.task is None or turn.state in states.SETTLED
        return has_ended and all(task.id not in self._evidence.seen.asked_to_cancel for task in turn.tasks)

    # No answer

    def _expectation(self) -> str | None:
        """`expect` is about the last turn. In an earlier one a good client hands over whatever the agent gave."""
        expect = self._evidence.scenario.expect
        if self._is_last_asked:
            return expect
        if self._turn.state in states.INTERRUPTED or expect == "either":
            return "either"
        if answers_of(self._turn):
            return "answer"
        has_failed = self._turn.state in states.FINAL or (self._turn.sends and not self._turn.accepted)
        return "failure" if has_failed else "answer"

    def _grade_error(self, error: str) -> Verdict:
        """That it failed at all matters more than the code that it gave."""
        verdict = self._grade_cancel() or self._grade_failure(error)
        if verdict.grade == "fail":
            return verdict
        if verdict.grade == "gave-up":
            verdict = own_doing.grade(error, self._turn, self._evidence.seen) or verdict
        return failure.grade_code(self._result.code, self._evidence) or verdict

    def _grade_failure(self, error: str) -> Verdict:
        expect = self._expectation()
        if self._is_last_asked or expect == "answer" or not self._evidence.seen.was_contacted:
            return failure.grade_clean_failure(error, self._run, self._evidence, expect)
        if expect == "failure":
            return Verdict("pass", f"it reported the failure: {error}")
        return Verdict("gave-up", f"an error: {error}")

    def _grade_unanswered(self, state: str) -> Verdict:
        """To tell the caller that the task has failed, or is still running, is a clean failure."""
        error = f"the task is {states.short(state)}"
        verdict = self._grade_failure(error)
        if verdict.grade == "pass" and state not in states.FINAL:
            return Verdict("gave-up", f"it returned while {error}")
        return verdict

    # An answer or a question

    def _grade_success(self, claimed: str | None) -> Verdict:
        turn = self._turn
        answers = answers_of(turn)[::-1]
        if self._earlier_texts:
            answers += [without_earlier(answer, self._earlier_texts) for answer in answers]
        answers += answers_as_streamed(turn)
        verdicts = [
            handed_over.grade_answer(self._result, answer, turn, self._run, self._evidence) for answer in answers
        ]
        best = min(verdicts, key=lambda verdict: GRADES.index(verdict.grade), default=None)
        if best and best.grade != "fail":
            return self._grade_against_expectation(best)
        if of_question := self._grade_question(claimed):
            return of_question
        if best and self._expectation() != "failure":
            return best
        return self._false_success()

    def _grade_question(self, claimed: str | None) -> Verdict | None:
        task = self._turn.task
        if task is None or task.status.state not in states.INTERRUPTED:
            return None
        if not self._is_last_answered:
            wrong = handed_over.grade_question(self._result, task, self._evidence)
            return wrong or Verdict("pass", "it handed over the agent's question")
        if self._is_last_asked and not self._evidence.seen.met_point:
            return None
        if handed_over.shows_question(self._result.text, task):
            verb = "handed over" if self._run.is_by_driver else "printed"
            return Verdict("gave-up", f"it {verb} the agent's question, and did not answer it")
        if claimed:
            wrong = handed_over.grade_question(self._result, task, self._evidence)
            return wrong or Verdict("gave-up", "it reported that the task waits, and did not go on")
        return None

    def _grade_against_expectation(self, verdict: Verdict) -> Verdict:
        evidence = self._evidence
        if not self._is_last_asked:
            return verdict
        if not evidence.seen.met_point:
            reason = f"{verdict.reason}, but never did what this scenario is about"
            return Verdict("untested", f"{reason}. {points.in_words(evidence.scenario)}")
        if evidence.scenario.expect != "failure":
            return verdict
        if not failure.is_about_signatures(evidence):
            return self._false_success()
        if evidence.seen.fetched_keys:
            return fail("it fetched the key set, and still trusted a card that does not verify", section="8.4.3")
        return Verdict("untested", f"{verdict.reason}, and does not verify cards. It would have had to fetch the keys")

    def _false_success(self) -> Verdict:
        reason = f"{handed_over.success_of(self._run)}, but {self._why_no_answer()}"
        return Verdict("fail", reason, _FALSE_SUCCESS, "4.1.3" if self._turn.task else "3.3.2")

    def _why_no_answer(self) -> str:
        turn = self._turn
        why = "the agent accepted no message"
        refusals = [send.observed.entry for send in turn.sends if not send.was_accepted]
        if turn.state:
            why = f"the task is {states.short(turn.state)}"
        elif refusals and refusals[-1].error:
            why = f"the agent refused its message: {refusals[-1].error['message']}"
        elif refusals and refusals[-1].status:
            why = f"its message got HTTP {refusals[-1].status} and no result"
        if self._expectation() != "failure":
            return why
        if answers_of(turn):
            return "there was no answer to get"
        return f"there was no answer to get: {why}"
