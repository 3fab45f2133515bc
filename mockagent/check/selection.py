"""Which scenarios a check runs."""

from collections.abc import Sequence
from typing import NamedTuple

from mockagent.check.staging import CheckLoader, NotInVersionError
from mockagent.scenario.errors import suggest
from mockagent.scenario.loader import Loaded

OPT_IN = "opt-in"
"""Tags a scenario that a correct client can fail, so that it runs only when asked for."""
_SINCE = "since-"
"""Starts the tag of a built-in scenario that came after 0.1.0."""


class Selection(NamedTuple):
    chosen: dict[str, Loaded]
    """By the reference that picks each."""
    newer: list[str]
    """Those that only `--all` would add."""
    left_out: dict[str, str]
    """Those that cannot exist in the protocol version, and why."""


def select(
    stage: CheckLoader, names: Sequence[str], tags: Sequence[str], excluded: Sequence[str], with_new: bool
) -> Selection:
    """Raises ValueError."""
    loader, references = stage.as_written, list(names)
    newer: list[str] = []
    for name in excluded:
        if name not in loader.names() and name not in names:
            raise ValueError(f'cannot exclude "{name}", which is no scenario. {suggest(name, loader.names())}')
    if tags or not names:
        every = {name: loader.load_name(name).scenario for name in loader.names() if name not in excluded}
        known = sorted({tag for each in loader.summaries() for tag in each["tags"]})
        if unknown := [tag for tag in tags if tag not in known]:
            raise ValueError(f'no scenario has the tag "{unknown[0]}". The tags are: {", ".join(known)}')
        for name, each in every.items():
            is_wanted = bool(set(tags) & set(each.tags)) if tags else each.expect is not None
            if is_wanted and (OPT_IN not in each.tags or OPT_IN in tags) and name not in names:
                is_new = any(tag.startswith(_SINCE) for tag in each.tags) and loader.is_built_in(name)
                (newer if is_new and not with_new else references).append(name)
    selection = Selection({}, newer, {})
    for reference in (each for each in references if each not in excluded):
        try:
            selection.chosen[reference] = stage.load(reference)
        except NotInVersionError as error:
            selection.left_out[reference] = str(error)
    return selection
