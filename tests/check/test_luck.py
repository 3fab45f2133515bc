"""A client that reaches the answer by luck, without the fallback, does not have it."""

import pytest

from mockagent.check.ability_summary import sum_up
from mockagent.scenario.abilities import ABILITIES, FALLBACKS
from tests.check.planted import client_with, grade

NEVER_STREAMS = {"replace": 'streams = self.can["streaming"] and not self.give_up_at', "with": "streams = False"}
ALWAYS_BLOCKS = {"replace": "waits = streams  #", "with": "waits = True  #"}
NEVER_POLLS = {"before": "if state in RUNNING:  #", "insert": 'if state in RUNNING:\n    raise Failure("running")\n'}
WEBHOOK_IN_THE_SEND = {
    "before": "        try:\n            try:\n                return self.deliver".lstrip(" "),
    "insert": (
        'self.hook = Webhook(None)\nif self.can["pushNotifications"]:\n'
        '    params["configuration"]["taskPushNotificationConfig"] = {"url": self.hook.url}\n'
    ),
}
TAKES_ANY_WEBHOOK = {"replace": "204 if is_expected else 403", "with": "204"}
LUCKY = {
    "polling": [ALWAYS_BLOCKS, NEVER_POLLS],
    "stream-fallback": [NEVER_STREAMS],
    "push-fallback": [ALWAYS_BLOCKS, NEVER_POLLS, WEBHOOK_IN_THE_SEND, TAKES_ANY_WEBHOOK],
    "reconnect": [NEVER_STREAMS],
    "resubscribe": [NEVER_STREAMS, {"replace": "resubscribe(task) if streams else task", "with": "resubscribe(task)"}],
    "retry": [
        {"replace": "not in (307, 308, 429, 503)", "with": "not in (307, 308)"},
        {"replace": 'if not streams or failure.reason != "UNSUPPORTED_OPERATION":', "with": "if not streams:"},
    ],
    "next-interface": [{"before": "yield from (each for each in listed", "insert": "listed = listed[-1:]\n"}],
    "version-fallback": [{"replace": 'each["protocolVersion"][:3]', "with": '"0.3"'}],
    "old-card-path": [{"replace": '("agent-card.json", "agent.json")', "with": '("agent.json",)'}],
}


@pytest.mark.parametrize("name", [name for name, ability in ABILITIES.items() if ability.group == FALLBACKS])
def test_a_lucky_client_does_not_have_the_fallback(name):
    result = grade(client_with(LUCKY[name]), ABILITIES[name].probe)
    (status,) = [each.status for each in sum_up([result.evidence]) if each.ability.name == name]
    assert status in ("absent", "untested"), result.reason
    assert result.rule in ("point-not-met", "no-answer", "interface-order"), result.reason
