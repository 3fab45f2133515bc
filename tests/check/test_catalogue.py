"""Each scenario of suite 0.3 can fail: it catches a bug that was planted in the example client."""

import itertools
import re
import shutil
import sys
import textwrap
import types
from pathlib import Path

import pytest
import yaml

from mockagent.check.marked import Marked
from mockagent.protocol import card, model, states
from mockagent.protocol.shapes import fields_of
from mockagent.protocol.spellings import optional_fields
from mockagent.scenario import catalogue
from mockagent.scenario.loader import Loader
from tests.generated_docs import FREEDOMS
from tests.helpers import ROOT, cli

SOURCE = (ROOT / "tests" / "example_client.py").read_text()
BUGS = yaml.safe_load(Path(__file__).with_name("planted_bugs.yaml").read_text())
NEW = [each for each in Loader().summaries() if "since-0.3" in each["tags"]]


def source_with(edits):
    source = SOURCE
    for edit in edits:
        if "replace" in edit:
            assert edit["replace"] in source
            source = source.replace(edit["replace"], edit["with"], 1)
        else:
            line = re.search(rf"^( *){re.escape(edit['before'])}", source, re.M)
            source = source[: line.start()] + textwrap.indent(edit["insert"], line[1]) + source[line.start() :]
    return source


def client_with(bug):
    module = types.ModuleType("buggy")
    module.itertools = itertools
    exec(source_with(bug["edits"]), vars(module))
    return module.Client


def grade(client_class, scenario):
    def connect(url, token):
        client = client_class(url, token)
        return lambda message, parts, cancel_after: client.say(message, parts, cancel_after)

    return Marked().check(scenario, connect=connect)[0]


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug["bug"])
def test_a_planted_bug_is_caught_and_does_not_show_with_an_ordinary_agent(bug):
    buggy = client_with(bug)
    assert grade(buggy, "streaming-only").grade == "pass"
    for scenario in bug["scenarios"]:
        result = grade(buggy, scenario)
        # Where the agent's behaviour is not legal, a client that stops cleanly is only graded down.
        caught = ("fail", "gave-up") if Loader().load(scenario).scenario.expect == "either" else ("fail",)
        assert result.grade in caught, f"{scenario}: {result.reason}"
        assert "NameError" not in result.reason


def test_every_new_scenario_has_a_planted_bug():
    planted = [scenario for bug in BUGS for scenario in bug["scenarios"]]
    assert sorted(planted) == [each["name"] for each in NEW]


def test_every_new_scenario_is_short_and_says_what_a_good_client_does():
    for each in NEW:
        (path,) = catalogue.find(each["name"], [catalogue.BUILT_IN])
        assert len(path.read_text().splitlines()) <= 18, path
        assert "A good client" in each["description"], path
        assert Loader().load(each["name"]).scenario.section, path


def test_built_in_names_are_unique():
    assert len(list(catalogue.BUILT_IN.rglob("*.yaml"))) == len(Loader().names())


# Sound clients that can do less: each must get no `fail`.
LESSER = {
    "never streams": [{"replace": 'streams = self.can["streaming"] and', "with": "streams = False and"}],
    "speaks only JSON-RPC": [{"replace": 'in ("JSONRPC", "HTTP+JSON"))', "with": 'in ("JSONRPC",))'}],
    "blocks, and never polls": [
        {"replace": "waits = streams  #", "with": "waits = True  #"},
        {"before": "if state in RUNNING:  #", "insert": "if state in RUNNING:\n    return result\n"},
    ],
    "has no credentials": [{"replace": "self.token = token", "with": "self.token = None"}],
}


@pytest.mark.parametrize("kind", LESSER)
def test_a_client_that_can_do_less_is_never_blamed(tmp_path, kind):
    (tmp_path / "example_client.py").write_text(source_with(LESSER[kind]))
    driver = shutil.copy(ROOT / "tests" / "example_driver.py", tmp_path)
    result = cli("check", "--driver", "--exclude", "slow-start", "--jobs", "6", "--", sys.executable, driver)
    assert result.returncode == 0, result.stdout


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


def test_each_freedom_has_scenarios_or_a_reason_and_each_new_scenario_has_a_freedom():
    assert [row for row in FREEDOMS if ("scenarios" in row) == ("reason" in row)] == []
    named = {name for row in FREEDOMS for name in row.get("scenarios", ())}
    assert {each["name"] for each in NEW} <= named <= set(Loader().names())
