"""The control API and its guards."""

import json

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from mockagent import create_app
from tests.helpers import (
    CARD,
    http,
    poll,
    send,
    state,
    states,
    stream,
)

ORIGIN = {"Origin": "http://localhost:3000"}

HELD = [{"steps": ["working", "hold", "artifact"]}]


def control(agent, method, path, **options):
    return http.request(method, f"{agent.url}_mock/{path}", **options)


def events_url(agent, query=""):
    return agent.url.replace("http", "ws", 1) + "_mock/events" + query


@pytest.mark.parametrize(
    "body", ["full", "full\r\n", '"full"', '{"name": "full"}', "name: full", "extends: full", '{"extends": "full"}']
)
def test_a_scenario_is_switched_by_name_or_document(start, body):
    agent = start("emissar")
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert control(agent, "PUT", "scenario", content=body, headers=form).status_code == 200
    assert http.get(agent.url + CARD).json()["capabilities"]["streaming"] is True


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("ful", 404, 'Did you mean "full"?'),
        ("", 400, "empty"),
        (
            "card:\n  capabilities:\n    streamng: true",
            400,
            'request body:3: card.capabilities: unknown key "streamng"',
        ),
        ("extends: ../scenarios/full.yaml", 400, "can read no file"),
        ("scenarios/full.yaml", 404, "can read no file"),
        ("a: !!python/object/apply:os.getcwd []", 400, "not supported"),
        ("[1]", 400, "expected a mapping"),
    ],
)
def test_a_bad_scenario_changes_nothing(start, body, status, words):
    agent = start("emissar")
    for method, path in (("PUT", "scenario"), ("POST", "agents")):
        reply = control(agent, method, path, content=body)
        assert reply.status_code == status, reply.text
        assert words in reply.json()["error"]["message"], reply.text
    assert control(agent, "GET", "scenario").json()["name"] == "emissar"
    assert len(control(agent, "GET", "agents").json()["agents"]) == 1


def test_files_are_read_again_at_each_switch(start, tmp_path):
    agent = start(options={"scenarios": tmp_path})
    for name in ("one", "two"):
        (tmp_path / "mine.yaml").write_text(f"card: {{name: {name}}}")
        control(agent, "PUT", "scenario", content="mine")
        assert agent.card["name"] == name


def test_a_switch_keeps_tasks_streams_and_the_journal(start):
    agent = start(rules=HELD)
    with stream(agent) as events:
        task = next(events)["task"]
        agent.use("task-fails")
        assert control(agent, "POST", f"tasks/{task['id']}/advance").status_code == 200
        assert states(events) == ["working", "artifact", "completed"]
    assert len(agent.calls()[0]["events"]) == 4
    assert control(agent, "POST", f"tasks/{task['id']}/advance").status_code == 409
    assert control(agent, "POST", "tasks/nope/advance").status_code == 404


def test_a_reset_ends_streams_and_forgets_everything(start):
    agent = start(name="first", rules=HELD)
    with stream(agent) as events:
        assert states([next(events), next(events)]) == ["submitted", "working"]
        agent.use("emissar")
        assert control(agent, "POST", "reset").json()["name"] == "first"
        assert "reset" in next(events)["error"]["message"]
    assert control(agent, "GET", "tasks").json() == {"tasks": []}
    assert control(agent, "GET", "journal").json() == {"entries": [], "dropped": 0}


def test_the_journal_has_each_request_before_its_reply(start):
    agent = start()
    http.get(agent.url + CARD)
    task = send(agent, headers={"Authorization": "Bearer s3cret"})
    card, sent = control(agent, "GET", "journal").json()["entries"]
    assert card["seq"] == 1
    assert card["operation"] == "GetAgentCard"
    assert card["response"] == agent.card
    assert sent["binding"] == "JSONRPC"
    assert sent["version"] == "1.0"
    assert sent["status"] == 200
    assert sent["taskId"] == task["id"]
    assert sent["headers"]["authorization"] == "Bearer s3cret"
    assert sent["response"] == {"task": task}
    assert sent["request"]["message"]["parts"] == [{"text": "hello"}]
    for query in ("operation=SendMessage", "since=1", "since=1&count=2&timeout=0.01"):
        assert control(agent, "GET", f"journal?{query}").json()["entries"] == [sent]
    assert "s3cret" not in control(agent, "GET", "journal?masked=true").text


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "journal?since=x", 400),
        ("GET", "journal?operation=SendMesage", 400),
        ("GET", "journal?operations=SendMessage", 400),
        ("GET", "nothing", 404),
        ("POST", "scenario", 405),
        ("GET", "events", 400),
        ("DELETE", "agents/nobody", 404),
    ],
)
def test_control_errors_have_one_shape(start, method, path, status):
    agent = start()
    reply = control(agent, method, path)
    assert reply.status_code == status
    assert list(reply.json()["error"]) == ["message"]
    assert agent.calls() == []


