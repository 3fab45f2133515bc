"""Abilities: what a correct client may lack. A scenario's `needs` names them.

Each has a section of docs/fallbacks.md under its own name.
"""

from collections.abc import Iterable
from typing import NamedTuple

from mockagent.scenario.errors import suggest

ALL = "all"
"""In place of a name, for `--require`."""
DOCS = "docs/fallbacks.md"


class Ability(NamedTuple):
    name: str
    group: str
    does: str
    """What a client must do to have it."""
    builds_on: tuple[str, ...] = ()


def _group(group: str, *rows: tuple[str, ...]) -> dict[str, Ability]:
    """A row has the name, the sentence, and then the abilities that it builds on."""
    return {name: Ability(name, group, does, tuple(builds_on)) for name, does, *builds_on in rows}


FALLBACKS = "Fallbacks"
ABILITIES = {
    **_group(
        FALLBACKS,
        ("polling", "Poll a task that came back still running."),
        ("stream-fallback", "After -32004, send the message plainly.", "streaming"),
        ("push-fallback", "Poll when webhooks are refused or lost.", "webhooks"),
        ("reconnect", "After a stream breaks, poll or subscribe again.", "streaming"),
        ("resubscribe", "After a stream breaks, call SubscribeToTask.", "reconnect"),
        ("retry", "Try a 429, a 503 or a lost reply again, under the same messageId."),
        ("next-interface", "Go down the card's list when an interface fails."),
        ("version-fallback", "Try the other version when the card is wrong.", "protocol-1.0", "protocol-0.3"),
        ("old-card-path", "After a 404 for the card, look at agent.json."),
    ),
    **_group(
        "Speaks",
        ("protocol-1.0", "Speak protocol 1.0. Grade a client of 0.3 alone with --protocol 0.3."),
        ("protocol-0.3", "Speak protocol 0.3 to an agent whose card says so."),
        ("json-rpc", "Speak JSON-RPC where it is first in the card."),
        ("http-json", "Speak HTTP+JSON where it is first in the card."),
        ("streaming", "Stream where the card allows it."),
        ("webhooks", "Give a webhook where the card allows it."),
        ("redirects", "Follow a redirect, of the card or of a call."),
        ("base-path", "Look for the card under a base URL that has a path."),
        ("card-refresh", "Fetch the card again once its max-age is over."),
        ("extended-card", "Fetch the extended card where the card has one.", "bearer"),
        ("extensions", "Declare an extension that the card requires."),
        ("patience", "Wait seven seconds or more for a reply's first byte."),
        ("quirks", "Read what is not legal, but real agents send."),
    ),
    **_group(
        "Conversations",
        ("questions", "Hand over the agent's question, and send the answer to its task."),
        ("context", "Send the next message with the contextId that the agent gave."),
        ("cancel", "Send CancelTask when the user gives up."),
        ("data", "Send and hand over data parts."),
        ("integers", "Send a whole number in data as 2, and not as 2.0.", "data"),
        ("files", "Send and hand over file parts."),
        ("metadata", "Send a message's metadata."),
        ("progress", "Show what a working task says, before it ends."),
        ("error-detail", "Pass on the agent's message or code in your own error."),
        ("recovery", "Take the user's next message after an error."),
        ("shared-client", "Serve several users and agents from one process."),
    ),
    **_group(
        "Credentials",
        ("bearer", "Send the token as a bearer token, with every request."),
        ("api-key", "Put the key where the card says."),
        ("oauth2", "Get a token from the card's token URL.", "bearer"),
        ("signatures", "Fetch the key set, and verify the card's signature."),
    ),
}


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
    if ALL in names:
        return frozenset([*ABILITIES, ALL])
    return frozenset(with_foundations(names))
