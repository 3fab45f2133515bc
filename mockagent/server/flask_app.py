"""Flask, less the work that agent traffic does not need. Every request still passes through it."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from http import HTTPStatus
from typing import Any

from flask import Flask, Request, Response
from flask.sessions import NullSession, SessionInterface
from werkzeug.datastructures import Headers
from werkzeug.routing import MapAdapter, Rule
from werkzeug.wsgi import ClosingIterator

from mockagent.protocol.http import Outgoing

AGENT_ENDPOINT = "agent_traffic"
_CONTROL_PATH = re.compile(r"/(?:(?:agents/[^/]+/)?_mock(?:/|$)|registry$)")
_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_AGENT_RULE = Rule("/<path:path>", endpoint=AGENT_ENDPOINT)


class _LazyRule(Rule):
    """Compiling each rule for `url_for` is most of the cost of building an app, and nothing here calls it."""

    def _compile_builder(self, append_unknown: bool = True) -> Callable[..., tuple[str, str]]:
        return lambda rule, **values: Rule._compile_builder(rule, append_unknown)(rule, **values)


class App(Flask):
    url_rule_class = _LazyRule
    _has_users_rules = False

    def __init__(self) -> None:
        super().__init__("mockagent", static_folder=None, template_folder=None)
        self.session_interface = _NoCookies()
        self.url_map.merge_slashes = False

    def create_url_adapter(self, request: Request | None) -> Any:
        """An agent's paths come from its scenario, so no URL rule could match them."""
        if request is None or _CONTROL_PATH.match(request.path):
            return super().create_url_adapter(request)
        if self._has_users_rules and (adapter := super().create_url_adapter(request)) and adapter.test():
            return adapter
        return _AgentAdapter(self, request)

    def add_url_rule(self, rule: str, *args: Any, **options: Any) -> None:
        self._has_users_rules = self._has_users_rules or not _CONTROL_PATH.match(rule)
        super().add_url_rule(rule, *args, **options)


class _AgentAdapter:
    def __init__(self, app: App, request: Request) -> None:
        self._app = app
        self._environ = request.environ
        self._path = request.path

    def match(self, return_rule: bool) -> tuple[Rule, dict[str, Any]]:
        return _AGENT_RULE, {"environ": self._environ, "path": self._path}

    def __getattr__(self, name: str) -> Any:
        """For `url_for`, in a hook that someone adds."""
        real: MapAdapter = self._app.url_map.bind_to_environ(self._environ)
        return getattr(real, name)


class _NoCookies(SessionInterface):
    _NONE = NullSession()

    def open_session(self, app: Flask, request: Request) -> NullSession:
        return self._NONE

    def save_session(self, *arguments: Any) -> None:
        """There is nothing to save."""


class ReplyResponse(Response):
    """A binding's reply, verbatim: Werkzeug would tidy headers that a scenario may want untidy."""

    direct_passthrough = False

    def __init__(self, reply: Outgoing) -> None:
        status, self._fields, body, _, after = reply
        self._status_code, self._status = status, f"{status} {_PHRASES.get(status, 'Unknown')}"
        self._on_close = [after] if after else []
        if status in (204, 304):
            self._fields = [(name, value) for name, value in self._fields if name != "Content-Type"]
        elif isinstance(body, bytes):
            self._fields.append(("Content-Length", str(len(body))))
        self.response = [body] if isinstance(body, bytes) else body

    @cached_property
    def headers(self) -> Headers:  # type: ignore[override]
        """Built only if a hook asks for it."""
        return Headers(self._fields)

    def __call__(self, environ: Any, start_response: Any) -> Iterable[bytes]:
        start_response(self._status, self.headers.to_wsgi_list() if "headers" in vars(self) else self._fields)
        has_body = environ["REQUEST_METHOD"] != "HEAD" and self._status_code not in (204, 304)
        if has_body and isinstance(self.response, list) and not self._on_close:
            return self.response
        return ClosingIterator(self.iter_encoded() if has_body else (), self.close)