def test_a_url_alone_picks_an_isolated_agent(start):
    agent = start()
    one, two = (f"{agent.url}agents/emissar~{name}/" for name in ("one", "two"))
    task = send(one.rstrip("/"), now=True)
    assert state(poll(one, task)) == "working"
    assert [len(http.get(url + "_mock/tasks").json()["tasks"]) for url in (one, two, agent.url)] == [1, 0, 0]
    assert send(two)["id"] != task["id"]
    assert http.get(f"{agent.url}agents/emisar/{CARD}").status_code == 404


def test_agents_are_created_and_deleted(start):
    agent = start()
    reply = control(agent, "POST", "agents", json={"card": {"name": "Mine"}})
    made = reply.json()
    assert reply.status_code == 201
    assert http.get(made["url"] + CARD).json()["name"] == "Mine"
    assert control(agent, "DELETE", f"agents/{made['id']}").status_code == 204
    assert http.get(made["url"] + CARD).status_code == 404


def test_events_arrive_as_they_happen(start):
    agent = start()
    with connect(events_url(agent)) as socket:
        task = send(agent)
        poll(agent, task)
        assert [json.loads(socket.recv(20))["operation"] for _ in range(2)] == ["SendMessage", "GetTask"]
        agent.stop()
        assert list(socket) == []
        assert socket.close_code == 1001


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://site.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost.context.test"}, 403),
        ({"Host": "site.test"}, 403),
        ({"Origin": "http://localhost:3000"}, 200),
    ],
)
def test_foreign_pages_cannot_control_the_mock(start, headers, status):
    agent = start("emissar")
    assert control(agent, "PUT", "scenario", content="full", headers=headers).status_code == status
    assert agent.scenario["name"] == ("full" if status == 200 else "emissar")


def test_a_foreign_page_cannot_follow_events(start):
    with pytest.raises(InvalidStatus, match="403"):
        connect(events_url(start()), origin="https://site.test")


def test_the_control_token(start):
    agent = start(options={"control_token": "sesame"})
    for path in ("_mock/journal", "_mock/agents", "agents/full/_mock/scenario"):
        assert http.get(agent.url + path, headers={"Authorization": "Bearer wröng".encode()}).status_code == 401
        assert http.get(agent.url + path, headers={"Authorization": "Bearer sesame"}).status_code == 200
    assert [http.get(agent.url + path).status_code for path in ("_mock/health", CARD)] == [200, 200]
    with pytest.raises(InvalidStatus, match="401"):
        connect(events_url(agent))
    with connect(events_url(agent, "?token=sesame")) as socket:
        assert socket.response.status_code == 101


def test_openapi_lists_exactly_the_routes_that_exist(start):
    paths = control(start(), "GET", "openapi.json").json()["paths"]
    documented = {(verb.upper(), path) for path, verbs in paths.items() for verb in verbs if verb != "parameters"}
    rules = [
        rule for rule in create_app().url_map.iter_rules() if "." in rule.endpoint and "dashboard" not in rule.endpoint
    ]
    braces = str.maketrans("<>", "{}")
    assert documented == {
        (verb, rule.rule.replace("path:", "").translate(braces))
        for rule in rules
        for verb in rule.methods - {"HEAD", "OPTIONS"}
    }


@pytest.mark.parametrize("path", [CARD, "agents/nobody/" + CARD, "nothing", "_mock/health"])
def test_an_echoed_origin_comes_with_vary(start, path):
    headers = http.get(start().url + path, headers=ORIGIN).headers
    assert headers["Access-Control-Allow-Origin"] == ORIGIN["Origin"]
    assert headers["Vary"] == "Origin"


@pytest.mark.parametrize(
    ("path", "end"), [("_mock", ""), ("agents/full/_mock", "#full"), ("agents/full/_mock/", "#full")]
)
def test_the_way_to_the_dashboard_follows_the_public_url(start, path, end):
    agent = start(options={"public_url": "https://mock.example/a2a/"})
    assert http.get(agent.url + path).headers["Location"] == "https://mock.example/a2a/_mock/" + end


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9999", 200),
        ("10.1.2.3:9999", 200),
        ("[fd00::1]:9999", 200),
        ("mockagent:9999", 200),
        ("shop-mockagent-1.shop_default", 200),
        ("mockagent.default", 200),
        ("mockagent.ci.svc:9999", 200),
        ("mockagent.ci.svc.cluster.local.", 200),
        ("host.docker.internal:9999", 200),
        ("mock.ours.example", 200),
        ("rebind.example.com:9999", 403),
        ("127.0.0.1.example.net.", 403),
        ("EVIL.DEV", 403),
        ("evil.example", 403),
    ],
)
def test_with_the_images_settings_only_a_public_name_is_refused(host, status):
    client = create_app(host="0.0.0.0", public_url="http://mock.ours.example").test_client()
    for path in ("/_mock/journal", "/_mock/", "/agents/full/_mock/journal"):
        with client.get(path, headers={"Host": host, "Origin": f"http://{host}"}) as reply:
            assert reply.status_code == status
