"""The Summarize and Answer tabs, and what all tabs share: old results, the network, a phone, accessibility."""

import docx
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.demo_page import ANSWERS, SUMMARIES, box, choose, expect_state, open_file, open_tab, press

TRICKY = "If a<b and c>d then ${7*7} goes to C:\\new 😀."
NEWS = "The bridge is shut. Repairs will take weeks. Buses go round by the ford. Nobody was hurt."
HAS_FADED_IN = """node => {
  while (node && getComputedStyle(node).opacity === "1") node = node.parentElement;
  return !node;
}"""


def test_the_page_opens_on_a_result_and_compares_two_systems_without_streamed_events(server, page):
    page.route("**/gradio_api/{queue,heartbeat}/**", lambda route: route.abort())
    tab = open_tab(page, server, "Summarize")
    panels = tab.locator(f"{SUMMARIES} section")
    expect(panels.locator("mark")).to_have_count(3)
    choose(tab, "Compare with", "Lead")
    expect(panels.last).to_contain_text("The first sentences")
    tab.get_by_label("Length").fill("9")
    expect(panels.locator("mark")).to_have_count(18)
    for panel in panels.all():
        expect(panel.locator(".summary-rouge")).to_contain_text("ROUGE-1")
        assert panel.locator(".summary-text").evaluate("node => node.scrollHeight <= node.clientHeight")
    crews = panels.first.locator(".reader-page > span", has_text="Fishing crews say the faster")
    assert crews.locator(".reader-badge").get_attribute("data-label").endswith("caption 2")
    assert "owner/#/new" in tab.get_by_role("link", name="in a study").get_attribute("href")

    choose(tab, "Counted in", "words")
    expect(tab.get_by_label("Length")).to_have_value("60")
    tab.get_by_label("Length").fill("10")
    expect(panels.last.locator(".summary-text")).to_have_text("For forty years, the people of Tern Island have set")
    tab.get_by_label("Length").fill("2.5")
    expect(tab.locator(".demo-status")).to_have_text("Check “Length”: it should be a valid integer.")


def test_another_article_marks_the_result_as_old_and_undo_brings_back_the_title(server, page):
    tab = open_tab(page, server, "Summarize")
    box(tab, "Reference summary").fill("My own reference about a ferry.")
    choose(tab, "Compare with", "LexRank")
    expect(tab.get_by_role("button", name="LexRank is better")).to_be_visible()
    box(tab, "Document").fill(edited := box(tab, "Document").input_value().replace("forty", "fifty"))
    expect(tab.get_by_text("The input has changed")).to_be_visible()
    expect(tab.locator(".demo-actions")).to_have_attribute("inert", "")
    assert "Kittiwake" in box(tab, "Captions").input_value()

    box(tab, "Document").fill(NEWS)
    for label in ("Title", "Captions", "Reference summary"):
        expect(box(tab, label)).to_have_value("")
    press(tab, "Update")
    expect(tab.locator(".reader-page").first).to_contain_text("Buses go round")
    expect_state(tab, "current")
    expect(tab.locator(".summary-rouge")).to_have_count(0)
    expect(tab.locator(SUMMARIES)).not_to_contain_text("Kittiwake")

    box(tab, "Document").fill(edited)
    expect(box(tab, "Reference summary")).to_have_value("My own reference about a ferry.")
    assert "Kittiwake" in box(tab, "Captions").input_value()
    press(tab, "A study of bees")
    expect(tab.locator(".summary-text").first).to_contain_text("bees")
    expect(tab.locator(".summary-rouge")).to_have_count(0)


def test_what_was_typed_and_the_open_tab_survive_a_lost_network_and_a_reload(server, page):
    tab = open_tab(page, server, "Answer")
    page.context.set_offline(True)
    box(tab, "Question").fill("Where do the buses go?")
    press(tab, "Find the answer")
    expect(tab.get_by_text("The server cannot be reached")).to_be_visible()
    box(tab, "Document").fill(NEWS)
    page.context.set_offline(False)
    expect(tab.locator(".reader-page")).to_contain_text("Buses go round")
    page.reload()
    expect(page.get_by_role("tab", name="Answer")).to_have_attribute("aria-selected", "true")
    expect(box(tab, "Document")).to_have_value(NEWS)
    expect(box(tab, "Question")).to_have_value("Where do the buses go?")
    expect(tab.locator(".reader-page")).to_contain_text("Buses go round")


