"""Dividing what the agent saw among the turns of a job."""

import math
from collections.abc import Sequence
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from mockagent.agent.findings import Client
from mockagent.check.grading.sends import SeenSend
from mockagent.check.job import JobTurn, TurnResult, User
from mockagent.protocol import states
from mockagent.protocol.model import Message, Task

_MOST_COMPARED = 20


class SeenTurn(Struct):
    """One turn, from the agent's side."""

    asked: JobTurn
    sends: list[SeenSend] = []
    tasks: list[Task] = []
    """Those that took its messages, as they stood at the turn's end. A client may fairly have made a second one."""
    has_failed: bool = False
    """Whether the client ended it with an error."""

    @property
    def accepted(self) -> list[SeenSend]:
        return [send for send in self.sends if send.was_accepted]

    @property
    def replies(self) -> list[Message]:
        return [send.reply for send in self.sends if send.reply]

    @property
    def lacks_its_parts(self) -> bool:
        """Whether the user's message has data or files, and the client sent only text."""
        sent = [part for send in self.sends for part in send.message.parts]
        return bool(self.asked.parts and sent) and all(part.text is not None for part in sent)

    @property
    def lacks_its_metadata(self) -> bool:
        """Whether the user's message has metadata, and the client sent none of its keys."""
        sent = {key for send in self.sends for key in send.message.metadata or ()}
        return bool(self.asked.metadata and self.sends) and sent.isdisjoint(self.asked.metadata or ())

    @property
    def starts(self) -> list[SeenSend]:
        """The sends that started a task."""
        return [send for send in self.sends if send.task_id and not send.message.task_id]

    @property
    def repeats(self) -> list[tuple[SeenSend, SeenSend]]:
        """Each two sends that set the agent to the same work. One after a question may be the client's answer."""
        asking = [task.id for task in self.tasks if task.status.state in states.INTERRUPTED]
        fresh = [send for send in self.accepted if not send.message.task_id and send.task_id not in asking]
        return [pair for pair in combinations(fresh[:_MOST_COMPARED], 2) if self._ask_the_same(*pair)]

    def _ask_the_same(self, one: SeenSend, other: SeenSend) -> bool:
        have_the_users_text = self.asked.text in one.message.text and self.asked.text in other.message.text
        return have_the_users_text or _has_same_text(one, other)

    @property
    def can_name_files(self) -> bool:
        return all(send.observed.call.dialect.has_file_names for send in self.sends)

    @property
    def task(self) -> Task | None:
        return self.tasks[-1] if self.tasks else None

    @property
    def state(self) -> str | None:
        return self.task.status.state if self.task else None

    @property
    def context_id(self) -> str | None:
        if self.task:
            return self.task.context_id
        if self.replies:
            return self.replies[-1].context_id
        return None


def speaker_of(message: Message, users: list[User]) -> User:
    """The users of one agent are told apart by their words. Earlier words may come along, so the last count."""

    def end_of_its_words(user: User) -> tuple[int, int]:
        found = [turn.text for turn in user.turns if turn.text in message.text]
        return max(((message.text.rfind(text) + len(text), len(text)) for text in found), default=(0, 0))

    return max(users, key=end_of_its_words) if len(users) > 1 else users[0]


def divide(
    turns: list[JobTurn], sends: list[SeenSend], seen: Client, tasks: list[Task], results: Sequence[TurnResult] = ()
) -> list[SeenTurn]:
    facts = [SeenTurn(turn) for turn in turns]
    for turn, result in zip(facts, results, strict=False):
        turn.has_failed = result.error is not None
    current = 0
    for send in sends:
        current = _turn_of(send, facts, current)
        facts[current].sends.append(send)

    by_id = {task.id: task for task in tasks}
    for number, turn in enumerate(facts):
        later_sends = [send for later in facts[number + 1 :] for send in later.sends]
        for task_id in dict.fromkeys(send.task_id for send in turn.sends):
            if task_id in by_id:
                turn.tasks.append(_at_the_turns_end(by_id[task_id], later_sends, seen))
    return facts


def _turn_of(send: SeenSend, turns: list[SeenTurn], current: int) -> int:
    """The turn from the current one on that has the send's whole text. With no such turn, the order decides."""
    turn = turns[current]
    text = send.message.text.strip()
    with_its_text = [number for number in range(current, len(turns)) if turns[number].asked.text.strip() == text]
    if not with_its_text:  # the client has changed the text, or answers a question by itself
        is_a_retry = any(_has_same_text(send, earlier) for earlier in turn.sends)
        return current if is_a_retry or not turn.sends else min(current + 1, len(turns) - 1)
    is_said_again = with_its_text[:2] == [current, current + 1]
    if is_said_again and turn.has_failed and turn.sends and not turn.accepted:
        is_a_retry = send.message.message_id == turn.sends[-1].message.message_id or not send.was_accepted
        return current if is_a_retry else current + 1
    if is_said_again and turn.accepted:
        is_a_retry = send.message == turn.accepted[-1].message and not turn.accepted[-1].was_replied_to
        return current if is_a_retry else current + 1
    return with_its_text[0]


def _has_same_text(one: SeenSend, other: SeenSend) -> bool:
    return one.message.text == other.message.text


def _at_the_turns_end(task: Task, later_sends: list[SeenSend], seen: Client) -> Task:
    """A task that has gone on since then had the status that the client was last shown in the turn."""
    resumed_at = min((send.seq for send in later_sends if send.task_id == task.id), default=math.inf)
    shown = [status for seq, status in seen.task(task.id).statuses or () if seq < resumed_at]
    if not shown:
        return task
    if resumed_at == math.inf:
        return replace(task, status=shown[-1]) if shown[-1].state in states.INTERRUPTED else task
    # A stream that stays open at a question also shows what came after the answer.
    questions = [status for status in shown if status.state in states.INTERRUPTED]
    return replace(task, status=(questions or shown)[-1])
