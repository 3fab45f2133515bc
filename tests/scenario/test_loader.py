"""Reading scenario files as people write them."""

import json
import re

import jsonschema
import pytest
import yaml

from mockagent import ScenarioError
from mockagent.scenario.json_schema import json_schema
from mockagent.scenario.loader import Loader
from tests.commands import cli
from tests.helpers import ROOT

CLEAN = """\
card:
  name: Café 😀
  capabilities: {streaming: true, pushNotifications: false, extendedAgentCard: true}
rules:
  - when: {messageId: a}
    steps:
      - status: input-required
"""


@pytest.fixture
def load(tmp_path):
    def load_file(content, name="mine.yaml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Loader().load(tmp_path / name).document

    return load_file


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        CLEAN + "\x1a",
        f"---\n{CLEAN}...\n---\n",
        json.dumps(yaml.safe_load(CLEAN), indent="\t"),
        CLEAN.replace("pushNotifications", "push_notifications").replace("messageId", "message-id"),
        CLEAN.replace("true", "yes").replace("false", '"false"'),
        CLEAN.replace("input-required", "TASK_STATE_INPUT_REQUIRED"),
        CLEAN.replace("status: input-required", "input_required"),
        CLEAN.replace(", extendedAgentCard: true}", "}\n  supportsAuthenticatedExtendedCard: true"),
        CLEAN.replace(", extendedAgentCard: true}", "}\n  supports_extended_agent_card: on"),
        "x-flags: &flags {streaming: true}\n" + CLEAN.replace("streaming: true", "<<: *flags"),
    ],
)
def test_every_spelling_gives_the_clean_files_result(load, variant):
    assert load(variant) == load(CLEAN)


