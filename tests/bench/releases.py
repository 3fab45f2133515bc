"""This tree beside earlier releases, which are taken from git and run on the same dependencies."""

import compileall
import os
import subprocess
import sys
from contextlib import ExitStack
from statistics import median

from tests.bench.servers import running
from tests.helpers import MOCKAGENT, ROOT

RELEASES = {"0.1.0": "99251ca", "0.2.0": "7f0a6e1"}
SERVE = [*MOCKAGENT, "serve", "full", "--quiet", "--port"]

# For each line on stdin, it prints how long one whole test took.
WHOLE_TESTS = """
import sys, time, httpx
from mockagent import MockAgent
message = {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "hello"}]}
send = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}
with httpx.Client(trust_env=False, headers={"A2A-Version": "1.0"}) as client:
    for _ in sys.stdin:
        began = time.perf_counter()
        with MockAgent("emissar") as agent:
            assert client.get(agent.url + ".well-known/agent-card.json").json()["name"]
            assert client.post(agent.url, json=send).json()["result"]
        print(time.perf_counter() - began, flush=True)
"""


def tree_of(release):
    folder = ROOT / ".cache" / "releases" / release
    if not folder.exists():
        folder.mkdir(parents=True)
        archive = subprocess.check_output(["git", "archive", RELEASES[release], "mockagent", "scenarios"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        compileall.compile_dir(folder, quiet=1)
    return folder


def in_tree(folder):
    return {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder)}}


def send_rates(release):
    with ExitStack() as stack:
        servers = [stack.enter_context(running("mockagent", SERVE, **in_tree(tree))) for tree in trees(release)]
        return medians([[server.load(2)[1] for server in servers] for _ in range(11)])


def start_seconds(release):
    def start(tree):
        with running("mockagent", SERVE, **in_tree(tree)) as server:
            return server.start_seconds

    return medians([[start(tree) for tree in trees(release)] for _ in range(61)])


def whole_test_seconds(release):
    def one_test(process):
        print(file=process.stdin, flush=True)
        return float(process.stdout.readline())

    command = [sys.executable, "-c", WHOLE_TESTS]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        runners = [stack.enter_context(subprocess.Popen(command, **pipes, **in_tree(tree))) for tree in trees(release)]
        return medians([[one_test(runner) for runner in runners] for _ in range(500)])


def trees(release):
    return ROOT, tree_of(release)


def medians(rounds):
    """Ours, the release's, and their ratio. That is taken within each round, as the machine's speed jumps about."""
    ours, theirs = zip(*rounds, strict=True)
    return median(ours), median(theirs), median(mine / other for mine, other in rounds)
