"""Each scenario can fail: it catches a bug that was planted in the example client."""

import pytest

from mockagent.agent.findings import FINDINGS
from mockagent.protocol import card, model, states
from mockagent.protocol.shapes import fields_of
from mockagent.protocol.spellings import optional_fields
from mockagent.scenario import catalogue
from mockagent.scenario.loader import Loader
from tests.check.planted import BUGS, client_with, grade
from tests.generated_docs import FREEDOMS
from tests.scenario.test_builtin_scenarios import OUTCOMES

FOR_GRADING = [each for each in Loader().summaries() if each["name"] not in OUTCOMES]
"""The others are also made to be served, and the official client's outcome with each has a test."""


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug["bug"])
@pytest.mark.sweep
def test_a_planted_bug_is_caught_by_its_rule(bug):
    buggy = client_with(bug["edits"])
    assert (grade(buggy, "streaming-only").grade == "pass") != bug.get("everywhere", False)
    for scenario, expected in bug["scenarios"].items():
        result = grade(buggy, scenario, timeout=1 if expected == "hung" else 30)
        if result.grade == "pass" and expected in FINDINGS and FINDINGS[expected].level == "warning":
            assert expected in [finding["check"] for finding in result.findings], scenario
        else:
            found = result.rule if result.grade == "fail" else f"{result.grade} ({result.rule})"
            assert found in expected.split(" or "), f"{scenario}: {result.reason}"
        assert "NameError" not in result.reason


def test_every_scenario_for_grading_has_a_planted_bug():
    planted = {scenario for bug in BUGS for scenario in bug["scenarios"]}
    assert {each["name"] for each in FOR_GRADING} - planted == set()


def test_every_scenario_for_grading_is_short_and_says_what_a_good_client_does():
    for each in FOR_GRADING:
        (path,) = catalogue.find(each["name"], [catalogue.BUILT_IN])
        assert len(path.read_text().splitlines()) <= 21, path
        assert "A good client" in each["description"], path
        assert Loader().load(each["name"]).scenario.section, path


def test_built_in_names_are_unique():
    assert len(list(catalogue.BUILT_IN.rglob("*.yaml"))) == len(Loader().names())


def test_every_optional_or_repeated_field_kind_of_part_and_state_has_a_row_among_the_freedoms():
    wanted = set(states.STATES)
    for struct in (model.Event, model.TaskPage, card.AgentCard):
        wanted |= set(free_fields(struct))
    covered = {name for row in FREEDOMS for name in row.get("covers", ())}
    assert covered == wanted


def free_fields(struct):
    """Of this struct and all that it holds, other than the settings inside a security scheme."""
    optional = {field.name for field in optional_fields(struct)}
    is_one_of = struct in (model.Event, model.Part)
    for field in fields_of(struct).values():
        if is_one_of or field.name in optional or field.shape.kind is list:
            yield f"{struct.__name__}.{field.name}"
        inner = field.shape.args[0] if field.shape.kind is list else field.shape
        if inner.is_struct:
            yield from free_fields(inner.kind)


def test_each_freedom_has_scenarios_or_a_reason_and_each_scenario_for_grading_has_a_freedom():
    assert [row for row in FREEDOMS if ("scenarios" in row) == ("reason" in row)] == []
    named = {name for row in FREEDOMS for name in row.get("scenarios", ())}
    assert {each["name"] for each in FOR_GRADING} <= named <= set(Loader().names())
