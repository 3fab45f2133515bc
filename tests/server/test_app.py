"""Every request goes through Flask, however the mock was started."""

import flask
import pytest
from websockets.sync.client import connect

from mockagent import create_app
from tests.helpers import CARD, V1, envelope, http, send, send_params, streamed


def test_flask_starts_each_request_once(start):
    agent = start(interfaces=["JSONRPC", "HTTP+JSON", "WEBSOCKET"])
    paths = []
    with flask.request_started.connected_to(lambda app: paths.append(flask.request.path)):
        http.get(agent.url + CARD)
        send(agent)
        streamed(agent)
        http.get(agent.url + "agents/full/rest/tasks", headers=V1)
        http.get(agent.url + "_mock/health")
        with connect(f"ws{agent.url[4:]}ws", subprotocols=["a2a.v1"], additional_headers=V1):
            pass
    assert paths == ["/" + CARD, "/", "/", "/agents/full/rest/tasks", "/_mock/health", "/ws"]


@pytest.mark.parametrize("method", ["SendMessage", "SendStreamingMessage"])
def test_closing_a_response_starts_the_webhook_that_it_registered(webhook_receiver, method):
    app = create_app("full")
    params = send_params(now=True, configuration={"taskPushNotificationConfig": {"url": webhook_receiver.url}})
    response = app.test_client().post("/", json=envelope(method, params), headers=V1)
    assert webhook_receiver.deliveries == []
    response.close()
    assert len(webhook_receiver.wait_for(4)) == 4
