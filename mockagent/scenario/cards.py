"""The 1.0 cards that a scenario describes, with defaults for the required fields that it leaves out."""

from mockagent.protocol import card as fields
from mockagent.protocol import media
from mockagent.protocol.jsontext import Json, merge_patch
from mockagent.scenario.schema import Scenario

_ECHO = {"id": "echo", "name": "Echo", "description": "Answers with what it was sent.", "tags": ["test"]}


def public_card(scenario: Scenario) -> Json:
    """Everything but the URLs, which depend on the request."""
    card: Json = {
        "name": scenario.name,
        "description": "A mock A2A agent.",
        "version": "1.0.0",
        "capabilities": {},
        "defaultInputModes": list(media.DEFAULT_MODES),
        "defaultOutputModes": list(media.DEFAULT_MODES),
        "skills": [_ECHO],
        **scenario.card,
    }
    # Section 13.3: the extended card needs credentials, so a client must find a scheme to use.
    if card["capabilities"].get("extendedAgentCard") and not card.get("securitySchemes"):
        card["securitySchemes"] = DEFAULT_SCHEMES
    return _with_whole_skills(card)


DEFAULT_SCHEMES: Json = {"bearer": {fields.HTTP_AUTH: {"scheme": "Bearer"}}}


def extended_card(scenario: Scenario) -> Json | None:
    if scenario.extended_card is None:
        return None
    return _with_whole_skills(merge_patch(public_card(scenario), scenario.extended_card))


def _with_whole_skills(card: Json) -> Json:
    skills = []
    for number, skill in enumerate(card["skills"], 1):
        identifier = skill.get("id", skill.get("name", f"skill-{number}"))
        name = skill.get("name", identifier)
        skills.append({"id": identifier, "name": name, "description": name, "tags": [identifier], **skill})
    return {**card, "skills": skills}
