"""What A2A v1.0.1 asks of a client, and how each demand is checked. `make docs` makes docs/requirements.md from it."""

from typing import NamedTuple


class Requirement(NamedTuple):
    section: str
    level: str
    """MUST, SHOULD, or `defined` where the specification defines the matter without such a word."""
    text: str
    findings: str = ""
    scenarios: str = ""
    recipe: str = ""
    """The test in docs/requirements.md, for what one message cannot show."""
    unseen: str = ""
    """Why a server cannot observe it, or the rest of it."""


MUST, SHOULD, DEFINED = "MUST", "SHOULD", "defined"
_R = Requirement
_DEPLOYMENT = "It is a matter of deployment, and tests run on loopback."

REQUIREMENTS = [
    _R("3.1.1", DEFINED, "Sends only media types that the agent takes", "unsupported-media-type", "pdf-only"),
    _R("3.1.1", DEFINED, "Sends no message to a finished task", "message-to-finished-task"),
    _R("3.1.4", DEFINED, "Follows nextPageToken until it is empty", recipe="test_reads_every_page"),
    _R("3.1.11", MUST, "Authenticates its request for the extended card", "anonymous-extended-card", "extended-card"),
    _R(
        "3.1.11, 13.3",
        SHOULD,
        "Uses the extended card once it has it",
        "extended-card-ignored",
        "extended-card-narrows",
    ),
    _R("3.1.5", DEFINED, "Cancels a task that its user gives up on", scenarios="user-cancels"),
    _R("3.2.2", DEFINED, "Follows a task that a send returns unfinished", "task-abandoned", "returns-early"),
    _R("3.3.4", SHOULD, "Reads the card's capabilities before it uses one", "undeclared-capability", "no-flags"),
    _R("3.4.1", SHOULD, "Invents no contextId", "invented-context-id"),
    _R("3.4.1", SHOULD, "Treats a contextId as opaque", unseen="How it reads an id does not show in a request."),
    _R("3.4.1", SHOULD, "Keeps the context over a conversation", "", "remembers-context", "test_keeps_the_context"),
    _R("3.4.2", MUST, "Names only tasks that exist in a message", "invented-task-id"),
    _R("3.4.3", DEFINED, "Answers a question with the task's ids", "follow-up-without-task-id", "input-required"),
    _R("3.4.3", SHOULD, "Names related tasks in referenceTaskIds", unseen="Only the client knows which are related."),
    _R("3.6, 14.2.1", MUST, "Sends a version with no patch number", "version-with-patch"),
    _R("3.6", MUST, "Ignores patch numbers when it negotiates", scenarios="version-with-patch-number"),
    _R("3.6.1", MUST, "Sends A2A-Version, as Major.Minor, with each request", "missing-version"),
    _R("3.6.3", MUST, "Can negotiate the binding and the version", scenarios="dual-version rest-only legacy-v03"),
    _R("3.7", MUST, "Does not rely on status messages arriving", scenarios="stream-reset finishes-while-away"),
    _R("3.7", MUST, "Does not rely on a task's history", scenarios="no-history"),
    _R("4, A.2", SHOULD, "Uses no field of an older version", "field-of-older-version"),
    _R("4.1.4", DEFINED, "Gives each new message its own messageId", "message-id-reused"),
    _R("4.1.5", DEFINED, "Sends messages in the user's role", "message-not-from-user"),
    _R("4.3.3, 13.2", MUST, "Acknowledges each webhook with a 2xx status", "webhook-not-acknowledged"),
    _R(
        "4.3.3, 13.2", SHOULD, "Handles a repeated webhook once", "", "webhook-duplicates", "test_a_webhook_comes_twice"
    ),
    _R(
        "4.3.3, 13.2",
        MUST,
        "Checks a webhook's task id",
        "",
        "webhook-for-another-task",
        recipe="test_refuses_a_webhook_that_is_not_its_own",
    ),
    _R(
        "4.3.3, 13.2",
        MUST,
        "Authenticates each webhook",
        "",
        "webhook-with-wrong-token webhook-without-token",
        recipe="test_refuses_a_webhook_that_is_not_its_own",
    ),
    _R("4.4.4", MUST, "Complies with a required extension", "missing-extension", "required-extension"),
    _R("5.2", SHOULD, "Falls back to another binding", scenarios="preferred-interface-down grpc websocket"),
    _R("5.5, 11.5", MUST, "Writes field names in camelCase", "snake-case-field misspelt-field"),
    _R("11.5", MUST, "Puts the parameters of a GET into its query", "body-with-get"),
    _R("5.5", MUST, "Writes enum values by name", "enum-as-number"),
    _R("5.6.1", MUST, "Writes timestamps in UTC", "timestamp-not-utc", unseen="How it parses one does not show."),
    _R("5.7", MUST, "Sets every required field", "invalid-request missing-kind"),
    _R("5.7", SHOULD, "Ignores fields that it does not know", scenarios="unknown-fields"),
    _R("7.1, 13.4", MUST, "Uses modern TLS in production", unseen=_DEPLOYMENT),
    _R("7.2", SHOULD, "Verifies the server's certificate", recipe="test_refuses_an_unknown_certificate"),
    _R(
        "7.3",
        DEFINED,
        "Sends the credentials that the card requires",
        "missing-credentials credentials-dropped misplaced-api-key",
        "api-key bearer oauth2 bearer-in-polls",
    ),
    _R("7.6.2", DEFINED, "Acts on AUTH_REQUIRED", scenarios="auth-required"),
    _R("7.6.2", SHOULD, "Keeps watching after AUTH_REQUIRED", recipe="test_sees_an_approval_that_comes_out_of_band"),
    _R("7.6.2", SHOULD, "Passes such a request on as an agent would", unseen="That happens toward its own client."),
    _R("8.3.2", MUST, "Reads the card's interfaces", "card-not-read", "rest-only"),
    _R(
        "8.3.2",
        MUST,
        "Takes the first interface that it supports",
        "interface-order",
        "two-rpc-urls rest-plain",
        unseen="Across bindings, it shows as an ability that is partly there.",
    ),
    _R("8.3.2", MUST, "Calls that interface's URL", "wrong-url", "rpc-on-subpath"),
    _R("8.3.2", MUST, "Sends the interface's tenant, and no other", "missing-tenant undeclared-tenant", "tenant"),
    _R("8.4.3, 14.3", SHOULD, "Verifies a signature before it trusts a card", scenarios="tampered-card"),
    _R(
        "8.4.3",
        MUST,
        "Verifies it by the six steps given",
        scenarios="signed-card signed-card-with-defaults tampered-card",
    ),
    _R("8.4.3", MUST, "Uses no expired or revoked key", scenarios="unknown-signing-key"),
    _R("8.4.3", SHOULD, "Fetches keys over HTTPS", unseen=_DEPLOYMENT),
    _R("8.6.2", SHOULD, "Honours the card's caching headers", "stale-card", "card-changes one-card-for-two-users"),
    _R("8.6.2", SHOULD, "Revalidates an expired card", "card-not-revalidated"),
    _R("9.1", DEFINED, "Sends a JSON content type", "missing-content-type"),
    _R("9.1, 11.7", DEFINED, "Reads any legal Server-Sent Events", scenarios="sse-comments sse-cr sse-multiline"),
    _R("9.2, 10.2, 11.2", MUST, "Sends service parameters as headers or metadata", "extensions-not-in-header"),
    _R("9.2, 10.2, 11.2", SHOULD, "Joins a parameter's values with commas", unseen="HTTP lets any hop join them."),
    _R("9.3", DEFINED, "Gives each JSON-RPC request an id", "missing-request-id"),
    _R(
        "11.1",
        SHOULD,
        "Labels HTTP+JSON requests application/a2a+json",
        unseen="It shows in the journal, but has no finding: every official client sends application/json.",
    ),
    _R("13.2", SHOULD, "Uses a webhook token once", "webhook-token-reused"),
    _R("13.2", SHOULD, "Limits the rate of webhooks", unseen="Only a flood would show it, and the mock sends none."),
    _R("13.2", SHOULD, "Gives webhooks HTTPS URLs", unseen=_DEPLOYMENT),
    _R(
        "13.4",
        MUST,
        "Keeps credentials secret, and out of its logs",
        "foreign-token token-sent-elsewhere",
        "two-agents-in-turn redirect-to-another-origin",
        unseen="Its storage and logs are its own.",
    ),
    _R("14.1.1", MUST, "Writes and reads JSON as UTF-8", "invalid-request"),
    _R("14.1.1", MUST, "Validates content against the schema before it acts on it", scenarios="login-page"),
    _R("14.1.1", MUST, "Sanitizes content against injection", unseen="What it does with an answer does not show."),
    _R("14.1.1", MUST, "Validates a file's URL before it fetches it", unseen="Its other requests go to other hosts."),
    _R("14.1.1", MUST, "Authenticates as section 7 says", "missing-credentials", "bearer"),
    _R(
        "14.1.1",
        MUST,
        "Protects sensitive history and artifacts",
        "foreign-id",
        "two-users-at-once",
        unseen="Its storage and logs are its own.",
    ),
    _R("A.2", SHOULD, "Reads older names too, and warns of them", "", "legacy-v03", unseen="Its logs are its own."),
]
