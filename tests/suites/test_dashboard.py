"""The dashboard, in headless Chromium: over HTTP, and again under TLS."""

import json
import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.helpers import CARD, V1, envelope, send_params

HELD = {"pace": "clock", "rules": [{"steps": ["working", "hold", {"artifact": "done"}]}]}


@pytest.fixture
def page(browser):
    """Fails the test on a script error, or on a request to any other origin."""
    page = browser.new_page(viewport={"width": 1280, "height": 720}, ignore_https_errors=True, timezone_id="Asia/Tokyo")
    errors, origins = [], set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: origins.add(request.url.split("/")[2]))
    expect.set_options(timeout=20_000)
    yield page
    page.close()
    assert errors == []
    assert len(origins) == 1


class Site:
    """A server, a client of it, and the page on its dashboard."""

    def __init__(self, agent, page, tls):
        self.agent, self.page = agent, page
        self.http = httpx.Client(base_url=agent.url, headers=V1, verify=agent.ssl_context() if tls else True)

    def visit(self, place="_mock/", status="live"):
        self.page.goto(self.agent.url + place)
        expect(self.page.locator("#link")).to_have_text(status)

    def call(self, method, params=None, at="", **options):
        return self.http.post(at, json=envelope(method, params or {}), **options)

    def send(self, text="hello", **configuration):
        return self.call("SendMessage", send_params(text) | {"configuration": configuration}).json()["result"]["task"]

    def wait_for_two_refreshes(self):
        for _ in range(2):
            with self.page.expect_response(re.compile(r"dashboard\?")):
                pass


@pytest.fixture(params=[False, True], ids=["http", "tls"])
def serve(request, start, page):
    sites = []

    def serving(*scenario, options=None, **keys):
        agent = start(*scenario, options={"tls": request.param, **(options or {})}, **keys)
        sites.append(Site(agent, page, request.param))
        return sites[-1]

    yield serving
    for site in sites:
        site.http.close()


def test_the_timeline_has_rows_with_their_words_and_a_filter(page, serve):
    site = serve("full")
    site.visit()
    first, _ = site.send("a table for two"), site.send("a taxi")
    rows = page.locator("#timeline li")
    expect(rows.locator(".said")).to_have_text(["a taxi", "a table for two"])
    expect(rows.last.locator("summary")).to_contain_text(re.compile(f"SendMessage.*completed.*{first['id'][:8]}"))
    expect(rows.last.locator(".answered")).to_contain_text("a table for two")
    page.fill("#find", "taxi")
    expect(rows.locator(".said")).to_have_text(["a taxi"])
    page.fill("#find", "")
    page.get_by_role("button", name=first["id"][:8]).click()
    expect(rows.locator(".said")).to_have_text(["a table for two"])
    page.click("#reset")
    expect(rows).to_have_count(0)


def test_text_stays_text_and_credentials_are_masked(page, serve):
    site, markup = serve(), "<img src=x onerror=boom()><b>bold</b>"
    site.visit()
    site.call(markup)
    site.call("SendMessage", send_params(markup), headers={"Authorization": "Bearer s3cret"})
    page.locator("summary .operation", has_text="SendMessage").click()
    expect(page.locator("details[open] pre")).to_contain_text(markup)
    expect(page.locator("#findings")).to_contain_text(markup)
    assert page.locator("main img, main b").count() == 0
    assert "s3cret" not in page.content()


def test_an_agent_that_is_gone_is_said_to_be_and_looking_creates_nothing(page, serve):
    site = serve()
    site.send()
    site.http.get("agents/full~x/" + CARD)
    site.visit("agents/full~x/_mock/")
    expect(page.locator("#url")).to_have_text(site.agent.url + "agents/full~x/")
    site.http.delete("_mock/agents/full~x")
    expect(page.locator("#problem")).to_contain_text('The agent "full~x" is gone')
    expect(page.locator("#reset")).to_be_disabled()
    site.wait_for_two_refreshes()
    assert [each["id"] for each in site.http.get("_mock/agents").json()["agents"]] == ["default"]
    assert len(site.agent.tasks) == 1
    site.http.get("agents/full~x/" + CARD)
    expect(page.locator("#link")).to_have_text("live")
    expect(page.locator("#agent")).to_have_value("full~x")


