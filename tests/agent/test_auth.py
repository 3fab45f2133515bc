"""API keys, bearer tokens and basic credentials, enforced from the card."""

import base64

import pytest

from tests.helpers import V1, envelope, http, post, refusal, rpc, send, send_params

BEARER = {"httpAuthSecurityScheme": {"scheme": "bearer"}}


def key(location, name):
    return {"apiKeySecurityScheme": {"location": location, "name": name}}


def secured(start, schemes, requirements, **keys):
    return start(card={"securitySchemes": schemes, "securityRequirements": requirements}, **keys)


@pytest.mark.parametrize(
    ("scheme", "carry", "challenge"),
    [
        (BEARER, lambda value: {"headers": {"Authorization": f"bearer {value}"}}, "Bearer"),
        (
            {"type": "http", "scheme": "Basic"},
            lambda value: {"headers": {"Authorization": "Basic " + base64.b64encode(value.encode()).decode()}},
            "Basic",
        ),
        (key("header", "X-Pass"), lambda value: {"headers": {"x-pass": value}}, "ApiKey"),
        (key("query", "pass"), lambda value: {"params": {"pass": value}}, "ApiKey"),
        (key("cookie", "pass"), lambda value: {"headers": {"Cookie": f"a=b; pass={value}"}}, "ApiKey"),
    ],
)
def test_a_scheme_admits_only_its_listed_credentials(start, scheme, carry, challenge):
    agent = secured(start, {"s": scheme}, [{"schemes": {"s": {"list": []}}}], credentials={"s": "ann:right"})

    def attempt(headers=None, params=None):
        return http.post(agent.url, json=envelope("ListTasks"), headers=V1 | (headers or {}), params=params)

    for refused in (attempt(), attempt(**carry("ann:wrong"))):
        assert refused.status_code == 401
        assert refused.headers["WWW-Authenticate"].split()[0] == challenge
    assert "result" in attempt(**carry("ann:right")).json()
    assert "ann:" not in agent.report()


def test_any_one_requirement_with_all_its_schemes_gets_in(start):
    schemes = {"a": key("header", "A"), "b": key("header", "B"), "c": BEARER}
    agent = secured(start, schemes, [{"a": [], "b": []}, {"c": []}])
    tries = [{"A": "1"}, {"A": "1", "B": "2"}, {"Authorization": "Bearer x"}, {"Authorization": "Basic eDp5"}]
    assert [post(agent, "ListTasks", headers=each).status_code for each in tries] == [401, 200, 200, 401]


def test_an_empty_requirement_makes_credentials_optional(start):
    agent = secured(start, {"b": BEARER}, [{"b": []}, {}], credentials={"b": ["good"]})
    tries = [{}, {"Authorization": "Bearer good"}, {"Authorization": "Bearer bad"}]
    assert [post(agent, "ListTasks", headers=each).status_code for each in tries] == [200, 200, 401]


def test_tasks_belong_to_the_credential_that_made_them(start):
    agent = secured(start, {"b": BEARER}, [{"b": []}])
    ann, bob = ({"Authorization": f"Bearer {name}"} for name in ("ann", "bob"))
    task = send(agent, headers=ann, now=True)
    for method in ("GetTask", "CancelTask", "SubscribeToTask"):
        assert refusal(agent, method, {"id": task["id"]}, bob)["code"] == -32001
    assert refusal(agent, "SendMessage", send_params(taskId=task["id"]), bob)["code"] == -32001
    assert [rpc(agent, "ListTasks", headers=who)["totalSize"] for who in (ann, bob)] == [1, 0]


def test_a_skill_can_need_credentials_of_its_own(start):
    card = {"securitySchemes": {"b": BEARER}, "skills": [{"id": "pay", "securityRequirements": [{"b": []}]}]}
    agent = start(card=card, rules=[{"when": {"text": "pay"}, "skill": "pay"}])
    assert [post(agent, "SendMessage", send_params(text)).status_code for text in ("hi", "pay")] == [200, 401]


def test_a_task_under_a_skill_keeps_its_owner_and_its_modes(start):
    skill = {"id": "pay", "inputModes": ["text/plain"], "securityRequirements": [{"b": []}]}
    agent = start(
        card={"securitySchemes": {"b": BEARER}, "skills": [skill]},
        rules=[{"skill": "pay", "steps": ["input-required", "artifact"]}],
    )
    ann, bob = ({"Authorization": f"Bearer {name}"} for name in ("ann", "bob"))
    task = send(agent, headers=ann)
    follow_up = send_params(taskId=task["id"], parts=[{"data": {}}])
    assert [refusal(agent, "SendMessage", follow_up, who)["code"] for who in (bob, {}, ann)] == [-32001, -32001, -32005]


@pytest.mark.parametrize(
    "body",
    [
        '{"authorization": "Bearer s3cret",}',
        "client_id=a&client_secret=s3cret",
        '{"method": "x", "serviceParams": {"X-Pass": "s3cret"}, "params": {"credential": "s3cret"}}',
        '{"params": {"url": "http://ann:p@s3cret@localhost/?k=s3cret", "access_token": ["s3cret"]}}',
    ],
)
def test_reports_mask_credentials_wherever_they_are(start, body):
    agent = secured(start, {"k": key("header", "X-Pass")}, [])
    http.post(agent.url, content=body)
    assert "s3cret" in str(agent.calls())
    assert "s3cret" not in agent.report()
