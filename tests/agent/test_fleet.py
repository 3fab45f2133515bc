"""The agents of one server."""

import gc
import weakref
from contextlib import closing

from mockagent.server.options import Options
from mockagent.server.server import Server
from tests.helpers import CARD, http, isolated, send


def test_a_deleted_agent_frees_its_tasks_and_journal_at_once():
    with closing(Server("full", Options())) as server:
        url = isolated(server, {"faults": [{"delay": "0"}]})
        agent = list(server.context.fleet)[1]
        gc.disable()
        try:
            send(url)
            tasks = weakref.ref(agent._state.tasks)
            http.delete(server.url + "_mock/agents/" + agent.id)
            assert tasks() is None
        finally:
            gc.enable()
        assert agent.journal.entries() == []


def test_a_full_server_names_the_remedies_and_one_call_clears_it(start):
    url = start(options={"limits": {"agents": 2}}).url
    *_, refused = (http.get(f"{url}agents/full~{number}/{CARD}") for number in range(3))
    assert refused.status_code == 429
    assert "DELETE _mock/agents all" in refused.text
    assert [each["idleSeconds"] >= 0 for each in http.get(url + "_mock/agents").json()["agents"]] == [True] * 3
    assert http.delete(url + "_mock/agents").status_code == 204
    assert [each["id"] for each in http.get(url + "_mock/agents").json()["agents"]] == ["default"]
