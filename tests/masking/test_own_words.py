"""mockagent's own sentences come through masking unchanged."""

from mockagent.agent.findings import registry
from mockagent.check.grading.rules import RULES
from mockagent.masking import Masker
from mockagent.scenario.abilities import ABILITIES
from mockagent.scenario.loader import Loader
from tests.check.planted import grade
from tests.example_client import Client


def test_no_description_cause_or_fix_is_masked():
    loader = Loader()
    sentences = [loader.load_name(name).scenario.description for name in loader.names()]
    sentences += [text for rule in RULES for text in (rule.cause, rule.fix)]
    sentences += [ability.does for ability in ABILITIES.values()]
    sentences += [each.fix for each in registry.FINDINGS.values()]
    assert [each for each in sentences if Masker().mask(each) != each] == []


def test_a_clients_error_is_not_taken_for_the_value_of_our_last_word():
    class Refused(Client):
        def send(self, parts):
            raise RuntimeError("A2AClientError: HTTP Error 401")

    result = grade(Refused, "api-key-in-cookie")
    assert "api-key" in result.reason
    assert "A2AClientError: HTTP Error 401" in result.reason
