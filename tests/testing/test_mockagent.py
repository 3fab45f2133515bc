"""`MockAgent`, in this process and connected to a server, and the pytest plugin."""

import subprocess
import sys

import pytest

from mockagent import MockAgent, MockAgentError, ScenarioError
from tests.helpers import http, poll, send, state, states


@pytest.fixture(params=["in process", "connected"])
def make(request, start):
    if request.param == "in process":
        return MockAgent
    server = start(options={"control_token": "t"})
    return lambda scenario: MockAgent.connect(server.url, scenario, control_token="t")


def test_both_kinds_have_one_interface(make, tmp_path):
    (tmp_path / "base.yaml").write_text("rules: [steps: [working, hold]]")
    (tmp_path / "held.yaml").write_text("extends: ./base.yaml")
    with make(tmp_path / "held.yaml") as agent:
        assert agent.url[-1] == "/"
        assert agent.card["name"] == "held"
        assert agent.calls() == []
        task = send(agent, now=True)
        assert state(poll(agent, task)) == "working"
        agent.advance()
        assert state(poll(agent, task)) == "completed"
        assert states(agent.tasks) == ["completed"]
        assert agent.wait_for("GetTask", 2) == agent.calls("GetTask")
        with pytest.raises(TimeoutError, match=r"(?s)expected 1 CancelTask.*#1 SendMessage"):
            agent.wait_for("CancelTask", timeout=0.01)
        with pytest.raises(ValueError, match='Did you mean "GetTask"'):
            agent.calls("GetTsk")
        with pytest.raises(ScenarioError, match='Did you mean "full"'):
            agent.use("ful")
        agent.use({"extends": "full", "card": {"name": "Mine"}})
        assert agent.card["name"] == "Mine"
        assert [finding["check"] for finding in agent.findings] == ["card-not-read"]
        agent.reset()
        assert agent.scenario["name"] == "held"
        assert agent.tasks == []
        assert agent.calls() == []


def test_an_error_inside_the_mock_is_raised_at_the_end(make):
    with pytest.raises(MockAgentError, match="ZeroDivisionError"):
        with make({"rules": [{"steps": [{"artifact": "{{ 1 // 0 }}"}]}]}) as agent:
            send(agent)


def test_a_connected_agent_is_deleted_when_it_stops(start):
    server = start()
    with MockAgent.connect(server.url, "emissar") as agent:
        assert http.get(agent.url + "_mock/scenario").status_code == 200
    assert http.get(agent.url + "_mock/scenario").status_code == 404


def test_an_agent_that_has_not_started_says_so():
    with pytest.raises(MockAgentError, match="`with` block"):
        MockAgent().calls()


@pytest.mark.parametrize(
    ("statement", "absent"),
    [("from mockagent import MockAgent", "pytest faker urllib3 a2a"), ("import mockagent.testing.plugin", "flask")],
)
def test_imports_stay_light(statement, absent):
    code = f"import sys; {statement}; print([name for name in {absent.split()} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


USER_TESTS = """
import httpx, pytest

@pytest.mark.mockagent("emissar", "full", "beside.yaml")
def test_sync(mock_agent):
    assert mock_agent.card["name"] in ("emissar", "full", "beside")

@pytest.mark.asyncio
async def test_async(mock_agent, mock_agent_factory):
    async with httpx.AsyncClient() as http:
        for agent in (mock_agent, mock_agent_factory("full")):
            await http.get(agent.url + ".well-known/agent-card.json")
            assert len(agent.calls()) == 1

@pytest.mark.mockagent_matrix
def test_matrix(mock_agent, request):
    flags = mock_agent.card["capabilities"]
    assert request.node.name == "test_matrix[%s]" % ("+".join(flag for flag in flags if flags[flag]) or "none")
"""


@pytest.mark.parametrize("how", ["alone", "xdist", "on a server"])
def test_the_plugin_needs_no_conftest(pytester, start, how):
    pytester.makepyfile(USER_TESTS)
    pytester.makefile(".yaml", beside="seed: 1")
    arguments = {"alone": [], "xdist": ["-n", "2"], "on a server": ["--mockagent-url", start().url]}[how]
    pytester.runpytest_subprocess("--strict-markers", *arguments).assert_outcomes(passed=12)


def test_a_failing_test_shows_the_exchange_and_a_failing_mock_fails_the_test(pytester):
    pytester.makepyfile("""
        import httpx, pytest

        def call(agent, method):
            message = {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "hi"}]}
            body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"message": message}}
            return httpx.post(agent.url, json=body, headers={"A2A-Version": "1.0"}).json()

        def test_streams(mock_agent):
            assert "result" in call(mock_agent, "SendStreamingMessage")

        @pytest.mark.mockagent({"rules": [{"reply": "{{ 1 // 0 }}"}]})
        def test_ignores_the_reply(mock_agent):
            call(mock_agent, "SendMessage")
    """)
    result = pytester.runpytest()
    result.assert_outcomes(failed=2)
    expected = [
        "*mockagent: emissar at*",
        "#1 SendStreamingMessage JSONRPC 1.0 -> 200 -32004 *",
        "warning card-not-read at #1 *",
        "The mock failed inside:",
    ]
    result.stdout.fnmatch_lines(expected)
