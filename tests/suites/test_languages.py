"""The shipped drivers, the recipes for Go and Java, and agents on the official Go and Java servers."""

import json
import re
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest

from tests.clients import run as clients
from tests.commands import MOCKAGENT
from tests.example_client import Client
from tests.helpers import ROOT, http
from tests.recording import recorded

pytestmark = pytest.mark.timeout(900)

AGENTS = Path(__file__).with_name("agents")
SCENARIOS = [
    *("emissar", "chunked-artifact", "task-fails", "answer-a-question", "say-more", "data-answer", "file-answer"),
    *("user-cancels", "user-sends-metadata", "progress-in-a-stream", "say-more-after-an-error", "two-users-at-once"),
]


def run(folder, *command):
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def lint_go(folder):
    assert run(folder, "gofmt", "-l", ".") == ""
    run(folder, "go", "vet", "./...")


@pytest.mark.parametrize("name", clients.SHIPPED)
def test_the_commands_in_a_drivers_first_comment_give_a_verdict(name):
    report, _ = clients.check(name, *(f"--scenario={each}" for each in SCENARIOS))
    assert {each["scenario"]: each["grade"] for each in report["results"]} == dict.fromkeys(SCENARIOS, "pass")
    home = clients.HOMES / name
    if name == "a2a-go":
        lint_go(home)
    if name == "a2a-rs":
        run(home, "cargo", "fmt", "--check")
        run(home, "cargo", "clippy", "--quiet", "--", "--deny", "warnings")
    # javac lints the Java driver as it builds it.


@pytest.mark.parametrize("name", ["python", "python-async", "javascript"])
def test_a_template_says_what_is_left_to_fill_in(name):
    report, _ = clients.check(name, "--scenario=emissar", "--scenario=two-users-at-once")
    assert ["fill in `connect`" in each["reason"] for each in report["results"]] == [True, True]


def test_the_javascript_drivers_pass_eslint():
    modules = Path(__file__).parent / "js" / "node_modules"
    rules = ["--rule", "no-undef: error", "--rule", "no-unreachable: error", "--rule", "eqeqeq: error"]
    names = "console,process,crypto,fetch,URL,AbortController"
    files = ["mockagent/drivers/a2a-js/driver.mjs", "mockagent/drivers/javascript/driver.mjs"]
    assert run(ROOT, modules / ".bin/eslint", "--no-config-lookup", "--global", names, *rules, *files) == ""


def recipe(language):
    (text,) = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / "recipes.md").read_text(), re.M | re.S)
    return text


def test_the_go_test_recipe(tmp_path):
    shutil.copy(AGENTS / "go" / "go.mod", tmp_path)
    (tmp_path / "client_test.go").write_text(recipe("go"))
    run(tmp_path, "go", "mod", "tidy")
    lint_go(tmp_path)
    assert "--- PASS" in run(tmp_path, *MOCKAGENT, "exec", "--", "go", "test", "-count=1", "-v", "./...")


def test_the_junit_recipe(tmp_path):
    shutil.copy(AGENTS / "junit" / "pom.xml", tmp_path)
    (tmp_path / "src/test/java").mkdir(parents=True)
    (tmp_path / "src/test/java/ClientTest.java").write_text(recipe("java"))
    assert "Tests run: 1, Failures: 0" in run(tmp_path, *MOCKAGENT, "exec", "--", "mvn", "--batch-mode", "test")


@contextmanager
def started(folder, *command):
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def go_agent(tmp_path_factory):
    folder = shutil.copytree(AGENTS / "go", tmp_path_factory.mktemp("agent") / "go")
    run(folder, "go", "mod", "tidy")
    lint_go(folder)
    run(folder, "go", "build", "-o", "agent", ".")
    with started(folder, "./agent") as process:
        yield process.stdout.readline().strip()


@pytest.fixture(scope="module")
def java_agent(tmp_path_factory):
    folder = shutil.copytree(AGENTS / "java", tmp_path_factory.mktemp("agent") / "java")
    run(folder, "mvn", "--batch-mode", "--quiet", "compile", "jar:jar", "quarkus:build")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with started(
        folder, "java", f"-Dquarkus.http.port={port}", "-jar", "target/quarkus-app/quarkus-run.jar"
    ) as process:
        assert any("Listening on" in line for line in process.stdout)
        threading.Thread(target=process.stdout.read, daemon=True).start()
        yield f"http://127.0.0.1:{port}/"


async def talk(url, streams):
    answers = []
    for texts in (["ping"], ["chunks"], ["files"], ["fail"], ["book", "Friday"]):
        client = Client(url)
        client.read_card()["capabilities"]["streaming"] = streams
        client.fresh_until = float("inf")
        answers += [client.say(text) for text in texts]
    return answers


@pytest.mark.parametrize("agent", ["go_agent", "java_agent"])
async def test_a_recording_of_an_official_server_gives_the_same_answers(request, start, tmp_path, agent):
    real, written = await recorded(request.getfixturevalue(agent), partial(talk, streams=True))
    assert [each["text"] for each in real] == [
        *("pong", "Eleven herons.", "", "The ledger is locked.", "Which day?", "Booked for Friday."),
    ]
    (tmp_path / "real.yaml").write_text(written.text)
    assert await talk(start(tmp_path / "real.yaml").url, streams=True) == real


def test_the_java_server_ends_its_stream_at_a_question_that_is_not_final(java_agent):
    """As question-without-final-flag says."""
    message = {"kind": "message", "messageId": "1", "role": "user", "parts": [{"kind": "text", "text": "book"}]}
    call = {"jsonrpc": "2.0", "id": 1, "method": "message/stream", "params": {"message": message}}
    *_, last = re.findall(r"^data: (.*)", http.post(java_agent, json=call, timeout=60).text, re.M)
    question = json.loads(last)["result"]
    assert (question["status"]["state"], question["final"]) == ("input-required", False)
