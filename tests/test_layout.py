"""How the package is put together."""

import ast
import re
import sys
from collections import Counter
from importlib.metadata import packages_distributions, requires

from tests.helpers import ROOT


def test_every_imported_package_is_declared():
    nodes = [node for file in (ROOT / "mockagent").rglob("*.py") for node in ast.walk(ast.parse(file.read_text()))]
    names = [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    declared = {re.match(r"[\w.-]+", line)[0].lower().replace(".", "-") for line in requires("a2a-mockagent")}
    owners = packages_distributions()
    for name in {name.partition(".")[0] for name in names} - {"mockagent", *sys.stdlib_module_names}:
        assert {re.sub("[_.]", "-", each.lower()) for each in owners.get(name, [name])} & declared or name == "a2a", (
            name
        )


def test_no_two_classes_share_a_name():
    """But for `mockagent.types`, which has the JSON form of the protocol's structs under the same public names."""
    files = [file for file in (ROOT / "mockagent").rglob("*.py") if file.name != "types.py"]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
