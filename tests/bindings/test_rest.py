"""The HTTP+JSON binding, byte for byte."""

import pytest

from tests.helpers import V1, http, refusal, send, send_params, state


def rest(agent, method, path, headers=None, **options):
    return http.request(method, f"{agent.url}rest/{path}", headers=V1 | (headers or {}), **options)


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "reason"),
    [
        ("GET", "tasks/nope", None, 404, "TASK_NOT_FOUND"),
        ("GET", "tasks?pageSize=x", None, 400, "INVALID_PARAMS"),
        ("POST", "message:send", b"{", 400, "JSON_PARSE"),
        ("POST", "message:send", b"[]", 400, "INVALID_PARAMS"),
        ("POST", "message:send", b"", 400, "INVALID_PARAMS"),
        ("GET", "message:send", None, 405, "METHOD_NOT_FOUND"),
        ("GET", "nothing", None, 404, "METHOD_NOT_FOUND"),
        ("GET", "v1/tasks/nope", None, 404, "METHOD_NOT_FOUND"),
        ("GET", "extendedAgentCard", None, 401, "UNAUTHENTICATED"),
    ],
)
def test_errors_are_google_rpc_statuses(start, method, path, body, status, reason):
    reply = rest(start(), method, path, content=body)
    error = reply.json()["error"]
    assert reply.status_code == status
    assert error["code"] == status
    assert error["details"][0]["reason"] == reason


@pytest.mark.parametrize("verb", ["GET", "POST"])
def test_subscribe_takes_both_verbs(start, verb):
    agent = start()
    reply = rest(agent, verb, f"tasks/{send(agent, now=True)['id']}:subscribe", {"Content-Type": "application/json"})
    assert reply.headers["Content-Type"] == "text/event-stream"
    assert reply.text.count("data: ") == 4


@pytest.mark.parametrize(
    ("accept", "subtype"),
    [("*/*", "a2a+json"), ("application/a2a+json, application/json", "a2a+json"), ("application/json", "json")],
)
def test_the_content_type_follows_accept(start, accept, subtype):
    assert rest(start(), "GET", "tasks", {"Accept": accept}).headers["Content-Type"] == f"application/{subtype}"


def test_query_parameters_are_typed(start):
    agent = start()
    send(agent)
    (task,) = rest(agent, "GET", "tasks?history_length=0&includeArtifacts=true&status=TASK_STATE_COMPLETED").json()[
        "tasks"
    ]
    assert "history" not in task
    assert "artifacts" in task


def test_the_id_in_the_path_overrides_one_in_the_body(start):
    agent = start()
    in_path = send(agent, now=True)
    in_body = send(agent, now=True)
    canceled = rest(agent, "POST", f"tasks/{in_path['id']}:cancel", json={"id": in_body["id"]}).json()
    assert canceled["id"] == in_path["id"]


def test_a_tenant_is_required_where_the_card_names_one(start):
    agent = start("tenant")
    statuses = [
        rest(agent, "POST", f"{prefix}message:send", json=send_params()).status_code for prefix in ("acme/", "x/", "")
    ]
    assert statuses == [200, 400, 400]
    assert '"acme"' in refusal(agent, "SendMessage", send_params())["message"]


def test_interfaces_move_die_and_are_only_advertised(start):
    interfaces = [{"binding": "JSONRPC", "url": "http://{{ base.host }}:1/"}, {"binding": "rest", "path": "/"}]
    agent = start(interfaces=interfaces)
    assert [each["url"] for each in agent.card["supportedInterfaces"]] == ["http://127.0.0.1:1/", agent.url]
    assert state(http.post(agent.url + "message:send", json=send_params(), headers=V1).json()) == "completed"
    assert rest(agent, "POST", "v2/message:send").status_code == 404
    for name in ("preferred-interface-down", "rpc-on-subpath"):
        agent.use(name)
        assert http.post(agent.url, json={}).status_code == 404


@pytest.mark.parametrize(("path", "status"), [("rest/rest/", 404), ("rest//", 404), ("rest/acme/", 200)])
def test_a_badly_joined_url_is_no_tenant(start, path, status):
    assert http.post(f"{start().url}{path}message:send", json=send_params(), headers=V1).status_code == status


@pytest.mark.parametrize(
    ("accept", "given"),
    [("application/json; charset=utf-8", "json"), ("*/*, application/a2a+json;q=0", "json"), ("text/html", "a2a+json")],
)
def test_accept(start, accept, given):
    assert (
        http.get(start().url + "rest/tasks", headers=V1 | {"Accept": accept}).headers["Content-Type"]
        == "application/" + given
    )
