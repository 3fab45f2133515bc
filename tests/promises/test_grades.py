"""A job that was written for a release runs the same scenarios, and gets the same grades."""

import json
import sys
from pathlib import Path

import yaml

from tests.helpers import cli

HERE = Path(__file__).parent
FIXED_CLIENT = [sys.executable, "-S", HERE / "fixed_client.py", "{url}", "{message}"]

# Release 0.2.0 wrote this baseline, with `check --all --update-baseline`.
GRADES_OF_0_2_0 = yaml.safe_load((HERE / "baselines" / "fixed-client-all.yaml").read_text())
# Wrong grades that were corrected since. docs/compatibility.md names each.
CORRECTED = {"required-extension": "gave-up"}


def test_the_grades_of_a_fixed_client_under_all(tmp_path):
    cli("check", "--all", "--json", tmp_path / "run.json", "--", *FIXED_CLIENT)
    results = json.loads((tmp_path / "run.json").read_text())["results"]
    assert {each["scenario"]: each["grade"] for each in results} == GRADES_OF_0_2_0 | CORRECTED


def test_a_job_with_no_options_runs_the_scenarios_of_0_1_0():
    assert cli("check", "--list").stdout == (HERE / "baselines" / "default-set.txt").read_text()
