"""A cloned scenario as YAML, with each guess as a comment above its key."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import yaml

from mockagent.agent.journal.report import printable
from mockagent.clone.fetch import CloneError, FoundCard
from mockagent.clone.infer import Inference
from mockagent.errors import ScenarioError
from mockagent.masking import MASK, KnownSecrets, Masker, changed_places
from mockagent.protocol.card import api_key_names
from mockagent.protocol.jsontext import Json
from mockagent.scenario.loader import Loader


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


class WrittenScenario(NamedTuple):
    text: str
    remarks: list[str]
    """What the user should know of it. The text starts with them too."""


def with_remarks(body: str, remarks: list[str]) -> WrittenScenario:
    heading = "".join(f"# {remark}\n" for remark in remarks)
    return WrittenScenario(f"{heading}\n{body}" if remarks else body, remarks)


def masked_card(card: Any, known: KnownSecrets | None = None) -> Any:
    return Masker(api_key_names(card), known).mask(card)


def remarks_on_masking(card: Json, masked: Json) -> list[str]:
    return [printable(f"Masked as {MASK} in the card: {place}.") for place in changed_places(card, masked)]


def cloned(found: FoundCard, headers: Mapping[str, str]) -> WrittenScenario:
    """`headers` are those that the card was fetched with. Raises CloneError."""
    known = KnownSecrets()
    Masker(api_key_names(found.card), known).learn({"headers": dict(headers)})
    card = masked_card(found.card, known)
    inference = Inference(found._replace(card=card))
    text = as_yaml(inference.scenario, inference.remarks)
    text += (
        "\n# A card does not say what its agent answers, so this one echoes. Add `rules`, or use `mockagent record`.\n"
    )
    try:
        Loader().load_body(text.encode())
    except ScenarioError as error:
        raise CloneError(f"this card cannot be made into a scenario: {error}") from None
    return with_remarks(text, remarks_on_masking(found.card, card) + inference.warnings)
