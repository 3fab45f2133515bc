"""One agent's recorded calls as the text of a scenario."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from msgspec import to_builtins

from mockagent.agent.journal.masking import Masker
from mockagent.clone.fetch import FoundCard
from mockagent.clone.infer import Inference
from mockagent.clone.write import as_yaml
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
from mockagent.record.recorded import MOST_BYTES
from mockagent.record.rules import RuleWriter, preset_tasks
from mockagent.record.varying import Echoes
from mockagent.scenario.loader import Loader

_MANY_CALLS = 500
_COMMENTS = {
    "actual": "What the agent did, though its card does not say so.",
    "rules": "The answers to each opening message, in order. Follow-ups nest, and any other message fails the test.",
    "tasks": "The tasks that the agent had before the recording began.",
    "faults": "The agent's quirks. Remove one to meet a tidier agent.",
}


class RecordedScenario(NamedTuple):
    text: str
    remarks: list[str]
    """What could not be expressed. The text has them too."""


class RecordingOptions(NamedTuple):
    with_timing: bool = False
    is_literal: bool = False
    say: Callable[[str], object] = lambda news: None
    """Is told how far a large recording has come."""


def write(agent: RecordedAgent, options: RecordingOptions, remarks: list[str]) -> RecordedScenario:
    if len(agent.calls) >= _MANY_CALLS:
        options.say(f"Making a scenario of {len(agent.calls)} calls.")
    found = agent.card or _inferred_card(agent)
    masker = _masker_for(found, agent.calls)
    remarks = [*remarks, *agent.remarks]
    if agent.card is None:
        remarks.insert(0, "The recording has no Agent Card, so one is inferred from the calls.")
    body = _body(agent.calls, found, masker, options, remarks)

    # The text is written whatever is wrong with it, because nothing that was recorded may be lost.
    size = len(body.encode()) + 8192
    try:
        loaded = Loader(limits=Limits(scenario_bytes=4 * MOST_BYTES)).load_text(body)
    except ScenarioError as error:
        remarks.append(f"This file needs a repair by hand: {str(error).partition(': ')[2]!a}")
    else:
        remarks += replay.check(loaded, agent.calls, masker, options.say)
    remarks = list(dict.fromkeys(remarks))
    size += sum(len(remark.encode()) + 3 for remark in remarks)
    if size > Limits().scenario_bytes:
        limit = f"--limit scenario-bytes={size // MIB + 1}MiB"
        remarks.insert(0, f"This file is past the limit scenario-bytes. Use it with {limit}.")
    heading = "".join(f"# {remark}\n" for remark in remarks)
    if heading:
        heading += "\n"
    return RecordedScenario(heading + body, remarks)


def _masker_for(found: FoundCard, calls: list[RecordedCall]) -> Masker:
    """One that knows every credential of the requests."""
    key_names = fields.api_key_names(found.card)
    masker = Masker(key_names, whole_queries=False)
    for call in calls:
        exchange = call.exchange
        query = parse_qsl(exchange.url.partition("?")[2])
        keys = {name: value for name, value in query if name.lower() in key_names}
        masker.learn([{"headers": exchange.request_headers}, keys, exchange.url, to_builtins(call.request)])
    return masker


def _body(
    calls: list[RecordedCall], found: FoundCard, masker: Masker, options: RecordingOptions, remarks: list[str]
) -> str:
    inference = Inference(found._replace(card=masker.mask(found.card)))
    conversations = follow(calls, options.with_timing)
    remarks += conversations.remarks
    if not conversations.turns and not conversations.earlier_tasks:
        remarks.append("No message was recorded, so this agent refuses all of them.")
    echoes = Echoes(conversations.turns, masker, options.is_literal)
    writer = Writer(masker, echoes, remarks)
    quirks = Quirks(conversations, echoes, writer, options.with_timing)
    faults = quirks.faults(calls)
    # What a reader will edit comes first, and the card after it.
    scenario = present(
        description=inference.scenario["description"],
        rules=RuleWriter(conversations, echoes, writer, quirks).rules(),
        faults=faults or None,
        tasks=preset_tasks(conversations, writer) or None,
        actual=_actual(inference.scenario["card"], calls, conversations) or None,
    )
    comments = inference.remarks | {key: [text] for key, text in _COMMENTS.items()}
    return as_yaml(scenario | inference.scenario, comments)


def _inferred_card(agent: RecordedAgent) -> FoundCard:
    versions = list(dict.fromkeys(call.dialect.version for call in agent.calls))
    places = dict.fromkeys((call.endpoint, call.binding, call.dialect.version) for call in agent.calls)
    used: set[str] = set()
    for call in agent.calls:
        if call.told:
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
        task = as_object(call.told[0].event.get("task"))
        state = as_object(task.get("status")).get("state")
        should_block = call.operation == operations.SEND and not options.return_immediately
        if should_block and state in (states.SUBMITTED, states.WORKING):
            actual["blocking"] = False
    return actual
