import json
from contextlib import closing

from playwright.sync_api import expect

from tests.browser.study_pages import AWKWARD, button


def test_a_visitors_feedback_is_stored_only_on_a_click_and_the_owner_keeps_it(server, cli, new_page):
    def waiting():
        with closing(server.owner()) as client:
            return client.get("/api/owner/feedback").json()["feedback"]

    page = new_page()
    page.goto(server.url)
    page.get_by_label("Document", exact=True).first.fill(
        "Good morning. Here is the news. It is a Monday. The bridge over the river is closed for repairs. "
        "Repairs to the river bridge will take weeks. The closed bridge needs repairs."
    )
    for picker, system in (("System", "lead"), ("Compare with", "lexrank")):
        page.get_by_label(picker, exact=True).first.click()
        page.get_by_role("option", name=system, exact=True).click()
        expect(page.get_by_role("option")).to_have_count(0)
    button(page, "Summarize").click()
    page.get_by_role("button", name="Which of two summaries is better?").click()
    expect(page.get_by_label("A: lead")).to_have_value("Good morning. Here is the news. It is a Monday.")
    assert waiting() == []
    button(page, "B is better").click()
    expect(button(page, "A is better")).to_be_disabled()

    page.get_by_role("tab", name="Classify").click()
    page.get_by_label("Text", exact=True).fill(f"luv it {AWKWARD}")
    button(page, "Classify").click()
    page.get_by_role("button", name="Correct this text or its label").click()
    button(page, "Send to the owner").click()
    expect(page.get_by_text("Change the text or the label first")).to_be_visible()
    page.get_by_label("The text, written correctly").fill(f"Love it {AWKWARD}")
    assert len(waiting()) == 1
    button(page, "Send to the owner").click()
    expect(button(page, "Send to the owner")).to_be_disabled()

    page.goto(server.login_url)
    page.get_by_role("link", name="Visitors’ feedback").click()
    expect(page.locator("p.text").first).to_contain_text(AWKWARD)
    for left in (1, 0):
        button(page, "Keep").first.click()
        expect(button(page, "Keep")).to_have_count(left)
    page.get_by_role("link", name="Kept").click()
    files = {}
    for table in ("Corrections", "Preferences"):
        with page.expect_download() as download:
            page.get_by_label(f"{table} as JSON Lines").click()
        files[table] = download.value.path().read_text()
    assert json.loads(files["Corrections"])["corrected"] == f"Love it {AWKWARD}"
    report = cli("analyze", "-", "--format", "json", stdin=files["Preferences"]).json
    assert report["criteria"]["overall"]["systems"]["lexrank"]["mean_rank"] == 1
