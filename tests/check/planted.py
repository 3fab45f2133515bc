"""Variants of the example client: its source with some pieces changed."""

import itertools
import re
import textwrap
import types
from pathlib import Path

import yaml

from mockagent.check.marked import Marked
from tests.helpers import ROOT

SOURCE = (ROOT / "tests" / "example_client.py").read_text()
BUGS = yaml.safe_load(Path(__file__).with_name("planted_bugs.yaml").read_text())


def source_with(edits):
    source = SOURCE
    for edit in edits:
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


def grade(client_class, scenario, **options):
    def connect(url, token):
        client = client_class(url, token)

        def say(message, parts, cancel_after, metadata, progress):
            return client.say(message, parts, cancel_after, metadata=metadata, progress=progress)

        return say

    return Marked(**options).check(scenario, connect=connect)[0]
