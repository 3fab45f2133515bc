"""The rules for a bad guest. Each applies only in a scenario whose `conduct` names its ability."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from mockagent.agent.findings import ObservedRequest
from mockagent.agent.findings.registry import ADVICE
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.verdict import Proof, rule_of_a_run
from mockagent.protocol import operations

_LEAST_PAUSE_MILLIS = 15
"""A driver may poll far faster than an app does. A slow machine can only make a pause longer."""
_MOST_HASTY_POLLS = 5
"""A client may back off from next to nothing."""
_MOST_CONNECTIONS = 6
"""As many as a browser keeps to one origin."""


@rule_of_a_run(
    "card-not-cached",
    "by-blame",
    ADVICE,
    "it downloaded a card again that was still fresh",
    "Keep a card for its max-age and for all users, or send its ETag in If-None-Match.",
)
def card_not_cached(run: RunFacts) -> Iterator[Proof]:
    fetches = [each.entry for each in run.seen.requests if each.call.operation == operations.GET_CARD]
    downloads = [each for each in fetches if each.status == 200 and each.method == "GET"]
    if "card-cache" in run.scenario.conduct and len(downloads) > 1:
        yield Proof(f"It downloaded the card {len(downloads)} times", ability="card-cache")


@rule_of_a_run(
    "polls-without-pause",
    "by-blame",
    ADVICE,
    "it asked for a running task again and again, with next to no pause",
    "Wait before each poll and each new subscription, and longer while nothing changes.",
)
def polls_without_pause(run: RunFacts) -> Iterator[Proof]:
    if "poll-pacing" not in run.scenario.conduct:
        return
    # Each task and operation counts by itself, since one poll may follow a stream's end at once.
    series: dict[tuple[str | None, str | None], list[ObservedRequest]] = defaultdict(list)
    for each in run.seen.requests:
        if each.call.operation in operations.FOLLOWING_A_TASK and each.ended_millis:
            series[each.call.operation, each.call.task_id].append(each)
    for (operation, _), calls in series.items():
        pauses = [after.entry.millis - before.ended_millis for before, after in pairwise(calls)]
        hasty = [pause for pause in pauses if pause < _LEAST_PAUSE_MILLIS]
        if len(hasty) > _MOST_HASTY_POLLS:
            detail = f"It called {operation} in a loop, less than {_LEAST_PAUSE_MILLIS} ms after each reply"
            yield Proof(detail, ability="poll-pacing")


@rule_of_a_run(
    "connections-left-open",
    "by-blame",
    ADVICE,
    "it left one connection after another open",
    "Keep one HTTP client for all calls, or close each. Close every response, also a stream's and an error's.",
)
def connections_left_open(run: RunFacts) -> Iterator[Proof]:
    if "connection-reuse" in run.scenario.conduct and run.most_connections > _MOST_CONNECTIONS:
        yield Proof(f"It had {run.most_connections} open at once", ability="connection-reuse")
