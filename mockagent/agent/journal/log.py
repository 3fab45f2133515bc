"""An agent's lines in the server's log, and its errors that are not the client's."""

import traceback
from collections import deque
from collections.abc import Callable

from mockagent.agent.journal import report
from mockagent.agent.journal.entry import JournalEntry
from mockagent.scenario.errors import TemplateError, UnexpectedMessageError

_KEPT_FAILURES = 20


class AgentLog:
    def __init__(self, agent_id: str, write: Callable[[str], object] | None) -> None:
        self.failures: deque[str] = deque(maxlen=_KEPT_FAILURES)
        """Errors inside the mock. A reset keeps them, so that none can pass unseen."""
        self._agent_id = agent_id
        self._write = write

    def line(self, text: str) -> None:
        if self._write:
            self._write(f"[{self._agent_id}] {text}")

    def entry(self, entry: JournalEntry) -> None:
        if self._write:
            self.line(report.summary(entry))

    def failure(self, error: Exception) -> None:
        """Keep an error that is the mock's or its scenario's."""
        text = "".join(traceback.format_exception(error))
        if isinstance(error, TemplateError | UnexpectedMessageError):  # its author needs no traceback of ours
            text = str(error)
        self.failures.append(text)
        for line in text.splitlines():
            self.line(f"error in the mock: {report.printable(line, 500)}")
