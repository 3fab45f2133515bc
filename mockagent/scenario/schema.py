"""The keys of a scenario. The reader, the JSON Schema and the agent all work from these structs."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from mockagent.limits import MIB
from mockagent.protocol import card, dialects, wire
from mockagent.protocol.jsontext import Json
from mockagent.scenario import values as v


class Like:
    """Annotates plain JSON with the struct that says how to read it."""

    def __init__(self, struct: type[Struct]) -> None:
        self.struct = struct


class Nested:
    """Annotates a value that is a scenario's name, or a whole scenario."""


def doc(description: str) -> Meta:
    return Meta(description=description)


class Model(Struct, rename="camel"):
    SHORT: ClassVar[str | None] = None
    """The key that a bare value stands for, as `reply: pong` does for `reply: {text: pong}`."""
    WORDS: ClassVar[dict[str, Json]] = {}
    """Bare words that stand for a whole mapping."""


Card = Annotated[Json, Like(card.AgentCard)]
Choices = Meta(min_length=1)
Count = Annotated[int, Meta(ge=0)]
Patch = dict[str, v.TemplatedData]


class When(Model):
    """Every key must hold. A list means any of its items."""

    text: Annotated[list[str], Choices, doc("A substring of the text, in any case.")] | None = None
    regex: Annotated[list[v.Regex], Choices, doc("Searched for in the text.")] | None = None
    message_id: Annotated[list[str], Choices, doc("A prefix of the messageId.")] | None = None
    media_type: Annotated[list[str], Choices, doc("The media type of any part.")] | None = None
    extension: Annotated[list[str], Choices, doc("An extension that the client declared.")] | None = None
    operation: Annotated[list[v.OperationName], Choices] | None = None
    binding: Annotated[list[v.Binding], Choices] | None = None
    version: Annotated[list[v.Version], Choices] | None = None
    path: Annotated[list[v.UrlPath], Choices, doc("A path, its first segments or a glob.")] | None = None
    data: Annotated[list[Json], Choices, doc("A subset of a data part. Null means absent.")] | None = None
    headers: Annotated[list[dict[str, str | None]], Choices, doc("A subset of the headers.")] | None = None
    request: Annotated[list[Json], Choices, doc("A subset of the request, in its 1.0 form.")] | None = None
    state: Annotated[list[v.TaskState], Choices, doc("The state that a webhook reports.")] | None = None


class Part(Model):
    """One of text, data, raw and url."""

    SHORT = "text"
    text: v.Template | None = None
    data: v.TemplatedData | UnsetType = UNSET
    raw: v.Base64 | None = None
    url: v.Template | None = None
    filename: v.Template | None = None
    media_type: str | None = None
    metadata: dict[str, v.TemplatedData] | None = None

    @property
    def contents(self) -> list[str]:
        given = [name for name in ("text", "raw", "url") if getattr(self, name) is not None]
        return given if self.data is UNSET else [*given, "data"]


class Content(Part):
    """One part written in place, or several under `parts`."""

    parts: Annotated[list[Part], Choices] | None = None


class Artifact(Content):
    """An artifact. With no content, it echoes the input."""

    id: Annotated[v.Template, doc("Sent unchecked.")] | None = None
    name: v.Template | None = None
    description: v.Template | None = None
    chunks: Annotated[int, Meta(ge=1, le=10_000), doc("Send it in this many appended pieces.")] = 1
    append: Annotated[bool, doc("Sent unchecked.")] | None = None
    last_chunk: Annotated[bool, doc("Sent unchecked.")] | None = None


class Step(Content):
    """One of status, artifact, wait and hold. Content beside a status is its message."""

    SHORT = "status"
    WORDS = {"hold": {"hold": True}, "artifact": {"artifact": {}}}
    status: v.TaskState | None = None
    artifact: Artifact | None = None
    wait: Annotated[v.Duration, doc("Real time.")] | None = None
    hold: Annotated[bool, doc("Until the test advances the task or the client cancels it.")] = False