def test_each_list_says_what_it_leaves_out_and_errors_come_first(page, serve):
    site = serve(**HELD, extends="emissar", options={"limits": {"journal-entries": 300}})
    site.visit()
    site.call("ListTasks")  # a warning, which is older than the error
    site.http.get(CARD)
    site.call("SendStreamingMessage", send_params())
    page.locator("#findings .error").first.click()
    for _ in range(25):
        site.send(returnImmediately=True)
    for number in range(200):
        site.call(f"NoSuchMethod{number}")
    expect(page.locator("#more-rows")).to_have_text("Show older (28 left out)")
    expect(page.locator("#timeline details[open] pre")).to_contain_text("SendStreamingMessage")
    expect(page.locator("#findings li").first).to_contain_text("error: ")
    expect(page.locator("#more-tasks")).to_have_text("Show more (5 left out)")
    for name, count in (("rows", 228), ("tasks", 25), ("findings", len(site.agent.findings))):
        page.click(f"#more-{name}")
        if name == "findings" and count > 200:
            expect(page.locator("#findings li")).to_have_count(200)
            page.click("#more-findings")
        expect(page.locator(f"#{'timeline' if name == 'rows' else name} > li")).to_have_count(count)
    for _ in range(100):
        site.call("ListTasks", {"pageSize": 1})
    expect(page.locator("#dropped")).to_contain_text("its 28 oldest entries")


def test_a_finding_opens_its_request_with_the_replys_headers(page, serve):
    site = serve("emissar")
    site.http.get(CARD)
    site.call("SendStreamingMessage", send_params())
    site.visit()
    page.get_by_role("button", name="error: undeclared-capability").click()
    expect(page.locator("#timeline details[open] pre")).to_contain_text(
        re.compile(r'responseHeaders": \{\s*"content-type')
    )


@pytest.mark.parametrize("token", ["sesame", "сезам"])
def test_a_wrong_token_is_said_to_be_and_a_reload_keeps_the_right_one(page, serve, token):
    serve(options={"control_token": token}).visit(status="locked")
    expect(page.locator("#token")).to_be_focused()
    page.fill("#token", "пароль")
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_have_text("That token is wrong.")
    expect(page.locator("#token")).to_be_focused()
    expect(page.locator("main")).to_be_hidden()
    page.fill("#token", token)
    page.keyboard.press("Enter")
    expect(page.locator("#login")).to_be_hidden()
    page.reload()
    expect(page.locator("#link")).to_have_text("live")


def test_only_a_deliberate_choice_switches_and_your_own_scenario_stays_listed(page, serve):
    site = serve()
    site.http.put("_mock/scenario", content="{name: mine, extends: full, card: {name: Mine}}")
    site.visit()
    page.focus("#scenario")
    page.keyboard.press("ArrowDown")
    site.wait_for_two_refreshes()
    assert site.agent.card["name"] == "Mine"
    for choice, name in (("push-only", "push-only"), ("mine (yours)", "mine")):
        page.select_option("#scenario", label=choice)
        page.get_by_role("button", name="Switch").click()
        expect(page.locator("#name")).to_have_text(name)
    assert site.agent.card["name"] == "Mine"


def test_a_double_click_releases_one_task_which_then_leaves_the_list(page, serve):
    site = serve(**HELD)
    tasks = [site.send(returnImmediately=True)["id"][:8] for _ in range(3)]
    site.visit()
    expect(page.locator("#tasks code")).to_have_text(tasks)
    page.get_by_role("button", name="Advance").first.dblclick()
    site.wait_for_two_refreshes()
    expect(page.locator("#tasks code")).to_have_text(tasks[1:])


