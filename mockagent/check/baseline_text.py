"""Changing the grades in a baseline's text, and keeping its comments, braces and anchors."""

import io
import re
from collections.abc import Mapping

from ruamel.yaml import YAML


def edited(text: str, changes: Mapping[str, str]) -> str:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.explicit_start = bool(re.search(r"(?m)^---", text))
    document = yaml.load(text)
    comments_alone = ""
    if document is None:  # the library keeps comments only beside an entry
        comments_alone = "".join(re.findall(r"(?m)^[ \t]*#.*\n", text + "\n"))
        document = {}
    keys = {str(key): key for key in document}
    for name, grade in changes.items():
        document[keys.get(name, name)] = grade
    written = io.StringIO()
    yaml.dump(document, written)
    return comments_alone + written.getvalue()
