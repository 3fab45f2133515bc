"""A program that uses all that 0.2.0 added to the documented surface."""

import json
import sys

import pytest

from mockagent import MockAgent, types
from tests.helpers import CARD, MOCKAGENT, cli, http, poll, rpc, send, send_params, state
from tests.promises.test_grades import FIXED_CLIENT
from tests.promises.test_surface_0_1_0 import lacks

SCENARIOS = """
    booking cancel-ignored event-metadata events-twice extended-card-narrows gzip-card legacy-v03-sdk ndjson-stream
    no-history no-opening-task oauth2-code remembers-context signed-webhooks sse-unterminated task-after-final
    two-rpc-urls unknown-fields unknown-signing-key
"""
FINDINGS = """
    message-id-reused message-not-from-user invented-context-id invented-task-id undeclared-tenant wrong-url
    interface-order extended-card-ignored webhook-token-reused snake-case-field enum-as-number timestamp-not-utc
    field-of-older-version missing-kind version-with-patch missing-content-type extensions-not-in-header
    missing-request-id batch-request
"""
RESULT = "scenario description grade reason findings seconds expected stdout stderr exchange dropped"
WAITS = {"rules": [{"steps": [{"wait": "1h"}]}]}


def test_the_types():
    assert not lacks(dir(types), "Agent Artifact Entry EntryError Finding Message Part ReceivedMessage Status Task")


@pytest.mark.parametrize("is_connected", [False, True])
def test_the_new_members_of_mock_agent(is_connected):
    with MockAgent(limits={"memory-bytes": "1MiB", "findings": 10}) as server:
        with MockAgent.connect(server.url, WAITS) if is_connected else MockAgent(WAITS) as agent:
            task = send(agent, "Book it", now=True, contextId="invented")
            agent.advance_time(seconds=3600)
            assert state(poll(agent, task)) == "completed"
            assert agent.messages[0]["text"] == "Book it"
            agent.assert_received(count=1, text="book")
            assert "content-type" in agent.calls()[0]["responseHeaders"]
            assert [each["check"] for each in agent.findings] == ["card-not-read"]
            assert {each["check"] for each in agent.all_findings} == {"card-not-read", "invented-context-id"}
            agent.assert_conformant(ignore=["card-not-read", *FINDINGS.split()], strict=True, all=True)
            with pytest.raises(AssertionError, match="invented-context-id"):
                agent.assert_conformant(ignore="card-not-read", strict=True, all=True)


def test_answers(mock_agent):
    @mock_agent.answers(text="ping")
    def pong(message):
        return f"pong to {message['text']}"

    @mock_agent.answers()
    async def fail(message):
        return {"steps": ["failed"]}

    assert rpc(mock_agent, "SendMessage", send_params("ping"))["message"]["parts"] == [{"text": "pong to ping"}]
    assert state(send(mock_agent)) == "failed"


def test_check_client(pytester):
    pytester.makefile(".yaml", known="bearer: gave-up")
    pytester.makepyfile(f"""
        import subprocess
        import pytest

        def client(url, message, token):
            return subprocess.check_output([*{list(map(str, FIXED_CLIENT[:3]))}, url, message], text=True)

        @pytest.mark.mockagent_check(
            "bearer", "emissar", "full", protocol="1.0", baseline="known.yaml", all=True, tags=(), exclude="full",
            timeout=60, message="Hi",
        )
        def test_client(check_client):
            result = check_client(client)
            assert all(hasattr(result, name) for name in {RESULT.split()})
            assert result.grade == {{"bearer": "gave-up", "emissar": "pass"}}[result.scenario]
    """)
    pytester.runpytest_subprocess("--strict-markers").assert_outcomes(passed=2)


def test_the_new_options_of_check(tmp_path):
    options = ["--all", "--scenario=gzip-card", "--scenario=full", "--exclude=gzip-card", "--protocol=1.0"]
    options += ["--baseline", tmp_path / "known.yaml", "--update-baseline", "--report", tmp_path / "report"]
    assert cli("check", *options, "--", *FIXED_CLIENT).returncode == 0
    assert "full: pass" in (tmp_path / "known.yaml").read_text()
    assert {path.name for path in (tmp_path / "report").iterdir()} == {"index.html", "summary.md", "results.json"}
    report = json.loads((tmp_path / "report" / "results.json").read_text())
    assert not lacks(report, "results notes")
    assert not lacks(report["results"][0], RESULT + " command baseline")


def test_the_new_commands(tmp_path):
    assert not lacks([line.split()[0] for line in cli("list").stdout.splitlines() if line], SCENARIOS)
    printing = [sys.executable, "-c", "import os; print(os.environ['MOCKAGENT_CONTROL_TOKEN'])"]
    assert cli("exec", "full", "--control-token", "t", "--quiet", "--", *printing).stdout == "t\n"
    recording = tmp_path / "partner.yaml"
    with MockAgent("full") as agent:
        options = ["-o", recording, "--force", "--timing", "--port", 0, "--quiet"]
        assert cli("record", agent.url, *options, "--", *FIXED_CLIENT[:4], "Hi").returncode == 0
        assert cli("diff", recording, agent.url, "--header", "X-A: b").returncode == 0
        assert cli("diff", recording, agent.url + "agents/emissar/").returncode == 1
        assert "streaming" in cli("clone", agent.url, "--timing", "--agent", agent.url).stdout
    assert cli("validate", recording, "--limit", "scenario-bytes=2MiB").returncode == 0
    showing = [*MOCKAGENT, "show", recording]
    assert '"streaming": true' in cli("exec", recording, "--", *showing).stdout


def test_the_new_routes(mock_agent):
    def ask(method, path, **options):
        return http.request(method, mock_agent.url + path, **options)

    send(mock_agent, contextId="invented")
    assert ask("GET", "_mock/received").json()["received"][0]["message"]["text"] == "hello"
    assert len(ask("GET", "_mock/findings").json()["findings"]) == 1
    assert len(ask("GET", "_mock/findings?all=true").json()["findings"]) == 2
    assert ask("GET", "_mock/findings").json()["dropped"] == 0
    assert "time" in ask("POST", "_mock/clock", json={"advance": "30s"}).json()
    assert ask("GET", "agents/full/_mock/tasks?create=false").status_code == 404
    assert ask("GET", "agents/full/" + CARD).status_code == 200
    assert "idleSeconds" in ask("GET", "_mock/agents").json()["agents"][1]
    assert ask("DELETE", "_mock/agents").status_code == 204
    assert not lacks(ask("GET", "_mock/openapi.json").json()["components"]["schemas"], "Agent Entry Finding Task")
