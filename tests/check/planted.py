"""Variants of the example client: its source with some pieces changed."""

import itertools
import re
import shutil
import textwrap
import types
from pathlib import Path

from mockagent.check.marked import Marked
from tests.helpers import ROOT, read_table

SOURCE = (ROOT / "tests" / "example_client.py").read_text()
BUGS = read_table(Path(__file__).with_name("planted_bugs.yaml"))
LESSER = read_table(Path(__file__).with_name("lesser_clients.yaml"))


def edits_of(bug):
    return next(each["edits"] for each in BUGS if each["bug"] == bug)


def source_with(edits):
    source = SOURCE
    for edit in edits:
        if edit.get("ifThere") and edit.get("replace", edit.get("before")) not in source:
            continue
        if "replace" in edit:
            assert edit["replace"] in source, edit["replace"]
            source = source.replace(edit["replace"], edit["with"], 1)
        else:
            line = re.search(rf"^( *){re.escape(edit['before'])}", source, re.M)
            assert line, edit["before"]
            source = source[: line.start()] + textwrap.indent(edit["insert"], line[1]) + source[line.start() :]
    return source


def client_with(edits):
    module = types.ModuleType("variant")
    module.itertools = itertools
    exec(source_with(edits), vars(module))
    return module.Client


def connect_to(client_class):
    cards = {}

    def connect(url, token):
        client = client_class(url, token, cards=cards)

        def say(message, parts, cancel_after, metadata, progress):
            return client.say(message, parts, cancel_after, metadata=metadata, progress=progress)

        return say

    return connect


def grade(client_class, scenario, **options):
    return Marked(**options).check(scenario, connect=connect_to(client_class))[0]


def driver_in(folder, edits):
    """The path of the example driver, beside a client with these edits."""
    (folder / "example_client.py").write_text("import itertools\n" + source_with(edits))
    return shutil.copy(ROOT / "tests" / "example_driver.py", folder)
