"""What a seed fixes."""

import pytest

from mockagent.scenario import fake
from tests.helpers import isolated, post, rpc, send, send_params


def test_a_seed_gives_every_agent_the_same_chance_and_text(start):
    keys = {"seed": 7, "rules": [{"reply": "{{ fake.name() }} {{ fake.color() }}"}]}
    keys["faults"] = [{"when": {"operation": "ListTasks"}, "probability": 0.5, "http": 503}]
    local = start(**keys)

    def run(url):
        reply = rpc(url, "SendMessage", send_params())["message"]
        return reply["messageId"], (reply["parts"][0]["text"], *(post(url, "ListTasks").status_code for _ in range(12)))

    ids, runs = zip(*map(run, [local.url, isolated(local, keys), isolated(local, keys)]), strict=True)
    assert len(set(ids)) == 3
    assert len(set(runs)) == 1


@pytest.mark.filterwarnings("ignore")
def test_every_generator_that_does_not_read_the_time_follows_the_seed():
    def given(name):
        try:
            return fake.Fake("seed").generator(name, lambda: None)()
        except (TypeError, ImportError):  # it needs an argument, or another package
            return None

    by_the_time = ("time", "date", "iso8601", "uuid1", "uuid7", "profile", "am_pm", "passport")
    names = [name for name in fake.generators() if not any(word in name for word in by_the_time)]
    assert [name for name in names if given(name) != given(name)] == []


def test_agents_of_one_test_have_different_ids(mock_agent_factory):
    first, second = (send(mock_agent_factory("emissar")) for _ in range(2))
    assert first["id"] == "b7878a30-77df-4a25-a47b-594af69d1d78"
    assert not {first["id"], first["contextId"]} & {second["id"], second["contextId"]}
