"""Writes the list of built-in scenarios in the docs from their files: `make docs`."""

from mockagent.scenario.loader import Loader
from tests.helpers import ROOT

PAGE = ROOT / "docs" / "fallbacks.md"
START = "<!-- Generated from scenarios/ by `make docs`. -->\n"


def table():
    rows = ["| Scenario | Behaviour | `expect` | Tags |", "|---|---|---|---|"]
    for each in sorted(Loader().summaries(), key=lambda each: each["tags"][0]):
        link = f"[`{each['name']}`](../scenarios/{each['name']}.yaml)"
        rows.append(f"| {link} | {each['description']} | {each['expect'] or ''} | {', '.join(each['tags'])} |")
    return START + "\n".join(rows) + "\n"


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text().partition(START)[0] + table())
