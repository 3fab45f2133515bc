"""The keys of a scenario. The reader, the JSON Schema and the agent all work from these structs."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, get_args

from msgspec import UNSET, Meta, UnsetType, field

from mockagent.protocol import card, dialects, states
from mockagent.protocol.jsontext import Json
from mockagent.protocol.wire import CARD_PATH
from mockagent.scenario import values as v
from mockagent.scenario.content import ArtifactContent, Content
from mockagent.scenario.effects.delay import DelayKey
from mockagent.scenario.effects.drop import DropKey
from mockagent.scenario.effects.error import ErrorKey
from mockagent.scenario.effects.events import EventsKey
from mockagent.scenario.effects.expire import ExpireKey
from mockagent.scenario.effects.http import HttpKey
from mockagent.scenario.effects.json import JsonKey
from mockagent.scenario.effects.patch import PatchKey
from mockagent.scenario.effects.sse import SseKey
from mockagent.scenario.effects.switch import SwitchKey
from mockagent.scenario.effects.webhook import WebhookKey
from mockagent.scenario.effects.wire import WireKey
from mockagent.scenario.keys import Choices, Count, Like, Model, Patch, Words, doc
from mockagent.scenario.likeness import LikeMessage
from mockagent.scenario.patches import AnyPatch
from mockagent.scenario.preset_tasks import PresetTask
from mockagent.scenario.scripted import HttpReply, Refusal

Card = Annotated[Json, Like(card.AgentCard)]


class When(Model):
    """Every key must hold. A list means any of its items."""

    text: Annotated[list[str], Choices, doc("A substring of the text, in any case.")] | None = None
    regex: Annotated[list[v.Regex], Choices, doc("Searched for in the text.")] | None = None
    equals: (
        Annotated[
            list[str],
            Choices,
            doc("The whole text, in any case, less white space at its ends."),
        ]
        | None
    ) = None
    like: Annotated[list[LikeMessage], Choices, doc("The whole message, with placeholders such as <uuid>.")] | None = (
        None
    )
    message_id: Annotated[list[str], Choices, doc("A prefix of the messageId.")] | None = None
    media_type: Annotated[list[str], Choices, doc("The media type of any part.")] | None = None
    extension: Annotated[list[str], Choices, doc("An extension that the client declared.")] | None = None
    operation: Annotated[list[v.OperationName], Choices] | None = None
    binding: Annotated[list[v.Binding], Choices] | None = None
    version: Annotated[list[v.Version], Choices] | None = None
    path: Annotated[list[v.UrlPath], Choices, doc("A path, its first segments or a glob.")] | None = None
    data: Annotated[list[Json], Choices, doc("A subset of a data part. Null means absent.")] | None = None
    metadata: Annotated[list[Json], Choices, doc("A subset of the message's metadata. Null means absent.")] | None = (
        None
    )
    headers: Annotated[list[dict[str, str | None]], Choices, doc("A subset of the headers.")] | None = None
    query: Annotated[list[dict[str, str | None]], Choices, doc("A subset of the URL's query.")] | None = None
    request: Annotated[list[Json], Choices, doc("A subset of the request, in its 1.0 form.")] | None = None
    memory: Annotated[list[Json], Choices, doc("A subset of the context's memory. Null means absent.")] | None = None
    turn: Annotated[list[Annotated[int, Meta(ge=1)]], Choices, doc("The Nth message of its context.")] | None = None
    rpc_method: Annotated[list[str], Choices, doc("The JSON-RPC method, as the client wrote it.")] | None = None
    state: (
        Annotated[list[v.TaskState], Choices, doc("The state that a webhook reports, or of the task that is named.")]
        | None
    ) = None


class Step(Content):
    """One of status, artifact, wait and hold. Content beside a status is its message."""

    SHORT = "status"
    WORDS = {"hold": {"hold": True}, "artifact": {"artifact": {}}}
    status: v.TaskState | None = None
    artifact: ArtifactContent | None = None
    wait: Annotated[v.Duration, doc("Real time.")] | None = None
    hold: Annotated[bool, doc("Until the test advances the task or the client cancels it.")] = False
    event_metadata: Annotated[Patch, doc("The event's own metadata.")] | None = None
    keep_open: Annotated[bool, doc("Whether streams stay open at this interruption.")] | None = None
    rules: "Annotated[list[Rule], Choices, doc('Only these answer the follow-up.')] | None" = None


WORKING = Step(status=states.WORKING)
ECHO_STEPS = (WORKING, Step(artifact=ArtifactContent()))
"""What a task does when no rule says."""


class Rule(Model):
    """The first rule that matches a message answers it, with one of reply, error, steps and unexpected."""

    description: Annotated[str, doc("Shown in llms.txt.")] = ""
    when: When | None = None
    times: Annotated[Count, doc("It holds only for its first N matches.")] | None = None
    skill: Annotated[str, doc("The id of a skill, whose modes and security then apply.")] | None = None
    reply: Annotated[Content, doc("A direct Message, with no task.")] | None = None
    error: Refusal | None = None
    steps: list[Step] | None = None
    unexpected: Annotated[bool, doc("Refuse the message, and fail the test.")] = False
    remember: Annotated[Patch, doc("Merged into the context's memory. Null forgets.")] | None = None
    on_cancel: Annotated[list[Step], Choices, doc("What the task does when the client cancels it.")] | None = None
    task_metadata: Annotated[Patch, doc("The task's metadata.")] | None = None


class Route(HttpReply):
    """A fixed reply, for any method."""

    SHORT = "body"


class Fault(Model):
    """A trigger and one effect."""

    when: When | None = None
    skip: Annotated[Count, doc("Let this many matching requests pass first.")] = 0
    times: Annotated[Count, doc("Default: always.")] | None = None
    probability: Annotated[float, Meta(ge=0, le=1)] | None = None
    # Effects act in this order.
    events: EventsKey | None = None
    delay: DelayKey | None = None
    expire: ExpireKey | None = None
    http: HttpKey | None = None
    error: ErrorKey | None = None
    patch: PatchKey | None = None
    json: JsonKey | None = None
    sse: SseKey | None = None
    wire: WireKey | None = None
    drop: DropKey | None = None
    webhook: WebhookKey | None = None
    switch: SwitchKey = None


class Interface(Model):
    SHORT = "binding"
    binding: v.Binding | None = None
    tenant: Annotated[str, doc("Every 1.0 request must carry it.")] = ""
    path: Annotated[v.UrlPath, doc("Moves the interface, under the base URL.")] | None = None
    url: Annotated[v.Template, doc("Is only advertised.")] | None = None


class ActualCapabilities(Model):
    streaming: bool | None = None
    push_notifications: bool | None = None
    extended_agent_card: bool | None = None


class Actual(Model):
    """What the agent really does, where that differs from its card."""

    capabilities: ActualCapabilities | None = None
    versions: Annotated[list[v.Version], Choices] | None = None
    interfaces: Annotated[list[v.Binding], doc("The bindings that answer. The others give 404.")] | None = None
    input_modes: list[str] | None = None
    output_modes: list[str] | None = None
    blocking: Annotated[bool, doc("False returns an unfinished task even to a blocking send.")] = True
    version_header: Annotated[
        Literal["read", "optional", "ignored"], doc("Without it, or always, the agent goes by the method's name.")
    ] = "read"
    deduplicates: Annotated[bool, doc("A message whose id it has accepted before starts no new work.")] = False
    cancel: Annotated[Literal["obeyed", "ignored", "refused"], doc("What comes of CancelTask.")] = "obeyed"


class Webhooks(Model):
    sign: Annotated[bool, doc("Send a JWT over each body, which the agent's key set verifies.")] = False
    challenge: Annotated[bool, doc("First send a GET with a validationToken, which must be echoed.")] = False


class Discovery(Model):
    """How the card is served."""

    paths: list[v.UrlPath] | None = None
    max_age: Annotated[int, Meta(ge=0), doc("Seconds, for Cache-Control.")] = 60
    auth: Annotated[bool, doc("Whether the card itself needs credentials.")] = False
    sign: Literal["valid", "tampered", "unknown-key"] | None = None
    patch: Annotated[AnyPatch, doc("A merge patch or a JSON Patch on the served card, unchecked.")] = {}
    card: Annotated[Patch, doc("Served in place of the card, verbatim.")] | None = None

    @property
    def card_paths(self) -> list[str]:
        if self.paths is None:
            return [CARD_PATH]
        return self.paths


class TurnContent(Content):
    """What the client's user says."""

    cancel_after: Annotated[v.Duration, doc("The user gives up after this long.")] | None = None


