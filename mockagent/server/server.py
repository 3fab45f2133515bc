"""A running server: the app, its agents and its socket."""

from mockagent.control.context import CONTEXT_KEY
from mockagent.scenario.loader import Loaded, Loader, Reference
from mockagent.server.app import shared_app
from mockagent.server.listener import Listener
from mockagent.server.options import Options, ServerCore


class Server:
    def __init__(self, scenario: Reference | Loaded, options: Options, loader: Loader | None = None) -> None:
        """Listens on return. Raises ValueError for a bad scenario or option, and OSError for a bad address."""
        app = shared_app()
        core = ServerCore(app, scenario, options, loader)
        self._core = core
        self.context = core.context
        self.tls = core.tls
        environ = {CONTEXT_KEY: self.context}
        ssl_context = core.tls.server_context if core.tls else None
        try:
            self._listener = Listener(app, options.host, options.port, core.limits, environ, ssl_context)
        except BaseException:
            core.close()
            raise
        self.url = self._listener.url
        self.context.own_url = self.url

    def close(self) -> None:
        """Returns when every thread has ended and every socket is closed."""
        if not self._listener.is_inherited:
            self._listener.hang_up()
            self._core.close()
            self._listener.join()
