"""What counts as a secret, and what does not. The secrets are made up."""

import base64

import pytest

from mockagent.masking import Masker, changed_places

JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.c2lnbmF0dXJlLW9mLWFubg"
PEM = "-----BEGIN RSA PRIVATE KEY-----\nMIIBOgIBAAJBAKj3\n0vcNLYLInFEX6Ppy1tPf9Cnz==\n-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("**Password:** hunter2", "**Password:** ***"),
        ("**Password**: `swordfish`, as before", "**Password**: ***"),
        ("**Password**: `swordfish`", "**Password**: `***`"),
        ("Password: swordfish\nUser: ann", "Password: ***\nUser: ann"),
        ("| password | Tr0ub4dor&3 |", "| password | *** |"),
        ("Your password is hunter22.", "Your password is ***"),
        ("API key: 9f8e7d6c5b4a.", "API key: ***"),
        ("AccountName=a;AccountKey=abcDEF123+/==;EndpointSuffix=b", "AccountName=a;AccountKey=***"),
        ("Server=db;Uid=ann;Pwd=swordfish;", "Server=db;Uid=ann;Pwd=***"),
        ("Password: Xk9(mQ2vL7pw", "Password: ***"),
        ("Password: correct.horse.battery", "Password: ***"),
        ("Password: correct horse battery staple.", "Password: ***"),
        ('{"password": "WINTER_IS_COMING"}', '{"password": "***"}'),
        ("Authorization: ApiKey a1b2c3d4", "Authorization: ApiKey ***"),
        ("SECRET_KEY_BASE=abc\npassword_confirmation: abc", "SECRET_KEY_BASE=***\npassword_confirmation: ***"),
        ("Password for ann: abc", "Password for ann: ***"),
        ("curl -u ann:abc https://a.example", "curl -u ann:*** https://a.example"),
        ("https://a.example/?password=abc&page=2", "https://a.example/?password=***&page=2"),
        ("Use ABSK" + "QmVk" * 30, "Use ***"),
        ("export GITHUB_TOKEN=abcd1234efgh", "export GITHUB_TOKEN=***"),
        ('{"client_secret": "abcd1234", "n": 1}', '{"client_secret": "***", "n": 1}'),
        ('{\\"password\\": \\"two words\\"}', '{\\"password\\": \\"***\\"}'),
        ("Authorization: Basic YW5uOnB3", "Authorization: Basic ***"),
        ("send Bearer abc123def456 now", "send Bearer *** now"),
        (f"The key:\n{PEM}\nKeep it.", "The key:\n***\nKeep it."),
        (f"Use {JWT}, please", "Use ***, please"),
        ("It is ghp_" + "a1" * 18 + ".", "It is ***."),
        ("(sk-ant-api03-" + "Ab1" * 20 + ")", "(***)"),
        ("AKIA" + "A1" * 8 + " is the id", "*** is the id"),
        ("postgres://ann:p@ss1@db.example/a", "postgres://ann:***@db.example/a"),
        ("https://a.example/f?page=2&X-Amz-Signature=0a1b2c3d4e", "https://a.example/f?page=2&X-Amz-Signature=***"),
    ],
)
def test_a_secret_in_text_is_masked_and_nothing_else(text, masked):
    assert Masker().mask(text) == masked


@pytest.mark.parametrize(
    "value",
    [
        "The secret: patience and practice.",
        "Password: required",
        "Reset your password: click the link below.",
        "Token: ETH",
        "The bearer of bad news took Basic training.",
        "max_tokens=4096, api_key=YOUR_API_KEY, password: <your password>",
        "Basic JavaScript tutorial, at https://a.example/?zipcode=94107-1234",
        "DB_PASSWORD=${DB_PASSWORD}\ntoken_url: https://a.example/token\nif password == typed:",
        "| Step | Password policy |\n|---|---|\n| 1 | 12 characters |",
        {"password_policy": "12 or more", "secretary": "Ann-Marie-2", "token_type": "urn:a:jwt", "passenger": "A1B2C3"},
        "Ask for task-management-and-scheduling at https://a.example/?zipcode=94103&code=US&key=1",
        "ssh://git@host.example/repo and *** stay",
        "-----BEGIN PUBLIC KEY-----\nMIIBIjANBgkq\n-----END PUBLIC KEY-----",
        {"token": "ETH", "input_token": 12, "tokens": ["Hello", "world"], "key": "PROJ-1234", "author": "ann-1234"},
        {"token": "0x" + "a1" * 20, "nextPageToken": "abcd1234efgh", "secret": "The cake is a lie", "password": None},
        {"properties": {"password": {"type": "string", "description": "The user's own"}}},
        {"headers": {"www-authenticate": "Bearer", "x-ratelimit-remaining-tokens": "12345678"}},
    ],
)
def test_what_is_ordinary_stays(value):
    assert Masker().mask(value) == value


@pytest.mark.parametrize(
    ("value", "masked"),
    [
        ({"api_keys": ["abcd1234"]}, {"api_keys": ["***"]}),
        (
            {"passphrase": "correct horse", "pwd": 1234, "dbPwd": "a"},
            {"passphrase": "***", "pwd": "***", "dbPwd": "***"},
        ),
        ({"Ocp-Apim-Subscription-Key": "abcdefgh"}, {"Ocp-Apim-Subscription-Key": "***"}),
        ({"name": "Authorization", "value": "Basic YTpi"}, {"name": "Authorization", "value": "Basic ***"}),
        ([["X-Api-Key", "abcd1234"]], [["X-Api-Key", "***"]]),
        ({"taskId": "t", "url": "http://a/", "token": "word"}, {"taskId": "t", "url": "http://a/", "token": "***"}),
        (
            {"headers": {"x-credentials": "a", "authentication": "b"}},
            {"headers": {"x-credentials": "***", "authentication": "***"}},
        ),
        ({"headers": {"authorisation": "Baerer abc"}}, {"headers": {"authorisation": "Baerer ***"}}),
        ({"headers": {"authorization": "Bearer undefined"}}, {"headers": {"authorization": "Bearer undefined"}}),
        (
            {"headers": {"cookie": "region=eu-west-1"}, "a": "In eu-west-1"},
            {"headers": {"cookie": "***"}, "a": "In eu-west-1"},
        ),
        (
            {"headers": {"x-api-key": "S3CRET"}, "by": {"S3CRET": 1}},
            {"headers": {"x-api-key": "***"}, "by": {"***": 1}},
        ),
    ],
)
def test_a_secret_in_data_is_masked(value, masked):
    assert Masker().mask(value) == masked


def test_a_secret_that_is_cut_between_chunks_is_masked():
    def events(*texts):
        return [{"append": True, "artifact": {"artifactId": "a", "parts": [{"text": text}]}} for text in texts]

    masker = Masker()
    masker.learn({"headers": {"authorization": "Bearer S3CRET-1"}})
    assert masker.mask(events("You sent S3", "CRE", "T-1 today")) == events("You sent ***", "", " today")


def test_a_file_stays_base64_and_its_place_is_named():
    file = {"parts": [{"raw": base64.b64encode(b"\xff password=hunter22\n\xfe").decode()}]}
    masked = Masker().mask(file)
    assert base64.b64decode(masked["parts"][0]["raw"]) == b"\xff password=***\n\xfe"
    assert list(changed_places(file, masked)) == ["parts[0].raw"]
