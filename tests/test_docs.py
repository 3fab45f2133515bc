"""The examples in the README and the docs are run, and their generated parts are current."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from mockagent.agent.findings import FINDINGS
from mockagent.scenario.loader import Loader
from tests import generated_docs
from tests.commands import serving
from tests.helpers import ROOT, http
from tests.requirements import REQUIREMENTS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    """The fenced blocks of each page that has any."""
    pattern = re.compile(rf"^```{language}\n(.*?)^```$", re.M | re.S)
    found = {page.name: pattern.findall(page.read_text()) for page in PAGES}
    return [pytest.param(texts, id=name) for name, texts in found.items() if texts]


def shell(command, folder):
    """With this environment's programs first on the path."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", command], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"
    return result.stdout


@pytest.mark.parametrize("texts", blocks("yaml"))
def test_yaml_examples_are_scenarios(texts):
    for text in texts:
        assert Loader().load_body(text.encode()).document


@pytest.mark.parametrize("texts", blocks("python"))
def test_python_examples_pass(pytester, texts):
    """A page's blocks form one test module, which runs with no conftest."""
    shutil.copy(ROOT / "tests" / "example_client.py", pytester.path)
    pytester.makepyfile(test_page="\n\n".join(texts))
    result = pytester.runpytest("--strict-markers")
    assert result.ret == 0
    assert result.parseoutcomes()["passed"] > 0


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
@pytest.mark.parametrize(
    "page", [each for each in PAGES if "```console" in each.read_text()], ids=lambda page: page.name
)
def test_console_examples_print_what_they_show(start, tmp_path, page):
    """Each `$` line runs against a fresh `emissar`. In the output, `...` stands for anything.

    A block that starts with `# NAME.py` is saved on the way, and a diff changes the file that was saved last.
    """
    address, saved = start("emissar").url.split("/")[2], None
    shutil.copy(ROOT / "tests" / "example_client.py", tmp_path)
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(), re.M | re.S):
        if named := re.match(r"# (\w+\.py)\n", text):
            saved = tmp_path / named[1]
            saved.write_text(text)
        elif language == "diff":
            old, new = ("".join(re.findall(rf"^[{sign}](.*\n)", text, re.M)) for sign in "-+")
            saved.write_text(saved.read_text().replace(old, new))
        elif language == "console":
            text = text.replace("127.0.0.1:9999", address)
            for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                printed = shell(command, tmp_path)
                pattern = ".*".join(re.escape(piece.strip()) for piece in shown.split("..."))
                assert re.fullmatch(pattern, printed.strip(), re.S), f"{command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(#([^)]*))?\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_architecture_page_names_only_files_that_exist():
    named = re.findall(r"`(\w+/[\w/]+\.py)`", (ROOT / "docs" / "architecture.md").read_text())
    assert [each for each in named if not (ROOT / "mockagent" / each).exists() and not (ROOT / each).exists()] == []


@pytest.mark.parametrize("page", generated_docs.TABLES, ids=lambda page: page.name)
def test_generated_tables_are_current(page):
    assert generated_docs.current_text(page) == page.read_text(), "run `make docs`"


def yml_of(name):
    return yaml.safe_load(re.search(r"^```yml\n(.*?)^```$", (ROOT / "docs" / name).read_text(), re.M | re.S)[1])


@pytest.mark.sweep
def test_the_ci_jobs_check_passes_on_its_baseline(tmp_path):
    command = yml_of("ci.md")["jobs"]["a2a"]["steps"][3]["run"]
    command = command.replace("-- python driver.py", f"--tag cards -- python {ROOT}/tests/example_driver.py")
    shell(command.replace("--baseline", "--update-baseline --baseline"), tmp_path)
    shell(command, tmp_path)
    assert "check passed" in (tmp_path / "a2a-report" / "summary.md").read_text()


def test_the_compose_examples_command_serves():
    serve, *arguments = yml_of("docker.md")["services"]["mockagent"]["command"]
    with serving(*arguments, "--quiet") as server:
        assert serve == "serve"
        assert http.get(server.url + "_mock/scenario").json()["name"] == arguments[0]


def test_each_requirement_names_what_exists_and_each_finding_has_a_source():
    page = (ROOT / "docs" / "requirements.md").read_text()
    for row in REQUIREMENTS:
        assert row.findings or row.scenarios or row.recipe or row.unseen, row
        assert set(row.scenarios.split()) <= set(Loader().names()), row
        assert not row.recipe or f"def {row.recipe}(" in page, row
    cited = {name for row in REQUIREMENTS for name in row.findings.split()}
    assert {name for name, check in FINDINGS.items() if check.section != "advice"} <= cited <= set(FINDINGS)


def test_every_finding_is_documented():
    page = (ROOT / "docs" / "findings.md").read_text()
    rows = re.findall(r"^\| `([\w-]+)` \| (error|warning) \| ([^|]+) \|", page, re.M)
    assert sorted(rows) == sorted((check.name, check.level, check.section) for check in FINDINGS.values())
