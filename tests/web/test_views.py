"""Sketches, verb clusters and the workbench on the page, and the addresses that name them."""

import re

from playwright.sync_api import expect

from tests.support.corpora import BANK_LAND, BANK_MONEY


def shown(page, selector):
    return page.locator("main > section:visible").locator(selector)


def look_up(page, word):
    shown(page, "[name=word]").fill(word)
    page.keyboard.press("Enter")


def expect_address(page, end):
    expect(page).to_have_url(re.compile(f"{end}$"))


def test_back_shows_what_the_address_names(page):
    page.goto("./#sketch")
    expect_address(page, "#sketch/bank")
    for word in ("drank", "took place"):
        look_up(page, word)
        expect(shown(page, ".changed")).to_contain_text(f"for “{word}”")
    expect(shown(page, ".changed b")).to_have_text("take place")
    page.go_back()
    expect(page.locator(".partner").first).to_have_text("tea2×13.4")
    page.go_back()
    expect(shown(page, "[name=word]")).to_have_value("bank")
    expect(shown(page, "h2").first).to_contain_text("a financial institution")
    expect(shown(page, ".changed")).to_have_count(0)


def test_a_partner_is_in_the_address_and_on_a_phones_screen(phone):
    phone.goto("./#sketch/bank")
    phone.locator(".partner").last.click()
    sentence = phone.locator(".partner + blockquote:visible")
    expect(sentence).to_be_in_viewport(ratio=0.99)
    text = sentence.text_content()
    assert "partner=" in phone.url
    phone.reload()
    expect(sentence).to_have_text(text)
    expect(sentence).to_be_in_viewport(ratio=0.99)


def test_odd_addresses(page):
    page.goto("./#sketch/100%")
    expect(shown(page, "[role=alert]")).to_contain_text("100%")
    page.goto("./#verbs/open")
    expect(shown(page, "h2")).to_have_text("No clusters are stored for “open”")
    page.goto("./#concordance/bank/x/nowhere?sort=best&page=-3")
    expect(shown(page, "[role=alert]")).to_contain_text("pos must be")
    expect(shown(page, "[name=corpus]")).to_have_value("nowhere")
    page.goto("./#constructor")
    expect_address(page, r"#tag\?at=\d+")


def test_filters_are_named_and_spellings_suggested(page):
    page.goto("./#sketch/drink/v/cafe")
    expect(shown(page, ".sketch")).to_be_visible()
    look_up(page, "coffee")
    expect(shown(page, ".filter")).to_have_text(["verbs only ✕", "in cafe only ✕"])
    page.get_by_role("link", name="verbs only").click()
    expect(shown(page, ".sketch")).to_have_count(1)
    look_up(page, "cofee")
    shown(page, "[role=alert]").get_by_role("link", name="coffee", exact=True).click()
    expect_address(page, "#sketch/coffee//cafe")


def test_a_failed_sketch_can_be_tried_again(page):
    page.route("**/api/sketch?*", lambda route: route.abort(), times=2)
    page.goto("./#sketch/drink")
    expect(shown(page, "[role=alert]")).to_contain_text("does not answer")
    with page.expect_event("requestfailed"):
        page.get_by_role("button", name="Try again").click()
    page.get_by_role("button", name="Sketch").click()
    expect(page.locator(".partner").first).to_be_visible()


def test_a_verbs_clusters_on_a_desk_and_a_phone(page):
    page.goto("./#verbs")
    expect_address(page, "#verbs/close")
    for cue, nouns in {"open": ["door", "window"], "end": ["meeting", "year"]}.items():
        branch = page.locator(".tree > g", has_text=f"≈ {cue}")
        expect(branch.locator(".leaf text")).to_contain_text(nouns)
    expect(page.locator(".clusters h2")).to_have_text(["close ≈ open", "close ≈ end"])
    page.set_viewport_size({"width": 375, "height": 700})
    expect(page.locator(".tree")).to_have_attribute("width", "320")
    for label in page.locator(".tree text").all():
        expect(label).to_be_in_viewport(ratio=1)
        assert label.bounding_box()["height"] >= 14


def test_a_concordance_is_sorted_filtered_and_paged(page):
    page.goto("./#concordance/banks//news")
    expect(shown(page, "h2")).to_have_text("10 lines of “bank”")
    expect(shown(page, ".metadata").first).to_have_text("year: 2001")
    shown(page, "[name=sort]").select_option("right")
    expect(shown(page, ".right").first).to_have_text("bank.")
    shown(page, "[name=sort]").select_option("like")
    page.get_by_label("The sentence to be like").fill("We sat on the bank of the river.")
    page.keyboard.press("Enter")
    expect(shown(page, ".line").first).to_contain_text("river")
    shown(page, "[name=sense]").select_option(BANK_MONEY)
    expect(shown(page, ".key")).to_have_text([BANK_MONEY] * 6)

    look_up(page, "tea")
    expect(shown(page, ".filter")).to_have_text(["in news only ✕"])
    page.goto("./#concordance/mouse")
    page.get_by_role("link", name="Next").first.click()
    expect_address(page, r"#concordance/mouse\?page=2")
    expect(shown(page, ".pager").first).to_contain_text("page 2 of 2")
    expect(shown(page, ".line")).to_have_count(50)
    shown(page, ".line summary").first.click()
    page.get_by_role("link", name="Open under Senses").click()
    expect(page.locator(".headword h2")).to_have_text("mouse")


