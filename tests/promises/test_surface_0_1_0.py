"""A program that uses the whole documented surface of 0.1.0: Python, pytest, the command line and HTTP."""

import json
import ssl
import subprocess
import sys
from xml.etree import ElementTree

import flask
import httpx
import pytest
from websockets.sync.client import connect

import mockagent
from mockagent import MockAgent, MockAgentError, ScenarioError, WebhookReceiver, create_app
from tests.helpers import CARD, ROOT, cli, http, post, send, serving, state

SCENARIOS = """
    answer-in-status api-key auth-required bearer botnet card-changes card-needs-auth chunked-artifact
    claims-v03-speaks-v1 claims-v1-speaks-v03 direct-reply dual-version emissar extended-card-missing extended-card
    finishes-while-away full grpc input-required legacy-card-path legacy-v03 login-page no-flags oauth2
    optional-extension overclaims-push overclaims-streaming pdf-only preferred-interface-down push-only rate-limited
    required-extension rest-only returns-early rpc-on-subpath signed-card slow-start sse-comments sse-cr sse-crlf
    sse-huge-event sse-multiline stream-ends-early stream-reset stream-stalls streaming-only tampered-card task-fails
    task-rejected tck tenant unavailable-then-ok underclaims-streaming webhook-duplicates webhook-lost websocket
"""
FINDINGS = """
    undeclared-capability missing-version missing-extension unsupported-media-type missing-tenant
    message-to-finished-task invalid-request webhook-not-acknowledged card-not-read stale-card card-not-revalidated
    missing-credentials task-abandoned follow-up-without-task-id retry-after-ignored refusal-retried
"""
LIMITS = """
    body-bytes head-bytes scenario-bytes tasks task-bytes push-configs journal-entries journal-bytes agents
    agent-idle-seconds connections socket-seconds webhook-seconds
"""
ENTRY = "seq time operation binding version method path headers request status response events error taskId rule"
ENTRY += " faults note open"
HELD = {"extends": "push-only", "rules": [{"steps": ["hold"]}]}


def lacks(holder, names):
    return set(names.split()) - set(holder)


def test_the_public_names():
    assert not lacks(mockagent.__all__, "MockAgent MockAgentError ScenarioError WebhookReceiver create_app")
    assert issubclass(ScenarioError, ValueError)
    assert issubclass(MockAgentError, RuntimeError)


@pytest.mark.parametrize("is_connected", [False, True])
def test_every_member_of_mock_agent(is_connected, tmp_path):
    with MockAgent(scenario="emissar", control_token="t") as server, WebhookReceiver("127.0.0.1", 204) as receiver:
        connected = MockAgent.connect(server.url, HELD, control_token="t", scenarios=tmp_path, ssl_context=None)
        agent = (connected if is_connected else MockAgent(HELD)).start()
        task = send(agent, now=True, configuration={"taskPushNotificationConfig": {"url": receiver.url}})
        assert agent.card["capabilities"]["pushNotifications"] is True
        assert agent.advance(task_id=task["id"])["id"] == task["id"]
        assert not lacks(receiver.wait_for(count=2, timeout=20)[1], "path headers body")
        assert len(receiver.deliveries) == 2
        assert agent.wait_for(operation="Webhook", count=2, timeout=20)[0]["status"] == receiver.status == 204
        assert state(agent.tasks[0]) == "completed"
        assert not lacks(agent.calls(operation="SendMessage")[0], ENTRY)
        assert [finding["check"] for finding in agent.findings] == ["card-not-read"]
        assert not lacks(agent.findings[0], "check level section message fix seq")
        agent.assert_conformant()
        agent.assert_conformant(ignore=FINDINGS.split(), strict=True)
        assert "SendMessage" in agent.report()
        agent.use(scenario="oauth2")
        assert agent.scenario["name"] == "oauth2"
        agent.expire_tokens()
        agent.reset()
        assert agent.calls() == agent.errors == []
        with pytest.raises(TimeoutError):
            agent.wait_for(timeout=0)
        agent.stop()


