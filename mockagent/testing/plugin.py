"""The pytest plugin: markers and fixtures over `MockAgent` and the grader.

pytest loads this for every run, so the rest of the package is imported only when a fixture is used.
"""

import itertools
import json
import os
import warnings
from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

from mockagent.testing import markers
from mockagent.testing.grade_summary import EVIDENCE, GRADE, GradeSummary, required_by_the_project

if TYPE_CHECKING:
    from mockagent import MockAgent, WebhookReceiver
    from mockagent.check.grader import Grader
    from mockagent.check.marked import Marked
    from mockagent.check.result import Result

_AGENTS = pytest.StashKey[list["MockAgent"]]()
_GRADERS = pytest.StashKey[dict[str, "Grader"]]()
_OPTIONS = {
    "url": "run mock agents on this mockagent server, and not in the test process",
    "control-token": "that server's --control-token",
    "scenarios": "a folder of your own scenarios, to use by name",
    "require": "the abilities that check_client requires, such as polling,retry",
    "receiver-host": "the address for webhook_receiver, if not the one that leads to the server",
}
_CANNOT_REPEAT = (
    "pytest cannot repeat a test of unittest.TestCase, one that uses getfixturevalue, or one pytest.param. "
    "Put the marker on a plain test function that has {fixture} among its arguments"
)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("mockagent")
    for name, meaning in _OPTIONS.items():
        variable = "MOCKAGENT_" + name.upper().replace("-", "_")
        group.addoption(f"--mockagent-{name}", default=os.environ.get(variable), help=f"{meaning} [{variable}]")
    parser.addini("mockagent_require", _OPTIONS["require"])


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(GradeSummary(), "mockagent-grades")
    config.addinivalue_line("markers", "mockagent(*scenarios, **options): run once for each scenario")
    config.addinivalue_line("markers", "mockagent_matrix: run once for each of the eight flag combinations")
    config.addinivalue_line("markers", "mockagent_check(*scenarios, **options): the options of `check_client`")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "check_client" in metafunc.fixturenames:
        _run_for_each_checked_scenario(metafunc)
    if "mock_agent" in metafunc.fixturenames:
        _run_for_each_marked_scenario(metafunc)


def _run_for_each_checked_scenario(metafunc: pytest.Metafunc) -> None:
    try:
        marked = _marked(metafunc.definition)
        selection = marked.selection()
        marker = metafunc.definition.get_closest_marker(markers.CHECK)
        if marker and marker.kwargs.get("require"):  # the project's own `require` may be for another test to show
            marked.demand_a_scenario_for_each_required(selection)
    except (TypeError, ValueError) as error:
        pytest.fail(f"mockagent_check: {error}", pytrace=False)
    left_out = []
    for name, why in selection.left_out.items():
        marks = [pytest.mark.skip(why)] if marked.may_leave_out(name) else []
        left_out.append(pytest.param(name, marks=marks, id=name))
    chosen = [pytest.param(name, id=name) for name in selection.chosen]  # or pytest would number a long path
    metafunc.parametrize("check_client", [*chosen, *left_out], indirect=True)


def _run_for_each_marked_scenario(metafunc: pytest.Metafunc) -> None:
    if scenarios := markers.scenarios_of(metafunc.definition):
        metafunc.parametrize("mock_agent", scenarios, indirect=True, ids=markers.label)


def _marked(node: pytest.Item) -> "Marked":
    from mockagent.check.marked import Marked

    names = []
    options = {"scenarios": node.config.getoption("--mockagent-scenarios")}
    if marker := node.get_closest_marker(markers.CHECK):
        names = [str(markers.beside(node.path, each)) for each in marker.args]
        options.update(marker.kwargs)
    if options.get("require") is None:
        options["require"] = required_by_the_project(node.config)
    options["baseline"] = markers.beside(node.path, options.get("baseline"))
    return Marked(names=names, **options)


@pytest.fixture
def mock_agent_factory(request: pytest.FixtureRequest) -> Iterator[Callable[..., "MockAgent"]]:
    """A function that starts an agent from a scenario and options. Each stops with the test."""
    from mockagent import MockAgent
    from mockagent.scenario.loader import DEFAULT_SCENARIO

    agents = request.node.stash.setdefault(_AGENTS, [])
    url = request.config.getoption("--mockagent-url")
    token = request.config.getoption("--mockagent-control-token")
    folder = request.config.getoption("--mockagent-scenarios")

    def start(scenario: Any = None, **options: Any) -> MockAgent:
        if scenario is None:
            scenario = DEFAULT_SCENARIO
            if "mock_agent" not in request.fixturenames and markers.scenarios_of(request.node):
                advice = "The mockagent marker is for the fixture mock_agent. Give the factory its scenario"
                warnings.warn(f"mock_agent_factory starts {DEFAULT_SCENARIO}. {advice}.", stacklevel=2)
        scenario = markers.beside(request.path, scenario)
        scenarios = options.pop("scenarios", folder)
        if url and options:
            pytest.skip(f"a running server cannot take the options {', '.join(options)}")
        if url:
            agent = MockAgent.connect(url, scenario, control_token=token, scenarios=scenarios)
        else:
            id_salt = f"#{len(agents)}" if agents else ""  # so that two agents of one test give different ids
            agent = MockAgent(scenario, scenarios=scenarios, id_salt=id_salt, **options)
        agents.append(agent.start())
        return agent

    yield start
    while agents:
        agents.pop().stop()