def test_a_cluster_becomes_a_sense(page, database):
    page.goto("./#tag?method=first-sense")
    expect(page.locator(".sense").first).to_be_visible()
    page.goto("./#induce/bank//news?clusters=2")
    expect(shown(page, ".cluster h2")).to_contain_text(["loan", "river"])
    page.get_by_role("link", name="All 6 lines").click()
    expect(shown(page, ".cluster").first.locator(".line")).to_have_count(6)

    page.goto("./#induce/zorb")
    expect(shown(page, ".cluster .pill")).to_have_text("no known sense fits")
    shown(page, ".adopt summary").click()
    page.get_by_label("Definition").fill("a large ball to ride in")
    shown(page, "[name=lexicon]").fill("modern")
    page.keyboard.press("Enter")
    expect(shown(page, ".fault")).to_contain_text("name a lexicon of your own")
    shown(page, "[name=lexicon]").fill("toys")
    page.keyboard.press("Enter")
    expect(shown(page, ".cluster header")).to_contain_text("a large ball to ride in")
    assert database.tag("We rode in a zorb.", only="zorb")[0].lexicon == "toys"
    page.get_by_role("link", name="Senses", exact=True).click()
    page.locator("#lexicon").select_option("toys")
    expect(page.locator(".word:not(.pos-none)")).to_have_count(0)
    database.lexicon_remove("toys")


def test_comparisons_are_plotted(page):
    page.goto("./#compare")
    expect_address(page, r"#compare\?corpus=\w+&other=\w+")
    page.goto("./#compare?corpus=cafe&other=town")
    land = shown(page, "tr").filter(has=page.get_by_title(BANK_LAND))
    expect(land.locator(".track .against")).to_be_visible()

    page.goto("./#compare?corpus=news&other=town&word=banks")
    expect(shown(page, "[name=word]")).to_have_value("banks")
    page.get_by_label("Against").select_option("by:year")
    expect(shown(page, ".plot .label")).to_have_text(["2001", "2002", "2003"])
    expect(shown(page, ".plot polyline")).to_have_count(2)
    page.get_by_label(f"Plot {BANK_MONEY}").uncheck()
    page.reload()
    expect(shown(page, ".plot li")).to_contain_text(["sloping land"])
    shown(page, "tbody").get_by_title(BANK_LAND).click()
    expect(shown(page, "h2")).to_have_text("4 lines of “bank”")


def test_review_by_keyboard(page, database):
    def press(key):
        page.keyboard.press(key)
        expect(page.locator(".review:not(.waiting)")).to_be_focused()
        return sentence.text_content()

    def taught():
        return [(lesson.text, lesson.sense_key) for lesson in database.lessons()]

    page.goto("./#review/banks/n")
    sentence, queue = page.locator(".doubt .sentence"), page.locator(".queue li")
    expect(queue).to_have_count(9)
    first, before = sentence.text_content(), queue.all_text_contents()
    rare = page.locator(".choice", has=page.locator("kbd", has_text="9")).get_attribute("title")
    second = press("9")
    assert taught() == [(first, rare)]
    assert queue.all_text_contents() != before[1:]
    sureness = [int(text[:-1]) for text in queue.locator(".number").all_text_contents()]
    assert sureness == sorted(sureness)

    press("0")
    assert taught()[1] == (second, "bank%none:n")
    assert [press("Backspace"), press("Control+z")] == [second, first]
    assert (taught(), queue.all_text_contents()) == ([], before)

    assert press("ArrowRight") == second
    page.keyboard.type("12")  # faster than the server
    press("Enter")
    assert len(taught()) == 3
    assert first not in dict(taught())

    page.route("**/api/lessons", lambda route: route.fulfill(status=503), times=1)
    assert sentence.text_content() == press("1")
    expect(page.locator("#toast")).to_contain_text("503")


def test_review_does_not_take_the_keys_from_someone_typing(page):
    held = []
    page.route("**/api/review?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/review?*"):
        page.goto("./#review/bank")
    shown(page, "[name=word]").fill("te")
    held[0].continue_()
    expect(page.locator(".doubt")).to_be_visible()
    expect(shown(page, "[name=word]")).to_be_focused()


def test_no_view_is_wider_than_a_phone(phone):
    for view, last in [
        ("concordance/bank", ".line"),
        ("induce/bank//news", ".adopt"),
        ("compare?corpus=cafe&other=town", ".track"),
        ("compare?by=year", ".plot svg"),
        ("review/bank", ".choice"),
        ("api", "table"),
    ]:
        phone.goto(f"./#{view}")
        expect(shown(phone, last).first).to_be_visible()
        assert phone.evaluate("document.documentElement.scrollWidth") == 375, view
