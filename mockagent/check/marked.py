"""What the marker `mockagent_check` and the fixture `check_client` do."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from mockagent.check import reports
from mockagent.check.baseline import Baseline
from mockagent.check.function import run_function
from mockagent.check.selection import Selection, select
from mockagent.check.staging import CheckLoader
from mockagent.check.trial import DEFAULT_MESSAGE, DEFAULT_SECONDS, Result, Trial
from mockagent.server.options import Options
from mockagent.server.server import Server


class Marked(Struct, kw_only=True):
    """The marker's arguments, which are the options of the command."""

    names: Sequence[str] = ()
    scenarios: str | None = None
    protocol: str | None = None
    baseline: str | Path | None = None
    all: bool = False
    tags: str | Sequence[str] = ()
    exclude: str | Sequence[str] = ()
    timeout: float = DEFAULT_SECONDS
    message: str = DEFAULT_MESSAGE

    def _stage(self) -> CheckLoader:
        return CheckLoader(self.scenarios, self.protocol and str(self.protocol))

    def selection(self) -> Selection:
        """Raises ValueError."""
        tags, excluded = ([each] if isinstance(each, str) else each for each in (self.tags, self.exclude))
        return select(self._stage(), self.names, tags, excluded, self.all)

    def check(self, reference: str, function: Callable[..., Any]) -> tuple[Result, str | None]:
        """The result, and a report of it if the command would exit 1."""
        stage, baseline = self._stage(), Baseline(Path(self.baseline) if self.baseline else None)
        with closing(Server({}, Options(), stage)) as server:
            trial = Trial(server, reference, stage.load(reference))
            result = trial.run(partial(run_function, function, self.timeout), self.message, self.all)
        objection = baseline.objection(result)
        return result, objection and f"{reference}: {objection}: {result.reason}\n{reports.details(result)}"
