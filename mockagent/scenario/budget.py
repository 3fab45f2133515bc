"""How much time a scenario's own code, its templates and matchers, may take for one request or one task."""

from mockagent import realtime
from mockagent.scenario.errors import TemplateError

SECONDS = 2.0


class Budget:
    """Call `start` before a piece of work, and `check` during and after it."""

    __slots__ = ("_mark", "left")

    def __init__(self) -> None:
        self.left = SECONDS
        self._mark = 0.0

    def start(self) -> None:
        self._mark = realtime.cpu()

    def check(self, what: str = "templates", elsewhere: float = 0) -> None:
        """Raises TemplateError. `elsewhere` is time that another process has spent."""
        now = realtime.cpu()
        self.left -= now - self._mark + elsewhere
        self._mark = now
        if self.left < 0:
            raise TemplateError(f"the scenario's {what} took more than their limit of {SECONDS:g} s. Simplify them")
