"""Making studies for browser tests, and doing on their pages what a person would."""

import json
import uuid

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

AWKWARD = r"a<b and c>d ${7*7} {{x}} C:\new <img src=x onerror=alert(1)>"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def create_study(cli, folder, kind, rows, **config):
    """Returns the study's `name`, `key` and `url`."""
    name = f"{kind}-{uuid.uuid4().hex[:8]}"
    items, settings = folder / f"{name}.jsonl", folder / f"{name}.json"
    items.write_text("".join(json.dumps(row) + "\n" for row in rows))
    settings.write_text(json.dumps(config))
    return cli("study", "create", items, "--kind", kind, "--name", name, "--config", settings, "--format", "json").json


def ranking_rows(count, source="The bridge will close for six weeks."):
    """Each candidate's text starts with its system's name, so that a test can tell them apart."""
    systems = ("north", "east", "south", "west")
    return [
        {
            "id": f"i{n}",
            "source": f"Item {n}. {source}",
            "outputs": {s: f"{s} says that it closes, {n}." for s in systems},
        }
        for n in range(count)
    ]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def start(page, url):
    page.goto(url)
    button(page, "Start").click()


def shown_systems(page):
    expect(page.locator("li.card").first).to_be_visible()
    return [text.split()[0] for text in page.locator("li.card .text").all_text_contents()]


def rank(page):
    """Move the top text down one place, and save."""
    page.locator("li.card").first.press("ArrowDown")
    button(page, "Save").click()


def original(page):
    return page.locator(".source .text")


def correct(page, text):
    page.locator("textarea.editor").fill(text)
    page.keyboard.press("Enter")


def expect_progress(page, words):
    expect(page.locator(".tally")).to_have_text(words)


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    return [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]


def overflow(page):
    """By how many pixels the page is wider, and taller, than the window."""
    return page.evaluate(
        "(e => [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight])(document.documentElement)"
    )
