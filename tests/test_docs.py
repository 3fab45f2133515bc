"""The examples in the README and the docs are run, and their generated parts are current."""

import re
import shutil
import subprocess

import pytest
import yaml

from mockagent.agent.findings import CHECKS
from mockagent.agent.findings.requirements import REQUIREMENTS
from mockagent.scenario.loader import Loader
from tests import generated_docs
from tests.helpers import MOCKAGENT, ROOT, http, serving

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    """The fenced blocks of each page that has any."""
    pattern = re.compile(rf"^```{language}\n(.*?)^```$", re.M | re.S)
    found = {page.name: pattern.findall(page.read_text()) for page in PAGES}
    return [pytest.param(texts, id=name) for name, texts in found.items() if texts]


@pytest.mark.parametrize("texts", blocks("yaml"))
def test_yaml_examples_are_scenarios(texts):
    for text in texts:
        assert Loader().load_body(text.encode()).document


@pytest.mark.parametrize("texts", blocks("python"))
def test_python_examples_pass(pytester, texts):
    """A page's blocks form one test module, which runs with no conftest."""
    shutil.copy(ROOT / "tests" / "example_client.py", pytester.path)
    pytester.makepyfile(test_page="\n\n".join(texts))
    result = pytester.runpytest_subprocess("--strict-markers")
    assert result.ret == 0
    assert result.parseoutcomes()["passed"] > 0


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
@pytest.mark.parametrize("texts", blocks("console"))
def test_console_examples_print_what_they_show(start, tmp_path, texts):
    """Each `$` line runs against a fresh `emissar`. In the output, `...` stands for anything."""
    address = start("emissar").url.split("/")[2]
    prelude = f'set -eo pipefail; mockagent() {{ {" ".join(MOCKAGENT)} "$@"; }}; '
    for text in texts:
        text = text.replace("127.0.0.1:9999", address)
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
            result = subprocess.run(["bash", "-c", prelude + command], cwd=tmp_path, capture_output=True, text=True)
            assert result.returncode == 0, (command, result.stderr)
            pattern = ".*".join(re.escape(piece.strip()) for piece in shown.split("..."))
            assert re.fullmatch(pattern, result.stdout.strip(), re.S), (command, result.stdout)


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


@pytest.mark.parametrize("texts", blocks("yml"))
def test_the_compose_examples_command_serves(texts):
    serve, *arguments = yaml.safe_load(texts[0])["services"]["mockagent"]["command"]
    with serving(*arguments, "--quiet") as server:
        assert serve == "serve"
        assert http.get(server.url + "_mock/scenario").json()["name"] == arguments[0]


def test_every_finding_is_documented():
    page = (ROOT / "docs" / "checking.md").read_text()
    assert re.findall(r"^\| `([\w-]+)` \| (error|warning) \| ([\w.]+) \|", page, re.M) == [
        (check.name, check.level, check.section) for check in sorted(CHECKS.values(), key=lambda each: each.is_new)
    ]


def test_each_requirement_names_what_exists_and_each_finding_has_a_source():
    page = (ROOT / "docs" / "requirements.md").read_text()
    for row in REQUIREMENTS:
        assert row.findings or row.scenarios or row.recipe or row.unseen, row
        assert set(row.scenarios.split()) <= set(Loader().names()), row
        assert not row.recipe or f"def {row.recipe}(" in page, row
    cited = {name for row in REQUIREMENTS for name in row.findings.split()}
    assert cited == {name for name, check in CHECKS.items() if check.section != "advice"}