def test_every_option_of_mock_agent(tmp_path):
    lines = []
    options = {"host": "127.0.0.1", "port": 0, "scenarios": tmp_path, "public_url": "https://localhost:1/", "seed": 3}
    options |= {"control_token": "t", "webhook_hosts": "loopback", "grpc_port": 0, "tls": True, "log": lines.append}
    limits = dict.fromkeys(LIMITS.split(), 100_000) | {"json-depth": 50}
    with MockAgent("emissar", **options, limits=limits) as agent:
        assert isinstance(agent.ssl_context(client="ann"), ssl.SSLContext)
        with httpx.Client(verify=agent.ssl_context(), trust_env=False) as client:
            assert client.get(agent.url + CARD).json()["supportedInterfaces"][0]["url"] == "https://localhost:1/"
    assert "GetAgentCard" in lines[0]


def test_create_app():
    app = create_app("full", seed=1)
    assert isinstance(app, flask.Flask)
    assert app.test_client().get(CARD).json["name"] == "full"


def test_the_fixtures_markers_and_options_of_pytest(pytester, tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: full")
    pytester.makepyfile("""
        import pytest

        @pytest.mark.mockagent("emissar", "mine")
        def test_marked(mock_agent, mock_agent_factory, webhook_receiver):
            assert mock_agent.scenario["name"] in ("emissar", "mine")
            assert len({mock_agent.url, mock_agent_factory("full").url, webhook_receiver.url}) == 3

        @pytest.mark.mockagent_matrix
        def test_matrix(mock_agent):
            assert len(mock_agent.card["capabilities"]) == 3

        @pytest.mark.mockagent("emissar", seed=2)
        def test_options(mock_agent):
            assert mock_agent.card
    """)
    own = ["--strict-markers", f"--mockagent-scenarios={tmp_path}", "--mockagent-receiver-host=127.0.0.1"]
    pytester.runpytest_subprocess(*own).assert_outcomes(passed=11)
    with MockAgent(control_token="t") as server:
        remote = [f"--mockagent-url={server.url}", "--mockagent-control-token=t"]
        pytester.runpytest_subprocess(*own, *remote).assert_outcomes(passed=10, skipped=1)


def test_the_commands(tmp_path):
    own = ["--scenarios", tmp_path]
    assert not lacks([line.split()[0] for line in cli("list", *own).stdout.splitlines()], SCENARIOS)
    assert cli("list", "--tag", "discovery").stdout.startswith("botnet")
    assert "127.0.0.1:7" in cli("show", "grpc", "--grpc-port", 7, *own).stdout
    assert "rules" in json.loads(cli("schema").stdout)["properties"]
    with MockAgent("card-needs-auth") as agent:
        (tmp_path / "clone.yaml").write_text(cli("clone", agent.url, "--header", "Authorization: Bearer a").stdout)
    assert cli("validate", tmp_path / "clone.yaml", *own).stdout.endswith("clone.yaml: ok\n")
    assert cli("validate", tmp_path / "absent.yaml").returncode == 2


def test_check(tmp_path):
    client = [sys.executable, ROOT / "tests" / "example_client.py", "{url}", "{message}", "{token}"]
    options = ["--scenario", "bearer", "--tag", "discovery", "--scenarios", tmp_path, "--timeout", 60, "--jobs", 2]
    options += ["--message", "Hi there", "--json", tmp_path / "r.json", "--junit", tmp_path / "r.xml"]
    assert cli("check", *options, "--", *client).returncode == 0
    rows = json.loads((tmp_path / "r.json").read_text())["results"]
    assert {row["scenario"]: row["grade"] for row in rows} == {"bearer": "pass", "botnet": "pass"}
    assert not lacks(rows[0], "scenario grade reason findings seconds command")
    assert len(ElementTree.parse(tmp_path / "r.xml").findall("testsuite/testcase")) == 2
    by_variables = ["sh", "-c", '"$0" "$1" "$A2A_URL" "$A2A_MESSAGE" "$A2A_TOKEN"', *client[:2]]
    assert cli("check", "--scenario", "bearer", "--", *by_variables).returncode == 0
    assert cli("check", "--scenario", "emissar", "--", "false").returncode == 1


def test_every_option_of_serve(tmp_path):
    options = ["--host", "127.0.0.1", "--scenarios", tmp_path, "--public-url", "https://localhost:1", "--seed", 1]
    options += ["--webhook-hosts", "loopback", "--grpc-port", 0, "--tls", "--limit", "tasks=5", "--quiet"]
    variables = {"MOCKAGENT_SCENARIO": "full", "MOCKAGENT_CONTROL_TOKEN": "t"}
    with serving(*options, env=variables, stderr=subprocess.PIPE) as server:
        assert http.get(server.url + CARD).json()["name"] == "full"
        assert "BEGIN CERTIFICATE" in http.get(server.url + "_mock/ca.pem").text
        assert http.get(server.url + "_mock/client.pem?name=ann").status_code == 401
        assert "PRIVATE KEY" in http.get(server.url + "_mock/client.pem", headers={"Authorization": "Bearer t"}).text
        server.terminate()
        assert server.communicate() == ("", "")
        assert server.returncode == 0


def test_the_routes_of_the_server(mock_agent):
    def get(path):
        return http.get(mock_agent.url + path).raise_for_status()

    assert "<title>" in get("_mock/").text
    assert get("_mock/health").json()["status"] == "ok"
    assert get("_mock/openapi.json").json()["openapi"].startswith("3.1")
    assert not lacks(get("_mock/scenarios").json()["scenarios"][0], "name description tags expect")
    filters = "streaming=true&pushNotifications=true&extendedAgentCard=true&inputMode=text/plain&outputMode=text/plain"
    found = get(f"registry?{filters}&skill=echo&tag=test&binding=JSONRPC&version=1.0").json()["agents"]
    assert not lacks(next(each for each in found if each["id"] == "full"), "id url card")
    assert get("registry?extension=urn:none").json() == {"agents": []}
    assert get("agents/task-fails~mine/" + CARD).json()["name"] == "task-fails"
    made = http.post(mock_agent.url + "_mock/agents", json={"name": "full"})
    assert made.status_code == 201
    assert not lacks(get("_mock/agents").json()["agents"][-1], "id url scenario description claimed actual")
    assert http.delete(f"{mock_agent.url}_mock/agents/{made.json()['id']}").status_code == 204
    assert get("llms.txt").text.startswith("# emissar")


@pytest.mark.parametrize("prefix", ["", "agents/emissar/"])
def test_the_routes_of_an_agent(mock_agent, prefix):
    url = mock_agent.url + prefix

    def ask(method, path, **options):
        return http.request(method, f"{url}_mock/{path}", **options).raise_for_status().json()

    assert ask("PUT", "scenario", content="full")["name"] == ask("GET", "card")["name"] == "full"
    assert ask("PUT", "scenario", json=HELD) == ask("GET", "scenario")
    with connect(f"ws{url[4:]}_mock/events?updates=true&masked=true&token=t") as events:
        task = send(url, now=True)
        assert not lacks(json.loads(events.recv(20)), ENTRY + " summary")
    assert ask("GET", "tasks?unfinished=true")["tasks"] == [task]
    assert ask("POST", f"tasks/{task['id']}/advance")["id"] == task["id"]
    post(url, "GetTask", {"id": "none"})
    journal = ask("GET", "journal?operation=GetTask&since=1&count=1&timeout=5&masked=true")
    assert journal["dropped"] == 0
    assert not lacks(journal["entries"][0]["error"], "code name message")
    assert ask("GET", "findings")["findings"][0]["check"] == "card-not-read"
    assert ask("GET", "errors")["errors"] == []
    assert ask("POST", "tokens/expire")["expired"] == 0
    assert ask("POST", "reset")["name"] == "emissar"
    assert "message" in http.put(url + "_mock/scenario", content="no-such").json()["error"]
