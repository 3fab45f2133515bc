"""Holding received messages against a `when` matcher, for `assert_received`."""

from typing import Any

from msgspec import to_builtins

from mockagent import types
from mockagent.agent.call.call import MatchSubject
from mockagent.agent.journal.masking import Masker
from mockagent.agent.journal.report import printable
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
    wanted = {key: each[0] if len(each) == 1 else each for key, each in to_builtins(when).items() if each}
    masker = Masker(secret_names)
    amount = "a message" if count is None else f"{count} message{'s' * (count != 1)}"
    received = f"{matched} of the {matched + len(misses)} received had that"
    lines = [f"expected {amount} with {_shown(masker.mask(wanted))}, but {received}."]
    if misses and (count is None or matched < count):
        nearest, keys = min(reversed(misses), key=lambda miss: len(miss[1]))
        shown = masker.mask(nearest)
        message = shown["message"]
        found = (
            shown | message | {"equals": message["text"], "regex": message["text"], "extension": shown["extensions"]}
        )
        lines.append(f"The nearest is #{nearest['seq']}, {_shown(message['text'])}:")
        lines += [
            f"  {key}: wanted {_shown(masker.mask(wanted)[key])}, found {_shown(found.get(key, message['parts']))}"
            for key in keys
        ]
    return "\n".join(lines)


def _shown(value: Any) -> str:
    return printable(dumps(value).decode(), 500)