def test_the_page_follows_its_address(page, serve):
    site = serve()
    site.http.get("agents/full/" + CARD)
    site.visit()
    page.evaluate("location.hash = 'full'")
    expect(page.locator("#name")).to_have_text("full")
    site.visit("_mock/?afresh#100%", status="no agent")
    expect(page.locator("#problem")).to_have_text('There is no agent "100%".')


def test_the_notice_of_an_outage_clears(page, serve):
    site = serve()
    site.visit()
    site.agent.stop()
    expect(page.locator("#link")).to_have_text("disconnected")
    site.agent.start()
    expect(page.locator("#link")).to_have_text("live")
    expect(page.locator("#problem")).to_be_hidden()


@pytest.mark.parametrize(
    ("name", "claim"),
    [("overclaims-push", "push"), ("extended-card-missing", "extended"), ("claims-v1-speaks-v03", "0.3")],
)
def test_every_false_claim_shows(page, serve, name, claim):
    serve(name).visit()
    expect(page.locator("#claims .differs", has_text=claim).first).to_be_visible()


def test_times_have_a_zone_a_selection_lasts_and_a_phone_sees_the_timeline(page, serve):
    site = serve()
    page.set_viewport_size({"width": 375, "height": 667})
    for number in range(30):
        site.call(f"NoSuchMethod{number}")
    site.send("keep this selected")
    site.visit()
    expect(page.locator("#zone")).to_have_text("Time, GMT+9")
    expect(page.locator("#timeline li").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.locator("#timeline .said").first.select_text()
    site.send("another")
    expect(page.locator("#timeline .said").first).to_have_text("another")
    assert page.evaluate("getSelection().toString()") == "keep this selected"


def test_a_reset_over_http_clears_what_the_page_remembers(page, serve):
    site = serve(seed=1, rules=[{"steps": ["working", "hold", "hold", "hold"]}])
    site.send(returnImmediately=True)
    site.visit()
    page.get_by_role("button", name="Advance").click()
    expect(page.locator("#tasks .effect")).to_contain_text("Advanced 1")
    page.locator("#timeline .task").first.click()
    site.http.post("_mock/reset")
    site.send(returnImmediately=True)
    expect(page.locator("#find")).to_have_value("")
    expect(page.locator("#tasks .effect")).to_have_text([""])


def test_the_box_names_the_running_scenario_and_tells_unnamed_ones_apart(page, serve):
    site = serve("full")
    site.visit()
    page.select_option("#scenario", label="bearer")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#scenario")).to_have_value("full")
    own = page.locator("#scenario option[value^='own:']")
    for count in (1, 2):
        site.http.put("_mock/scenario", json={"card": {"name": f"Agent {count}"}})
        expect(own).to_have_count(count)
    labels = {"Agent 1": "scenario (yours)", "Agent 2": "scenario (yours, 2)"}
    for name in ("Agent 1", "Agent 2", "Agent 1"):
        page.select_option("#scenario", label=labels[name])
        with page.expect_response(re.compile(r"_mock/scenario\?")):
            page.get_by_role("button", name="Switch").click()
        site.wait_for_two_refreshes()
        assert site.agent.card["name"] == name
    expect(own).to_have_text(list(labels.values()))


def test_a_server_that_takes_requests_and_never_answers_is_disconnected(page, serve):
    serve().visit()
    page.route(re.compile(r"dashboard\?"), lambda route: None)
    expect(page.locator("#link")).to_have_text("disconnected")


@pytest.mark.parametrize("width", [360, 820, 1280])
def test_the_page_fits_and_shows_a_large_number_exactly(page, serve, width):
    site = serve("full")
    parts = [{"text": "line\n" * 60}, {"data": {"n": 9007199254740993}}]
    site.call("SendMessage", send_params(parts=parts))
    page.set_viewport_size({"width": width, "height": 720})
    site.visit()
    page.evaluate("document.querySelectorAll('aside details').forEach((panel) => (panel.open = true))")
    assert page.locator("#timeline li").bounding_box()["height"] < 300
    table, panel = page.locator("table").bounding_box(), page.locator("#about").bounding_box()
    assert table["x"] + table["width"] <= panel["x"] + panel["width"]
    page.locator("#timeline summary .operation").click()
    expect(page.locator("#timeline pre")).to_contain_text("9007199254740993")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_any_id_can_be_told_apart_and_advanced(page, serve):
    site = serve("full", idPrefix="Tasks/Nº 7?#", **HELD)
    site.visit()
    for _ in range(2):
        site.send(returnImmediately=True)
    expect(page.locator("#tasks li")).to_have_count(2)
    assert len(set(page.locator("#timeline .task").all_inner_texts())) == 2
    page.locator("#tasks button").first.focus()
    page.keyboard.press("Enter")
    expect(page.locator("#tasks li")).to_have_count(1)
    assert page.evaluate("document.activeElement.tagName") == "SUMMARY"


@pytest.mark.parametrize(
    ("scenario", "untrue"),
    [("say-more", 0), ("url-with-query", 0), ("rest-url-with-closing-slash", 0), ("rpc-redirect", 1)],
)
def test_the_claims_have_real_values_and_only_real_differences(page, serve, scenario, untrue):
    serve(scenario).visit()
    expect(page.locator("#claims .differs")).to_have_count(untrue)
    assert "{{" not in page.inner_text("#claims")


def test_a_broken_event_shows_as_it_was_sent(page, serve):
    site = serve("sse-broken-event")
    site.call("SendStreamingMessage", send_params())
    site.visit()
    page.click("#timeline summary .operation")
    expect(page.locator("#timeline pre")).to_contain_text("events")
    events = json.loads(page.inner_text("#timeline pre"))["events"]
    assert [number for number, event in enumerate(events, 1) if isinstance(event, str)] == [4]


def test_the_page_does_not_wait_for_the_scenarios_and_then_groups_them(page, serve):
    site, asked = serve(), []
    page.set_viewport_size({"width": 600, "height": 720})
    page.route("**/_mock/scenarios", lambda route: asked.append(route))
    site.visit()
    expect(page.locator("#url")).to_be_visible()
    site.wait_for_two_refreshes()
    (route,) = asked
    route.continue_()
    expect(page.locator("#scenario")).to_have_value("full")
    expect(page.locator("optgroup[label=streams] option[value=stream-reset]")).to_have_count(1)
    page.select_option("#scenario", "stream-reset")
    expect(page.locator("#pick")).to_contain_text("not running until you press Switch. A TCP reset")
    page.get_by_role("button", name="Switch").click()
    expect(page.locator("#pick")).to_be_hidden()


def test_an_open_entry_stays_in_view_and_lives_on_after_back(page, serve):
    site = serve("full")
    site.send("the first")
    site.visit()
    page.click("#timeline summary .operation")
    expect(page.locator("#timeline pre")).to_contain_text("the first")
    for _ in range(30):
        site.send()
    expect(page.locator("#timeline li")).to_have_count(31)
    expect(page.locator("#timeline details[open] summary")).to_be_in_viewport()
    page.evaluate("location.hash = 'nobody'")
    expect(page.locator("#link")).to_have_text("no agent")
    page.go_back()
    expect(page.locator("#timeline li")).to_have_count(31)
    expect(page.locator("#timeline details[open]")).to_have_count(0)


def test_the_page_keeps_its_place_over_a_pause_of_the_server(page, serve):
    site = serve("full")
    for _ in range(40):
        site.send()
    site.visit()
    expect(page.locator("#timeline li")).to_have_count(40)
    page.evaluate("scrollTo(0, 600)")
    polls = re.compile(r"dashboard\?")
    page.route(polls, lambda route: route.abort())
    expect(page.locator("#link")).to_have_text("disconnected")
    page.unroute(polls)
    expect(page.locator("#link")).to_have_text("live")
    assert page.evaluate("scrollY") == 600
