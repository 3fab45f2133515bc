"""Each way of installing gives a mock that serves its built-in scenarios outside the checkout."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.commands import serving
from tests.helpers import ROOT, http
from tests.peers import check_first_run

pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the working tree as it is now, committed or not."""
    folder = tmp_path_factory.mktemp("clone")
    listed = subprocess.check_output(
        ["git", "ls-files", "--cached", "--others", "--exclude-standard"], cwd=ROOT, text=True
    )
    for name in listed.splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Snapshot"]):
        subprocess.run(git + arguments, cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
async def test_an_install_serves_a_built_in_scenario(clone, tmp_path, kind):
    source = f"git+{clone.as_uri()}"
    if kind != "git":
        subprocess.run([sys.executable, "-m", "build", f"--{kind}", "--outdir", tmp_path / "dist", clone], check=True)
        (source,) = (tmp_path / "dist").iterdir()
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run([tmp_path / "venv/bin/pip", "install", "--quiet", source], check=True)
    for name in ("a2a-go", "a2a-java", "a2a-rs", "a2a-js", "a2a-python"):
        subprocess.run([tmp_path / "venv/bin/mockagent", "driver", name, "-o", tmp_path / name], check=True)
    assert not list(tmp_path.glob("venv/lib/*/site-packages/scenarios"))
    with serving(command=[tmp_path / "venv/bin/mockagent"], cwd=tmp_path) as server:
        await check_first_run(server.url)
        for name, package in (("grpc", "grpcio"), ("signed-card", "joserfc")):
            refused = http.put(server.url + "_mock/scenario", content=name)
            assert refused.status_code == 400
            assert f'"{package}>=' in refused.json()["error"]["message"].partition("Run: pip install ")[2]


async def test_make_run_works_in_a_fresh_clone(clone):
    # Without the variables by which an outer make would pass on its own settings.
    environment = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "VENV", "ARGS")}
    options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(["make", "run"], cwd=clone, env=environment | {"MOCKAGENT_PORT": "0"}, **options) as make:
        try:
            await check_first_run(next(line for line in make.stdout if line.startswith("http")).strip())
        finally:
            os.killpg(make.pid, signal.SIGTERM)


TYPED_TEST = """
from mockagent import MockAgent, WebhookReceiver, types


def test_typed(mock_agent: MockAgent, webhook_receiver: WebhookReceiver) -> None:
    @mock_agent.answers(text="a")
    def shout(message: types.ReceivedMessage) -> str:
        return message["text"].upper()

    texts: list[str] = [each["text"] for each in mock_agent.messages]
    states: list[str] = [each["status"]["state"] for each in mock_agent.tasks]
    numbers: list[int] = [each["seq"] for each in mock_agent.calls()]
    checks: list[str] = [each["check"] for each in mock_agent.findings]
    mock_agent.assert_received(1, text="a")
    mock_agent.advance_time(30)
    mock_agent.messages[0]["txt"]  # type: ignore[typeddict-item]
"""


def test_a_users_test_passes_strict_mypy_against_the_wheel(clone, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run([tmp_path / "venv/bin/pip", "install", "--quiet", clone], check=True)
    (tmp_path / "test_typed.py").write_text(TYPED_TEST)
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", tmp_path / "venv/bin/python"]
    result = subprocess.run([*mypy, "test_typed.py"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
