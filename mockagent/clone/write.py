"""A cloned scenario as YAML, with each guess as a comment above its key."""

import re
from typing import Any

import yaml

from mockagent.clone.fetch import CloneError, Found
from mockagent.clone.infer import Inference
from mockagent.errors import ScenarioError
from mockagent.scenario.loader import Loader


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.Node:
    """Whatever might be read as anything but this text gets quotes."""
    is_simple = re.fullmatch(r"[A-Za-z/][\w ./+-]*", text, re.ASCII)
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, None if is_simple else '"')


_Dumper.add_representer(str, _represent_text)


def scenario_text(found: Found) -> str:
    inference = Inference(found)
    sections = []
    for key, value in inference.scenario.items():
        comments = "".join(f"# {remark}\n" for remark in inference.remarks[key])
        sections.append(
            comments + yaml.dump({key: value}, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**9)
        )
    text = (
        "\n".join(sections)
        + "\n# A card does not say what its agent answers, so this one echoes. Add `rules` for more.\n"
    )
    try:
        Loader().load_body(text.encode())
    except ScenarioError as error:
        raise CloneError(f"this card cannot be made into a scenario: {error}") from None
    return text
