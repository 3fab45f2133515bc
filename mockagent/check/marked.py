"""What the marker `mockagent_check` and the fixture `check_client` do."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct

from mockagent.agent.journal.report import printable
from mockagent.check.ability_summary import sum_up
from mockagent.check.baseline import Baseline, KnownGrade
from mockagent.check.clients.function import Function, run_connect, run_function
from mockagent.check.grader import Grader
from mockagent.check.loader import CheckLoader, NotInVersionError
from mockagent.check.reports.details import details, told_in_full
from mockagent.check.result import Result
from mockagent.check.selection import Selection, SelectionOptions, select, why_left_out
from mockagent.check.settings import DEFAULT_MESSAGE, DEFAULT_SECONDS, Settings
from mockagent.errors import MockAgentError
from mockagent.scenario import abilities
from mockagent.server.options import DEFAULT_HOST

_WRONG_LOOP = re.compile("Event loop is closed|(attached|bound) to a different (event )?loop")


class CannotRunError(Exception):
    """The scenario takes an extra, another version or a `connect`."""


class Marked(Struct, kw_only=True):
    """The marker's arguments, which are the options of the command."""

    names: Sequence[str] = ()
    scenarios: str | None = None
    protocol: str | None = None
    baseline: str | Path | None = None
    loose: bool = False
    tags: str | Sequence[str] = ()
    exclude: str | Sequence[str] = ()
    timeout: float = DEFAULT_SECONDS
    message: str = DEFAULT_MESSAGE
    host: str = DEFAULT_HOST
    require: str | Sequence[str] | None = None

    @property
    def required(self) -> frozenset[str]:
        """Raises ValueError."""
        return abilities.required(self.require)

    def _loader(self) -> CheckLoader:
        return CheckLoader(self.scenarios, self.protocol and str(self.protocol))

    def selection(self) -> Selection:
        """Raises ValueError."""
        abilities.required(self.require)
        return select(self._loader(), SelectionOptions(self.names, _as_list(self.tags), _as_list(self.exclude)))

    def required_by(self, reference: str) -> str | None:
        """The ability that the scenario is about, if that is required."""
        if not self.required:
            return None
        needs = self._loader().as_written.load(reference).scenario.needs
        return needs[0] if self.required.intersection(needs[:1]) else None

    def may_leave_out(self, reference: str) -> bool:
        """One about a required ability may be left out only for its version, where the probe can still show that."""
        ability = self.required_by(reference)
        if ability is None:
            return True
        return not self._has_the_version(reference) and self._has_the_version(abilities.ABILITIES[ability].probe)

    def _has_the_version(self, reference: str) -> bool:
        try:
            self._loader().load(reference)
        except NotInVersionError:
            return False
        return True

    def demand_a_scenario_for_each_required(self, selection: Selection) -> None:
        """Raises ValueError."""
        shown = {self.required_by(reference) for reference in (*selection.chosen, *selection.left_out)}
        if missing := sorted(self.required - shown):
            raise ValueError(f"nothing could show {', '.join(missing)}. Add a scenario about each required ability")

    def new_grader(self, says_turns: bool) -> Grader:
        """One for each client, since it keeps what the probes have shown."""
        settings = Settings(self.loose, self.message, self.timeout, self.host, says_turns, self.required)
        return Grader(self._loader(), settings)

    def check(
        self,
        reference: str,
        function: Function | None = None,
        connect: Function | None = None,
        grader: Grader | None = None,
    ) -> tuple[Result, str | None]:
        """The result, and a report of it if the command would exit 1. Raises CannotRunError."""
        if connect and not function:
            run_client = partial(run_connect, connect)
        elif function and not connect:
            run_client = partial(run_function, function)
        else:
            raise TypeError("check_client takes one of two: a function, or connect=")
        loaded = self._loader().as_written.load(reference)
        if function and loaded.scenario.turns:
            raise CannotRunError("this scenario has turns, which only check_client(connect=...) can say")
        if why := why_left_out(self._loader(), loaded, says_turns=True):
            raise CannotRunError(why)
        baseline = Baseline(Path(self.baseline) if self.baseline else None)
        grader = grader or self.new_grader(says_turns=function is None)
        result = grader.result(grader.trial(reference, loaded, run_client), run_client)
        if advice := advice_on_wrong_loop(result.reason):  # which must not pass for the client's clean failure
            raise MockAgentError(advice)
        objections = _objections(result, baseline, self.required)
        return result, "\n".join([*objections, details(result)]) if objections else None


def _objections(result: Result, baseline: Baseline, required: frozenset[str]) -> list[str]:
    objections = []
    if change := baseline.change(result):
        objections.append(printable(f"{result.scenario}: {change}"))
        objections += [told_in_full(result.told_by(rule)) for rule in change.new_rules]
        if change.known:
            accepted = printable(f"{result.scenario}: {KnownGrade.of(result)}")
            objections.append(f"To accept this, put into {baseline.path}: {accepted}")
    if shortcoming := _shortcoming(result, required):
        objections.append(printable(f"{result.scenario}: {shortcoming}"))
        objections += [] if result.grade == "pass" else [told_in_full(result)]
    return objections


def _shortcoming(result: Result, required: frozenset[str]) -> str | None:
    """A scenario about a required ability must pass, unless the client has that ability and lacks another need."""
    if required.isdisjoint(result.needs[:1]):
        return None
    name = result.needs[0]
    (summary,) = [each for each in sum_up([result.evidence]) if each.ability.name == name]
    if result.standings[name].status != "works":
        return summary.shortcoming
    lacks_another = any(standing.status != "works" for standing in result.standings.values())
    if result.grade == "pass" or lacks_another:
        return None
    return f"{name} is required, and this scenario is about it."


def _as_list(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def advice_on_wrong_loop(failure: str) -> str | None:
    """If the failure is the test's own fault, for sharing a client between two event loops."""
    found = _WRONG_LOOP.search(failure)
    if found is None:
        return None
    return (
        f'the client failed with "{found[0]}". check_client runs an async function on an event loop of its own, '
        "so make the client inside that function, and not in a fixture or at import"
    )
