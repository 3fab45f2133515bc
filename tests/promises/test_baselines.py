"""A stored baseline opens whole, and keeps its meaning."""

import sys
from pathlib import Path

import pytest
import yaml

from mockagent.check.baseline import Baseline, KnownGrade
from mockagent.scenario.loader import Loader
from tests.commands import cli
from tests.helpers import ROOT

HERE = Path(__file__).parent
FIXED_CLIENT = [sys.executable, "-S", HERE / "fixed_client.py", "{url}", "{message}"]

KNOWN = """
# Every grade, and an entry for a scenario that does not run.
emissar: pass
bearer: gave-up
extended-card: untested
"mine.yaml": fail
full: fail
"""


def test_every_grade_of_a_baseline(tmp_path):
    (tmp_path / "known.yaml").write_text(KNOWN)
    (tmp_path / "mine.yaml").write_text("extends: task-fails")
    scenarios = [f"--scenario={name}" for name in ("emissar", "bearer", "extended-card", "mine.yaml")]
    client = [sys.executable, ROOT / "tests" / "example_client.py", "{url}", "{message}"]
    result = cli("check", *scenarios, "--baseline", "known.yaml", "--", *client, cwd=tmp_path)
    assert result.stdout.splitlines()[-1] == "1 passed, 1 gave up, 1 failed, 1 untested"
    assert result.returncode == 0


def test_a_baseline_that_was_typed_by_hand():
    baseline = HERE / "baselines" / "typed-by-hand.yaml"
    result = cli(
        "check", "--loose", "--scenario=emissar", "--scenario=bearer", "--baseline", baseline, "--", *FIXED_CLIENT
    )
    assert result.stdout.splitlines()[-1] == "1 passed, 1 gave up, 0 failed"
    assert result.returncode == 0


@pytest.mark.parametrize("name", ["fixed-client-all.yaml", "a2a-sdk.yaml", "a2a-sdk-of-0.4.0.yaml"])
def test_a_baseline_that_a_release_wrote_opens_whole_and_names_only_scenarios_that_exist(name):
    path = HERE / "baselines" / name
    grades = {name: str(entry) for name, entry in Baseline(path).entries.items()}
    assert grades == yaml.safe_load(path.read_text())
    assert set(grades) <= set(Loader().names())


def test_an_update_keeps_every_other_entry_of_a_baseline_that_a_release_wrote(tmp_path):
    before = (HERE / "baselines" / "a2a-sdk-of-0.4.0.yaml").read_text()
    (tmp_path / "known.yaml").write_text(before)
    Baseline(tmp_path / "known.yaml").update({"sse-bom": KnownGrade("fail", ("no-answer",))})
    assert (tmp_path / "known.yaml").read_text() == before.replace("sse-bom: fail", "sse-bom: fail (no-answer)")
