"""Baselines, and the reports of `mockagent check`."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from xml.etree import ElementTree

import pytest

from mockagent.check.baseline import Baseline, KnownGrade
from tests.commands import MOCKAGENT, cli, cli_process
from tests.helpers import ROOT

EXAMPLE = [sys.executable, ROOT / "tests" / "example_client.py", "{url}", "{message}"]  # it has no token
SOME = ["--scenario", "emissar", "--scenario", "bearer"]


def update(baseline, grades):
    baseline.update({name: KnownGrade(grade) for name, grade in grades.items()})


def grades_in(path):
    return {name: str(entry) for name, entry in Baseline(path).entries.items()}


@pytest.fixture
def known(tmp_path):
    return tmp_path / "known.yaml"


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("", 0, "No grade differs"),
        ("emissar: pass\nbearer: gave-up\nfull: fail", 0, "No grade differs"),
        ("bearer: pass", 1, "bearer: worse: was pass, is gave-up"),
        ("bearer: untested", 1, "bearer: better: was untested, is gave-up"),
        ("emissar: pass\nbaerer: fail", 0, 'known.yaml:2: baerer: is no scenario. Did you mean "bearer"?'),
        (
            "emissar: pass\nbearer: gave-upp",
            2,
            'known.yaml:2: bearer: unknown grade "gave-upp". Did you mean "gave-up"?',
        ),
        ("emissar:\n", 2, "known.yaml:1: emissar: expected text, but found nothing. Give one of: pass"),
        ("- emissar", 2, "known.yaml:1: expected a line for each scenario"),
        ("a: pass\na: fail", 2, "known.yaml:2: duplicate key"),
    ],
)
def test_only_a_change_fails_the_run(known, text, code, words):
    known.write_text(text)
    result = cli("check", *SOME, "--baseline", known, "--", *EXAMPLE)
    assert result.returncode == code
    assert words in result.stdout + result.stderr


def test_an_update_lists_what_changed_and_a_known_failure_then_passes(known, tmp_path):
    known.write_text("# Ours\nfull: pass  # once\nbearer: fail\n")
    client = ["sh", "-c", '"$0" "$1" "$A2A_URL" hi | sed s/Eleven/Ten/', *EXAMPLE[:2]]
    options = ["--scenario=direct-reply", "--scenario=full", "--scenario=bearer", "--baseline", known]
    assert cli("check", *options, "--", *client).returncode == 1
    result = cli("check", *options, "--update-baseline", "--report", tmp_path, "--", *client)
    assert result.returncode == 0
    assert "full: worse: was pass, is fail" in result.stdout
    assert "mockagent check updated the baseline" in (tmp_path / "summary.md").read_text()
    assert known.read_text().splitlines() == [
        "# Ours",
        "full: fail (answer-lost) # once",
        "bearer: fail (false-success)",
        "direct-reply: pass",
    ]
    assert cli("check", *options, "--junit", tmp_path / "j.xml", "--", *client).returncode == 0
    assert ElementTree.parse(tmp_path / "j.xml").find("testsuite").get("failures") == "0"


@pytest.mark.parametrize("client", [[sys.executable, "misspelt.py"], ["true"]])
def test_a_run_in_which_nothing_passed_updates_no_baseline_and_is_never_green(known, client):
    known.write_text("emissar: pass\n")
    result = cli("check", *SOME, "--baseline", known, "--update-baseline", "--", *client)
    assert result.returncode == 1
    assert "is left as it was" in result.stdout
    assert known.read_text() == "emissar: pass\n"
    known.write_text("emissar: fail\nbearer: fail\n")
    assert cli("check", *SOME, "--baseline", known, "--", *client).returncode == 1


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of files")
@pytest.mark.parametrize("option", ["--junit", "--json"])
def test_a_report_that_cannot_be_written_leaves_the_earlier_one(tmp_path, option):
    import resource

    (tmp_path / "report").write_text("earlier")
    no_room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (50, 50))
    limited = {"preexec_fn": no_room, "env": {"PYTHONDONTWRITEBYTECODE": "1"}}  # or it would leave cut bytecode
    assert cli_process("check", *SOME, option, tmp_path / "report", "--", *EXAMPLE, **limited).returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    "text", [None, '{"full": "fail", "emissar": "pass"}', "\ufefffull: FAIL\r\nemissar:\r\n  pass"]
)
def test_an_update_keeps_the_entries_of_any_file(known, text):
    if text:
        known.write_text(text, "utf-8")
    update(Baseline(known, may_be_absent=True), {"emissar": "untested", "my dir/a: b.yaml": "pass"})
    assert grades_in(known) == {"emissar": "untested", "my dir/a: b.yaml": "pass"} | ({"full": "fail"} if text else {})


def test_the_report_folder_keeps_a_clients_text_as_text(tmp_path):
    hostile = "<script>x</script> | `a` [b](c) @d "
    code = f"import os, sys; sys.exit({hostile!r} + os.environ['A2A_TOKEN'])"
    cli("check", *SOME, "--report", tmp_path / "new" / "out", "--", sys.executable, "-c", code)
    html, summary, results = (
        (tmp_path / "new" / "out" / name).read_text() for name in ("index.html", "summary.md", "results.json")
    )
    assert html.count("<script") == 1  # the report's own
    assert "&lt;script&gt;x&lt;/script&gt;" in html
    assert "\n    it failed without contacting the agent. <script>x</script> | `a` [b](c) @d ***\n" in summary
    assert json.loads(results)["results"][0]["stderr"] == hostile + "***\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("  # ours\n  emissar: pass # a\n", "  # ours\nemissar: fail   # a\nfull: pass\n"),
        ("---\n# ours\n'emissar': pass\n...\n", "---\n# ours\n'emissar': fail\nfull: pass\n"),
        ("# a: b\r\nemissar:\tpass\r\n", "# a: b\r\nemissar: fail\r\nfull: pass\r\n"),
        ("# a\remissar: pass\r", "# a\remissar: fail\rfull: pass\r"),
        ("emissar:\n  # a\n  pass # b\n", "# a\nemissar: fail # b\nfull: pass\n"),
        ("{emissar: pass} # ours", "{emissar: fail, full: pass} # ours\n"),
        ("\ufeffemissar: pass\n", "\ufeffemissar: fail\nfull: pass\n"),
        ("a: &known gave-up\nb: *known\n", "a: &known gave-up\nb: *known\nemissar: fail\nfull: pass\n"),
        ("# only a comment", "# only a comment\nemissar: fail\nfull: pass\n"),
    ],
)
def test_an_update_keeps_comments_and_line_ends(known, before, after):
    known.write_bytes(before.encode())
    update(Baseline(known), {"emissar": "fail", "full": "pass"})
    assert known.read_bytes().decode() == after


def test_updates_at_once_lose_no_entry(known):
    baselines = {f"scenario-{number}": Baseline(known, may_be_absent=True) for number in range(8)}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: update(baselines[name], {name: "pass"}), baselines))
    assert set(grades_in(known)) == set(baselines)


def test_a_damaged_baseline_leaves_an_existing_report_alone(known, tmp_path):
    known.write_text("- emissar")
    (tmp_path / "junit.xml").write_text("earlier")
    assert cli("check", "--junit", tmp_path / "junit.xml", "--baseline", known, "--", "true").returncode == 2
    assert (tmp_path / "junit.xml").read_text() == "earlier"


@pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full")
@pytest.mark.parametrize("option", ["--junit", "--json", "--report"])
def test_a_full_disk_gives_the_table_and_a_clear_error(tmp_path, option):
    (tmp_path / "index.html").symlink_to("/dev/full")
    target = tmp_path if option == "--report" else tmp_path / "index.html"
    result = cli("check", *SOME, option, target, "--", *EXAMPLE)
    assert result.returncode == 2
    assert result.stdout.splitlines()[-2] == "1 passed, 1 gave up, 0 failed"
    assert f"cannot write {target}: No space left on device" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full")
@pytest.mark.parametrize("arguments", [["check", *SOME, "--", *EXAMPLE], ["show", "full"]])
def test_a_full_disk_under_stdout_gives_a_clear_error(arguments):
    with open("/dev/full", "w") as full:
        result = subprocess.run([*MOCKAGENT, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2
    assert result.stderr.splitlines()[-1].startswith("Error: cannot write the output: No space left on device")


def test_a_run_that_updates_the_baseline_has_no_failure_in_its_junit_report(known, tmp_path):
    command = ["sh", "-c", f"{sys.executable} {ROOT}/tests/example_client.py $A2A_URL hi || echo done"]
    options = ["--scenario=emissar", "--scenario=task-fails", "--junit", tmp_path / "junit.xml"]
    assert cli("check", *options, "--baseline", known, "--update-baseline", "--", *command).returncode == 0
    assert 'failures="0" skipped="1"' in (tmp_path / "junit.xml").read_text()
