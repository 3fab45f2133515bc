"""A command that runs out of something says so at once, and an update changes no file's format."""

import json
import threading

import pytest

from mockagent import files
from mockagent.check import job_agent
from mockagent.check.baseline import Baseline, KnownGrade
from tests.commands import cli


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ['{\n    "emissar": "pass"\n}\n', '{"emissar": "pass"}', "{}", None])
def test_a_json_baseline_stays_json_in_its_encoding(tmp_path, text, encoding):
    path = tmp_path / "known.json"
    if text:
        path.write_text(text, encoding)
    entries = {"emissar": KnownGrade("pass"), "grüße.yaml": KnownGrade("fail", ("hung", "died"))}
    Baseline(path, may_be_absent=True).update(entries)
    assert json.loads(path.read_bytes()) == {"emissar": "pass", "grüße.yaml": "fail (hung, died)"}
    assert json.detect_encoding(path.read_bytes()) == (encoding if text else "utf-8")


def test_a_run_that_finds_no_new_port_ends_with_the_cause(monkeypatch):
    class EveryOrigin:
        def __contains__(self, origin):
            return True

    monkeypatch.setattr(job_agent, "_used_origins", EveryOrigin())
    ran = cli("check", "--scenario=emissar", "--", "true")
    assert ran.returncode == 2
    assert "range of local ports" in ran.stderr


def test_a_run_that_gets_no_thread_for_its_agent_ends_with_the_cause(monkeypatch):
    start = threading.Thread.start

    def refuse_servers(thread):
        if thread.name == "mockagent-server":
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", refuse_servers)
    ran = cli("check", "--scenario=emissar", "--", "true")
    assert ran.returncode == 2
    assert "ulimit -u" in ran.stderr


def test_a_file_that_is_written_in_place_keeps_its_content_if_there_is_no_room(tmp_path, monkeypatch):
    resource = pytest.importorskip("resource")
    path = tmp_path / "known.yaml"
    path.write_text("emissar: pass\n")
    monkeypatch.setattr(files.os, "access", lambda *_: False)  # as in a folder that is read-only
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            files.write_atomically(path, "x" * 200)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == "emissar: pass\n"
    files.write_atomically(path, "short")
    assert path.read_text() == "short"
