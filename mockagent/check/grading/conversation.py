"""Dividing what the agent saw among the turns of a job."""

import math

from msgspec import Struct
from msgspec.structs import replace

from mockagent.agent.findings import Client
from mockagent.check.grading.sends import SeenSend
from mockagent.check.job import JobTurn, User
from mockagent.protocol import states
from mockagent.protocol.model import Message, Task


class SeenTurn(Struct):
    """One turn, from the agent's side."""

    asked: JobTurn
    sends: list[SeenSend] = []
    tasks: list[Task] = []
    """Those that took its messages, as they stood at the turn's end. A client may fairly have made a second one."""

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
    def started_twice(self) -> bool:
        """A retry under the same messageId is fair, because an agent can tell that it is one (section 3.3.1)."""
        return len({send.message.message_id for send in self.starts}) > 1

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


def divide(turns: list[JobTurn], sends: list[SeenSend], seen: Client, tasks: list[Task]) -> list[SeenTurn]:
    facts = [SeenTurn(turn) for turn in turns]
    current = 0
    for send in sends:
        has_next = current + 1 < len(facts)
        if has_next and _starts_next_turn(send, facts[current], facts[current + 1].asked):
            current += 1
        facts[current].sends.append(send)

    by_id = {task.id: task for task in tasks}
    for number, turn in enumerate(facts):
        task_ids = dict.fromkeys(send.task_id for send in turn.sends)
        for task_id in task_ids:
            if task_id in by_id:
                turn.tasks.append(_before_later_turns(by_id[task_id], facts[number + 1 :], seen))
    return facts


def _starts_next_turn(send: SeenSend, current: SeenTurn, following: JobTurn) -> bool:
    """Otherwise it is a retry, or the client's own answer to a question."""
    if any(send.message == earlier.message for earlier in current.sends):
        return False
    has_current_text = current.asked.text in send.message.text
    has_following_text = following.text in send.message.text
    if not current.accepted:
        return has_following_text and not has_current_text
    if send.message.text == current.asked.text != following.text:
        return False
    return has_following_text or not has_current_text


def _before_later_turns(task: Task, later: list[SeenTurn], seen: Client) -> Task:
    """A task that a later turn went on with had the status that the client was last shown before that."""
    resumed_at = math.inf
    for turn in later:
        resumed_at = min([resumed_at, *(send.seq for send in turn.sends if send.task_id == task.id)])
    shown = [status for seq, status in seen.task(task.id).statuses or () if seq < resumed_at]
    if resumed_at == math.inf or not shown:
        return task
    # A stream that stays open at a question also shows what came after the answer.
    questions = [status for status in shown if status.state in states.INTERRUPTED]
    return replace(task, status=(questions or shown)[-1])
