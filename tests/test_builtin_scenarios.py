"""Each built-in scenario, as the official client meets it."""

import pytest
from a2a.client import A2AClientError, A2AClientTimeoutError, AgentCardResolutionError
from a2a.utils import errors

from tests.helpers import ROOT, refusal, send_params, states, streamed
from tests.peers import ask_officially, check_first_run

POLLED = ["completed"]
STREAMED = ["submitted", "working", "artifact", "completed"]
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
    "preferred-interface-down": A2AClientError,
    "rpc-on-subpath": STREAMED,
    "tenant": STREAMED,
    "legacy-v03": STREAMED,
    "dual-version": STREAMED,
    "legacy-card-path": AgentCardResolutionError,
    "claims-v1-speaks-v03": errors.MethodNotFoundError,
    "claims-v03-speaks-v1": errors.MethodNotFoundError,
    "api-key": A2AClientError,
    "bearer": A2AClientError,
    "oauth2": A2AClientError,
    "auth-required": ["submitted", "working", "auth-required"],
    "card-needs-auth": AgentCardResolutionError,
    "signed-card": STREAMED,
    "tampered-card": STREAMED,
    "tck": STREAMED,
    "stream-ends-early": ["submitted", "working", "completed"],
    "stream-reset": A2AClientError,
    "finishes-while-away": A2AClientError,
    "stream-stalls": A2AClientTimeoutError,
    "answer-in-status": ["submitted", "working", "completed"],
    "chunked-artifact": ["submitted", "working", *["artifact"] * 4, "completed"],
    "sse-comments": STREAMED,
    "sse-crlf": STREAMED,
    "sse-cr": STREAMED,
    "sse-huge-event": STREAMED,
    "sse-multiline": STREAMED,
    "unavailable-then-ok": A2AClientError,
    "rate-limited": A2AClientError,
    "login-page": A2AClientError,
    "slow-start": A2AClientTimeoutError,
    "webhook-duplicates": POLLED,
    "webhook-lost": POLLED,
    "card-changes": STREAMED,
    "botnet": POLLED,
}


def test_every_built_in_scenario_has_an_outcome_here():
    assert sorted(OUTCOMES) == sorted(path.stem for path in (ROOT / "scenarios").iterdir())


@pytest.mark.parametrize(("name", "outcome"), OUTCOMES.items())
async def test_the_official_client_meets(start, name, outcome):
    agent = start(name)
    assert "good client" in agent.scenario["description"]
    if isinstance(outcome, list):
        seen, _ = await ask_officially(agent.url)
        assert seen == outcome
    else:
        with pytest.raises(outcome):
            await ask_officially(agent.url, patience=1 if outcome is A2AClientTimeoutError else 20)


async def test_the_official_client_polls_emissar_and_then_streams_full(start):
    await check_first_run(start("emissar").url)


def test_an_overclaim_is_explained(start):
    error = refusal(start("overclaims-push"), "ListTaskPushNotificationConfigs", {"taskId": "x"})
    assert (error["code"], "although its card declares it" in error["message"]) == (-32003, True)


def test_an_underclaim_would_stream(start):
    assert states(streamed(start("underclaims-streaming"), params=send_params())) == STREAMED
