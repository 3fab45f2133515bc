"""Abilities: what a correct client may lack. A scenario's `needs` names them.

Each has a section of docs/fallbacks.md under its own name.
"""

from collections.abc import Iterable
from typing import NamedTuple

from mockagent.protocol import dialects
from mockagent.scenario.errors import suggest

ALL = "all"
"""In place of a name, for `--require`."""
DOCS = "docs/fallbacks.md"


class Ability(NamedTuple):
    name: str
    group: str
    probe: str
    """The simplest built-in scenario that shows it. A client that passes that has it."""
    does: str
    """What a client must do to have it."""
    builds_on: tuple[str, ...] = ()


def _group(group: str, *rows: tuple[str, ...]) -> dict[str, Ability]:
    """A row has the name, the probe, the sentence, and then the abilities that it builds on."""
    return {name: Ability(name, group, probe, does, tuple(builds_on)) for name, probe, does, *builds_on in rows}


FALLBACKS = "Fallbacks"
ABILITIES = {
    **_group(
        FALLBACKS,
        ("polling", "returns-early", "Poll a task that came back still running."),
        ("stream-fallback", "overclaims-streaming", "After -32004, send the message plainly.", "streaming"),
        ("push-fallback", "webhook-lost", "Poll when webhooks are refused or lost.", "webhooks"),
        ("reconnect", "stream-ends-early", "After a stream breaks, poll or subscribe again.", "streaming"),
        ("resubscribe", "no-polls-while-running", "After a stream breaks, call SubscribeToTask.", "reconnect"),
        ("retry", "unavailable-then-ok", "Try a 429, a 503 or a lost reply again, under the same messageId."),
        ("next-interface", "first-rpc-url-down", "Go down the card's list when an interface fails."),
        (
            "version-fallback",
            "claims-v1-speaks-v03",
            "Try the other version when the card is wrong.",
            "protocol-1.0",
            "protocol-0.3",
        ),
        ("old-card-path", "legacy-card-path", "After a 404 for the card, look at agent.json."),
    ),
    **_group(
        "Speaks",
        ("protocol-1.0", "v1-only", "Speak protocol 1.0. Grade a client of 0.3 alone with --protocol 0.3."),
        ("protocol-0.3", "v03-only", "Speak protocol 0.3 to an agent whose card says so."),
        ("json-rpc", "rpc-only", "Speak JSON-RPC where it is first in the card."),
        ("http-json", "rest-only", "Speak HTTP+JSON where it is first in the card."),
        ("streaming", "streaming-only", "Stream where the card allows it."),
        ("webhooks", "webhooks-on-offer", "Give a webhook where the card allows it."),
        ("redirects", "card-redirect", "Follow a redirect, of the card or of a call."),
        ("base-path", "base-path", "Look for the card under a base URL that has a path."),
        ("card-refresh", "endpoint-moves-between-turns", "Fetch the card again once its max-age is over."),
        ("extended-card", "extended-card", "Fetch the extended card where the card has one.", "bearer"),
        ("extensions", "required-extension", "Declare an extension that the card requires."),
        ("patience", "slow-start", "Wait seven seconds or more for a reply's first byte."),
        ("quirks", "timestamps-with-offset", "Read what is not legal, but real agents send."),
    ),
    **_group(
        "Conversations",
        ("questions", "input-required", "Hand over the agent's question, and send the answer to its task."),
        ("context", "say-more", "Send the next message with the contextId that the agent gave."),
        ("cancel", "user-cancels", "Send CancelTask when the user gives up."),
        ("data", "data-answer", "Send and hand over data parts."),
        ("integers", "user-sends-integers", "Send a whole number in data as 2, and not as 2.0.", "data"),
        ("files", "file-answer", "Send and hand over file parts."),
        ("metadata", "user-sends-metadata", "Send a message's metadata."),
        ("progress", "progress-in-a-stream", "Show what a working task says, before it ends."),
        ("error-detail", "send-refused", "Pass on the agent's message or code in your own error."),
        ("recovery", "say-more-after-an-error", "Take the user's next message after an error."),
        ("shared-client", "two-users-at-once", "Serve several users and agents from one process."),
    ),
    **_group(
        "Credentials",
        ("bearer", "bearer", "Send the token as a bearer token, with every request."),
        ("api-key", "api-key", "Put the key where the card says."),
        ("oauth2", "oauth2", "Get a token from the card's token URL.", "bearer"),
        ("signatures", "signed-card", "Fetch the key set, and verify the card's signature."),
    ),
    **_group(
        "Conduct",
        (
            "card-cache",
            "one-card-for-two-users",
            "Fetch a fresh card once for all users, or revalidate it.",
        ),
        ("poll-pacing", "polled-for-a-while", "Pause between polls.", "polling"),
        ("connection-reuse", "ten-messages", "Use a connection again, or close it."),
    ),
}
BY_PROBE = {ability.probe: ability for ability in ABILITIES.values()}
OF_VERSION = {version: f"protocol-{version}" for version in dialects.BY_VERSION}


def with_foundations(names: Iterable[str]) -> list[str]:
    """These abilities in their order, and then all that they build on."""
    found = list(dict.fromkeys(names))
    for name in found:  # which grows
        found += [each for each in ABILITIES[name].builds_on if each not in found]
    return found


def required(written: str | Iterable[str] | None) -> frozenset[str]:
    """What `--require` asks for. Names are separated by commas or spaces. Raises ValueError."""
    text = written if isinstance(written, str) else " ".join(written or ())
    names = text.replace(",", " ").split()
    for name in names:
        if name not in (*ABILITIES, ALL):
            raise ValueError(f'there is no ability "{name}". {suggest(name, [*ABILITIES, ALL])}')
    return frozenset(ABILITIES if ALL in names else names)
