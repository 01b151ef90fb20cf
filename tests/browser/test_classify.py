from playwright.sync_api import expect

TYPED = r"I love this wonderful place a<b and c>d ${7*7} C:\new"


def test_a_visitor_sees_a_label_its_words_noise_and_a_labelled_file(server, page, tmp_path):
    page.goto(server.url)
    page.get_by_role("tab", name="Classify").click()
    decision, noise = (page.locator(f'[data-widget="classify/{name}"]') for name in ("decision", "noise"))

    page.get_by_role("button", name="a cross tweet").click()
    expect(decision.get_by_role("heading")).to_have_text("negative")

    page.get_by_placeholder("A tweet, or what").fill(TYPED)
    page.get_by_role("button", name="Classify", exact=True).click()
    expect(decision.locator(".classify-text")).to_have_text(TYPED)
    expect(decision.locator(".classify-text .classify-for").filter(has_text="wonderful")).to_be_visible()

    page.get_by_role("spinbutton", name="Add noise").fill("40")
    expect(noise.get_by_role("rowheader")).to_have_text(["tweets", "tweets-plain", "tweets-hashing"])
    expect(noise.locator(".classify-text :is(mark, del)").first).to_be_visible()

    (tmp_path / "posts.txt").write_text("what a great day\nthis is awful\n")
    page.get_by_role("button", name="Label a whole file").click()
    page.get_by_role("tabpanel").locator("input[type=file]").set_input_files(tmp_path / "posts.txt")
    expect(page.get_by_role("tabpanel").get_by_role("link")).to_be_visible()
    page.get_by_role("button", name="Label the file").click()
    with page.expect_download() as download:
        page.locator('a[download="posts-labelled.csv"]').click()
    assert '"this is awful","negative"' in download.value.path().read_text(encoding="utf-8")
