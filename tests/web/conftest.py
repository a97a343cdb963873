import json
import shutil
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

import wsddb
from tests.support.cafe import ingest_cafe
from tests.support.corpora import clause, write
from wsddb.web import server as web
from wsddb.web.guard import Access

expect.set_options(timeout=30_000)

# Model-written. Each has the year that it is filed under.
NEWS = [
    (2001, "The bank approved her loan."),
    (2001, "The bank refused to give him a loan."),
    (2001, "She asked the bank for a loan."),
    (2001, "Most banks charge interest on a loan."),
    (2002, "He deposited his savings with the bank."),
    (2002, "🙂 The bank raised its <b>mortgage</b> rates."),
    (2002, "They fished from the muddy bank of the river."),
    (2003, "Reeds grow on the banks of the river."),
    (2003, "The boat drifted to the far bank of the river."),
    (2003, "The river overflowed its steep banks."),
    (2003, "They rolled down the hill in a zorb."),
    (2003, "The zorb bounced over the grass."),
]


@pytest.fixture(scope="session")
def serving():
    """Serves a database on a free port of this machine, and gives the URL."""

    @contextmanager
    def serving(database, **access):
        server = web.make_server(web.create_app(database, Access(**access)))
        with web.listen("127.0.0.1", 0) as listening:
            url = web.url_of(listening)
            thread = threading.Thread(target=server.run, args=([listening],))
            thread.start()
            try:
                yield url
            finally:
                server.should_exit = True
                thread.join()

    return serving


@pytest.fixture(scope="session")
def stock(tmp_path_factory):
    """Gives a database two gold corpora, the saved corpus `news`, and the clusters of a verb."""

    def stock(db):
        folder = tmp_path_factory.mktemp("corpora")
        uses = {"open": ["door", "window"], "end": ["meeting", "year"]}
        text = [
            clause("owl", v, noun) for cue in uses for noun in uses[cue] for v in (cue, "close")
        ]
        other = [clause("mouse", "eat", "fish")] * 100
        db.ingest(write(folder / "plain.conllu", *text * 3, *other))
        ingest_cafe(db, folder)
        db.verbs_cluster("close", list(uses))
        records = (json.dumps({"year": year, "text": text}) + "\n" for year, text in NEWS)
        db.save_tags(write(folder / "news.jsonl", *records), "news")
        return db

    return stock


@pytest.fixture(scope="session")
def site(sqlite, stock, serving):
    """One database and one server for the tests of the page, since each takes seconds to start."""
    with wsddb.open(sqlite.fresh(), workers=1) as db, serving(stock(db)) as url:
        yield db, url


@pytest.fixture
def database(site):
    db, _ = site
    yield db
    for lesson in db.lessons():
        db.unteach(lesson)


# Playwright's event loop must not outlive the module, or other tests could start none.
@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("install chromium to test the page")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--no-proxy-server"])


@pytest.fixture
def browse(browser):
    """Opens a tab on a server. Any error in its console, or request elsewhere, fails the test."""
    faults, contexts = [], []

    def browse(url):
        contexts.append(browser.new_context(base_url=url, viewport={"width": 1280, "height": 800}))
        context = contexts[-1]
        context.set_default_timeout(30_000)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on(
            "console", lambda said: "Failed to load" in said.text or faults.append(said.text)
        )
        context.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        context.on("response", lambda got: got.status in (404, 500) and faults.append(got.url))
        return context.new_page()

    yield browse
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(database, browse, site):
    return browse(site[1])


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    return page
