"""Tagging, explaining and teaching on the page, in a real browser."""

import re

from playwright.sync_api import expect

import wsddb
from tests.support.corpora import BANK_LAND, BANK_MONEY

SENTENCE = "The boss closed the bank."
PARAGRAPHS = "\n\n".join(["The boss drank coffee and the owl ate a mouse by the river. " * 4] * 3)


def tag(page, text, method="stetina"):
    page.add_init_script("sessionStorage.text ??= ''")  # the sample would only take time
    page.goto(f"./#tag?method={method}")
    expect(page.locator("#inspector")).to_contain_text("No word of this text")
    retag(page, text)


def retag(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Tag", exact=True).click()


def choose(page, text, lemma=None):
    word = page.locator(".word", has=page.locator(".form", has_text=text)).last
    word.click()
    expect(page.locator("#inspector:not([aria-busy]) h2")).to_have_text(lemma or text)
    return word


def keys(database):
    return [lesson.sense_key for lesson in database.lessons()]


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_explain_teach_and_undo(page, database):
    tag(page, f"🙂 It rained. {SENTENCE}", "first-sense")
    expect(page.locator(".word .form")).to_have_text(["boss", "closed", "bank"])
    bank = choose(page, "bank")
    expect(page.locator(".arcs .role")).to_have_text(["object"])
    expect(page.locator(".sense .evidence").first).to_be_visible()
    expect(page.locator(".sense:visible")).to_have_count(6 + 1)
    page.get_by_text("Show 4 more senses").click()
    expect(page.locator(".sense:visible")).to_have_count(10 + 1)

    page.get_by_label(f"Teach {BANK_MONEY}").click()
    expect(bank).to_contain_text("depository_financial_institution.n.01")
    expect(page.locator(".sense").first).to_contain_text("taught here")
    assert [lesson.text for lesson in database.lessons()] == [SENTENCE]

    page.get_by_role("status").get_by_text("Undo").click()
    expect(bank).to_contain_text("bank.n.01")
    assert keys(database) == []


def test_none_and_other_readings_can_be_taught(page, database):
    tag(page, "They swam to the bank by the post office.")
    bank = choose(page, "bank")
    page.get_by_label("Teach none").click()
    expect(bank).to_contain_text("no tag")
    expect(page.locator("#inspector")).to_contain_text("This word gets no tag here")
    expect(page.locator(".sense").first).to_contain_text("taught here")

    page.get_by_label("Another lemma or phrase").fill("banks")
    page.keyboard.press("Enter")
    page.locator(".rivals").get_by_label("Teach bank%2:").first.click()
    expect(page.locator(".headword .pos")).to_have_text("verb")
    page.get_by_role("status").get_by_text("Undo").click()
    expect(bank).to_contain_text("no tag")

    choose(page, "post office")
    page.locator(".rival", has_text="office by itself").click()
    page.locator(".rivals").get_by_label("Teach office%").first.click()
    expect(page.locator(".word .form").last).to_have_text("office")
    assert [lesson.word for lesson in database.lessons()] == ["bank", "office"]


def test_a_rival_reading_lists_its_senses(page):
    tag(page, "They like the fish.", "contextual")
    choose(page, "fish")
    page.locator(".rival", has_text="fish verb").click()
    expect(page.locator(".rival[open] code").first).to_contain_text("fish%2:")


def test_a_word_outside_the_chosen_lexicon_has_no_tag(page, database, tmp_path):
    (tmp_path / "own.csv").write_text("lemma,pos,definition,example\nwug,n,a bird,A [wug] sang.\n")
    database.lexicon_add(tmp_path / "own.csv")
    try:
        tag(page, "The boss saw a wug.", "first-sense")
        page.get_by_label("Lexicon").select_option("own")
        page.get_by_label("Coarse").check()
        expect(page).to_have_url(re.compile("lexicon=own&coarse=true"))
        expect(page.locator(".word", has_text="boss")).to_contain_text("no tag")
        choose(page, "wug")
        expect(page.locator(".why blockquote mark")).to_have_text("wug")
        page.goto("./#sketch/wug")
        expect(page.locator("#view-sketch blockquote")).to_have_text("A wug sang.")
    finally:
        database.lexicon_remove("own")


def test_users_text_stays_text(page, database):
    text = "<img src=x> The <b>old</b> kettle & a <script>owl</script>."
    database.teach(text.replace(".", ""), "kettle", "kettle%1:06:00::", corpus="<i>mine</i>")
    tag(page, text)
    expect(page.locator("#reading")).to_contain_text("<img src=x>")
    for view in ("sketch", "concordance"):
        page.goto(f"./#{view}/kettle")
        expect(page.locator(f"#view-{view} .kwic")).to_contain_text("<b>old</b>")
    page.get_by_role("link", name="Taught").click()
    expect(page.locator("#view-taught")).to_contain_text("<i>mine</i>")
    expect(page.locator("main img, main script, main i")).to_have_count(0)


def test_the_chosen_words_definition_is_in_the_window(page):
    tag(page, PARAGRAPHS)
    choose(page, "drank", "drink")
    page.locator(".rivals").scroll_into_view_if_needed()
    page.keyboard.press("Control+End")
    page.mouse.wheel(0, 2000)
    choose(page, "river")
    for part in (".headword h2", ".sense .definition"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)


def test_a_read_only_page_on_a_phone(database, serving, browse):
    with serving(database, read_only=True) as url:
        page = browse(url)
        page.set_viewport_size({"width": 375, "height": 700})
        tag(page, f"{PARAGRAPHS} The old boss quickly closed the large new bank after the meeting.")
        word = choose(page, "closed", "close")
        expect(page.locator(".sense .definition").first).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("button", name="Teach")).to_have_count(0)
        page.locator("#arcs").scroll_into_view_if_needed()
        expect(page.locator(".arcs .focus")).to_be_in_viewport(ratio=1)
        assert page.locator(".arcs .role").first.bounding_box()["height"] >= 12
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        page.get_by_role("button", name="↑ Text").click()
        expect(word).to_be_in_viewport()


