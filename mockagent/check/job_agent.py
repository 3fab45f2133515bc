"""The agent of one job. It has an origin, a token, ids and answers that no other job has."""

import errno
import secrets
from collections import deque

from mockagent.agent.agent import Agent
from mockagent.agent.auth.tokens import Grant
from mockagent.agent.journal.entry import JournalEntry
from mockagent.check import marks
from mockagent.check.loader import CheckLoader
from mockagent.check.text import advice_on_a_limit
from mockagent.protocol.wire import WELL_KNOWN_PATHS
from mockagent.scenario.loader import Loaded
from mockagent.scenario.schema import Scenario
from mockagent.scenario.values import url_path
from mockagent.server.options import Options
from mockagent.server.server import Server
from mockagent.webhooks.guard import LOOPBACK, PRIVATE, is_loopback

_used_origins: deque[str] = deque(maxlen=5000)
"""A client may cache by origin, so none is used twice. The bound is far above a run, and far below the free ports."""
_MOST_TRIES = 200
_FEWER_PORTS = "Widen the system's range of local ports, or run fewer scenarios at a time with --tag"
_MOST_REQUESTS = 10_000
"""That a grade reads."""


class JobAgent:
    def __init__(self, loader: CheckLoader, reference: str, loaded: Loaded, host: str, slowness: int) -> None:
        """Listens on return. Raises ValueError."""
        self.mark = marks.new_mark(reference)
        options = Options(
            host=host,
            id_salt=self.mark,
            control_token=secrets.token_hex(16),  # which nobody is told
            webhook_hosts=LOOPBACK if is_loopback(host) else PRIVATE,
            has_one_agent=True,
        )
        self._server = _server_on_a_new_origin(loaded, options, loader.for_job(self.mark, slowness))
        self.origin = self._server.url
        self.url = self.origin + _base_path_of(loaded.scenario)
        self.agent = self._server.context.fleet.default
        self.scenario = self.agent.behaviour.scenario
        self.subject = loaded.subject
        self._reference = reference
        self.seen = self.agent.client
        self.seen.keep_history(_MOST_REQUESTS)
        self.most_connections = 0
        if self.scenario.conduct:
            self.agent.journal.observe(self._count_connections)

    def _count_connections(self, entry: JournalEntry | None, is_new: bool) -> None:
        if is_new:
            self.most_connections = max(self.most_connections, self.agent.open_connections)

    def new_token(self) -> str:
        return _token_for(self.agent, marks.new_mark(self._reference))

    def close(self) -> None:
        self._server.close()


def _base_path_of(scenario: Scenario) -> str:
    """The path under which the card is at a well-known place. It is empty if a client can find it from the origin."""
    paths = scenario.discovery.card_paths
    if any(path in WELL_KNOWN_PATHS for path in (*paths, *map(url_path, scenario.routes))):
        return ""
    for path in paths:
        for ending in WELL_KNOWN_PATHS:
            if path.endswith(ending):
                return path.removesuffix(ending).lstrip("/") + "/"
    return ""


def _server_on_a_new_origin(loaded: Loaded, options: Options, loader: CheckLoader) -> Server:
    for _ in range(_MOST_TRIES):
        try:
            server = Server(loaded, options, loader)
        except OSError as error:
            advice = advice_on_a_limit(str(error)) or "Give --host an address of this machine"
            if error.errno == errno.EADDRINUSE:
                advice = _FEWER_PORTS
            raise ValueError(f"cannot listen on {options.host}: {error.strerror}. {advice}") from None
        if server.url not in _used_origins:
            _used_origins.append(server.url)
            return server
        server.close()
    raise ValueError(f"no port of {options.host} is left that no earlier job has had. {_FEWER_PORTS}")


def _token_for(agent: Agent, mark: str) -> str:
    """A credential that the scenario's first scheme lets in."""
    behaviour = agent.behaviour
    names: list[str] = []
    for requirement in behaviour.requirements:
        names += requirement
    names += behaviour.scenario.credentials
    first = names[0] if names else ""
    if first in behaviour.oauth_schemes:
        return agent.issue_token(Grant("check", tuple(behaviour.scopes)))
    listed = behaviour.scenario.credentials.get(first)
    return listed[0] if listed else f"mockagent-check-{mark}"
