"""What the agent saw of one run. It is noted as it happens, so a full journal loses none of it."""

from mockagent.agent.card.signing import KEY_SET_PATH
from mockagent.agent.findings import ObservedRequest
from mockagent.protocol import operations
from mockagent.protocol.jsontext import Json, as_object, loads
from mockagent.scenario import matcher
from mockagent.scenario.effects import Misleads
from mockagent.scenario.schema import Point

_MOST_REPLIES = 1000


class RunObservations:
    def __init__(self, points: list[Point] | None) -> None:
        self._points = points
        self.was_contacted = self.met_point = self.fetched_keys = False
        self.stated_a_version = False
        """Whether the client called in a version that states itself, or asked for the card in one."""
        self.direct_replies: list[Json] = []
        """As they were on the wire."""

    def see(self, observed: ObservedRequest) -> None:
        call, entry = observed.call, observed.entry
        self.was_contacted = True
        self.fetched_keys |= call.http.path == KEY_SET_PATH
        self.met_point = (
            self.met_point or self._points is None or any(_meets(point, observed) for point in self._points)
        )
        if call.operation != operations.WEBHOOK:
            self.stated_a_version |= call.dialect.is_stated and bool(call.binding or call.stated_version)
        if call.message and call.binding and observed.ended_millis and Misleads.REPLACED not in observed.misled:
            for raw in entry.events[:1] if entry.events else filter(None, [entry.response]):
                result = as_object(loads(bytes(raw)))
                reply = as_object(result.get("message")) or result
                if "messageId" in reply and len(self.direct_replies) < _MOST_REPLIES:
                    self.direct_replies.append(reply)


def _meets(point: Point, observed: ObservedRequest) -> bool:
    call, entry = observed.call, observed.entry
    if point == "card":
        return call.operation == operations.GET_CARD
    if point == "fault":
        return bool(entry.faults)
    if point == "send":
        has_task = entry.task_id and not call.task_id
        return bool(call.binding and call.message and (has_task or entry.events is not None or observed.result))
    return not isinstance(point, str) and not matcher.Matching(call.subject()).mismatches(point)
