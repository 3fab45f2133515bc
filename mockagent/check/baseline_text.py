"""Changing the text of a baseline, and nothing around its grades."""

import json
import re
from collections.abc import Mapping

HEADING = "# The known grades of `mockagent check`: pass, gave-up, untested or fail.\n"

_ENTRY = re.compile(r"""(?m)^([ \t]*)(?:"(.*?)"|'(.*?)'|([^\s#].*?))[ \t]*:\s+(?:#.*\n\s*)*(["']?[\w -]*\w["']?)""")
_END_OF_DOCUMENT = re.compile(r"(?m)^\.\.\.(?:\s|$)")


def edited(text: str, changes: Mapping[str, str]) -> str:
    """For a file with an entry to a line. The caller checks that the result says what it should."""
    to_add = dict(changes)
    indents = []

    def with_new_grade(entry: re.Match[str]) -> str:
        indent, in_double_quotes, in_single_quotes, plain, grade = entry.groups()
        indents.append(indent)
        name = in_double_quotes or in_single_quotes or plain
        return entry[0].removesuffix(grade) + to_add.pop(name, grade)

    text = _ENTRY.sub(with_new_grade, text)
    end = _END_OF_DOCUMENT.search(text)
    at = end.start() if end else len(text)
    before = text[:at]
    if before and not before.endswith("\n"):
        before += "\n"
    indent = indents[0] if indents else ""
    added = [indent + _line(name, grade) for name, grade in to_add.items()]
    return before + "".join(added) + text[at:]


def written_afresh(grades: Mapping[str, str], comments_from: str) -> str:
    comments = re.findall(r"(?m)(?:^|[ \t])(#.*)", comments_from)
    heading = "".join(f"{comment}\n" for comment in comments) or HEADING
    return heading + "".join(_line(name, grade) for name, grade in grades.items())


def _line(name: str, grade: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_./-]*", name):
        name = json.dumps(name)
    return f"{name}: {grade}\n"
