import gc
import os
import pkgutil
from contextlib import AsyncExitStack, suppress
from importlib import import_module

import pytest
from hypothesis import HealthCheck, given, settings, strategies

import mockagent
from tests import peers

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=10_000)
settings.load_profile("seeded")


def pytest_collection_finish():
    # pytest parses a module as it is imported. On CPython 3.11 that can fail while another thread parses too.
    for module in pkgutil.walk_packages(mockagent.__path__, "mockagent."):
        import_module(module.name)
    # An inner pytest forgets the modules that it has imported, and cryptography cannot be imported twice.
    for name in ("joserfc.jwk", "trustme"):
        with suppress(ImportError):
            import_module(name)
    # At its first run, Hypothesis 6.100 looks for who refers to its random numbers, which a freeze would hide.
    given(strategies.none())(lambda _: None)()
    gc.freeze()  # what the imports have made need never be searched for garbage
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True, scope="session")
def plugins_found_as_a_users_are():
    """The Makefile names this run's plugins. A pytest that a test starts must find its own."""
    os.environ.pop("PYTEST_DISABLE_PLUGIN_AUTOLOAD", None)


# Each pytest that a test starts would import these, which takes longer than all the rest of it.
UNUSED_PLUGINS = ("schemathesis", "hypothesispytest", "faker", "respx", "time_machine", "pytest_httpserver", "socket")
# As a pytest ends, this plugin collects the process's garbage five times.
UNUSED_PLUGINS += ("unraisableexception",)


@pytest.fixture
def pytester(pytester, monkeypatch, request):
    if "suites" not in request.path.parts:
        options = [f"-p no:{name}" for name in UNUSED_PLUGINS]
        options.append("-o asyncio_default_fixture_loop_scope=function")
        monkeypatch.setenv("PYTEST_ADDOPTS", " ".join(options))
    return pytester


@pytest.fixture
def start(mock_agent_factory):
    """Starts an agent from a name, or from keys over `full`."""

    def start_agent(extends="full", options=None, **keys):
        return mock_agent_factory({"extends": extends, **keys} if keys else extends, **(options or {}))

    return start_agent


@pytest.fixture(params=peers.WAYS)
def way(request):
    return request.param


@pytest.fixture
async def meet(start, way):
    """Starts an agent on every binding, and returns it with a peer on one of them."""
    async with AsyncExitStack() as stack:

        async def start_and_connect(extends="full", **keys):
            agent = start(extends, **(peers.EVERYWHERE | keys))
            return agent, await stack.enter_async_context(peers.open_peer(agent.url, way))

        yield start_and_connect