def test_a_slow_double_click_removes_one_lesson_which_can_be_restored(page, database):
    for text in ("The bank paid.", "The bank closed."):
        database.teach(text, "bank", BANK_MONEY, corpus="mine")
    before = database.lessons()
    page.goto("./#taught")
    expect(page.locator(".lesson").first).to_contain_text("a financial institution")
    spot = middle(page.get_by_role("button", name="Remove").first)
    page.mouse.click(*spot)
    expect(page.locator(".removed")).to_have_count(1)
    page.wait_for_timeout(1100)
    page.mouse.click(*spot)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".removed")).to_have_count(0)
    assert database.lessons() == before


def test_a_double_click_does_not_teach_and_then_undo(page, database):
    tag(page, SENTENCE, "first-sense")
    choose(page, "bank")
    page.evaluate("() => { performance.now = () => 0; }")  # however slow the machine is
    spot = middle(page.get_by_label(f"Teach {BANK_LAND}"))
    page.mouse.click(*spot)
    undo = page.locator("#inspector:not([aria-busy]) .taught")
    expect(undo).to_be_visible()
    page.mouse.click(*spot)
    assert undo.get_attribute("aria-disabled") is None
    choose(page, "boss")
    assert keys(database) == [BANK_LAND]


def test_a_second_tab_keeps_up(page, database):
    other = page.context.new_page()
    other.goto("./#taught")
    expect(other.locator("#view-taught")).to_contain_text("Nothing has been taught")
    tag(page, SENTENCE)
    choose(page, "bank")
    page.get_by_label(f"Teach {BANK_MONEY}").click()
    other.get_by_role("button", name="Remove").click()
    expect(page.get_by_label(f"Teach {BANK_MONEY}")).to_be_visible()
    expect(page.locator("#lesson-count")).to_be_hidden()


def test_a_lesson_is_shown_only_in_its_own_sentence(page, database):
    database.teach("The boss closed the bank", "bank", BANK_MONEY)
    tag(page, "The boss closed the bank by the river.")
    choose(page, "bank")
    expect(page.locator(".taught")).to_have_count(0)
    retag(page, "It rained. The boss  closed the bank!")
    expect(page.locator(".word")).to_have_count(3)
    choose(page, "bank")
    expect(page.locator(".taught")).to_have_count(1)


def test_an_error_leaves_nothing_old_on_show(page):
    tag(page, SENTENCE)
    choose(page, "boss")
    page.route("**/api/explain", lambda route: route.abort(), times=1)
    page.locator(".word", has_text="closed").click()
    expect(page.locator("#inspector")).to_contain_text("does not answer")
    expect(page.locator(".teach, #arcs-card:visible")).to_have_count(0)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".headword h2")).to_have_text("close")

    page.route("**/api/words", lambda route: route.fulfill(status=502, body="<html>"), times=1)
    retag(page, "The owl.")
    expect(page.locator("#reading")).to_contain_text("The server answered 502")
    expect(page.locator(".word, .teach")).to_have_count(0)
    retag(page, "owl " * 25_001)
    expect(page.locator("#reading")).to_contain_text("has 100,004 characters")


def test_a_reload_keeps_the_text_and_the_word(page):
    tag(page, SENTENCE)
    choose(page, "bank")
    page.route("**/api/status?", lambda route: route.abort(), times=1)
    page.reload()
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_label("Text", exact=True)).to_have_value(SENTENCE)
    expect(page.get_by_label("Method")).to_have_value("stetina")
    expect(page.locator(".headword h2")).to_have_text("bank")


def test_teaching_by_keyboard(page, database):
    tag(page, f"{PARAGRAPHS} {SENTENCE}", "first-sense")
    page.get_by_label("Text", exact=True).press("Control+Enter")
    expect(page.locator(".word[aria-pressed=true]")).to_be_focused()
    expect(page.locator(".word:not([tabindex='-1'])")).to_have_count(1)
    for key in ("End", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label(f"Teach {BANK_LAND}")).to_be_focused()
    for key in ["ArrowDown"] * 6 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("ol .teach").nth(6)).to_be_focused()
    for key in ("Home", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#inspector:not([aria-busy]) .taught")).to_be_focused()
    assert keys(database) == [BANK_MONEY]
    page.keyboard.press("Enter")
    expect(page.get_by_label(f"Teach {BANK_MONEY}")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".word").last).to_be_focused()


def test_the_reference_and_the_empty_states(sqlite, serving, browse):
    with wsddb.open(sqlite.fresh()) as db, serving(db) as url:
        page = browse(url)
        page.goto("./#api")
        for name, field in [("POST /api/tag", "min_confidence"), ("GET /api/compare", "period")]:
            expect(page.locator(".endpoint", has_text=name)).to_contain_text(field)
        for view, advice in [
            ("verbs", "wsddb verbs cluster"),
            ("taught", "Nothing has been taught"),
            *((view, "--save") for view in ("concordance", "induce", "compare", "review")),
        ]:
            page.goto(f"./#{view}")
            expect(page.locator(f"#view-{view}")).to_contain_text(advice)
