from playwright.sync_api import expect

TRICKY = "If a<b and c>d then ${7*7} goes to C:\\new 😀."


def test_an_example_shows_two_systems_with_scores_attention_and_rouge(server, page):
    page.goto(server.url)
    page.get_by_label("Compare with").click()
    page.get_by_role("option", name="lead", exact=True).click()
    page.get_by_role("button", name="Invented example: a new ferry").click()
    panels = page.locator("[data-widget=summary] section")
    expect(panels).to_have_count(2)
    for panel in panels.all():
        expect(panel.locator("mark")).to_have_count(3)
        expect(panel.locator(".summary-rouge")).to_contain_text("ROUGE-1")
    crews = panels.first.locator(".reader-page > span", has_text="Fishing crews say the faster")
    assert crews.locator(".reader-badge").get_attribute("data-label").endswith("caption 2")


def test_an_upload_fills_the_title_and_its_text_stays_text(server, page, tmp_path):
    (tmp_path / "a.md").write_text(f"# Sums\n\n`{TRICKY}`", encoding="utf-8")
    page.goto(server.url)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a file").click()
    chooser.value.set_files(tmp_path / "a.md")
    expect(page.locator("[data-widget=summary] mark")).to_have_text(TRICKY)
    expect(page.get_by_label("Title")).to_have_value("Sums")


def test_an_answer_is_explained_and_a_missing_one_is_owned_up_to(server, page):
    page.goto(server.url)
    page.get_by_role("tab", name="Answer").click()
    result = page.locator("[data-widget=answer]")
    page.get_by_role("button", name="How much did the ferry cost?").click()
    expect(result.locator("mark")).to_contain_text("$14 million")
    expect(result.locator("mark b")).to_have_text(["ferry", "cost"])
    expect(result.locator(".answer-why")).to_contain_text("Matching words")
    page.get_by_role("textbox", name="Document").fill(TRICKY)
    page.get_by_role("button", name="Find the answer").click()
    expect(result.locator(".answer-verdict")).to_contain_text("No sentence")
    expect(result.locator(".reader-page")).to_have_text(TRICKY)
