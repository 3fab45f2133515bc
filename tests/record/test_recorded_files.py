"""`mockagent clone` of cassettes that vcrpy writes, and `mockagent diff`."""

import json
import urllib.request

import pytest
import vcr

from tests.commands import cli
from tests.example_client import Client
from tests.helpers import CARD, states, streamed


@pytest.fixture
def tape(tmp_path):
    def recording(serializer="yaml"):
        return vcr.use_cassette(str(tmp_path / "tape"), serializer=serializer, record_mode="all")

    recording.path = tmp_path / "tape"
    return recording


def cloned(start, path, *options):
    result = cli("clone", path, *options)
    assert result.returncode == 0, result.stderr
    path.with_name("clone.yaml").write_text(result.stdout)
    return start(path.with_name("clone.yaml")), result.stderr


def fetch(url, body=None):
    request = urllib.request.Request(
        url, body and json.dumps(body).encode(), {"A2A-Version": "1.0", "Content-Type": "application/json"}
    )
    with urllib.request.urlopen(request) as reply:
        return reply.read()


SEND = {"jsonrpc": "2.0", "id": 1, "method": "SendStreamingMessage"}
SEND["params"] = {"message": {"messageId": "1", "role": "ROLE_USER", "parts": [{"text": "héllo"}]}}


@pytest.mark.parametrize(("serializer", "is_binary"), [("yaml", False), ("json", False), ("yaml", True)])
def test_a_cassette_becomes_a_scenario_and_other_traffic_is_passed_over(start, tape, serializer, is_binary):
    zipped = [{"when": {"operation": ["GetAgentCard", "SendStreamingMessage"]}, "wire": {"gzip": True}}] * is_binary
    real = start("no-opening-task", rules=[{"steps": ["working", {"artifact": "Grüße"}]}], faults=zipped)
    other = start(routes={"/tasks/1": {"raw": "AP8=" if is_binary else "e30="}})
    with tape(serializer):
        for url, body in ((real.url + CARD, None), (other.url + "tasks/1", None), (real.url, SEND)):
            fetch(url, body)
    assert ("!!binary" in tape.path.read_text()) == is_binary
    agent, said = cloned(start, tape.path)
    assert said == ""
    assert states(streamed(agent, params=SEND["params"])) == ["working", "artifact", "completed"]
    assert Client(agent.url).ask("héllo") == "Grüße"


def test_several_agents_are_named_and_one_with_no_card_gets_one(start, tape):
    first, second = start("direct-reply"), start("chunked-artifact")
    with tape():
        for url, body in ((first.url + CARD, None), (first.url, SEND), (second.url, SEND)):
            fetch(url, body)
    asked = cli("clone", tape.path)
    assert asked.returncode == 2
    assert f"--agent URL:\n  {first.url[:-1]} (1 calls)\n  {second.url[:-1]} (1 calls)" in asked.stderr
    agent, said = cloned(start, tape.path, "--agent", second.url)
    assert "one is inferred" in said
    assert Client(agent.url).ask("héllo").startswith("Four chunks")


@pytest.mark.parametrize("serializer", ["yaml", "json"])
@pytest.mark.parametrize("share", [0.3, 0.6, 0.98])
def test_a_cassette_that_is_cut_short_gets_a_clear_error(start, tape, serializer, share):
    with tape(serializer):
        fetch(start().url, SEND)
    whole = tape.path.read_bytes()
    tape.path.write_bytes(whole[: int(len(whole) * share)])
    result = cli("clone", tape.path)
    assert result.returncode == 2
    assert "cut short" in result.stderr


def test_no_tag_is_run_and_a_huge_file_is_refused(tape, tmp_path):
    tape.path.write_text(f"interactions:\n- !!python/object/apply:os.mkdir ['{tmp_path}/ran']\nversion: 1")
    assert "tape:2: " in cli("clone", tape.path).stderr
    assert not (tmp_path / "ran").exists()
    with tape.path.open("r+b") as file:
        file.truncate(300 * 2**20)
    assert "larger than 256 MiB" in cli("clone", tape.path).stderr


