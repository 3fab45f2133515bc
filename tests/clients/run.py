"""`make check-official`: grades each real client from an environment of its own, and writes a report for each."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from tests.helpers import MOCKAGENT, ROOT

HERE = Path(__file__).parent
UV = Path(sys.executable).with_name("uv")
# Each client's wrapper, protocol version and packages.
CLIENTS = {
    "a2a-sdk": ("a2a_sdk.py", "1.0", "a2a-sdk==1.4.1"),
    "a2a-js-sdk": ("a2a_js_sdk.js", "1.0", "@a2a-js/sdk@1.3.0"),
    "a2a-sdk-0.3": ("a2a_sdk_03.py", "0.3", "a2a-sdk==0.3.26"),
    "google-adk": ("google_adk.py", "1.0", "google-adk[a2a]==2.17.1", "pytest", "--editable", str(ROOT)),
    "agent-framework-a2a": ("agent_framework_client.py", "1.0", "agent-framework-a2a==1.0.0b261112"),
    "a2a-ai-provider": ("a2a_ai_provider.js", "0.3", "a2a-ai-provider@0.5.0-alpha.1", "ai@6", "zod@4"),
}
NO_TELEMETRY = {
    "OTEL_SDK_DISABLED": "true",
    "DO_NOT_TRACK": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "AGENT_FRAMEWORK_USER_AGENT_DISABLED": "true",
}


def install(home, wrapper, packages):
    """Returns the client's command."""
    home.mkdir(parents=True, exist_ok=True)
    if wrapper.endswith(".js"):
        (home / "package.json").write_text('{"private": true, "type": "module"}')
        subprocess.check_call(["npm", "install", "--silent", "--no-audit", "--no-fund", *packages], cwd=home)
        return ["node", shutil.copy(HERE / wrapper, home)]
    subprocess.check_call([UV, "venv", "--quiet", "--allow-existing", "--python", sys.executable, home])
    subprocess.check_call([UV, "pip", "install", "--quiet", "--compile-bytecode", "--python", home, *packages])
    return [home / "bin" / "python", HERE / wrapper]


def seconds_of(command):
    began = os.times().elapsed
    subprocess.run(command, env=os.environ | NO_TELEMETRY, capture_output=True)
    return os.times().elapsed - began


def grade(name):
    wrapper, protocol, *packages = CLIENTS[name]
    home = ROOT / ".cache" / "clients" / name
    options = ["--all", "--protocol", protocol, "--jobs", "3", "--report", home / "report"]
    seconds = seconds_of([*MOCKAGENT, "check", *options, "--", *install(home, wrapper, packages)])
    results = json.loads((home / "report" / "results.json").read_text())["results"]
    count = Counter(each["grade"] for each in results)
    print(f"{name}: {dict(count)} in {seconds:.0f} s. The report is {home / 'report' / 'index.html'}", flush=True)
    for each in results:
        if each["grade"] == "fail":
            print(f"  {each['scenario']}: {each['reason']}")
    if "pytest" in packages:
        junit = home / "junit.xml"
        quick = seconds_of(
            [
                home / "bin" / "python",
                "-m",
                "pytest",
                "-c",
                os.devnull,
                "--noconftest",
                "-p",
                "no:cacheprovider",
                "--junitxml",
                junit,
                HERE / wrapper,
            ]
        )
        graded = Counter(each.get("value") for each in ElementTree.parse(junit).iter("property"))
        print(
            f"  As a function, with check_client: {dict(graded)} in {quick:.0f} s, {seconds / quick:.1f} times as fast"
        )


if __name__ == "__main__":
    for client in sys.argv[1:] or CLIENTS:
        grade(client)
