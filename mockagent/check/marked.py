"""What the marker `mockagent_check` and the fixture `check_client` do."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct

from mockagent.check.baseline import Baseline
from mockagent.check.clients.function import Function, run_connect, run_function
from mockagent.check.loader import CheckLoader
from mockagent.check.reports.details import details
from mockagent.check.result import Result
from mockagent.check.selection import Selection, SelectionOptions, select
from mockagent.check.settings import DEFAULT_MESSAGE, DEFAULT_SECONDS, Settings
from mockagent.check.trial import run_trial
from mockagent.errors import MockAgentError
from mockagent.scenario import abilities
from mockagent.server.options import DEFAULT_HOST

_WRONG_LOOP = re.compile("Event loop is closed|(attached|bound) to a different (event )?loop")


class NeedsConnectError(Exception):
    """The scenario has turns, which a plain function cannot say."""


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

    def _loader(self) -> CheckLoader:
        return CheckLoader(self.scenarios, self.protocol and str(self.protocol))

    def selection(self) -> Selection:
        """Raises ValueError."""
        abilities.required(self.require)
        wanted = SelectionOptions(self.names, _as_list(self.tags), _as_list(self.exclude))
        return select(self._loader(), wanted)

    def check(
        self, reference: str, function: Function | None = None, connect: Function | None = None
    ) -> tuple[Result, str | None]:
        """The result, and a report of it if the command would exit 1. Raises NeedsConnectError."""
        if (function is None) == (connect is None):
            raise TypeError("check_client takes one of two: a function, or connect=")
        loader = self._loader()
        loaded = loader.as_written.load(reference)
        if function and loaded.scenario.turns:
            raise NeedsConnectError("this scenario has turns, which only check_client(connect=...) can say")
        baseline = Baseline(Path(self.baseline) if self.baseline else None)
        required = abilities.required(self.require)
        settings = Settings(self.loose, self.message, self.timeout, self.host)
        if connect:
            result = run_trial(loader, reference, loaded, settings, partial(run_connect, connect))
        elif function:
            result = run_trial(loader, reference, loaded, settings, partial(run_function, function))
        if advice := advice_on_wrong_loop(result.reason):  # which must not pass for the client's clean failure
            raise MockAgentError(advice)
        objection = baseline.objection(result)
        if result.grade != "pass" and required.intersection(result.needs[:1]):
            objection = f"{result.needs[0]} is required"
        if objection is None:
            return result, None
        return result, f"{reference}: {objection}: {result.reason}\nfix: {result.fix}\n{details(result)}"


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
