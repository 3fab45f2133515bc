"""What the agent's answer is (section 3.7)."""

from typing import NamedTuple

from msgspec.structs import replace

from mockagent.check.grading.conversation import TurnFacts
from mockagent.protocol import states
from mockagent.protocol.model import Artifact, Event, Part, Task, add_chunk
from mockagent.scenario.effects import Misleads


class AgentAnswer(NamedTuple):
    holders: list[list[Part]]
    """The parts of each artifact or, with none, of the final status message or the direct reply."""
    remark: list[Part]
    """The parts of a status message that came beside artifacts."""
    is_of_artifacts: bool = False

    @property
    def other_parts(self) -> list[Part]:
        """Its data and files."""
        others = []
        for parts in self.holders:
            others += [part for part in parts if part.text is None]
        return others

    @property
    def text(self) -> str:
        return "\n".join(filter(None, map(text_of, self.holders)))


def text_of(parts: list[Part]) -> str:
    return "".join(part.text or "" for part in parts)


def answers_of(turn: TurnFacts) -> list[AgentAnswer]:
    """Each that the agent has finished."""
    answers = [_answer_of(task) for task in turn.tasks if task.status.state == states.COMPLETED]
    answers += [AgentAnswer([reply.parts], remark=[]) for reply in turn.replies]
    return answers


def without_earlier(answer: AgentAnswer, earlier_texts: list[str]) -> AgentAnswer:
    """The artifacts that a task made before its question need not be handed over a second time."""
    holders = list(answer.holders)
    while len(holders) > 1 and text_of(holders[0]) and any(text_of(holders[0]) in text for text in earlier_texts):
        del holders[0]
    return answer._replace(holders=holders)


def answers_as_streamed(turn: TurnFacts) -> list[AgentAnswer]:
    """Where a fault has edited a stream, a client may fairly believe the stream, and not the task."""
    answers = []
    for send in turn.sends:
        if send.task_id and Misleads.ALTERED in send.observed.misled:
            task = _task_from(send.observed.entry.results)
            if task and task.status.state == states.COMPLETED:
                answers.append(_answer_of(task))
    return answers


def _task_from(events: list[Event]) -> Task | None:
    status = None
    artifacts: dict[str, Artifact] = {}
    for event in events:
        if event.task:
            status = event.task.status
            artifacts = {each.artifact_id: replace(each, parts=each.parts[:]) for each in event.task.artifacts or ()}
        elif event.status_update:
            status = event.status_update.status
        elif event.artifact_update:
            add_chunk(artifacts, event.artifact_update)
    if status is None:
        return None
    return Task("", "", status, list(artifacts.values()))


def _answer_of(task: Task) -> AgentAnswer:
    if task.artifacts:
        return AgentAnswer(
            [artifact.parts for artifact in task.artifacts], remark=status_parts(task), is_of_artifacts=True
        )
    return AgentAnswer([status_parts(task)], remark=[])


def status_parts(task: Task) -> list[Part]:
    return task.status.message.parts if task.status.message else []
