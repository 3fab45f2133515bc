"""Changing the grades in a baseline's text, and keeping its comments, braces and anchors."""

import io
import json
import re
from collections.abc import Mapping

from ruamel.yaml import YAML


def edited_json(entries: Mapping[str, str], text: str, changes: Mapping[str, str]) -> str:
    """With the indent that the text has."""
    indent = re.search(r'(?m)^[ \t]+(?=")', text)
    return json.dumps({**entries, **changes}, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"


def edited(text: str, changes: Mapping[str, str]) -> str:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.explicit_start = bool(re.search(r"(?m)^---", text))
    document = yaml.load(text) or {}
    keys = {str(key): key for key in document}
    for name, grade in changes.items():
        document[keys.get(name, name)] = grade
    written = io.StringIO()
    yaml.dump(document, written)
    # The library keeps only the comments that stand beside an entry. Any other goes to the top.
    comments = re.findall(r"(?m)(?:^|[ \t])(#.*)", text)
    return "".join(f"{each}\n" for each in comments if each not in written.getvalue()) + written.getvalue()
