"""Waiting in an async test, matching metadata, and counting connections."""

import asyncio

import httpx
import pytest

from mockagent import MockAgent
from tests.helpers import CARD, V1, envelope, http, send_params


@pytest.fixture(params=["local", "remote"])
def agent(request, start):
    server = start("full")
    if request.param == "local":
        yield server
    else:
        with MockAgent.connect(server.url, "full") as remote:
            yield remote


async def test_the_loop_runs_during_async_wait_for(agent, webhook_receiver):
    params = send_params() | {"configuration": {"taskPushNotificationConfig": {"url": webhook_receiver.url}}}
    async with httpx.AsyncClient(headers=V1) as client:
        sending = asyncio.create_task(client.post(agent.url, json=envelope("SendMessage", params)))
        with pytest.raises(TimeoutError, match="Await async_wait_for"):
            agent.wait_for("SendMessage", timeout=0)
        assert len(await agent.async_wait_for("SendMessage", timeout=30)) == 1
        assert await webhook_receiver.async_wait_for(timeout=30)
        await sending


def test_metadata_is_matched(agent):
    http.post(agent.url, headers=V1, json=envelope("SendMessage", send_params(metadata={"trace": "7", "depth": 2})))
    agent.assert_received(metadata={"trace": "7", "other": None})
    with pytest.raises(AssertionError, match=r'metadata: wanted {"depth":3}, found {"trace":"7","depth":2}'):
        agent.assert_received(metadata={"depth": 3})


def test_each_entry_names_its_connection_and_open_ones_are_counted(agent):
    with httpx.Client(headers=V1) as kept, httpx.Client(headers=V1) as other:
        for client in (kept, kept, other):
            client.post(agent.url, json=envelope("ListTasks"))
        first, second, third = (entry["connection"] for entry in agent.calls())
        assert first == second != third
        assert agent.open_connections == 2
    assert agent.open_connections == 0


def test_a_connection_counts_as_closed_at_once(agent):
    for _ in range(30):
        http.get(agent.url + CARD)  # whose client keeps none open
        assert agent.open_connections == 0


def test_a_control_token_may_have_any_letters(start):
    server = start(options={"control_token": "sésame 鷺"})
    with MockAgent.connect(server.url, "full", control_token="sésame 鷺") as agent:
        assert agent.calls() == []
