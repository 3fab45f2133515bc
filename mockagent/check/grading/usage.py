"""Whether a client used an ability in one run."""

from collections.abc import Callable
from typing import Any

from mockagent.agent.call.call import Call
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.sends import sends_in
from mockagent.protocol import card as fields
from mockagent.protocol import operations, wire
from mockagent.protocol.jsontext import as_object
from mockagent.scenario import cards

Test = Callable[[RunFacts], object]


def unused_needs(run: RunFacts) -> list[str]:
    """Of the whole job, whichever user's facts are given."""
    first = run.first
    return [name for name in first.needs if not _TESTS.get(name, _got_through)(first)]


def _got_through(run: RunFacts) -> bool:
    """For an ability that shows in no one request. Its scenarios cannot be passed without it."""
    return not any(turn.has_failed_unduly for each in run.everyone for turn in each.turns)


def _any_call(test: Callable[[Call], object]) -> Test:
    return lambda run: any(test(observed.call) for each in run.everyone for observed in each.seen.requests)


def _called(*names: str) -> Test:
    return _any_call(lambda call: call.operation in names)


def _tried(binding: str) -> Test:
    """A POST that no interface took may have been meant for any binding."""
    return _any_call(lambda call: call.binding == binding or _is_a_stray_post(call))


def _is_a_stray_post(call: Call) -> bool:
    return call.http.method == "POST" and not call.binding and not call.operation


def _speaks_the_current_version(run: RunFacts) -> bool:
    """A client that made no call at all has its own bug, unless it is known to speak only the older version."""
    if run.speaks_only_older:
        return False
    calls = [each.call for each in run.seen.requests if each.call.binding]
    return not calls or any(call.dialect.is_stated for call in calls)


def _gives_a_webhook(call: Call) -> bool:
    if call.operation not in operations.OPERATIONS:
        return False
    return operations.PUSH in operations.capabilities_used(str(call.operation), call.request)


def _fetched_the_card_again(run: RunFacts) -> bool:
    first_send = min((send.seq for send in sends_in(run.seen.requests)), default=None)
    fetches = [each.entry.seq for each in run.seen.requests if each.call.operation == operations.GET_CARD]
    return first_send is not None and any(seq > first_send for seq in fetches)


def _got_the_card(run: RunFacts) -> bool:
    return any(each.document and each.document.card for each in run.seen.requests)


def _has_a_bearer_token(call: Call) -> bool:
    return call.http.headers.get("authorization", "").lower().startswith("bearer ")


def _sent_a_bearer_token(run: RunFacts) -> object:
    if run.scenario.discovery.auth and not _got_the_card(run):
        return False
    return _any_call(_has_a_bearer_token)(run)


def _sent_an_api_key(run: RunFacts) -> object:
    schemes = cards.public_card(run.scenario).get("securitySchemes", {}).values()
    keys = [scheme[fields.API_KEY] for scheme in schemes if fields.API_KEY in scheme]
    return _any_call(lambda call: any(call.http.value_in(key["location"], key["name"]) for key in keys))(run)


def _has_a_whole_float(data: Any) -> bool:
    if isinstance(data, dict | list):
        return any(map(_has_a_whole_float, data if isinstance(data, list) else as_object(data).values()))
    return isinstance(data, float) and data.is_integer()


def _served_every_user(run: RunFacts) -> bool:
    is_at_once = run.pauses.users_overlapped or not run.scenario.together
    return is_at_once and all(each.client.turns for each in run.everyone)


_answered_a_task = _any_call(lambda call: call.message and call.task_id)

_TESTS: dict[str, Test] = {
    "polling": _called(operations.GET_TASK),
    "reconnect": _called(operations.GET_TASK, operations.SUBSCRIBE),
    "resubscribe": _called(operations.SUBSCRIBE),
    "old-card-path": _got_the_card,
    "protocol-1.0": _speaks_the_current_version,
    "protocol-0.3": _any_call(lambda call: call.binding and not call.dialect.is_stated),
    "json-rpc": _tried(wire.JSONRPC),
    "http-json": _tried(wire.REST),
    "streaming": _any_call(lambda call: call.streams),
    "webhooks": _any_call(_gives_a_webhook),
    "card-refresh": _fetched_the_card_again,
    "extended-card": _called(operations.GET_EXTENDED_CARD),
    "extensions": _any_call(lambda call: call.extensions),
    "questions": lambda run: _answered_a_task(run) or run.pauses.was_approved,
    "context": _any_call(lambda call: call.message and call.message.context_id),
    "cancel": _called(operations.CANCEL),
    "integers": _any_call(lambda call: call.message and not _has_a_whole_float(call.message.data)),
    "metadata": _any_call(lambda call: call.message and call.message.metadata),
    "progress": lambda run: run.pauses.timely_progress,
    "error-detail": lambda run: any(turn.names_the_cause for turn in run.turns),
    "recovery": lambda run: any(turn.failure for turn in run.turns[:-1]),
    "shared-client": _served_every_user,
    "bearer": _sent_a_bearer_token,
    "api-key": _sent_an_api_key,
    "oauth2": _called(operations.GET_TOKEN),
    "signatures": lambda run: run.fetched_keys,
}
