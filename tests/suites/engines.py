"""Building and running the image: with Docker where an engine runs, and otherwise with buildah."""

import json
import os
import shutil
import signal
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.helpers import ROOT

IMAGE = "localhost/mockagent-test"


def output(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options).strip()


def choose(scratch):
    has_engine = shutil.which("docker") and subprocess.run(["docker", "info"], capture_output=True).returncode == 0
    return Docker() if has_engine else Buildah(scratch)


class Docker:
    def build(self):
        output("docker", "build", "--tag", IMAGE, ROOT)
        return json.loads(output("docker", "inspect", IMAGE))[0]["Config"]

    @contextmanager
    def serve(self, folder):
        """Yields the URL. Leaving the block sends SIGTERM, and checks for a clean exit."""
        self.name = output("docker", "create", "-p", "127.0.0.1::9999", "-v", f"{folder}:/scenarios:ro", IMAGE)
        with subprocess.Popen(["docker", "start", "--attach", self.name], stdout=subprocess.PIPE) as process:
            try:
                process.stdout.readline()
                yield f"http://{output('docker', 'port', self.name, 9999)}/"
                output("docker", "stop", self.name)
                assert output("docker", "wait", self.name) == "0"
            finally:
                output("docker", "rm", "--force", self.name)

    def run(self, *command):
        return output("docker", "exec", self.name, *command)


class Buildah:
    """A chroot on the host's network, from a Debian base that debootstrap makes."""

    def __init__(self, scratch):
        self.scratch = scratch
        storage = ["--root", scratch / "root", "--runroot", scratch / "run", "--storage-driver", "vfs"]
        self.command = ["env", "BUILDAH_ISOLATION=chroot", "buildah", *map(str, storage)]

    def buildah(self, *arguments):
        return output(*self.command, *arguments)

    def build(self):
        tree = self.scratch / "base"
        output("debootstrap", "--variant=minbase", "--include=python3,python3-venv,ca-certificates", "bookworm", tree)
        # pip inside the build must trust what this machine trusts, and use the index that it uses.
        bundle = os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile
        shutil.copy(bundle, tree / "etc/pip-ca.crt")
        index = f"index-url = {os.environ['PIP_INDEX_URL']}\n" if "PIP_INDEX_URL" in os.environ else ""
        Path(tree / "etc/pip.conf").write_text(f"[global]\ncert = /etc/pip-ca.crt\n{index}")
        base = self.buildah("from", "scratch")
        self.buildah("add", "--quiet", base, tree, "/")
        self.buildah("commit", "--quiet", "--rm", base, "localhost/base")
        self.buildah(
            "bud", "--format", "docker", "--pull-never", "--build-arg", "BASE=localhost/base", "-t", IMAGE, ROOT
        )
        self.config = json.loads(self.buildah("inspect", "--type", "image", IMAGE))["Docker"]["config"]
        self.name = self.buildah("from", "--pull-never", IMAGE)
        return self.config

    @contextmanager
    def serve(self, folder):
        start = ["sh", "-c", 'echo $$; exec "$@"', "sh", *self.config["Entrypoint"], *self.config["Cmd"]]
        options = ["--env", "MOCKAGENT_PORT=0", "--env", "MOCKAGENT_GRPC_PORT=0", "-v", f"{folder}:/scenarios:ro"]
        with subprocess.Popen(
            [*self.command, "run", *options, self.name, "--", *start], stdout=subprocess.PIPE, text=True
        ) as process:
            pid = int(process.stdout.readline())
            # In a PID namespace, that number would name some other process of the host.
            if pid not in [each.pid for each in psutil.Process(process.pid).children(recursive=True)]:
                process.kill()
                raise RuntimeError(f"process {pid} is not under buildah, so the chroot does not share the host's ids")
            try:
                url = process.stdout.readline().strip()
                self.port = url.rstrip("/").rpartition(":")[2]
                yield url
            finally:
                os.kill(pid, signal.SIGTERM)
            assert process.wait() == 0

    def run(self, *command):
        return self.buildah("run", "--env", f"MOCKAGENT_PORT={self.port}", self.name, "--", *command)
