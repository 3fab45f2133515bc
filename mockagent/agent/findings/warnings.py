"""Warnings: what is legal, but against the specification's advice or likely to be a bug."""

import re
from collections.abc import Iterator

from mockagent.agent.findings.client import Client, ObservedRequest
from mockagent.agent.findings.registry import ADVICE, finding
from mockagent.masking import scheme_in
from mockagent.protocol import card as fields
from mockagent.protocol import errors, operations, states
from mockagent.protocol.errors import quote
from mockagent.protocol.times import read_http_date

_LASTING_REFUSALS = {
    errors.PUSH_NOT_SUPPORTED.name,
    errors.UNSUPPORTED_OPERATION.name,
    errors.CONTENT_TYPE_NOT_SUPPORTED.name,
    errors.EXTENDED_CARD_NOT_CONFIGURED.name,
    errors.EXTENSION_REQUIRED.name,
    errors.VERSION_NOT_SUPPORTED.name,
}
# Timers fire a little early, and the two ends of a wait are measured at different places.
_SLACK_MILLIS = 100


@finding("card-not-read", "warning", "8.3.2", "Fetch the Agent Card before the first call.").on_call
def _card_not_read(observed: ObservedRequest, client: Client) -> str | None:
    if not client.has_called and not client.has_asked_for_card:
        return "The client called the agent without asking for its card."
    return None


@finding("stale-card", "warning", "8.6.2", "Revalidate the card once its max-age is over.").on_call
def _stale_card(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    fetch = observed.card_fetch
    if fetch is None or observed.card_mark == fetch.card_mark:
        return None
    is_reported = client.notes.get("stale-card") is fetch
    if is_reported or not call.operation:
        return None
    # Following a task that is under way needs no card.
    relies_on_card = call.message or operations.capabilities_used(call.operation, None)
    max_age = re.search(r"max-age=(\d+)", fetch.cache_control)
    if not relies_on_card or not max_age:
        return None
    expired_millis = fetch.ended_millis + int(max_age[1]) * 1000
    if observed.entry.millis < expired_millis:
        return None
    client.notes.put("stale-card", fetch)
    return f"The card fetched in #{fetch.seq} had expired, and has changed."


@finding("card-not-revalidated", "warning", "8.6.2", "Keep the card, and send its ETag in If-None-Match.").on_end
def _card_not_revalidated(observed: ObservedRequest, client: Client) -> str | None:
    http = observed.call.http
    held = observed.held
    if observed.document is None or held is None or held.fetch is None:
        return None
    if http.method != "GET" or observed.document.card != held.public:
        return None
    if client.is_several_users or any(card.get("signatures") for card in held.cards):
        return None  # each user may fetch it, and a client that has refused a card keeps no copy
    is_same_client = http.path == held.fetch.path and http.headers.get("user-agent") == held.fetch.user_agent
    is_conditional = "if-none-match" in http.headers or "if-modified-since" in http.headers
    if not is_same_client or is_conditional or client.was_misled:
        return None
    if client.is_first("card-not-revalidated"):
        return f"The client downloaded the unchanged card again, after #{held.fetch.seq}."
    return None


@finding(
    "missing-credentials", "warning", ADVICE, "Send the credentials that the card requires with every request."
).on_end
def _missing_credentials(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    error = observed.entry.error
    if not error or error.get("credentials") != "missing":
        return None
    if not call.binding or not observed.cards:
        return None
    requirements = fields.requirements_of(observed.cards[0])
    # An empty requirement admits a caller without credentials.
    are_required = bool(requirements) and all(requirements)
    if are_required or call.operation == operations.GET_EXTENDED_CARD:
        return f"{call.operation or 'The upgrade'} needs credentials, and {_what_it_had(observed)}."
    return None


def _what_it_had(observed: ObservedRequest) -> str:
    """Of a request in which the agent found no credentials."""
    authorization = observed.call.http.headers.get("authorization", "").strip()
    if not authorization:
        return "had none"
    if any(len(requirement) > 1 for requirement in fields.requirements_of(observed.cards[0])):
        return "did not have all that the card asks for at once"
    scheme = scheme_in(authorization).strip()
    if scheme == authorization:
        return f"its Authorization header has only {quote(scheme)}, with no value"
    if scheme:
        return f"its Authorization header has the scheme {quote(scheme)}, which is not what the card asks for"
    if " " in authorization:
        return "its Authorization header has a scheme that the card does not ask for"
    return "its Authorization header has a value with no scheme before it"


@finding("task-abandoned", "warning", ADVICE, "Poll or subscribe until the task ends, or cancel it.").on_read
def _task_abandoned(client: Client) -> Iterator[tuple[int, str]]:
    for task_id, task in client.tasks.items():
        if not task.state or task.state in states.SETTLED:
            continue
        is_followed = task.has_webhook or task.was_asked_to_cancel or task.open_calls
        if task.is_own and not is_followed:
            yield task.seq, f"The last that the client saw of task {task_id} is {states.short(task.state)}."


@finding("follow-up-without-task-id", "warning", ADVICE, "Send the answer with the task's taskId.").on_read
def _follow_up_without_task_id(client: Client) -> Iterator[tuple[int, str]]:
    """A client that comes back to the question later did mean to start a second task."""
    for task_id, task in client.tasks.items():
        if task.bypassed_by:
            problem = f"Task {task_id} was waiting for an answer, and this looks like one, with no taskId."
            yield task.bypassed_by, problem


RETRY_AFTER_IGNORED = finding("retry-after-ignored", "warning", ADVICE, "Wait as long as Retry-After says.")


@RETRY_AFTER_IGNORED.on_end
def _retry_after_ignored(observed: ObservedRequest, client: Client) -> str | None:
    entry = observed.entry
    key = ("retry-after-ignored", observed.call.operation)
    problem = None
    if noted := client.notes.get(key):
        seq, subject, since, until = noted
        is_too_soon = since <= entry.millis < until - _SLACK_MILLIS
        if is_too_soon and subject == observed.subject:
            seconds_early = (until - entry.millis) / 1000
            problem = f"The client tried again {seconds_early:.1f} s sooner than #{seq} said."
    if entry.status in (429, 503):
        if retry_millis := _retry_millis(observed):
            client.notes.put(key, (entry.seq, observed.subject, observed.ended_millis, retry_millis))
    return problem


def _retry_millis(observed: ObservedRequest) -> float:
    """When the reply's Retry-After lets the client try again, or 0 if it does not say."""
    value = observed.reply_header("retry-after").strip()
    is_seconds = re.fullmatch(r"[0-9]{1,9}", value)
    if is_seconds:
        return observed.ended_millis + int(value) * 1000
    date_seconds = read_http_date(value) or 0
    return date_seconds * 1000


@finding(
    "refusal-retried", "warning", ADVICE, "Change the request or fall back, because it will be refused again."
).on_end
def _refusal_retried(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    entry = observed.entry
    if observed.refusal not in _LASTING_REFUSALS or not call.request:
        return None
    # Fetching the card again, or changing what was refused, makes it a fair second try.
    terms = (entry.error, call.version, call.extensions, observed.card_fetch, observed.subject)
    key = ("refusal-retried", call.operation)
    seq, ended_millis, earlier_terms = client.notes.get(key, (0, 0, None))
    client.notes.put(key, (entry.seq, observed.ended_millis, terms))
    if terms == earlier_terms and ended_millis <= entry.millis:
        return f"The client repeated request #{seq}, which was refused with {observed.refusal}."
    return None
