"""One agent's recorded calls as the text of a scenario."""

from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec import to_builtins

from mockagent.agent.journal.masking import Masker
from mockagent.clone.fetch import FoundCard
from mockagent.clone.infer import Inference
from mockagent.clone.write import as_yaml
from mockagent.errors import ScenarioError
from mockagent.limits import MIB, Limits
from mockagent.protocol import card as fields
from mockagent.protocol import dialects, media, operations, requests, states
from mockagent.protocol.jsontext import Json, as_object, present
from mockagent.record.calls import RecordedAgent, RecordedCall
from mockagent.record.content import Writer
from mockagent.record.conversations import Conversations
from mockagent.record.recorded import MOST_BYTES
from mockagent.record.rules import Rules
from mockagent.scenario.loader import Loader

_COMMENTS = {
    "actual": "What the agent did, though its card does not say so.",
    "rules": "One rule for each opening message. Follow-ups nest, and the last rule refuses the rest.",
    "faults": "The agent's quirks. Remove one to meet a tidier agent.",
}


class RecordedScenario(NamedTuple):
    text: str
    remarks: list[str]
    """What could not be expressed. The text has them too."""


def write(agent: RecordedAgent, with_timing: bool, remarks: list[str]) -> RecordedScenario:
    found = agent.card or _inferred_card(agent)
    masker = Masker(fields.api_key_names(found.card), whole_queries=False)
    for call in agent.calls:
        masker.mask([{"headers": call.exchange.request_headers}, call.exchange.url, to_builtins(call.request)])
    inference = Inference(found._replace(card=masker.mask(found.card)))
    conversations = Conversations(agent.calls, with_timing)
    writer = Writer(masker)
    rules = Rules(conversations, agent.calls, writer, with_timing)
    actual = _actual(inference.scenario["card"], agent.calls, conversations)
    # What a reader will edit comes first, and the card after it.
    scenario = present(
        description=inference.scenario["description"],
        rules=rules.rules,
        faults=rules.faults or None,
        actual=actual or None,
    )
    remarks = [*remarks, *conversations.remarks, *writer.remarks]
    if agent.card is None:
        remarks.insert(0, "The recording has no Agent Card, so one is inferred from the calls.")
    if not conversations.turns:
        remarks.append("No message was recorded, so this agent refuses all of them.")
    comments = inference.remarks | {key: [text] for key, text in _COMMENTS.items()}
    body = as_yaml(scenario | inference.scenario, comments)
    remarks += _problems_with(body)
    remarks = list(dict.fromkeys(remarks))
    heading = "".join(f"# {remark}\n" for remark in remarks)
    if heading:
        heading += "\n"
    return RecordedScenario(heading + body, remarks)


def _problems_with(text: str) -> list[str]:
    """The text is written even so, because nothing that was recorded may be lost."""
    problems = []
    size = len(text.encode()) + 8192
    if size > Limits().scenario_bytes:
        problems.append(
            f"This file is past the limit scenario-bytes. Use it with --limit scenario-bytes={size // MIB + 1}MiB."
        )
    try:
        Loader(limits=Limits(scenario_bytes=4 * MOST_BYTES)).load_body(text.encode())
    except ScenarioError as error:
        problems.append(f"This file needs a repair by hand: {str(error).partition(': ')[2]!a}")
    return problems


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
        task = as_object(call.told[0].event.get("task"))
        state = as_object(task.get("status")).get("state")
        should_block = call.operation == operations.SEND and not options.return_immediately
        if should_block and state in (states.SUBMITTED, states.WORKING):
            actual["blocking"] = False
    return actual