class OtherUser(Model):
    """One more user of the same client."""

    turns: Annotated[list[TurnContent], Choices, doc("What this user says.")] = []
    agent: Annotated[str, doc("The scenario of this user's own agent. Default: the same agent.")] | None = None
    token: Annotated[Any, doc("Null for a user who has no credential.")] | UnsetType = UNSET


PointWord = Literal["card", "card-again", "send", "fault", "integers", "notified", "webhook-and-poll"]
Point = Annotated[When | PointWord, Words(*get_args(PointWord))]
Conduct = Literal["card-cache", "poll-pacing", "connection-reuse"]


class Scenario(Model):
    """A mockagent scenario: what an agent's card claims, and how the agent behaves."""

    name: Annotated[str, doc("Default: the file's stem.")] = "scenario"
    description: str = ""
    tags: list[str] = []
    extends: Annotated[str, doc("A scenario's name or, in a file, a relative path.")] | None = None
    seed: Annotated[int, doc("Fixes ids, chance and fake text.")] = 0
    card: Annotated[Card, doc("Agent Card fields as on the 1.0 wire.")] = {}
    extended_card: Annotated[Card, doc("Merged over the card for GetExtendedAgentCard.")] | None = None
    versions: Annotated[list[v.Version], Choices, doc("What the card claims.")] = field(
        default_factory=lambda: [dialects.CURRENT.version]
    )
    interfaces: Annotated[list[Interface], Choices, doc("In order of preference.")] | None = None
    actual: Actual = field(default_factory=Actual)
    credentials: Annotated[dict[str, list[str]], doc("The values that pass, by scheme name.")] = {}
    discovery: Discovery = field(default_factory=Discovery)
    routes: Annotated[dict[str, Route], doc("Fixed replies, by path under the base URL.")] = {}
    webhooks: Webhooks = field(default_factory=Webhooks)
    pace: Annotated[Literal["watched", "clock"], doc("Whether tasks move only while watched.")] = "watched"
    id_prefix: Annotated[str, doc("What the id of each new task and context starts with.")] = ""
    tasks: Annotated[list[PresetTask], doc("Tasks that are there from the start.")] = []
    rules: list[Rule] = []
    faults: list[Fault] = []
    real_oauth_paths: Annotated[dict[str, str], doc("Where the real agent has its endpoints, for `diff`.")] = {}
    expect: Annotated[Literal["answer", "failure", "either"], doc("For `mockagent check`.")] | None = None
    exercises: Annotated[list[Point], Choices, doc("When a client has met the scenario's point.")] | None = None
    turns: Annotated[list[TurnContent], Choices, doc("What the user says, for `mockagent check --driver`.")] | None = (
        None
    )
    error_mentions: Annotated[list[str], Choices, doc("A client's error must have one of these.")] | None = None
    section: Annotated[str, doc("What the scenario rests on, for the reports of `mockagent check`.")] = ""
    needs: Annotated[list[v.AbilityName], Choices, doc("The abilities that it takes to pass.")] = []
    conduct: Annotated[list[Conduct], Choices, doc("What the client is held to, besides its answers.")] = []
    others: Annotated[list[OtherUser], doc("More users, whom a driver serves after the first.")] = []
    together: Annotated[bool, doc("Whether all the users talk at once.")] = False
    answer: Annotated[str, doc("The text that a good client hands over in the last turn.")] | None = None

    def all_steps(self) -> Iterator[Step]:
        """Of every rule, however deep it stands."""
        rules = list(self.rules)
        while rules:
            for step in rules.pop().steps or ():
                rules += step.rules or ()
                yield step
