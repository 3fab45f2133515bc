"""Which scenarios a check runs."""

from collections.abc import Sequence
from typing import NamedTuple

from mockagent.check.loader import CheckLoader, NotInVersionError
from mockagent.protocol import wire
from mockagent.scenario import endpoints, extras
from mockagent.scenario.abilities import ABILITIES
from mockagent.scenario.catalogue import has_label
from mockagent.scenario.errors import suggest
from mockagent.scenario.loader import Loaded, Loader
from mockagent.scenario.schema import Scenario

OPT_IN = "opt-in"
"""Tags a scenario that a correct client can fail, so that it runs only when asked for."""
NEEDS_A_DRIVER = "--driver would add them, with conversations, cancels and messages with files"


class SelectionOptions(NamedTuple):
    names: Sequence[str]
    tags: Sequence[str]
    excluded: Sequence[str]
    says_turns: bool = True


class Selection(NamedTuple):
    chosen: dict[str, Loaded]
    """As they are written, by the reference that picks each."""
    left_out: dict[str, str]
    """Those that cannot run here, and why."""


def select(loader: CheckLoader, wanted: SelectionOptions) -> Selection:
    """Raises ValueError."""
    known = loader.names()
    for name in wanted.excluded:
        if name not in known and name not in wanted.names:
            raise ValueError(f'cannot exclude "{name}", which is no scenario. {suggest(name, known)}')
    candidates = {name: loader.as_written.load(name) for name in wanted.names if name not in wanted.excluded}
    if wanted.tags or not wanted.names:
        candidates |= _from_catalogue(loader.as_written, wanted)

    selection = Selection({}, {})
    for reference, loaded in candidates.items():
        if why := why_left_out(loader, loaded, wanted.says_turns):
            selection.left_out[reference] = why
        else:
            selection.chosen[reference] = loaded
    return selection


def why_left_out(loader: CheckLoader, loaded: Loaded, says_turns: bool) -> str | None:
    """If the scenario cannot run here."""
    try:
        _require_extras(loaded.scenario)
        loader.load(loaded)
    except (NotInVersionError, extras.MissingExtraError) as error:
        return str(error)
    if loaded.scenario.turns and not says_turns:
        return NEEDS_A_DRIVER
    return None


def _require_extras(scenario: Scenario) -> None:
    if any(each.binding == wire.GRPC for each in endpoints.served(scenario)):
        extras.require("grpc", "The GRPC interface")
    if scenario.discovery.sign or scenario.webhooks.sign:
        extras.require("signing", "Signing")


def _from_catalogue(loader: Loader, wanted: SelectionOptions) -> dict[str, Loaded]:
    names = [name for name in loader.names() if name not in wanted.excluded]
    if wanted.tags:
        names = _with_a_label(loader, names, wanted.tags)
    catalogue = {name: loader.load_name(name) for name in names}
    return {name: loaded for name, loaded in catalogue.items() if _is_asked_for(loaded.scenario, wanted.tags)}


def _with_a_label(loader: Loader, names: list[str], tags: Sequence[str]) -> list[str]:
    labels = {name: loader.labels_of(name) for name in names}
    known_tags = set().union(*labels.values())
    for tag in tags:
        if not has_label(tag, known_tags):
            choices = ", ".join(sorted(known_tags - set(ABILITIES)))
            raise ValueError(f'no scenario has the tag "{tag}". Give an ability, or one of: {choices}')
    return [name for name in names if any(has_label(tag, labels[name]) for tag in tags)]


def _is_asked_for(scenario: Scenario, tags: Sequence[str]) -> bool:
    """One with no `expect` runs only for a tag of its own."""
    if OPT_IN in scenario.tags and OPT_IN not in tags:
        return False
    return scenario.expect is not None or any(has_label(tag, scenario.tags) for tag in tags)
