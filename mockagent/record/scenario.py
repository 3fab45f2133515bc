"""One agent's recorded calls as the text of a scenario."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlsplit

from mockagent.clone.fetch import FoundCard
from mockagent.clone.infer import Inference
from mockagent.clone.write import WrittenScenario, as_yaml, with_remarks
from mockagent.errors import ScenarioError
from mockagent.limits import MIB, Limits
from mockagent.protocol import card as fields
from mockagent.protocol import dialects, media, operations, requests, states, wire
from mockagent.protocol.jsontext import Json, as_object, present
from mockagent.record import replay
from mockagent.record.calls import RecordedAgent, RecordedCall
from mockagent.record.content import Writer
from mockagent.record.conversations import Conversations, follow
from mockagent.record.quirks import Quirks
from mockagent.record.rules import RuleWriter, preset_tasks
from mockagent.record.secrets import without_secrets
from mockagent.record.varying import RepeatedValues
from mockagent.scenario.loader import Loaded, Loader

_MANY_CALLS = 500
_COMMENTS = {
    "actual": "What the agent did, though its card does not say so.",
    "rules": "The answers to each opening message, in order. Follow-ups nest, and any other message fails the test.",
    "tasks": "The tasks that the agent had before the recording began.",
    "faults": "The agent's quirks. Remove one to meet a tidier agent.",
}


class RecordingOptions(NamedTuple):
    with_timing: bool = False
    is_literal: bool = False
    say: Callable[[str], object] = lambda news: None
    """Is told how far a large recording has come."""


class Draft:
    """A recording as the text of a scenario. It can be saved before it is checked, which takes the longest."""

    def __init__(self, agent: RecordedAgent, options: RecordingOptions, remarks: list[str]) -> None:
        if len(agent.calls) >= _MANY_CALLS:
            options.say(f"Making a scenario of {len(agent.calls)} calls.")
        self._say = options.say
        self._calls, card, on_masking = without_secrets(agent, agent.card or _inferred_card(agent))
        self._remarks = [*on_masking, *remarks, *agent.remarks]
        if agent.card is None:
            self._remarks.insert(0, "The recording has no Agent Card, so one is inferred from the calls.")
        conversations = follow(self._calls, options.with_timing)
        self.has_an_answer = any(turn.has_answer for turn in conversations.turns) or bool(conversations.earlier_tasks)
        self._body = _body(self._calls, conversations, card, options, self._remarks)
        self._remarks = list(dict.fromkeys(self._remarks))

        # The text is written whatever is wrong with it, because nothing that was recorded may be lost.
        self._loaded: Loaded | None = None
        try:
            self._loaded = Loader(limits=replay.LIMITS).load_text(self._body)
        except ScenarioError as error:
            self._remarks.append(f"This file needs a repair by hand: {str(error).partition(': ')[2]!a}")

    @property
    def loads(self) -> bool:
        return self._loaded is not None

    def unchecked(self) -> WrittenScenario:
        return self._written([*self._remarks, "The recorder was stopped before it had checked this file."])

    def checked(self) -> WrittenScenario:
        differences = replay.check(self._loaded, self._calls, self._say) if self._loaded else []
        return self._written([*self._remarks, *differences])

    def _written(self, remarks: list[str]) -> WrittenScenario:
        needed = {}
        size = len(with_remarks(self._body, remarks).text.encode()) + 8192
        if size > Limits().scenario_bytes:
            needed["scenario-bytes"] = f"{size // MIB + 1}MiB"
        if self._loaded and len(self._loaded.scenario.tasks) > Limits().tasks:
            needed["tasks"] = str(2 * len(self._loaded.scenario.tasks))
        on_limits = [
            f"This file is past the limit {name}. Use it with --limit {name}={needed[name]}." for name in needed
        ]
        return with_remarks(self._body, on_limits + remarks)


def _body(
    calls: list[RecordedCall],
    conversations: Conversations,
    found: FoundCard,
    options: RecordingOptions,
    remarks: list[str],
) -> str:
    inference = Inference(found)
    remarks += inference.warnings
    remarks += conversations.remarks
    if not conversations.turns and not conversations.earlier_tasks:
        remarks.append("No message was recorded, so this agent refuses all of them.")
    repeated = RepeatedValues(conversations.turns, options.is_literal)
    writer = Writer(repeated, remarks)
    quirks = Quirks(conversations, repeated, writer, options.with_timing)
    faults = quirks.faults(calls)
    # What a reader will edit comes first, and the card after it.
    scenario = present(
        description=inference.scenario["description"],
        rules=RuleWriter(conversations, repeated, writer, quirks).rules(),
        faults=faults or None,
        tasks=preset_tasks(conversations) or None,
        actual=_actual(inference.scenario["card"], calls, conversations) or None,
    )
    comments = inference.remarks | {key: [text] for key, text in _COMMENTS.items()}
    return as_yaml(scenario | inference.scenario, comments)


def _inferred_card(agent: RecordedAgent) -> FoundCard:
    versions = list(dict.fromkeys(call.dialect.version for call in agent.calls))
    places = dict.fromkeys((call.endpoint, call.binding, call.dialect.version) for call in agent.calls)
    used: set[str] = set()
    for call in agent.calls:
        if call.results:
            used.update(each.flag for each in operations.capabilities_used(call.operation, call.request))
    card = {
        "name": urlsplit(agent.url).hostname or "agent",
        "description": "A card that was inferred from recorded calls.",
        "version": "1.0.0",
        "supportedInterfaces": [
            {"url": url, "protocolBinding": binding, "protocolVersion": version} for url, binding, version in places
        ],
        "capabilities": {each.flag: each.flag in used for each in operations.CAPABILITIES},
        "defaultInputModes": list(media.DEFAULT_MODES),
        "defaultOutputModes": list(media.DEFAULT_MODES),
        "skills": [{"id": "recorded", "name": "Recorded", "description": "What was recorded.", "tags": ["recorded"]}],
    }
    return FoundCard(dialects.card_for(versions, card), None, None)


def _actual(card: Json, calls: list[RecordedCall], conversations: Conversations) -> Json:
    """The mock enforces the card, and real agents often do not."""
    actual: Json = {}
    taken = fields.modes_of(card, "Input") or list(media.DEFAULT_MODES)
    given = fields.modes_of(card, "Output") or list(media.DEFAULT_MODES)
    for turn in conversations.turns:
        if not turn.has_answer:
            continue
        call = turn.call
        assert isinstance(call.request, requests.Send)
        options = call.request.configuration or requests.Configuration()
        for flag, _, _ in operations.capabilities_used(call.operation, call.request):
            if not card["capabilities"].get(flag):
                actual.setdefault("capabilities", {})[flag] = True
        if not all(media.accepts(taken, part) for part in call.request.message.parts):
            actual["inputModes"] = ["*/*"]
        if options.accepted_output_modes and not media.any_overlap(options.accepted_output_modes, given):
            actual["outputModes"] = ["*/*"]
        stated = call.exchange.request_headers.get(wire.VERSION_KEY) or wire.VERSION_KEY in call.exchange.url.lower()
        if call.dialect.is_stated and not stated:
            actual["versionHeader"] = "ignored"
        task = as_object(call.results[0].event.get("task"))
        state = as_object(task.get("status")).get("state")
        should_block = call.operation == operations.SEND and not options.return_immediately
        if should_block and state in states.RUNNING:
            actual["blocking"] = False
    return actual
