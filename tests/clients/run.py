"""`make check-official`: grades each real client from an environment of its own, and writes a report for each."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from tests.commands import MOCKAGENT
from tests.helpers import ROOT

HERE = Path(__file__).parent
HOMES = ROOT / ".cache" / "clients"
UV = Path(sys.executable).with_name("uv")
SHIPPED = ["a2a-python", "a2a-js", "a2a-go", "a2a-java", "a2a-rs"]
SIGNING = "a2a-sdk[signing]==1.4.1"
# Each other client's driver, its protocol version if that is 0.3 alone, and its packages.
OTHERS = {
    "a2a-sdk-0.3": ("a2a_sdk_03.py", "0.3", "a2a-sdk[signing]==0.3.26"),
    "google-adk": ("google_adk.py", None, "google-adk[a2a]==2.17.1"),
    "agent-framework-a2a": ("agent_framework_client.py", None, "agent-framework-a2a==1.0.0b261112", SIGNING),
    "a2a-ai-provider": ("a2a_ai_provider.js", "0.3", "a2a-ai-provider@0.5.0-alpha.1", "ai@6", "zod@4"),
    "ag2": ("ag2_client.py", None, "ag2[a2a]==1.2.1", SIGNING),
}
NO_TELEMETRY = {
    "OTEL_SDK_DISABLED": "true",
    "DO_NOT_TRACK": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "AGENT_FRAMEWORK_USER_AGENT_DISABLED": "true",
}


def environment_in(home):
    """With the client's own Python first, and then this project's programs."""
    path = os.pathsep.join([str(home / "bin"), str(UV.parent), os.environ["PATH"]])
    return os.environ | NO_TELEMETRY | {"PATH": path}


def install_shipped(name, home):
    """Runs the commands in the driver's first comment. Returns the words of the last one, after `mockagent check`."""
    shipped = ROOT / "mockagent" / "drivers" / name
    for file in shipped.rglob("*"):
        if file.is_file():
            (home / file.relative_to(shipped)).unlink(missing_ok=True)
    source = subprocess.check_output([*MOCKAGENT, "driver", name], text=True)
    comment = source.partition("\n\n")[0]
    if saved := re.search(r"Save it as (\S+),", comment):
        (home / saved[1]).write_text(source)
    if name == "a2a-python" and not (home / "bin" / "pip").exists():
        subprocess.check_call([UV, "venv", "--quiet", "--seed", "--allow-existing", "--python", sys.executable, home])
    if name == "a2a-js":  # or npm would look for a project further up
        (home / "package.json").write_text("{}")
    *preparations, checking = re.findall(r"^(?:#|//)(?:   |\t)(.+)", comment, re.M)
    for command in preparations:
        ran = subprocess.run(command, shell=True, cwd=home, env=environment_in(home), capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr
    return shlex.split(checking.removeprefix("mockagent check "))


def install_other(name, home):
    driver, version, *packages = OTHERS[name]
    options = ["--driver", *(["--protocol", version] if version else []), "--"]
    if driver.endswith(".js"):
        (home / "package.json").write_text('{"private": true, "type": "module"}')
        subprocess.check_call(["npm", "install", "--silent", "--no-audit", "--no-fund", *packages], cwd=home)
        return [*options, "node", shutil.copy(HERE / driver, home)]
    subprocess.check_call([UV, "venv", "--quiet", "--allow-existing", "--python", sys.executable, home])
    subprocess.check_call([UV, "pip", "install", "--quiet", "--compile-bytecode", "--python", home, *packages])
    return [*options, home / "bin" / "python", HERE / driver]


def run_check(name, *options, as_command=False):
    """What the run printed, and the seconds that it took."""
    home = HOMES / name
    home.mkdir(parents=True, exist_ok=True)
    words = install_other(name, home) if name in OTHERS else install_shipped(name, home)
    if as_command:
        words.remove("--driver")
    command = [*MOCKAGENT, "check", *options, *words]
    began = time.perf_counter()
    ran = subprocess.run(command, cwd=home, env=environment_in(home), capture_output=True, text=True)
    seconds = time.perf_counter() - began
    assert ran.returncode in (0, 1), ran.stderr
    return ran.stdout, seconds


def check(name, *options, as_command=False):
    """What `--json` gives, and the seconds that the whole run took."""
    printed, seconds = run_check(name, "--report", "report", *options, as_command=as_command)
    report = HOMES / name / "report"
    (report / "terminal.txt").write_text(printed)
    return json.loads((report / "results.json").read_text()), seconds


if __name__ == "__main__":
    for client in sys.argv[1:] or [*SHIPPED, *OTHERS]:
        report, seconds = check(client)
        count = Counter(each["grade"] for each in report["results"])
        print(f"{client}: {dict(count)} in {seconds:.0f} s. The report is in {HOMES / client / 'report'}", flush=True)
        for each in report["results"]:
            if each["grade"] == "fail":
                print(f"  {each['scenario']}: {each['reason']}")
