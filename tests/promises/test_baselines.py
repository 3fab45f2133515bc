"""A baseline file of 0.2.0 keeps its meaning."""

import sys
from pathlib import Path

from tests.helpers import ROOT, cli
from tests.promises.test_grades import FIXED_CLIENT

KNOWN = """
# Every grade, and an entry for a scenario that does not run.
emissar: pass
bearer: gave-up
extended-card: untested
"mine.yaml": fail
full: fail
"""


def test_a_baseline_of_0_2_0(tmp_path):
    (tmp_path / "known.yaml").write_text(KNOWN)
    (tmp_path / "mine.yaml").write_text("extends: task-fails")
    scenarios = [f"--scenario={name}" for name in ("emissar", "bearer", "extended-card", "mine.yaml")]
    client = [sys.executable, ROOT / "tests" / "example_client.py", "{url}", "{message}"]
    result = cli("check", *scenarios, "--baseline", "known.yaml", "--", *client, cwd=tmp_path)
    assert result.stdout.splitlines()[-1] == "1 passed, 1 gave up, 1 failed, 1 untested"
    assert result.returncode == 0


def test_a_baseline_that_was_typed_by_hand():
    baseline = Path(__file__).parent / "baselines" / "typed-by-hand.yaml"
    result = cli("check", "--scenario=emissar", "--scenario=bearer", "--baseline", baseline, "--", *FIXED_CLIENT)
    assert result.stdout.splitlines()[-1] == "1 passed, 1 gave up, 0 failed"
    assert result.returncode == 0
