"""Which scenarios a check runs."""

from collections.abc import Sequence
from typing import NamedTuple

from mockagent import suites
from mockagent.check.loader import CheckLoader, NotInVersionError
from mockagent.scenario.errors import suggest
from mockagent.scenario.loader import Loaded, Loader
from mockagent.scenario.schema import Scenario

OPT_IN = "opt-in"
"""Tags a scenario that a correct client can fail, so that it runs only when asked for."""


class SelectionOptions(NamedTuple):
    suite: str
    names: Sequence[str]
    tags: Sequence[str]
    excluded: Sequence[str]


class Selection(NamedTuple):
    chosen: dict[str, Loaded]
    """By the reference that picks each."""
    left_out: dict[str, str]
    """Those that cannot exist in the protocol version, and why."""


def select(loader: CheckLoader, wanted: SelectionOptions) -> Selection:
    """Raises ValueError."""
    known = loader.names()
    for name in wanted.excluded:
        if name not in known and name not in wanted.names:
            raise ValueError(f'cannot exclude "{name}", which is no scenario. {suggest(name, known)}')
    references = list(wanted.names)
    if wanted.tags or not wanted.names:
        references += _from_catalogue(loader.as_written, wanted)

    selection = Selection({}, {})
    for reference in references:
        if reference in wanted.excluded:
            continue
        try:
            selection.chosen[reference] = loader.load(reference)
        except NotInVersionError as error:
            selection.left_out[reference] = str(error)
    return selection


def _from_catalogue(loader: Loader, wanted: SelectionOptions) -> list[str]:
    if wanted.tags:
        _validate_tags(loader, wanted.tags)
    names = []
    for name in loader.names():
        if name in wanted.excluded or name in wanted.names:
            continue
        scenario = loader.load_name(name).scenario
        is_too_new = loader.is_built_in(name) and not suites.includes(wanted.suite, suites.since_of(scenario.tags))
        if _is_asked_for(scenario, wanted.tags) and not is_too_new:
            names.append(name)
    return names


def _validate_tags(loader: Loader, tags: Sequence[str]) -> None:
    known = set()
    for summary in loader.summaries():
        known.update(summary["tags"])
    for tag in tags:
        if tag not in known:
            raise ValueError(f'no scenario has the tag "{tag}". The tags are: {", ".join(sorted(known))}')


def _is_asked_for(scenario: Scenario, tags: Sequence[str]) -> bool:
    if OPT_IN in scenario.tags and OPT_IN not in tags:
        return False
    if tags:
        return any(tag in scenario.tags for tag in tags)
    return scenario.expect is not None
