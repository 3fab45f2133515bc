"""The built-in scenarios that people serve most, as the official client meets it."""

import json

import httpx
import pytest
from a2a.client import A2AClientError, A2AClientTimeoutError, AgentCardResolutionError
from a2a.utils import errors

from tests.helpers import refusal, send_params, states, streamed
from tests.peers import ask_officially, check_first_run

POLLED = ["completed"]
STREAMED = ["submitted", "working", "artifact", "completed"]
# The states that it sees, or its error. A pair adds the HTTP status or the exception behind that error.
OUTCOMES = {
    "emissar": POLLED,
    "no-flags": POLLED,
    "streaming-only": STREAMED,
    "push-only": POLLED,
    "full": STREAMED,
    "extended-card": POLLED,
    "extended-card-missing": POLLED,
    "required-extension": errors.ExtensionSupportRequiredError,
    "optional-extension": POLLED,
    "pdf-only": errors.ContentTypeNotSupportedError,
    "direct-reply": ["message"],
    "input-required": ["submitted", "working", "input-required"],
    "task-fails": ["submitted", "working", "failed"],
    "task-rejected": ["submitted", "rejected"],
    "returns-early": ["working", "completed"],
    "overclaims-streaming": errors.UnsupportedOperationError,
    "overclaims-push": POLLED,
    "underclaims-streaming": POLLED,
    "rest-only": STREAMED,
    "websocket": STREAMED,
    "grpc": STREAMED,
    "preferred-interface-down": (A2AClientError, 404),
    "rpc-on-subpath": STREAMED,
    "tenant": STREAMED,
    "legacy-v03": STREAMED,
    "dual-version": STREAMED,
    "legacy-card-path": (AgentCardResolutionError, 404),
    "claims-v1-speaks-v03": errors.MethodNotFoundError,
    "claims-v03-speaks-v1": errors.MethodNotFoundError,
    "api-key": (A2AClientError, 401),
    "bearer": (A2AClientError, 401),
    "oauth2": (A2AClientError, 401),
    "auth-required": ["submitted", "working", "auth-required"],
    "card-needs-auth": (AgentCardResolutionError, 401),
    "signed-card": STREAMED,
    "tampered-card": STREAMED,
    "tck": STREAMED,
    "stream-ends-early": ["submitted", "working", "completed"],
    "stream-reset": (A2AClientError, httpx.ReadError),
    "finishes-while-away": (A2AClientError, httpx.RemoteProtocolError),
    "stream-stalls": (A2AClientTimeoutError, httpx.ReadTimeout),
    "answer-in-status": ["submitted", "working", "completed"],
    "chunked-artifact": ["submitted", "working", *["artifact"] * 4, "completed"],
    "sse-comments": STREAMED,
    "sse-crlf": STREAMED,
    "sse-cr": STREAMED,
    "sse-huge-event": STREAMED,
    "sse-multiline": STREAMED,
    "unavailable-then-ok": (A2AClientError, 503),
    "rate-limited": (A2AClientError, 429),
    "login-page": (A2AClientError, json.JSONDecodeError),
    "slow-start": (A2AClientTimeoutError, httpx.ReadTimeout),
    "webhook-duplicates": POLLED,
    "webhook-lost": POLLED,
    "card-changes": STREAMED,
    "botnet": POLLED,
    "unknown-fields": POLLED,
    "legacy-v03-sdk": STREAMED,
    "no-opening-task": STREAMED[1:],
    "task-after-final": [*STREAMED, "completed"],
    "events-twice": [each for each in STREAMED for _ in range(2)],
    "sse-unterminated": STREAMED,  # the last by a poll, because it loses that event
    "ndjson-stream": (A2AClientError, json.JSONDecodeError),
    "event-metadata": STREAMED,
    "remembers-context": ["message"],
    "cancel-ignored": STREAMED,
    "gzip-card": STREAMED,
    "oauth2-code": (A2AClientError, 401),
    "signed-webhooks": POLLED,
    "booking": ["submitted", "input-required"],
    "no-history": POLLED,
    "two-rpc-urls": STREAMED,
    "extended-card-narrows": STREAMED,
    "unknown-signing-key": STREAMED,
}


@pytest.mark.parametrize(("name", "outcome"), OUTCOMES.items())
async def test_the_official_client_meets(start, name, outcome):
    agent = start(name)
    assert "good client" in agent.scenario["description"]
    if isinstance(outcome, list):
        seen, _ = await ask_officially(agent.url)
        assert seen == outcome
    else:
        kind, cause = outcome if isinstance(outcome, tuple) else (outcome, None)
        with pytest.raises(kind) as caught:
            await ask_officially(agent.url, patience=1 if kind is A2AClientTimeoutError else 20)
        assert caught.type is kind
        if isinstance(cause, int):
            assert caught.value.__cause__.response.status_code == cause
        elif cause:
            assert type(caught.value.__cause__) is cause


async def test_the_official_client_polls_emissar_and_then_streams_full(start):
    await check_first_run(start("emissar").url)


def test_an_overclaim_is_explained(start):
    error = refusal(start("overclaims-push"), "ListTaskPushNotificationConfigs", {"taskId": "x"})
    assert error["code"] == -32003
    assert "although its card declares it" in error["message"]


def test_an_underclaim_would_stream(start):
    assert states(streamed(start("underclaims-streaming"), params=send_params())) == STREAMED
