"""`make check-official`: grades each real client from an environment of its own, and writes a report for each."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from tests.helpers import MOCKAGENT, ROOT

HERE = Path(__file__).parent
HOMES = ROOT / ".cache" / "clients"
UV = Path(sys.executable).with_name("uv")
# Each client's driver, protocol version and packages.
CLIENTS = {
    "a2a-sdk": ("a2a_sdk.py", "1.0", "a2a-sdk==1.4.1"),
    "a2a-js-sdk": ("a2a_js_sdk.js", "1.0", "@a2a-js/sdk@1.3.0"),
    "a2a-sdk-0.3": ("a2a_sdk_03.py", "0.3", "a2a-sdk==0.3.26"),
    "google-adk": ("google_adk.py", "1.0", "google-adk[a2a]==2.17.1"),
    "agent-framework-a2a": ("agent_framework_client.py", "1.0", "agent-framework-a2a==1.0.0b261112"),
    "a2a-ai-provider": ("a2a_ai_provider.js", "0.3", "a2a-ai-provider@0.5.0-alpha.1", "ai@6", "zod@4"),
    "ag2": ("ag2_client.py", "1.0", "ag2[a2a]==1.2.1"),
}
NO_TELEMETRY = {
    "OTEL_SDK_DISABLED": "true",
    "DO_NOT_TRACK": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "AGENT_FRAMEWORK_USER_AGENT_DISABLED": "true",
}


def install(name):
    """Returns the command of the client's driver."""
    driver, _, *packages = CLIENTS[name]
    home = HOMES / name
    home.mkdir(parents=True, exist_ok=True)
    if driver.endswith(".js"):
        (home / "package.json").write_text('{"private": true, "type": "module"}')
        subprocess.check_call(["npm", "install", "--silent", "--no-audit", "--no-fund", *packages], cwd=home)
        return ["node", shutil.copy(HERE / driver, home)]
    subprocess.check_call([UV, "venv", "--quiet", "--allow-existing", "--python", sys.executable, home])
    subprocess.check_call([UV, "pip", "install", "--quiet", "--compile-bytecode", "--python", home, *packages])
    return [home / "bin" / "python", HERE / driver]


def check(name, *options):
    """The results, and the seconds that the whole run took."""
    report = HOMES / name / "report"
    options = ["--protocol", CLIENTS[name][1], "--report", report, *options]
    command = [*MOCKAGENT, "check", *options, "--", *install(name)]
    began = time.perf_counter()
    ran = subprocess.run(command, env=os.environ | NO_TELEMETRY, capture_output=True, text=True)
    seconds = time.perf_counter() - began
    assert ran.returncode in (0, 1), ran.stderr
    return json.loads((report / "results.json").read_text())["results"], seconds


if __name__ == "__main__":
    for client in sys.argv[1:] or CLIENTS:
        results, seconds = check(client, "--driver")
        count = Counter(each["grade"] for each in results)
        print(f"{client}: {dict(count)} in {seconds:.0f} s. The report is in {HOMES / client / 'report'}", flush=True)
        for each in results:
            if each["grade"] == "fail":
                print(f"  {each['scenario']}: {each['reason']}")