@pytest.fixture
def mock_agent(request: pytest.FixtureRequest, mock_agent_factory: Callable[..., "MockAgent"]) -> "MockAgent":
    """A running agent, with the scenario of the `mockagent` marker or else `emissar`."""
    test = request.node
    options = markers.options_of(test)
    late_markers = markers.of_parameters(test, markers.SCENARIOS) + markers.of_parameters(test, markers.MATRIX)
    chooses_late = any(marker.args or "scenario" in marker.kwargs or not marker.kwargs for marker in late_markers)
    if hasattr(request, "param") and not chooses_late:
        return mock_agent_factory(request.param, **options)
    scenarios = markers.scenarios_of(test)
    if len(scenarios) > 1:
        reason = _CANNOT_REPEAT.format(fixture="mock_agent")
        pytest.fail(f"The markers ask for {len(scenarios)} scenarios, but {reason}, or name one.", pytrace=False)
    return mock_agent_factory(*scenarios, **options)


@pytest.fixture
def check_client(request: pytest.FixtureRequest) -> Callable[..., "Result"]:
    """Grades a function as `mockagent check` grades a command, or `connect` as it grades a driver.

    The test runs once for each scenario.
    """
    from mockagent.check.marked import CannotRunError

    if not hasattr(request, "param") or markers.of_parameters(request.node, markers.CHECK):
        reason = _CANNOT_REPEAT.format(fixture="check_client")
        pytest.fail(f"check_client needs one test for each scenario, but {reason}.", pytrace=False)

    calls = itertools.count()

    def check(function: Callable[..., Any] | None = None, *, connect: Callable[..., Any] | None = None) -> "Result":
        __tracebackhide__ = True
        marked = _marked(request.node)
        client = _client_of(request.node, next(calls))
        graders = request.config.stash.setdefault(_GRADERS, {})
        if client not in graders:
            graders[client] = marked.new_grader(says_turns=function is None)
        try:
            result, failure = marked.check(request.param, function, connect, graders[client])
        except CannotRunError as error:
            if marked.may_leave_out(request.param):
                pytest.skip(str(error))
            pytest.fail(f"{marked.required_by(request.param)} is required, and {error}", pytrace=False)
        request.node.user_properties.append((GRADE, result.grade))
        request.node.user_properties.append((EVIDENCE, json.dumps([client, result.evidence])))
        if failure:
            pytest.fail(failure, pytrace=False)
        return result

    return check


def _client_of(test: pytest.Function, call: int) -> str:
    """A name for one client. Another parameter of the test, or a second call in it, may stand for another client."""
    name = test.nodeid.partition("[")[0]
    scenario = str(test.callspec.params["check_client"])
    if scenario not in test.callspec.id:  # pytest escapes what is not ASCII, and a backslash
        scenario = scenario.encode("unicode_escape").decode()
    other_ids = test.callspec.id.replace(scenario, "", 1).strip("-")
    if other_ids:
        name += f"[{other_ids}]"
    return f"{name}, call {call + 1}" if call else name


@pytest.fixture
def webhook_receiver(request: pytest.FixtureRequest) -> Iterator["WebhookReceiver"]:
    """A server that keeps the webhooks that it gets."""
    from mockagent import WebhookReceiver
    from mockagent.testing.receiver import own_address_toward

    host = request.config.getoption("--mockagent-receiver-host")
    with WebhookReceiver(host or own_address_toward(request.config.getoption("--mockagent-url"))) as receiver:
        yield receiver


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.when != "call" and not report.failed:
        return
    for agent in item.stash.get(_AGENTS, []):
        _add_to_report(agent, report)
    if report.when == "teardown" and "check_client" in getattr(item, "fixturenames", ()):
        _explain_failed_teardown(report)


def _explain_failed_teardown(report: pytest.TestReport) -> None:
    """A fixture's client that was first used under `check_client` works there, and fails as it closes."""
    from mockagent.check.marked import advice_on_wrong_loop

    if advice := advice_on_wrong_loop(report.longreprtext):
        report.sections.append(("mockagent", advice))


def _add_to_report(agent: "MockAgent", report: pytest.TestReport) -> None:
    from mockagent import MockAgentError

    try:
        if errors := "\n".join(agent.errors):
            if report.passed:
                report.outcome = "failed"
                report.longrepr = f"The mock failed inside:\n{errors}"
            else:
                report.sections.append(("mockagent errors", errors))
        if report.failed:
            report.sections.append((f"mockagent: {agent.scenario['name']} at {agent.url}", agent.report()))
    except MockAgentError as error:
        report.sections.append((f"mockagent at {agent.url}", str(error)))