@pytest.mark.parametrize(
    ("keys", "lines"),
    [
        ({}, ["The card has not changed."]),
        (
            {"card": {"version": "2", "capabilities": {"streaming": False, "pushNotifications": True}}},
            [
                "can break a client: streaming was withdrawn. Use",
                "changed: pushNotifications is now offered.",
                'changed: version changed from "1.0.0" to "2".',
            ],
        ),
        (
            {"interfaces": [{"binding": "JSONRPC", "path": "/v2"}]},
            [
                "can break a client: the interface JSONRPC 1.0 moved from / to /v2.",
                "can break a client: the interface HTTP+JSON 1.0 was withdrawn",
            ],
        ),
        (
            {"card": {"capabilities": {"extensions": [{"uri": "urn:a", "required": True}]}}},
            ["can break a client: the extension urn:a is now required"],
        ),
        (
            {"extends": "bearer"},
            [
                "can break a client: the agent now takes bearer, where it took no credentials.",
                "changed: the security scheme bearer is new.",
            ],
        ),
        (
            {"card": {"defaultInputModes": ["text/*"], "skills": ["new"]}},
            [
                "can break a client: the agent no longer takes application/json.",
                "can break a client: the skill echo was withdrawn.",
                "changed: the agent no longer takes text/plain.",
                "changed: the agent now takes text/*.",
                "changed: the skill new is new.",
            ],
        ),
    ],
)
def test_diff_says_what_a_change_means(start, tmp_path, keys, lines):
    (tmp_path / "partner.yaml").write_text(cli("clone", start("streaming-only", name="p").url).stdout)
    result = cli("diff", tmp_path / "partner.yaml", start(**{"extends": "streaming-only", "name": "p", **keys}).url)
    assert [line[: len(start)] for line, start in zip(result.stdout.splitlines(), lines, strict=True)] == lines
    assert result.returncode == bool(keys)


@pytest.mark.parametrize("name", ["legacy-v03", "oauth2", "grpc", "signed-card", "websocket"])
def test_urls_that_the_clone_moved_are_no_change(start, tmp_path, name):
    (tmp_path / "partner.yaml").write_text(cli("clone", f"{start().url}agents/{name}/").stdout)
    assert (
        cli("diff", tmp_path / "partner.yaml", f"{start().url}agents/{name}/").stdout == "The card has not changed.\n"
    )


def test_diff_reads_a_skills_modes_every_interface_and_an_extensions_params(start, tmp_path):
    def agent(paths, params, **skill):
        card = {
            "skills": [{"id": "s", **skill}],
            "capabilities": {"extensions": [{"uri": "urn:a", "required": True, "params": params}]},
        }
        return start(name="p", interfaces=[{"binding": "JSONRPC", "path": path} for path in paths], card=card).url

    (tmp_path / "partner.yaml").write_text(cli("clone", agent(["/a", "/b"], {"n": 1})).stdout)
    said = cli("diff", tmp_path / "partner.yaml", agent(["/a"], {"n": 2}, inputModes=["application/pdf"])).stdout
    for change in (
        "the params of",
        "the interface JSONRPC 1.0 (number 2) was withdrawn",
        "the skill s no longer takes text/plain",
    ):
        assert f"can break a client: {change}" in said


def test_clone_masks_a_key_in_the_url_of_an_interface(start, tmp_path):
    card = start().card | {
        "supportedInterfaces": [
            {"url": "https://a.example/a2a?code=S3CRET-1", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}
        ]
    }
    (tmp_path / "card.json").write_text(json.dumps(card))
    result = cli("clone", tmp_path / "card.json")
    assert (result.returncode, "S3CRET" in result.stdout) == (0, False)


def test_a_har_file_may_have_a_cached_card_and_half_a_surrogate_pair(start, tmp_path):
    def entry(path, status, text):
        return {
            "request": {"method": "GET", "url": f"https://a.example/{path}"},
            "response": {"status": status, "content": {"text": text}},
        }

    card = start(card={"name": "Cached 😀 \\ud800"}).card
    entries = [entry("app.js", 200, "\ud800"), entry(CARD, 304, json.dumps(card, ensure_ascii=False))]
    (tmp_path / "page.har").write_text(json.dumps({"log": {"entries": entries}}))
    assert cloned(start, tmp_path / "page.har")[0].card["name"] == card["name"]
