"""What the agent's answer is (section 3.7), and how a client's can differ from it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec.structs import replace

from mockagent.agent.findings import ObservedRequest
from mockagent.check.difference import Difference
from mockagent.check.grading.conversation import SeenTurn
from mockagent.protocol import operations, states
from mockagent.protocol.model import Artifact, Event, Part, Task, TaskPage, add_chunk
from mockagent.scenario.effects import Misleads


class AgentAnswer(NamedTuple):
    blocks: list[list[Part]]
    """The parts of each artifact or, with none, of the final status message or the direct reply."""
    remark: list[Part]
    """The parts of a status message that came beside artifacts."""
    is_of_artifacts: bool = False
    is_of_status: bool = False

    @property
    def other_parts(self) -> list[Part]:
        """Its data and files."""
        others = []
        for parts in self.blocks:
            others += [part for part in parts if part.text is None]
        return others

    @property
    def text(self) -> str:
        return "\n".join(filter(None, map(text_of, self.blocks)))


MismatchKind = Literal[
    "lost", "added", "spacing", "order", "altered", "parts-lost", "parts-altered", "question-lost", "status-lost"
]


class Mismatch(NamedTuple):
    """How a client's answer differs from the agent's."""

    kind: MismatchKind
    detail: str = ""
    difference: Difference | None = None


def text_of(parts: list[Part]) -> str:
    return "".join(part.text or "" for part in parts)


def answers_of(turn: SeenTurn) -> list[AgentAnswer]:
    """Each that the agent has finished."""
    answers = [_answer_of(task) for task in turn.tasks if task.status.state == states.COMPLETED]
    answers += [AgentAnswer([reply.parts], remark=[]) for reply in turn.replies]
    return answers


def without_earlier(answer: AgentAnswer, earlier_texts: list[str]) -> AgentAnswer:
    """The artifacts that a task made before its question need not be handed over a second time."""
    blocks = list(answer.blocks)
    while len(blocks) > 1 and text_of(blocks[0]) and any(text_of(blocks[0]) in text for text in earlier_texts):
        del blocks[0]
    return answer._replace(blocks=blocks)


def as_downloaded(answer: AgentAnswer, requests: list[ObservedRequest]) -> AgentAnswer:
    """A client may fetch a file that came as a URL, and hand over its bytes."""

    def downloaded(part: Part) -> Part:
        content = part.url and _download_of(part.url, requests)
        return replace(part, url=None, raw=content) if isinstance(content, bytes) else part

    return answer._replace(blocks=[[downloaded(part) for part in parts] for parts in answer.blocks])


def _download_of(url: str, requests: list[ObservedRequest]) -> bytes | None:
    """What the client got, if it fetched this URL from the agent."""
    for each in requests:
        http = each.call.http
        if each.document and url.partition("?")[0] == http.base.url + http.path.lstrip("/"):
            return each.document.body
    return None


IsSeparate = Callable[[Part], bool]
"""Whether the client ever got this part in one list with the part before it, and not only as an appended chunk."""


def separate_parts(requests: list[ObservedRequest]) -> IsSeparate:
    if any(each.call.operation == operations.WEBHOOK for each in requests):
        return lambda part: True
    # A task, its events and its snapshots share their parts, so a part is known by its identity.
    artifacts = [artifact for each in requests for artifact in _artifacts_shown_by(each)]
    separate = {id(part) for artifact in artifacts for part in artifact.parts[1:]}
    return lambda part: id(part) in separate


def _artifacts_shown_by(observed: ObservedRequest) -> list[Artifact]:
    events = observed.entry.results
    tasks = [event.task for event in events if event.task]
    if isinstance(observed.result, TaskPage):
        tasks += observed.result.tasks
    in_updates = [event.artifact_update.artifact for event in events if event.artifact_update]
    return in_updates + [artifact for task in tasks for artifact in task.artifacts or ()]


def answers_as_streamed(turn: SeenTurn, earlier: list[SeenTurn]) -> list[AgentAnswer]:
    """Where a fault has edited a stream, a client may fairly believe the task's streams, and not the task."""
    answers = []
    for send in turn.sends:
        if send.task_id and Misleads.ALTERED in send.observed.misled:
            before = [each for past in earlier for each in past.sends if each.task_id == send.task_id]
            task = _task_from([event for each in (*before, send) for event in each.observed.entry.results])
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
    return AgentAnswer([status_parts(task)], remark=[], is_of_status=True)


def status_parts(task: Task) -> list[Part]:
    return task.status.message.parts if task.status.message else []
