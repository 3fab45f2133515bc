"""The dashboard, in headless Chromium."""

import pytest
from playwright.sync_api import expect

from tests.helpers import CARD, http, poll, post, send, send_params, state, streamed


@pytest.fixture
def page(browser):
    """Fails the test on a script error, or on a request to any other origin."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    errors, origins = [], set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: origins.add(request.url.split("/")[2]))
    expect.set_options(timeout=20_000)
    yield page
    page.close()
    assert errors == []
    assert len(origins) == 1


def visit(page, agent):
    page.goto(agent.url + "_mock/")
    expect(page.locator("#link")).to_have_text("live")


def test_the_timeline_is_live(page, start, webhook_receiver):
    agent = start("overclaims-push")
    http.get(agent.url + CARD)
    visit(page, agent)
    expect(page.locator("#capabilities .differs td")).to_have_text(["pushNotifications", "yes", "no"])
    post(agent, "SubscribeToTask", {"id": "a"})
    expect(page.locator("#timeline li").first).to_contain_text("error: undeclared-capability")
    expect(page.locator("#findings")).to_contain_text("section 3.3.4")

    page.select_option("#scenario", "full")
    expect(page.locator("#description")).to_contain_text("all three")
    streamed(agent)
    expect(page.locator("#timeline .events").first).to_have_text("submitted → working → artifact → completed")
    send(agent, configuration={"taskPushNotificationConfig": {"url": webhook_receiver.url}})
    expect(page.locator("#timeline li", has_text="Webhook")).to_have_count(4)

    page.click("#reset")
    expect(page.locator("#timeline li, #findings li")).to_have_count(0)
    expect(page.locator("#scenario")).to_have_value("overclaims-push")


def test_an_entry_opens_with_its_text_as_text_and_its_credentials_masked(page, start):
    agent = start()
    visit(page, agent)
    markup = "<img src=x onerror=boom()><b>bold</b>"
    post(agent, markup)
    post(agent, "SendMessage", send_params(markup), {"Authorization": "Bearer s3cret"})
    page.locator("summary", has_text="SendMessage JSONRPC").click()
    expect(page.locator("details[open] pre")).to_contain_text(markup)
    expect(page.locator("#findings")).to_contain_text(markup)
    assert page.locator("main img, main b").count() == 0
    assert "s3cret" not in page.content()


def test_a_held_task_of_an_isolated_agent_is_advanced(page, start):
    server = start()
    made = http.post(
        server.url + "_mock/agents", json={"pace": "clock", "rules": [{"steps": ["working", "hold"]}]}
    ).json()
    task = send(made["url"], now=True)
    visit(page, server)
    page.select_option("#agent", made["id"])
    page.get_by_role("button", name="Advance").click()
    expect(page.locator("#tasks li")).to_have_count(0)
    assert state(poll(made["url"], task)) == "completed"
    page.goto(made["url"] + "_mock/")
    expect(page.locator("#url")).to_have_text(made["url"])


def test_the_page_asks_for_the_control_token(page, start):
    page.goto(start(options={"control_token": "sesame"}).url + "_mock/")
    page.fill("#token", "sesame")
    page.get_by_role("button", name="Unlock").click()
    expect(page.locator("#link")).to_have_text("live")
    expect(page.locator("#login")).to_be_hidden()
