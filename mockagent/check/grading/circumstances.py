"""What the agent can tell of where a client stopped, or of why it missed a scenario's point."""

from mockagent.agent.findings import ObservedRequest
from mockagent.check.grading import exercises
from mockagent.check.grading.facts import RunFacts, TurnFacts
from mockagent.protocol import errors, operations, states
from mockagent.scenario import endpoints


def of_a_failure(turn: TurnFacts) -> str:
    """It is empty if the client's own error is all that there is to say."""
    run = turn.run
    requests = run.clients_requests
    has_missed_the_point = turn.is_last_asked and not run.met_point
    if has_missed_the_point and (paths := _paths_not_found(run)):
        return paths
    if {(each.call.operation, each.entry.status) for each in requests} == {(operations.GET_CARD, 200)}:
        return "It stopped at the card"
    if turn.agent.state in states.INTERRUPTED:
        return "It did not hand over the agent's question"
    if turn.asked_to_cancel:
        return "It had sent CancelTask"
    if requests and turn.is_last_answered and (words := _of_its_last_request(turn, requests[-1])):
        return words
    return exercises.in_words(run.scenario) if has_missed_the_point else ""


def _of_its_last_request(turn: TurnFacts, last: ObservedRequest) -> str:
    entry = last.entry
    if entry.error and last.call.streams and entry.events is None and entry.status == 200:
        if entry.error["message"].rstrip(".") not in str(turn.failure):
            error = f"{entry.error['name']} ({entry.error['code']})"
            return f"Its {entry.operation} got no stream, but the plain error {error}"
    if last.call.streams and turn.claimed_state in states.RUNNING and not entry.faults:
        return "It left the stream before the task had ended"
    if not last.call.streams and entry.state in states.RUNNING:
        polls = sum(each.call.operation == operations.GET_TASK for each in turn.run.seen.requests)
        after = f" after {polls} polls," if polls > 1 else ""
        return f"It stopped{after} while the task was still running"
    return ""


def of_a_missed_point(run: RunFacts) -> str:
    if other_binding := _preferred_binding_passed_over(run):
        return other_binding
    return ". ".join(filter(None, [exercises.in_words(run.scenario), _paths_not_found(run)]))


def _paths_not_found(run: RunFacts) -> str:
    unknown = [each.entry for each in run.seen.requests if each.refusal == errors.METHOD_NOT_FOUND.name]
    paths = [f"{entry.method} {entry.path}" for entry in unknown if entry.rpc_method is None]
    return f"The agent has nothing at {' or '.join(paths[-3:])}" if paths else ""


def _preferred_binding_passed_over(run: RunFacts) -> str:
    points = [each for each in run.scenario.exercises or () if not isinstance(each, str)]
    preferred = endpoints.advertised(run.scenario)[0].binding
    used = {send.observed.call.binding or "" for send in run.sends}
    if used and preferred not in used and any(preferred in (point.binding or ()) for point in points):
        return f"It used {min(used)}, though the card lists {preferred} first"
    return ""
