"""Holding received messages against a `when` matcher, for `assert_received`."""

from typing import Any

from msgspec import to_builtins

from mockagent import types
from mockagent.agent.call.call import MatchSubject
from mockagent.agent.journal.report import printable
from mockagent.masking import Masker
from mockagent.protocol import protojson, requests
from mockagent.protocol.jsontext import dumps
from mockagent.scenario.matcher import Conversation, Matching
from mockagent.scenario.schema import When


def mismatches(when: When, received: types.Received) -> list[str]:
    request, _ = protojson.parse(received["request"], requests.Send)
    subject = MatchSubject(
        operation=received["operation"],
        binding=received["binding"],
        version=received["version"],
        path=received["path"],
        headers=received["headers"],
        query=received.get("query", {}),
        extensions=received["extensions"],
        message=request.message,
        rpc_method=received["rpcMethod"],
        canonical_params=lambda: received["request"],
    )
    conversation = Conversation(received["memory"], received["turn"])
    return Matching(subject, None, lambda: conversation).mismatches(when)


def explain(
    when: When,
    count: int | None,
    matched: int,
    misses: list[tuple[types.Received, list[str]]],
    secret_names: frozenset[str],
) -> str:
    """With the nearest message, and what differed in it."""
    masker = Masker(secret_names)
    wanted = masker.mask(_as_written(when))
    received = f"{matched} of the {matched + len(misses)} received had that"
    lines = [f"expected {_amount(count)} with {_shown(wanted)}, but {received}."]
    has_too_few = count is None or matched < count
    if misses and has_too_few:
        nearest, differing_keys = min(reversed(misses), key=lambda miss: len(miss[1]))
        shown = masker.mask(nearest)
        message = shown["message"]
        found = shown | message
        found.update(equals=message["text"], regex=message["text"], extension=shown["extensions"])
        found["metadata"] = shown["request"]["message"].get("metadata")
        lines.append(f"The nearest is #{nearest['seq']}, {_shown(message['text'])}:")
        for key in differing_keys:
            lines.append(f"  {key}: wanted {_shown(wanted[key])}, found {_shown(found.get(key, message['parts']))}")
    return "\n".join(lines)


def _as_written(when: When) -> dict[str, Any]:
    """A key with one choice has no list."""
    written = {}
    for key, choices in to_builtins(when).items():
        if choices:
            written[key] = choices[0] if len(choices) == 1 else choices
    return written


def _amount(count: int | None) -> str:
    if count is None:
        return "a message"
    if count == 1:
        return "1 message"
    return f"{count} messages"


def _shown(value: Any) -> str:
    return printable(dumps(value).decode(), 500)
