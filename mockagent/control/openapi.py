"""The control API as OpenAPI. A test holds it to the routes that exist."""

from functools import cache
from typing import Any

import msgspec

from mockagent import types
from mockagent.control import registry
from mockagent.control.agent_routes import LONGEST_WAIT, MOST
from mockagent.protocol import operations, wire
from mockagent.protocol.jsontext import Json, present
from mockagent.scenario.values import DURATION_PATTERN

PEM = "application/x-pem-file"
CLIENT_NAME = r"^[A-Za-z0-9_ .@-]{1,64}$"

TEXT: Json = {"type": "string"}
NUMBER: Json = {"type": "integer"}
FLAG: Json = {"type": "boolean"}
OBJECT: Json = {"type": "object"}


def _object(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _list(items: Json) -> Json:
    return {"type": "array", "items": items}


def _or_null(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _schemas() -> Json:
    shared = [types.Agent, types.Entry, types.Finding, types.Received, types.Task]
    _, schemas = msgspec.json.schema_components(shared, ref_template="#/components/schemas/{name}")
    schemas["Agent"] = schemas.pop(types.Agent.__name__) | {"title": "Agent"}
    schemas["Error"] = _object(error=_object(message=TEXT))
    schemas["Scenario"] = _object(name=TEXT) | {
        "description": "`mockagent schema` prints the whole format.",
        "additionalProperties": True,
    }
    return schemas


_SCENARIO_BODY = {
    "required": True,
    "description": 'A name, {"name": NAME} or a whole scenario, as JSON or YAML, whatever the Content-Type.',
    "content": {
        wire.JSON: {"schema": {"type": ["object", "string"]}, "example": {"name": "full"}},
        "text/plain": {"schema": TEXT | {"minLength": 1}, "example": "full"},
    },
}


_CLOCK_BODY = {
    "required": True,
    "content": {
        wire.JSON: {
            "schema": _object(
                advance=TEXT | {"pattern": DURATION_PATTERN, "description": "A number and a unit: ms, s, m or h."}
            ),
            "example": {"advance": "30s"},
        }
    },
}


def _operation(
    name: str,
    summary: str,
    reply: Json | None,
    status: int = 200,
    content_type: str = wire.JSON,
    query: Json | None = None,
    **more: Any,
) -> Json:
    content = None
    if reply:
        content = {content_type: {"schema": reply}}
    parameters = []
    if query:
        parameters = [{"name": key, "in": "query", "schema": schema} for key, schema in query.items()]
    refusal = {"description": "Refused, and nothing has changed.", "content": {wire.JSON: {"schema": _ref("Error")}}}
    responses = {str(status): present(description=summary, content=content), "4XX": refusal}
    return {
        "operationId": name,
        "summary": summary,
        "parameters": parameters,
        "responses": responses,
        **more,
    }


def _agent_paths() -> Json:
    count = NUMBER | {"minimum": 0, "maximum": MOST}
    wait = {"type": "number", "minimum": 0, "maximum": LONGEST_WAIT, "default": 5}
    filters = {
        "operation": TEXT | {"enum": list(operations.NAMES)},
        "since": count,
        "count": count,
        "timeout": wait,
        "masked": FLAG,
    }
    journal = _object(entries=_list(_ref("Entry")), dropped=NUMBER)
    return {
        "scenario": {
            "get": _operation("getScenario", "The current scenario", _ref("Scenario")),
            "put": _operation("switchScenario", "Switch scenario", _ref("Scenario"), requestBody=_SCENARIO_BODY),
        },
        "reset": {"post": _operation("reset", "Go back to the start, and forget everything", _ref("Scenario"))},
        "card": {"get": _operation("getCard", "The served card, without a journal entry", OBJECT)},
        "journal": {
            "get": _operation("getJournal", "The journal, once it has `count` entries", journal, query=filters)
        },
        "findings": {
            "get": _operation(
                "getFindings",
                "The client's faults",
                _object(findings=_list(_ref("Finding")), dropped=NUMBER),
            )
        },
        "errors": {"get": _operation("getErrors", "Errors inside the mock", _object(errors=_list(TEXT)))},
        "tasks": {
            "get": _operation(
                "getTasks", "The tasks, unmoved", _object(tasks=_list(_ref("Task"))), query={"unfinished": FLAG}
            )
        },
        "tasks/{task_id}/advance": {
            "post": _operation("advance", "Release a hold, or run one status on", _ref("Task"))
        },
        "connections": {
            "get": _operation("getConnections", "The connections still open", _object(open={"type": "integer"}))
        },
        "received": {
            "get": _operation(
                "getReceived", "The messages, in their 1.0 form", _object(received=_list(_ref("Received")))
            )
        },
        "clock": {
            "post": _operation("advanceTime", "Move the agent's clock", _object(time=TEXT), requestBody=_CLOCK_BODY)
        },
        "tokens/expire": {
            "post": _operation("expireTokens", "Expire every OAuth2 access token", _object(expired=NUMBER))
        },
        "events": {
            "get": _operation(
                "followEvents",
                "A WebSocket of journal entries",
                None,
                101,
                query={"updates": FLAG, "masked": FLAG, "token": TEXT},
            )
        },
    }


def _filter_schema(name: str) -> Json:
    if name in registry.FLAGS:
        return FLAG
    return TEXT


def _server_paths() -> Json:
    scenarios = _list(
        _object(name=TEXT, subject=_or_null(TEXT), description=TEXT, tags=_list(TEXT), expect=_or_null(TEXT))
    )
    matches = _object(agents=_list(_object(id=TEXT, url=TEXT, card=OBJECT)))
    filters = {name: _filter_schema(name) for name in registry.FILTERS}
    name = {"name": TEXT | {"pattern": CLIENT_NAME}}
    return {
        "/_mock/health": {"get": _operation("health", "Whether the server is up", _object(status=TEXT), security=[])},
        "/_mock/openapi.json": {"get": _operation("getOpenApi", "This document", OBJECT)},
        "/_mock/scenarios": {"get": _operation("listScenarios", "The scenarios by name", _object(scenarios=scenarios))},
        "/_mock/agents": {
            "get": _operation("listAgents", "The running agents", _object(agents=_list(_ref("Agent")))),
            "delete": _operation("deleteAgents", "Delete every isolated agent", None, 204),
            "post": _operation("createAgent", "Make an isolated agent", _ref("Agent"), 201, requestBody=_SCENARIO_BODY),
        },
        "/_mock/agents/{agent_id}": {"delete": _operation("deleteAgent", "Delete an isolated agent", None, 204)},
        "/_mock/ca.pem": {"get": _operation("getCa", "With --tls, the CA", TEXT, content_type=PEM, security=[])},
        "/_mock/client.pem": {
            "get": _operation(
                "getClient", "With --tls, a client's key and certificate", TEXT, content_type=PEM, query=name
            )
        },
        "/registry": {"get": _operation("findAgents", "The agents whose cards fit", matches, query=filters)},
    }


@cache
def document() -> Json:
    from importlib.metadata import version

    paths = _server_paths()
    for path, verbs in _agent_paths().items():
        paths[f"/_mock/{path}"] = verbs
        isolated = {verb: each | {"operationId": each["operationId"] + "Isolated"} for verb, each in verbs.items()}
        paths[f"/agents/{{agent_id}}/_mock/{path}"] = isolated
    for path, verbs in paths.items():
        names = [step.strip("{}") for step in path.split("/") if step.startswith("{")]
        examples = {"agent_id": "emissar~mine", "task_id": "a-task-id"}
        verbs["parameters"] = [
            {"name": name, "in": "path", "required": True, "schema": TEXT, "example": examples[name]} for name in names
        ]
    token = {"type": "http", "scheme": "bearer", "description": "Needed if the server has a --control-token."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "mockagent control API", "version": version("a2a-mockagent")},
        "security": [{}, {"controlToken": []}],
        "paths": paths,
        "components": {"schemas": _schemas(), "securitySchemes": {"controlToken": token}},
    }
