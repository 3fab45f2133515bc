"""`MockAgent`: an agent for one test."""

import os
import ssl
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import TracebackType
from typing import Any, TypeVar

from mockagent import types
from mockagent.agent.findings import FINDINGS
from mockagent.agent.journal.journal import operation_named
from mockagent.agent.journal.report import describe_findings, transcript
from mockagent.errors import MockAgentError
from mockagent.protocol import states
from mockagent.protocol.card import api_key_names
from mockagent.protocol.jsontext import Json
from mockagent.scenario.loader import DEFAULT_SCENARIO, Loader, Reference
from mockagent.scenario.values import choose
from mockagent.server.options import DEFAULT_HOST, Options
from mockagent.testing import matching
from mockagent.testing.answers import Function, RegisteredFunction, running_loop
from mockagent.testing.asynchronous import blocked_loop_advice, in_a_thread
from mockagent.testing.backend import Backend
from mockagent.testing.local import Local
from mockagent.webhooks.guard import LOOPBACK

F = TypeVar("F", bound=Function)


class MockAgent:
    """A mock A2A agent on its own port. Use it in a `with` block, or call `start` and `stop`.

    `scenario` is a name, a path or a dict. The options are those of `mockagent serve`.
    """

    def __init__(
        self,
        scenario: Reference = DEFAULT_SCENARIO,
        *,
        host: str = DEFAULT_HOST,
        port: int = 0,
        scenarios: str | os.PathLike[str] | None = None,
        public_url: str | None = None,
        seed: int | None = None,
        control_token: str | None = None,
        webhook_hosts: str = LOOPBACK,
        grpc_port: int = 0,
        tls: bool = False,
        limits: Mapping[str, object] | None = None,
        log: Callable[[str], object] | None = None,
        id_salt: str = "",
    ) -> None:
        """`id_salt` is not public: the pytest plugin sets it."""
        self._scenario = scenario
        self._options = Options(
            host=host,
            port=port,
            scenarios=scenarios,
            public_url=public_url,
            seed=seed,
            control_token=control_token,
            webhook_hosts=webhook_hosts,
            grpc_port=grpc_port,
            tls=tls,
            limits=limits or {},
            log=log,
            id_salt=id_salt,
        )
        self._connect: Callable[[], Backend] | None = None
        """Set for an agent on a running server."""
        self._functions: Sequence[RegisteredFunction] = ()
        self._started: Backend | None = None
        self._running = False
        self._earlier_errors: list[str] = []
        """Those from before the latest `stop`."""
        self._has_left_with_block = False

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
        agent._connect = lambda: Remote(url, scenario, control_token, scenarios, ssl_context)
        return agent

    def start(self) -> "MockAgent":
        """After `stop`, an agent in this process comes back on the same port if that is free, with fresh state."""
        if self._running:
            return self
        self._started = self._open()
        self._running = True
        self._started.answer_with(self._functions)
        if self._has_left_with_block:  # that raised the earlier errors
            self._has_left_with_block = False
            self._earlier_errors = []
        return self

    def _open(self) -> Backend:
        if self._connect:
            return self._connect()
        earlier_url = self._started.url if self._started else None
        return Local(self._scenario, self._options, earlier_url)

    def stop(self) -> None:
        """It does not wait for an `answers` function."""
        if self._running:
            self._running = False
            self._earlier_errors += self._backend.close()

    def __enter__(self) -> "MockAgent":
        return self.start()

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            failures = self.errors if error is None else []
        finally:
            self._has_left_with_block = True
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
        """Errors inside the mock or its scenario's templates. They stay through a reset and a restart."""
        if self._started and not self._running:
            return list(self._earlier_errors)
        return self._earlier_errors + self._backend.errors()

    @property
    def findings(self) -> list[types.Finding]:
        """What the client did wrong."""
        return self._backend.findings()

    def assert_conformant(self, ignore: str | Iterable[str] = (), *, strict: bool = False) -> None:
        """Raise AssertionError for a finding of level error or, if `strict`, for any. `ignore` takes ids."""
        __tracebackhide__ = True
        if isinstance(ignore, str):
            ignore = [ignore]
        ignored = {choose(name, "finding", FINDINGS) for name in ignore}
        found = [
            each
            for each in self._backend.findings()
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
        is_met = matched > 0 if count is None else matched == count
        if not is_met:
            raise AssertionError(matching.explain(matcher, count, matched, misses, api_key_names(self.card)))

    def answers(self, **when: Any) -> Callable[[F], F]:
        """A decorator for a function that is tried before the rules, on the messages that fit a `when` matcher.

        It takes the message, and returns text for a direct reply, a rule's body as a dict, or None to pass.
        """
        matcher = Loader().load_when(when)

        def register(function: F) -> F:
            functions = (*self._functions, RegisteredFunction(matcher, function, running_loop()))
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
            raise TimeoutError(f"expected {wanted}, but saw {len(entries)}.{blocked_loop_advice()}\n{self.report()}")
        return entries

    async def async_wait_for(
        self, operation: str | None = None, count: int = 1, timeout: float = 5
    ) -> list[types.Entry]:
        """As `wait_for`, and the event loop runs meanwhile."""
        return await in_a_thread(self.wait_for, operation, count, timeout)

    @property
    def open_connections(self) -> int:
        """How many of the connections that carried this agent's requests are still open."""
        return self._backend.open_connections()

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
        dropped_entries, dropped_findings = self._backend.dropped()
        lines = [transcript(self._backend.journal(None, masked=True), dropped_entries)]
        lines += self._backend.running_functions()
        lines.append(describe_findings(self._backend.findings()))
        if dropped_findings:
            lines.append(f"({dropped_findings} more findings were only counted: see the limit findings)")
        return "\n".join(lines).rstrip()
