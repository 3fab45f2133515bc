"""The served card and its caching."""

from tests.helpers import CARD, http


def test_flags_are_served_exactly_as_written(start):
    assert http.get(start("no-flags").url + CARD).json()["capabilities"] == {}
    flags = dict.fromkeys(["streaming", "pushNotifications", "extendedAgentCard"], False)
    assert http.get(start("emissar").url + CARD).json()["capabilities"] == flags


def test_required_fields_get_defaults_and_vendor_fields_pass(start):
    card = start("no-flags", card={"skills": [{"id": "a", "pricing": 3}], "x-team": {"snake_key": None}}).card
    assert card["skills"] == [{"id": "a", "name": "a", "description": "a", "tags": ["a"], "pricing": 3}]
    assert card["x-team"] == {"snake_key": None}
    assert all(card[key] for key in ("name", "description", "version", "defaultInputModes", "defaultOutputModes"))


def test_urls_follow_the_host_or_the_public_url(start):
    card = http.get(start().url + CARD, headers={"Host": "mock.test:8080"}).json()
    assert card["supportedInterfaces"][0]["url"] == "http://mock.test:8080/"
    agent = start(options={"public_url": "https://proxy.test/a2a"})
    card = http.get(f"{agent.url}agents/full~1/{CARD}").json()
    assert card["supportedInterfaces"][0]["url"] == "https://proxy.test/a2a/agents/full~1/"


def test_an_unchanged_card_gives_304(start):
    url = start(discovery={"maxAge": 5}).url + CARD
    first = http.get(url)
    assert first.headers["Cache-Control"] == "max-age=5"
    for headers in (
        {"If-None-Match": f'"x", W/{first.headers["ETag"]}'},
        {"If-Modified-Since": first.headers["Last-Modified"]},
    ):
        again = http.get(url, headers=headers)
        assert again.status_code == 304
        assert again.content == b""
        assert again.headers["ETag"] == first.headers["ETag"]


def test_a_changed_card_never_gives_304_even_within_a_second(start):
    agent = start("emissar")
    for name in ("full", "emissar", "no-flags"):
        old = http.get(agent.url + CARD).headers
        agent.use(name)
        for headers in ({"If-None-Match": old["ETag"]}, {"If-Modified-Since": old["Last-Modified"]}):
            assert http.get(agent.url + CARD, headers=headers).json()["name"] == name


def test_the_card_is_only_at_its_paths(start):
    agent = start(discovery={"paths": ["/card.json"]})
    assert [http.get(agent.url + path).status_code for path in ("card.json", CARD, "other")] == [200, 404, 404]
    assert [entry["status"] for entry in agent.calls()] == [200, 404, 404]


def test_browsers_may_call_protocol_routes_from_anywhere(start):
    agent, origin = start(), {"Origin": "https://app.test"}
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "a2a-version"}
    assert http.options(agent.url, headers=origin | asking).headers["Access-Control-Allow-Headers"] == "a2a-version"
    reply = http.get(agent.url + CARD, headers=origin)
    assert reply.headers["Access-Control-Allow-Origin"] == "https://app.test"
    assert "ETag" in reply.headers["Access-Control-Expose-Headers"]


def test_a_date_that_is_none_is_ignored(start):
    url = start().url + CARD
    for date in ("soon", "Mon, 01 Jan 2020 99999999999999999999:00:00 GMT", "1 Jan 99999 00:00 GMT"):
        assert http.get(url, headers={"If-Modified-Since": date}).status_code == 200
