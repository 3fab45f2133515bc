"""Findings of level `warning`: legal, but against the specification's advice or likely to be a bug."""

import re

from mockagent.agent.clock import http_date
from mockagent.agent.findings.history import History, Seen
from mockagent.agent.findings.registry import Problems, check
from mockagent.agent.journal.entry import Entry
from mockagent.protocol import card as fields
from mockagent.protocol import errors, operations, states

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


def _reply_header(entry: Entry, name: str) -> str:
    return next((value for key, value in (entry.reply_headers or {}).items() if key.lower() == name), "")


@check("card-not-read", "warning", "8.3.2", "Fetch the Agent Card before the first call.")
def _card_not_read(history: History) -> Problems:
    if history.calls and not history.is_partial:
        first = history.calls[0]
        if not any(seen.entry.operation == operations.GET_CARD for seen in history.all[: first.entry.seq]):
            yield first, "The client called the agent without asking for its card."


@check("stale-card", "warning", "8.6.2", "Revalidate the card once its max-age is over.")
def _stale_card(history: History) -> Problems:
    reported = None
    for seen in history.calls:
        entry, fetch = seen.entry, seen.fetch
        # Following a task that is under way needs no card.
        relies_on_card = entry.operation and (seen.message or operations.capabilities_used(entry.operation, None))
        if fetch and fetch is not reported and relies_on_card and entry.card_mark != fetch.card_mark:
            age = re.search(r"max-age=(\d+)", _reply_header(fetch, "cache-control"))
            if age and entry.millis - fetch.ended_millis >= int(age[1]) * 1000:
                reported = fetch
                yield seen, f"The card fetched in #{fetch.seq} had expired, and has changed."


@check("card-not-revalidated", "warning", "8.6.2", "Keep the card, and send its ETag in If-None-Match.")
def _card_not_revalidated(history: History) -> Problems:
    for seen in history.all:
        entry, fetch = seen.entry, seen.fetch
        if (
            fetch
            and entry.method == "GET"
            and entry.card == fetch.card
            and not {"if-none-match", "if-modified-since"} & set(entry.headers)
        ):
            if (entry.path, entry.headers.get("user-agent")) == (fetch.path, fetch.headers.get("user-agent")):
                yield seen, f"The client downloaded the unchanged card again, after #{fetch.seq}."
                return


@check("missing-credentials", "warning", "7.3", "Send the credentials that the card requires with every request.")
def _missing_credentials(history: History) -> Problems:
    for seen in history.calls:
        if seen.cards and (seen.entry.error or {}).get("credentials") == "missing":
            ways = fields.requirements_of(seen.cards[0])
            if (ways and all(ways)) or seen.entry.operation == operations.GET_EXTENDED_CARD:
                yield seen, f"{seen.entry.operation or 'The upgrade'} needs credentials, and had none."


@check("task-abandoned", "warning", "3.2.2", "Poll or subscribe until the task ends, or cancel it.")
def _task_abandoned(history: History) -> Problems:
    last: dict[str, tuple[Seen, str | None]] = {}
    started, attended = set(), set()
    for seen in history.calls:
        entry = seen.entry
        last |= {shown.task_id: (seen, shown.state) for shown in seen.shown}
        if seen.message:
            started.add(entry.task_id)
        has_webhook = entry.operation and operations.PUSH in operations.capabilities_used(entry.operation, seen.request)
        if entry.open or entry.operation == operations.CANCEL or (has_webhook and not entry.error):
            attended.add(entry.task_id)
    for task_id, (seen, state) in last.items():
        if state and state not in states.SETTLED and task_id in started and task_id not in attended:
            yield seen, f"The last that the client saw of task {task_id} is {states.short(state)}."


@check("follow-up-without-task-id", "warning", "3.4.3", "Send the answer with the task's taskId.")
def _follow_up_without_task_id(history: History) -> Problems:
    asking: dict[str, dict[str, None]] = {}
    suspects = []
    for seen in history.calls:
        if seen.message and not seen.message.task_id and (waiting := asking.get(seen.message.context_id)):
            suspects.append((seen, next(reversed(waiting))))
        for shown in seen.shown:
            tasks = asking.setdefault(shown.context_id, {})
            tasks.pop(shown.task_id, None)
            if shown.state in states.INTERRUPTED:
                tasks[shown.task_id] = None
    # A client that comes back to the question later did mean to start a second task.
    answered = {
        seen.entry.task_id: seen.entry.seq
        for seen in history.calls
        if seen.message or seen.entry.operation == operations.CANCEL
    }
    for seen, task_id in suspects:
        if answered.get(task_id, 0) < seen.entry.seq:
            yield seen, f"Task {task_id} was waiting for an answer, and this message in its context has no taskId."


@check("retry-after-ignored", "warning", "3.3.2", "Wait as long as Retry-After says.")
def _retry_after_ignored(history: History) -> Problems:
    told: dict[str | None, tuple[Seen, float]] = {}
    for seen in history.all:
        entry = seen.entry
        first, until = told.get(entry.operation, (seen, 0))
        if first.entry.ended_millis <= entry.millis < until - _SLACK_MILLIS and first.subject == seen.subject:
            yield (
                seen,
                f"The client tried again {(until - entry.millis) / 1000:.1f} s sooner than #{first.entry.seq} said.",
            )
        if entry.status in (429, 503) and (until := _retry_time(entry)):
            told[entry.operation] = seen, until


def _retry_time(entry: Entry) -> float:
    value = _reply_header(entry, "retry-after").strip()
    is_seconds = re.fullmatch(r"[0-9]{1,9}", value)
    return entry.ended_millis + int(value) * 1000 if is_seconds else (http_date(value) or 0) * 1000


@check("refusal-retried", "warning", "3.3.2", "Change the request or fall back, because it will be refused again.")
def _refusal_retried(history: History) -> Problems:
    refused: dict[str | None, Seen] = {}
    for seen in history.calls:
        entry = seen.entry
        if seen.error in _LASTING_REFUSALS and seen.request:
            first = refused.get(entry.operation)
            if first and first.entry.ended_millis <= entry.millis and _is_repeat(first, seen):
                yield seen, f"The client repeated request #{first.entry.seq}, which was refused with {seen.error}."
            refused[entry.operation] = seen


def _is_repeat(first: Seen, second: Seen) -> bool:
    """Fetching the card again, or changing what was refused, makes it a fair second try."""
    one, two = first.entry, second.entry
    same_terms = (one.error, one.version, one.extensions) == (two.error, two.version, two.extensions)
    return same_terms and first.fetch is second.fetch and first.subject == second.subject