def test_the_restore_keeps_what_is_typed_while_the_page_loads_or_just_before_a_reload(server, page):
    tab = open_tab(page, server, "Summarize")
    box(tab, "Title").fill("The earlier title")
    box(tab, "Captions").fill("A caption")
    page.reload()
    expect(box(tab, "Captions")).to_have_value("A caption")

    held = []
    page.route("**/demo/form.js", lambda route: held.append(route))
    page.reload(wait_until="commit")
    box(tab, "Title").fill("Typed during the load")
    tab.get_by_label("Length").fill("2")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(box(tab, "Captions")).to_have_value("A caption")
    expect_state(tab, "current")
    expect(box(tab, "Title")).to_have_value("Typed during the load")
    later = page.context.new_page()
    later.goto(server.url)
    expect(box(later, "Title")).to_have_value("Typed during the load")
    expect(later.get_by_label("Length")).to_have_value("2")


def test_a_file_fills_the_form_a_bad_one_leaves_it_usable_and_an_encoding_can_be_chosen(server, page, tmp_path):
    document = docx.Document()
    for text, style in [("Sums", "Title"), (TRICKY, None), ("A slate", "Caption")]:
        document.add_paragraph(text, style)
    document.save(tmp_path / "a.docx")
    (tmp_path / "cut.pdf").write_bytes(b"%PDF-1.5 and no more")
    (tmp_path / "old.txt").write_text("A híd zárva van. Erős a szél.", encoding="cp1250")
    tab = open_tab(page, server, "Summarize")
    open_file(tab, "Open a file", tmp_path / "cut.pdf")
    expect(tab.locator(".demo-problem")).to_contain_text("cut.pdf: the PDF is damaged")
    open_file(tab, "Open a file", tmp_path / "a.docx")
    expect(tab.locator(f"{SUMMARIES} mark")).to_have_text([TRICKY])
    expect(box(tab, "Title")).to_have_value("Sums")
    expect(box(tab, "Captions")).to_have_value("A slate")
    expect(tab.locator(".demo-problem, .summary-rouge")).to_have_count(0)

    open_file(tab, "Open a file", tmp_path / "old.txt")
    expect(tab.get_by_text("Read as Windows-1250")).to_be_visible()
    expect(box(tab, "Document")).to_have_value("A híd zárva van. Erős a szél.")
    choose(tab, "The file’s encoding", "Western European (Windows-1252)")
    expect(box(tab, "Document")).to_have_value("A híd zárva van. Erõs a szél.")
    expect(tab.get_by_text("Read as Windows")).to_be_hidden()


def test_an_answer_is_explained_and_the_best_sentence_is_always_shown(server, page):
    tab = open_tab(page, server, "Answer")
    result = tab.locator(ANSWERS)
    expect(result.locator("mark")).to_contain_text("$14 million")
    expect(result.locator("mark b")).to_have_text(["ferry", "cost"])
    expect(result.locator(".answer-why")).to_contain_text("Matching words")
    box(tab, "Document").fill(TRICKY)
    box(tab, "Question").fill("Who painted the chapel?")
    press(tab, "Find the answer")
    expect(result.locator(".answer-verdict")).to_contain_text("probably has no answer")
    expect(result.locator("li")).to_contain_text(TRICKY)
    expect(result.locator("mark")).to_have_text(TRICKY)
    tab.get_by_label("System", exact=True).click()
    expect(tab.get_by_role("option")).to_have_count(4)


@pytest.mark.parametrize(("scheme", "width", "height"), [("light", 1366, 768), ("dark", 390, 844)])
def test_every_tab_fits_the_screen_and_passes_the_accessibility_check(server, new_page, scheme, width, height):
    page = new_page(viewport={"width": width, "height": height}, color_scheme=scheme)
    drawn = {"Summarize": "mark", "Answer": "mark", "Meaning graph": ".node", "Classify": ".demo-noise .highlighted"}
    faults = {}
    for name, part in drawn.items():
        tab = open_tab(page, server, name)
        expect(tab.locator(part).first).to_be_visible()
        expect(tab.locator("button.primary").first).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") == width
        page.wait_for_function(HAS_FADED_IN, arg=tab.locator(part).first.element_handle())
        found = Axe().run(page)
        faults |= {name: found.generate_report()} if found.violations_count else {}
    assert not faults, "\n".join(faults.values())
    expect(tab.get_by_test_id("label-output-value")).to_be_in_viewport()
