"""The Vitest recipe under `mockagent exec`, and the types that openapi-typescript makes of the control API."""

import re
import subprocess
from pathlib import Path

from tests.commands import MOCKAGENT
from tests.helpers import ROOT, http

MODULES = Path(__file__).parent / "js" / "node_modules"
TYPED = """
import type { components } from "./mock";

declare const entry: components["schemas"]["Entry"];
declare const finding: components["schemas"]["Finding"];
export const seq: number = entry.seq;
export const status: number | null = entry.status;
export const level: "error" | "warning" = finding.level;
// @ts-expect-error: an entry has no such field
entry.sequence;
// @ts-expect-error: an id is text
export const check: number = finding.check;
"""


def run(folder, *command):
    (folder / "node_modules").exists() or (folder / "node_modules").symlink_to(MODULES)
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_vitest_recipe(tmp_path):
    (example,) = re.findall(r"^```js\n(.*?)^```", (ROOT / "docs" / "recipes.md").read_text(), re.M | re.S)
    (tmp_path / "example.test.js").write_text(example)
    assert "1 passed" in run(tmp_path, *MOCKAGENT, "exec", "--", "npx", "--no", "vitest", "run", "--no-color")


def test_openapi_typescript_gives_real_types(start, tmp_path):
    (tmp_path / "openapi.json").write_bytes(http.get(start().url + "_mock/openapi.json").content)
    (tmp_path / "typed.ts").write_text(TYPED)
    run(tmp_path, MODULES / ".bin/openapi-typescript", "openapi.json", "-o", "mock.d.ts")
    assert run(tmp_path, MODULES / ".bin/tsc", "--strict", "--noEmit", "--skipLibCheck", "typed.ts") == ""
