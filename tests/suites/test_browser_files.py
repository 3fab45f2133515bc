"""Files that a browser makes or shows: a HAR file, and the report of `check`."""

import sys

from playwright.sync_api import expect

from tests.check.planted import LESSER, driver_in, edits_of
from tests.commands import cli
from tests.example_client import Client
from tests.helpers import CARD, envelope, send_params


def test_a_har_file_from_chromium_becomes_a_scenario(browser, start, tmp_path):
    zipped = {"when": {"operation": ["GetAgentCard", "SendMessage"]}, "wire": {"gzip": True}}
    real = start("booking", faults=[zipped], routes={"/page": "<title>A page</title>", "/logo": {"raw": "AP8="}})
    context = browser.new_context(record_har_path=tmp_path / "saved.har")
    page = context.new_page()
    page.goto(real.url + "page")
    get = "url => fetch(url).then(reply => reply.text())"
    post = """([url, body]) => fetch(url, {method: "POST", body: JSON.stringify(body), headers: {
        "A2A-Version": "1.0", "Content-Type": "application/json", Authorization: "Bearer S3CRET"}})
        .then(reply => reply.text())"""
    for path in (CARD, "logo"):
        page.evaluate(get, real.url + path)
    page.evaluate(post, [real.url, envelope("SendStreamingMessage", send_params("a table"))])
    for text in ("Friday", "yes"):
        page.evaluate(post, [real.url, envelope("SendMessage", send_params(text, taskId=real.tasks[0]["id"]))])
    page.evaluate(get, real.url + CARD)  # so that the browser has taken in all that came before
    context.close()
    text = cli("clone", tmp_path / "saved.har").stdout
    (tmp_path / "clone.yaml").write_text(text)
    answers = iter(["Friday", "yes"])
    assert Client(start(tmp_path / "clone.yaml").url).ask("a table", lambda _: next(answers)) == "Booked for Friday."
    assert "S3CRET" not in text


def test_the_report_shows_what_is_broken_and_one_click_gives_the_rest(browser, tmp_path):
    code = f"import os, urllib.request as r; r.urlopen(os.environ['A2A_URL'] + {CARD!r}); raise KeyError('<img src=x>')"
    cli("check", "--scenario", "bearer", "--scenario", "full", "--report", tmp_path, "--", sys.executable, "-c", code)
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.locator("summary .grade")).to_have_text(["fail", "gave-up"])
    expect(page.locator(".cause h3")).to_have_text(["1. fail: no-answer: it failed, where a good client gets further"])
    expect(page.locator(".cause")).to_contain_text("KeyError: '<img src=x>'")
    page.locator(".result summary").first.click()
    expect(page.locator(".result[open]")).to_contain_text("#1 GetAgentCard")
    expect(page.locator(".result[open] pre", has_text="Traceback")).to_contain_text("<img src=x>")
    assert len(requests) == 1
    page.fill("#search", "bearer gave-up")
    expect(page.locator(".result:visible > summary b")).to_have_text(["bearer"])
    page.goto((tmp_path / "index.html").as_uri() + "#scenario-full")
    expect(page.locator("#scenario-full h4").first).to_be_visible()
    page.close()


def test_the_report_opens_with_links_to_its_entries_and_all_that_it_shows_can_be_found(browser, tmp_path):
    driver = driver_in(tmp_path, [*LESSER["stream-fallback"]["without"], *edits_of("writes the role as a number")])
    scenarios = ["--scenario=emissar", "--scenario=overclaims-streaming", "--scenario=streaming-only"]
    cli("check", "--driver", *scenarios, "--report", tmp_path, "--", sys.executable, driver)
    page = browser.new_page(viewport={"width": 400, "height": 500})
    page.goto((tmp_path / "index.html").as_uri())
    page.locator("#overview li a").first.click()
    expect(page.locator("#entry-1 h3")).to_be_in_viewport()
    page.fill("#search", "-32004")
    expect(page.locator(".result:visible > summary b")).to_have_text(["overclaims-streaming"])
    expect(page.locator(".ability:visible b")).to_have_text(["stream-fallback"])
    page.fill("#search", "abilities speaks")
    expect(page.locator(".ability:visible").first).to_be_visible()
    page.close()
