"""Templates, and the bounds of their sandbox."""

import pytest

from mockagent import MockAgent, MockAgentError, ScenarioError
from tests.helpers import post, rpc, send, send_params, state


def reply_to(start, reply, **sent):
    return rpc(start(rules=[{"reply": reply}]), "SendMessage", send_params(**sent))["message"]["parts"][0]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ input.text | upper }}!", "A B!"),
        ("{{ input.text.split() | join('-') }} {{ input.data.items[1] + 1 }}", "a-b 3"),
        ("[{{ input.data.missing.deeper }}] {{ input.data.nope | default('none') }}", "[] none"),
        ("{{ input.data }}", '{"items":[1,2]}'),
        ("{{ base.host }} {{ 'ab' * 2 }} {{ 7 % 4 }}\n", "127.0.0.1 abab 3\n"),
        ("{{ '{{' }} {# kept #}", "{{ {# kept #}"),
        ("{{ fake.random_int(5000000, 5000000) }} {{ fake.date_object().year > 1900 }}", "5000000 true"),
    ],
)
def test_expressions(start, template, expected):
    assert reply_to(start, template, parts=[{"text": "a b"}, {"data": {"items": [1, 2]}}]) == {"text": expected}


def test_a_lone_expression_in_data_keeps_its_type(start):
    part = reply_to(start, {"data": {"n": "{{ 1 + 1 }}", "s": "n={{ 2 }}", "in": "{{ input.text }}"}}, text="7")
    assert part == {"data": {"n": 2, "s": "n=2", "in": "7"}}


def test_a_clients_text_is_never_evaluated(start):
    assert reply_to(start, "{{ input.text }}", text="{{ 7 * 7 }}") == {"text": "{{ 7 * 7 }}"}


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("{% for a in 'ab' %}x{% endfor %}", "statements"),
        ("{{ inptu.text }}", 'Did you mean "input"?'),
        ("{{ input.txt }}", 'Did you mean "text"?'),
        ("{{ fake.nmae() }}", 'Did you mean "name"?'),
        ("{{ fake.seed_instance(1) }}", "not offered"),
        ("{{ fake.binary() }}", "not offered"),
        ("{{ ''.__class__ }}", "cannot read"),
        ("{{ 'a'.center(9) }}", "not offered"),
        ("{{ 'a' | attr('center') }}", "not offered"),
        ("{{ range(9) }}", "unknown template variable"),
        ("{{ input.text", "bad template"),
    ],
)
def test_refused_at_load(template, words):
    with pytest.raises(ScenarioError) as caught:
        MockAgent({"rules": [{"reply": template}]}).start()
    assert words in str(caught.value)


@pytest.mark.parametrize(
    "template",
    [
        "{{ 'a' * 10**10 }}",
        "{{ 9 ** (9 ** 9) }}",
        "{{ '%999999999s' % 'a' }}",
        "{{ ('a' * 9999) | replace('a', 'a' * 9999) }}",
        "{{ ('a' * 9999) | join('a' * 9999) }}",
        "{{ 'a' * 999999 }}{{ 'a' * 999999 }}",
        "{{ fake.text(10**9) }}",
        "{{ 'a'['center'](10**10) }}",
        "{{ fake['_seed'] ~ 1 // 0 }}",
        "{{ fake.name }}",
    ],
)
def test_a_template_that_fails_is_an_error_inside_the_mock(template):
    agent = MockAgent({"rules": [{"when": {"text": "task"}, "steps": [{"artifact": template}]}, {"reply": template}]})
    with pytest.raises(MockAgentError), agent:
        outcomes = [post(agent, "SendMessage", send_params()).json()["error"]["code"], state(send(agent, "task"))]
    assert outcomes == [-32603, "failed"]
    assert len(agent.errors) == 2


def test_a_files_bytes_may_come_from_a_template(start):
    assert reply_to(start, {"raw": "{{ 'AP8Q' * 2 }}_w"}) == {"raw": "AP8QAP8Q/w=="}
