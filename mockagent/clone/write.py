"""A cloned scenario as YAML, with each guess as a comment above its key."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

from mockagent.agent.journal.masking import Masker
from mockagent.clone.fetch import CloneError, FoundCard
from mockagent.clone.infer import Inference
from mockagent.errors import ScenarioError
from mockagent.protocol.jsontext import Json
from mockagent.scenario import templates
from mockagent.scenario.loader import Loader

_URL = re.compile(r"\w+://\S+")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.Node:
    """Whatever might be read as anything but this text gets quotes."""
    is_simple = re.fullmatch(r"[A-Za-z/][\w ./+-]*", text, re.ASCII)
    style = None if is_simple else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)


def as_yaml(scenario: Json, comments: Mapping[str, list[str]]) -> str:
    sections = []
    for key, value in scenario.items():
        # Rules and faults are for reading, so a mapping of plain values stays on one line there.
        style = None if key in ("rules", "faults", "tasks") else False
        text = yaml.dump(
            {key: value},
            Dumper=_Dumper,
            sort_keys=False,
            allow_unicode=True,
            width=10**9,
            default_flow_style=style,
        )
        heading = "".join(f"# {comment}\n" for comment in comments.get(key, ()))
        sections.append(heading + text)
    return "\n".join(sections)


def scenario_text(found: FoundCard) -> str:
    masker = Masker(whole_queries=False)

    def mask_if_url(text: str) -> Any:
        if _URL.fullmatch(text):
            return masker.mask(text)
        return text

    card = templates.map_strings(found.card, mask_if_url)
    inference = Inference(found._replace(card=card))
    text = as_yaml(inference.scenario, inference.remarks)
    text += (
        "\n# A card does not say what its agent answers, so this one echoes. Add `rules`, or use `mockagent record`.\n"
    )
    try:
        Loader().load_body(text.encode())
    except ScenarioError as error:
        raise CloneError(f"this card cannot be made into a scenario: {error}") from None
    return text
