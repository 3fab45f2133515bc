"""`MockAgent`: an agent for one test."""

import os
import ssl
from collections.abc import Callable, Iterable, Sequence
from types import TracebackType
from typing import Any, TypeVar

from mockagent import types
from mockagent.agent.findings import FINDINGS
from mockagent.agent.handlers import AnsweringFunction
from mockagent.agent.journal.journal import operation_named
from mockagent.agent.journal.report import describe_findings, transcript
from mockagent.errors import MockAgentError
from mockagent.protocol import states
from mockagent.protocol.card import api_key_names
from mockagent.protocol.jsontext import Json
from mockagent.scenario.loader import DEFAULT_SCENARIO, Loader, Reference
from mockagent.scenario.values import choose
from mockagent.server.options import Options
from mockagent.testing import matching
from mockagent.testing.answers import Function, as_rule_maker
from mockagent.testing.backend import Backend
from mockagent.testing.local import Local

F = TypeVar("F", bound=Function)


class MockAgent:
    """A mock A2A agent on its own port. Use it in a `with` block, or call `start` and `stop`.

    `scenario` is a name, a path or a dict. The options are those of `mockagent serve`.
    """

    def __init__(self, scenario: Reference = DEFAULT_SCENARIO, **options: Any) -> None:
        settings = Options(**options)
        self._open: Callable[[], Backend] = lambda: Local(
            scenario, settings, self._started.url if self._started else None
        )
        self._functions: Sequence[AnsweringFunction] = ()
        self._started: Backend | None = None
        self._running = False

    @classmethod
    def connect(
        cls,
        url: str,
        scenario: Reference = DEFAULT_SCENARIO,
        *,
        control_token: str | None = None,
        scenarios: str | os.PathLike[str] | None = None,
        ssl_context: ssl.SSLContext | None = None,
    ) -> "MockAgent":
        """An isolated agent on the server at `url`. It is deleted when it stops."""
        from mockagent.testing.remote import Remote

        agent = cls(scenario)
        agent._open = lambda: Remote(url, scenario, control_token, scenarios, ssl_context)
        return agent

    def start(self) -> "MockAgent":
        """After `stop`, an agent in this process comes back on the same port if that is free, with fresh state."""
        if not self._running:
            self._started = self._open()
            self._running = True
            self._started.answer_with(self._functions)
        return self

    def stop(self) -> None:
        if self._running:
            self._running = False
            self._backend.close()

    def __enter__(self) -> "MockAgent":
        return self.start()

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            failures = self.errors if error is None and self._running else []
        finally:
            self.stop()
        if failures:
            raise MockAgentError("The mock failed inside:\n" + "\n".join(failures))

    @property
    def _backend(self) -> Backend:
        if self._started is None:
            raise MockAgentError("this MockAgent has not started. Use it in a `with` block, or call start()")
        return self._started

    @property
    def url(self) -> str:
        """The base URL. It ends in a slash."""
        return self._backend.url

    @property
    def scenario(self) -> Json:
        """The current scenario, with `extends` applied."""
        return self._backend.scenario()

    @property
    def card(self) -> Any:
        """The card as it is served. Reading it here is not journalled."""
        return self._backend.card()

    @property
    def tasks(self) -> list[types.Task]:
        """Oldest first. Reading them does not move them."""
        return self._backend.tasks()

    @property
    def errors(self) -> list[str]:
        """Errors inside the mock or its scenario's templates."""
        return self._backend.errors()

    @property
    def findings(self) -> list[types.Finding]:
        """What the client did wrong, by the findings of 0.1.0."""
        return self._backend.findings(with_new=False)

    @property
    def all_findings(self) -> list[types.Finding]:
        """The same, with the findings of later releases."""
        return self._backend.findings(with_new=True)

    def assert_conformant(self, ignore: str | Iterable[str] = (), *, strict: bool = False, all: bool = False) -> None:
        """Raise AssertionError for a finding of level error or, if `strict`, for any. `ignore` takes ids.

        `all` adds the findings that came after 0.1.0.
        """
        __tracebackhide__ = True
        ignored = {choose(name, "finding", FINDINGS) for name in ([ignore] if isinstance(ignore, str) else ignore)}
        found = [
            each
            for each in self._backend.findings(with_new=all)
            if each["check"] not in ignored and (strict or each["level"] == "error")
        ]
        if found:
            raise AssertionError(f"The client does not conform:\n{describe_findings(found)}")

    def use(self, scenario: Reference) -> None:
        """Switch scenario. Tasks, streams and the journal stay."""
        self._backend.use(scenario)

    def reset(self) -> None:
        """Go back to the starting scenario, with no tasks and an empty journal, and no `answers` functions."""
        self._functions = ()
        self._backend.answer_with(())
        self._backend.reset()

    @property
    def messages(self) -> list[types.ReceivedMessage]:
        """Those received, in their 1.0 form whatever the version, binding or operation. Each also has `text`."""
        return [each["message"] for each in self._backend.received()]

    def assert_received(self, count: int | None = None, **when: Any) -> None:
        """Raise AssertionError unless some message, or exactly `count` of them, fits the keys of a `when` matcher."""
        __tracebackhide__ = True
        matcher = Loader().load_when(when)
        results = [(each, matching.mismatches(matcher, each)) for each in self._backend.received()]
        misses = [(each, keys) for each, keys in results if keys]
        matched = len(results) - len(misses)
        if matched != count and (count is not None or not matched):
            raise AssertionError(matching.explain(matcher, count, matched, misses, api_key_names(self.card)))

    def answers(self, **when: Any) -> Callable[[F], F]:
        """A decorator for a function that is tried before the rules, on the messages that fit a `when` matcher.

        It takes the message, and returns text for a direct reply, a rule's body as a dict, or None to pass.
        """
        matcher = Loader().load_when(when)

        def register(function: F) -> F:
            functions = (*self._functions, AnsweringFunction(matcher, as_rule_maker(function)))
            if self._started:
                self._started.answer_with(functions)
            self._functions = functions
            return function

        return register

    def advance_time(self, seconds: float) -> None:
        """Move this agent's clock: for `wait`, `delay`, tokens, the card's age and Retry-After."""
        if not seconds >= 0:
            raise ValueError(f"the clock moves only forward, and not by {seconds} seconds")
        self._backend.advance_time(seconds)

    def calls(self, operation: str | None = None) -> list[types.Entry]:
        """The journal's entries, or those of one operation."""
        return self._backend.journal(operation_named(operation))

    def wait_for(self, operation: str | None = None, count: int = 1, timeout: float = 5) -> list[types.Entry]:
        """The entries of `calls`, once there are `count` of them. Raises TimeoutError."""
        entries = self._backend.wait_for(operation_named(operation), count, timeout)
        if len(entries) < count:
            wanted = f"{count} {operation or 'journal'} entries within {timeout:g} s"
            raise TimeoutError(f"expected {wanted}, but saw {len(entries)}.\n{self.report()}")
        return entries

    def advance(self, task_id: str | None = None) -> types.Task:
        """Release a hold, or run through the next status. With no id, of the newest unfinished task."""
        if task_id is None:
            unfinished = [task["id"] for task in self.tasks if task["status"]["state"] not in states.FINAL]
            if not unfinished:
                raise MockAgentError("there is no unfinished task to advance. wait_for() the send first")
            task_id = unfinished[-1]
        return self._backend.advance(task_id)

    def expire_tokens(self) -> None:
        """Expire every OAuth2 access token that the agent has issued."""
        self._backend.expire_tokens()

    def ssl_context(self, client: str | None = None) -> ssl.SSLContext:
        """For `tls=True`: a context that trusts the mock and, given a `client` name, has a certificate."""
        return self._backend.ssl_context(client)

    def report(self) -> str:
        """The exchange so far and its findings, for people, with credentials masked."""
        entries, findings = self._backend.dropped()
        lines = [transcript(self._backend.journal(None, masked=True), entries), describe_findings(self.all_findings)]
        lines += [f"({findings} more findings were only counted: see the limit findings)"] * bool(findings)
        return "\n".join(lines).rstrip()
