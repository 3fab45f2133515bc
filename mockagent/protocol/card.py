"""The fields of an Agent Card (sections 4.4 and 4.5).

Cards travel as plain JSON, because vendors add fields and scenarios serve flaws on purpose. These
structs are the table of known fields that readers walk, and are never instantiated.
"""

from typing import Annotated, Literal

from msgspec import Struct

from mockagent.protocol.jsontext import Json, as_object

KEPT = "kept"
"""Marks a field that is REQUIRED, `optional` or a message in a2a.proto, so that its default value counts (8.4.1)."""
Text = Annotated[str, KEPT]
Texts = Annotated[list[str], KEPT]
Flag = Annotated[bool, KEPT]
ScopeNames = list[str]
Scopes = Annotated[dict[str, str], KEPT]

REQUIRED = frozenset(
    {"name", "description", "version", "capabilities", "supportedInterfaces", "skills", "id", "tags"}
    | {"defaultInputModes", "defaultOutputModes", "url", "protocolBinding", "protocolVersion", "organization"}
    | {"protected", "signature"}
)
"""The REQUIRED fields of a card, its skills, interfaces, provider and signatures."""


class CardPart(Struct, rename="camel"):
    pass


class AgentInterface(CardPart):
    url: Text
    protocol_binding: Text
    protocol_version: Text
    tenant: str


class Provider(CardPart):
    url: Text
    organization: Text


class Extension(CardPart):
    uri: str
    description: str
    required: bool
    params: Annotated[Json, KEPT]


class Capabilities(CardPart):
    streaming: Flag
    push_notifications: Flag
    extended_agent_card: Flag
    extensions: list[Extension]


class ScopeList(CardPart):
    list: ScopeNames  # an alias, because this field hides the builtin from Python 3.14 on


class SecurityRequirement(CardPart):
    schemes: dict[str, ScopeList]


KeyLocation = Literal["header", "query", "cookie"]


class ApiKeyScheme(CardPart):
    description: str
    location: Annotated[KeyLocation, KEPT]
    name: Text


class HttpScheme(CardPart):
    description: str
    scheme: Text
    bearer_format: str


class Flow(CardPart):
    authorization_url: Text
    device_authorization_url: Text
    token_url: Text
    refresh_url: str
    scopes: Scopes
    pkce_required: bool


class DeprecatedFlow(CardPart):
    """No field of these is required."""

    authorization_url: str
    device_authorization_url: str
    token_url: str
    refresh_url: str
    scopes: dict[str, str]
    pkce_required: bool


class Flows(CardPart):
    authorization_code: Flow
    client_credentials: Flow
    implicit: DeprecatedFlow
    password: DeprecatedFlow
    device_code: Flow


class OAuth2Scheme(CardPart):
    description: str
    flows: Annotated[Flows, KEPT]
    oauth2_metadata_url: str


class OpenIdScheme(CardPart):
    description: str
    open_id_connect_url: Text


class MutualTlsScheme(CardPart):
    description: str


class Scheme(CardPart):
    api_key_security_scheme: ApiKeyScheme
    http_auth_security_scheme: HttpScheme
    oauth2_security_scheme: OAuth2Scheme
    open_id_connect_security_scheme: OpenIdScheme
    mtls_security_scheme: MutualTlsScheme


API_KEY, HTTP_AUTH, OAUTH2, OPENID, MUTUAL_TLS = Scheme.__struct_encode_fields__


class Skill(CardPart):
    id: Text
    name: Text
    description: Text
    tags: Texts
    examples: list[str]
    input_modes: list[str]
    output_modes: list[str]
    security_requirements: list[SecurityRequirement]


class Signature(CardPart):
    protected: Text
    signature: Text
    header: Annotated[Json, KEPT]


class AgentCard(CardPart):
    name: Text
    description: Text
    supported_interfaces: Annotated[list[AgentInterface], KEPT]
    provider: Provider
    version: Text
    documentation_url: Text
    capabilities: Annotated[Capabilities, KEPT]
    security_schemes: dict[str, Scheme]
    security_requirements: list[SecurityRequirement]
    default_input_modes: Texts
    default_output_modes: Texts
    skills: Annotated[list[Skill], KEPT]
    signatures: list[Signature]
    icon_url: Text


def modes_of(card: Json, direction: Literal["Input", "Output"], skill: str | None = None) -> list[str]:
    """The modes of one skill or, with none named, the default modes and every skill's."""
    default: list[str] = card.get(f"default{direction}Modes", [])
    key = f"{direction.lower()}Modes"
    skills = card.get("skills", [])
    if skill is not None:
        modes_by_skill = {each.get("id"): each.get(key, []) for each in skills}
        return modes_by_skill.get(skill) or default
    modes = list(default)
    for each in skills:
        modes += each.get(key, [])
    return list(dict.fromkeys(modes))


def extensions_of(card: Json) -> dict[str, bool]:
    """Whether each extension is required, by URI."""
    declared = card.get("capabilities", {}).get("extensions", [])
    return {each["uri"]: each.get("required", False) for each in declared if each.get("uri")}


def requirements_of(holder: Json) -> list[dict[str, list[str]]]:
    """The ways into a card or skill, each as the scopes that it needs by scheme name."""
    return [_scopes_by_scheme(requirement) for requirement in holder.get("securityRequirements", [])]


def _scopes_by_scheme(requirement: Json) -> dict[str, list[str]]:
    schemes = requirement.get("schemes", {})
    return {name: (scopes or {}).get("list", []) for name, scopes in schemes.items()}


def api_key_names(card: Json) -> frozenset[str]:
    """In lower case, from a card of any version."""
    schemes = as_object(card.get("securitySchemes"))
    names = set()
    for scheme in map(as_object, schemes.values()):
        settings = as_object(scheme.get(API_KEY, scheme))
        name = settings.get("name")
        if isinstance(name, str):
            names.add(name.lower())
    return frozenset(names)


def scheme_parts(scheme: Json) -> tuple[str, Json]:
    """Which of the five kinds a security scheme is, and its settings."""
    for kind in Scheme.__struct_encode_fields__:
        if kind in scheme:
            return kind, scheme[kind]
    return "", {}