class Refusal(Model):
    SHORT = "code"
    code: v.ErrorCode | None = None
    message: v.Template | None = None


class Rule(Model):
    """The first rule that matches a message answers it, with one of reply, error and steps."""

    description: Annotated[str, doc("Shown in llms.txt.")] = ""
    when: When | None = None
    skill: Annotated[str, doc("The id of a skill, whose modes and security then apply.")] | None = None
    reply: Annotated[Content, doc("A direct Message, with no task.")] | None = None
    error: Refusal | None = None
    steps: list[Step] | None = None


class HttpReply(Model):
    SHORT = "status"
    status: Annotated[int, Meta(ge=200, le=599)] = 200
    headers: dict[str, v.Template] = {}
    body: Annotated[v.TemplatedData, doc("Text, or anything else to send as JSON.")] = None


class Route(HttpReply):
    """A fixed reply, for any method."""

    SHORT = "body"


class Delay(Model):
    SHORT = "before"
    before: Annotated[v.Duration, doc("Silence before the headers.")] | None = None
    each: Annotated[v.Duration, doc("Silence between a stream's events.")] | None = None


class ErrorEffect(Refusal):
    after_events: Count = 0
    sent_as: Literal["json", "event"] | None = field(default=None, name="as")


class Drop(Model):
    SHORT = "how"
    after_events: Annotated[Count, doc("The opening Task counts.")] | None = None
    after_bytes: Annotated[Count, doc("Of the body.")] | None = None
    how: Literal["reset", "cut", "close", "stall"] = "reset"
    task: Annotated[Literal["rests", "finishes"], doc("While the client is away.")] = "rests"


class Sse(Model):
    """Legal but awkward framing."""

    newline: Literal["lf", "crlf", "cr"] | None = None
    comments: bool | None = None
    multiline: bool | None = None
    fields: Annotated[bool, doc("Adds event, id and retry fields.")] | None = None
    chunk_bytes: Annotated[int, Meta(ge=1), doc("The size of each write.")] | None = None
    pad_to: Annotated[int, Meta(ge=0, le=16 * MIB), doc("The least length of a data line.")] | None = None


class Fault(Model):
    """A trigger and one effect."""

    when: When | None = None
    skip: Annotated[Count, doc("Let this many matching requests pass first.")] = 0
    times: Annotated[Count, doc("Default: always.")] | None = None
    probability: Annotated[float, Meta(ge=0, le=1)] | None = None
    delay: Delay | None = None
    http: Annotated[HttpReply, doc("This reply in place of the real one.")] | None = None
    error: ErrorEffect | None = None
    drop: Drop | None = None
    sse: Sse | None = None
    patch: Annotated[Patch, doc("A JSON merge patch on each result.")] | None = None
    webhook: Literal["duplicate", "omit", "wrong-token"] | None = None
    switch: Annotated[Any, Nested(), doc("Change to this scenario just before the request.")] = None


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


class Discovery(Model):
    """How the card is served."""

    paths: list[v.UrlPath] | None = None
    max_age: Annotated[int, Meta(ge=0), doc("Seconds, for Cache-Control.")] = 60
    auth: Annotated[bool, doc("Whether the card itself needs credentials.")] = False
    sign: Literal["valid", "tampered", "unknown-key"] | None = None
    patch: Annotated[Patch, doc("A JSON merge patch on the served card, unchecked.")] = {}
    card: Annotated[Patch, doc("Served in place of the card, verbatim.")] | None = None

    @property
    def card_paths(self) -> list[str]:
        return [wire.CARD_PATH] if self.paths is None else self.paths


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
    pace: Annotated[Literal["watched", "clock"], doc("Whether tasks move only while watched.")] = "watched"
    rules: list[Rule] = []
    faults: list[Fault] = []
    expect: Annotated[Literal["answer", "failure", "either"], doc("For `mockagent check`.")] | None = None


def note(notes: tuple[Any, ...], kind: type) -> Any:
    """The first annotation of a kind."""
    return next((each for each in notes if isinstance(each, kind)), None)
