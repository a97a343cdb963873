"""The page in a real browser. Any error in its console fails the test."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import wsddb
from tests.support.cafe import ingest_cafe
from tests.support.corpora import BANK_MONEY, clause, write
from wsddb.verbs.senses import cluster

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("install chromium to test the page")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--no-proxy-server"])


@pytest.fixture
def database(sqlite):
    with wsddb.open(sqlite.fresh()) as db:
        yield db


@pytest.fixture
def page(browser, database, serving, request):
    with serving(database, **getattr(request, "param", {})) as url:
        page = browser.new_page(base_url=url)
        page.set_default_timeout(60_000)
        faults = []
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "status of 400" in said.text or faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        yield page
        page.close()
    assert faults == []


def tag(page, text):
    page.goto("/")
    page.get_by_label("Method").select_option("stetina")
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Tag", exact=True).click()


def test_explain_teach_and_undo(page, database):
    tag(page, "🙂 It rained. The boss closed the bank.")
    expect(page.locator(".word .form")).to_have_text(["boss", "closed", "bank"])
    bank = page.locator(".word", has_text="bank")
    bank.click()
    expect(page.locator(".headword h2")).to_have_text("bank")
    expect(page.locator(".arcs .role")).to_have_text(["object"])
    expect(page.locator(".sense .evidence").first).to_be_visible()
    expect(page.locator(".sense:visible")).to_have_count(6)
    page.get_by_text("Show 4 more senses").click()
    expect(page.locator(".sense:visible")).to_have_count(10)

    page.get_by_label(f"Teach {BANK_MONEY}").click()
    expect(bank).to_contain_text("depository_financial_institution.n.01")
    expect(page.locator(".sense").first).to_contain_text("taught here")
    assert [lesson.text for lesson in database.lessons()] == ["The boss closed the bank."]

    page.get_by_role("status").get_by_text("Undo").click()
    expect(bank).to_contain_text("bank.n.01")
    assert database.corpora() == []


def test_users_text_stays_text(page, database):
    text = "<img src=x> The <b>old</b> bank & a <script>owl</script>."
    database.teach(text.replace(".", ""), "bank", BANK_MONEY, corpus="<i>mine</i>")
    tag(page, text)
    expect(page.locator("#reading")).to_contain_text("<img src=x>")
    page.get_by_role("link", name="Sketches").click()
    expect(page.locator(".kwic")).to_contain_text("<b>old</b>")
    page.get_by_role("link", name="Taught").click()
    expect(page.locator("#view-taught")).to_contain_text("<i>mine</i>")
    expect(page.locator("main img, main script, main i")).to_have_count(0)

    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#view-taught")).to_contain_text("Nothing has been taught")


def test_sketches(page, database, tmp_path):
    ingest_cafe(database, tmp_path)
    page.goto("/#sketch")
    expect(page.get_by_label("Word", exact=True)).to_have_value("bank")
    page.get_by_label("Word", exact=True).fill("drank")
    page.keyboard.press("Enter")
    expect(page.locator(".partner").first).to_have_text("tea2×13.4")
    page.locator(".partner", has_text="coffee").click()
    expect(page.locator(".kwic tr")).to_have_text(["cafe.conlluowl drink coffee"])

    page.goto("/#sketch/qwzx")
    expect(page.locator("#sketch")).to_contain_text("neither WordNet nor any corpus")


def test_a_verbs_clusters(page, database, tmp_path):
    uses = {"open": ["door", "window"], "end": ["meeting", "year"]}
    text = [
        clause("owl", verb, noun) for cue in uses for noun in uses[cue] for verb in (cue, "close")
    ]
    other = [clause("owl", "drink", "tea")] * 100
    database.ingest(write(tmp_path / "a.conllu", *text * 3, *other))
    cluster(database.store, "close", list(uses))
    page.goto("/#verbs")

    for cue, nouns in uses.items():
        branch = page.locator(".tree > g", has_text=f"≈ {cue}")
        expect(branch.locator(".leaf text")).to_have_text(nouns)
    expect(page.locator("#view-verbs .pill")).to_have_text("split")
    expect(page.locator(".clusters h2")).to_have_text(["close ≈ open", "close ≈ end"])


def test_the_reference_and_the_empty_states(page):
    page.goto("/#api")
    expect(page.locator(".endpoint", has_text="POST /api/tag")).to_contain_text("min_confidence")
    page.goto("/#verbs")
    expect(page.locator("#view-verbs")).to_contain_text("wsddb verbs cluster")
    tag(page, "…")
    expect(page.locator("#inspector")).to_contain_text("No word of this text")


@pytest.mark.parametrize("page", [{"read_only": True}], indirect=True)
def test_a_read_only_page_on_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("/")
    expect(page.locator(".sense").first).to_be_visible()
    expect(page.get_by_role("button", name="Teach")).to_have_count(0)
    assert page.locator("html").bounding_box()["width"] == 375
    assert page.evaluate("document.documentElement.scrollWidth") == 375