def test_text_and_user_data_stay_as_typed(load):
    document = load(
        "card: {version: 1.10, name: no}\n"
        "rules: [reply: {data: {snake_key: NO, at: 12:30, zip: 01234, day: 2025-01-02, 1: 1.5, on: true, nil: null}}]"
    )
    assert document["card"] == {"version": "1.10", "name": "no"}
    expected = {
        "snake_key": "NO",
        "at": "12:30",
        "zip": "01234",
        "day": "2025-01-02",
        "1": 1.5,
        "on": True,
        "nil": None,
    }
    assert document["rules"][0]["reply"]["data"] == expected
    assert load('{"card": {"version": 1.10}}', "mine.json")["card"] == {"version": "1.10"}


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ("seed: 1\nrulez: []", 2, 'unknown key "rulez". Did you mean "rules"?'),
        ("card:\n  capabilities:\n    streamng: true", 3, 'Did you mean "streaming"?'),
        ("card:\n  streaming: true", 2, "belongs under card.capabilities"),
        ("seed: 1\n\nseed: 2", 3, 'duplicate key "seed"'),
        ('{"seed": 1,\n "seed": 2}', 2, 'duplicate key "seed"'),
        ('{"description": "\\ud83d\\ude00",\n\t"sead": 2}', 2, 'Did you mean "seed"?'),
        ('{"seed": 1\n "name": "a"}', 2, "not valid JSON"),
        ("discovery:\n  maxAge: 1\n  max_age: 2", 3, "are one key"),
        ("rules:\n  - reply: {{ input.text }}", 2, "needs quotes"),
        ("rules:\n  - reply: {{ input.text }} again", 2, "needs quotes"),
        ("card:\n  defaultInputModes: [*/*]", 2, 'needs quotes, as in "*/*"'),
        ("card:\n\tname: a", 2, "indent with spaces"),
        ("seed:\u00a01\npace: clock", 1, "no-break space"),
        ("```yaml\nseed: 1\n```", 1, "Markdown fence"),
        ('{\n // why\n "seed": 1,\n "pace": "clock"}', 2, "no comments"),
        ("card:\n  capabilities: {streaming: maybe}", 2, "expected true or false"),
        ("rules:\n  - steps:\n    - status: workin", 3, 'Did you mean "working"?'),
        ("rules:\n  - steps:\n    - wait: 200", 3, "a number and a unit"),
        ("rules:\n  - steps:\n    - failed\n    - artifact", 4, "can never run"),
        ("rules:\n  - reply: a\n    error: Internal", 2, "has reply and error"),
        ("rules:\n  - when: {regex: '('}", 2, "not a regular expression"),
        ("rules:\n  - skill: ecco", 2, 'Did you mean "echo"?'),
        ("rules:\n  - error: 503", 2, "is an HTTP status"),
        ("rules:\n  - reply: {raw: not base64!}", 2, "must be base64"),
        ("rules:\n  - reply: {raw: '{{ inptu.text }}'}", 2, "inptu"),
        ("card:\n  securityRequirements: [{key: []}]", 2, "not in card.securitySchemes"),
        ("credentials: {baerer: a}", 1, 'Did you mean "bearer"?'),
        ("extends: emisar", 1, 'Did you mean "emissar"?'),
        ("extends: mine.yaml", 1, "cycle"),
        ("seed: 1\n---\nseed: 2", 2, "second YAML document"),
        (b"seed: 1\nname: caf\xe9", 2, "Save the file as UTF-8"),
        ("x-deep: " + "[" * 200 + "]" * 200, 1, "nests deeper"),
        (
            "x-a0: &a0 [aaaaaaaaaa]\n" + "".join(f"x-a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(9)),
            6,
            "aliases",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_gives_the_file_the_line_and_the_fix(load, content, line, words):
    with pytest.raises(ScenarioError) as caught:
        load(content)
    assert f"mine.yaml:{line}: " in str(caught.value)
    assert words in str(caught.value)


def test_extends_merges_maps_prepends_rules_and_replaces_other_lists(load):
    load(
        "description: Parent\ntags: [a]\nexpect: failure\nseed: 3\nrules: [reply: parent]\n"
        "card: {capabilities: {streaming: true, push_notifications: true}, defaultInputModes: [a/a], x-gone: 1}",
        "parent.yaml",
    )
    child = (
        "rules: [reply: child]\ncard: {capabilities: {pushNotifications: null}, defaultInputModes: [b/b], x-gone: ~}"
    )
    for reference in ("parent", "./parent.yaml"):
        assert load(f"extends: {reference}\n{child}") == {
            "name": "mine",
            "seed": 3,
            "rules": [{"reply": {"text": "child"}}, {"reply": {"text": "parent"}}],
            "card": {"capabilities": {"streaming": True}, "defaultInputModes": ["b/b"]},
        }


def test_a_file_may_extend_the_built_in_scenario_whose_name_it_takes(load):
    assert load("extends: full", "full.yaml")["card"]["capabilities"]["streaming"] is True


def test_an_empty_file_is_a_scenario(load):
    assert load("# nothing yet\n") == {"name": "mine"}


@pytest.mark.parametrize("path", sorted((ROOT / "scenarios").glob("*/*")), ids=lambda path: path.stem)
@pytest.mark.sweep
def test_built_in_files_fit_the_json_schema_and_read_back_as_themselves(path):
    jsonschema.Draft202012Validator(json_schema()).validate(yaml.safe_load(path.read_text()))
    document = Loader().load(path).document
    assert Loader().load_body(json.dumps(document).encode()).document == document


def test_the_json_schema_is_valid_and_catches_a_typo():
    jsonschema.Draft202012Validator.check_schema(json_schema())
    assert not jsonschema.Draft202012Validator(json_schema()).is_valid({"rules": [{"replay": "a"}]})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "mine.yaml: is empty"),
        ("# nothing yet\n", "mine.yaml: is empty"),
        ("card:\n  securitySchemes:\n    a: {type: oauth2, flows: {implicit: {}, password: {}}}", "mine.yaml:3: card"),
    ],
)
def test_a_doubtful_file_loads_with_a_warning(tmp_path, text, words):
    (tmp_path / "mine.yaml").write_text(text)
    result = cli("validate", tmp_path / "mine.yaml")
    assert result.returncode == 0
    assert re.match(f"warning: .*{words}", result.stderr)


@pytest.mark.parametrize("comment", ["// mine", "/* mine */", "# mine"])
@pytest.mark.parametrize("form", ['%s\n{\n\t"seed": 1,\n\t"name": "a" "b"\n}', '{\n%s\n\t"seed": "1" "a"\n}'])
def test_a_comment_in_json_is_named(comment, form):
    with pytest.raises(ScenarioError, match="allows no comments"):
        Loader().load_body((form % comment).encode())
