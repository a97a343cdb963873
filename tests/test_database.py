import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, islice

import pandas
import pytest
from lxml import html

import wsddb
from tests.support.corpora import BANK_MONEY

TEXTS = ["The bank fired the boss.", "", "An owl hunted mice.", "She turned the radio off."]
METHOD = "stetina"


def test_every_public_name_exists():
    assert [getattr(wsddb, name).__name__ for name in wsddb.__all__] == wsddb.__all__


def test_pipe_answers_each_text_in_order(db):
    results = list(db.pipe(TEXTS, method=METHOD))

    assert [tags.text for tags in results] == TEXTS
    assert [[tag.lemma for tag in tags] for tags in results] == [
        ["bank", "fire", "boss"],
        [],
        ["owl", "hunt", "mouse"],
        ["turn_off", "radio"],
    ]


def test_pipe_streams(sqlite):
    endless = (f"Owl {number} hunts." + " " * 3000 for number in count())
    with wsddb.open(sqlite.fresh(), workers=1) as db:
        first = list(islice(db.pipe(endless, method=METHOD), 2))
    assert [tags.text.strip() for tags in first] == ["Owl 0 hunts.", "Owl 1 hunts."]


def test_a_word_far_into_a_text_is_found_by_its_offset(db):
    text = "a " * 2600 + "\n\nThe bank paid."
    offset = text.index("bank")
    assert [found.start for found in db.explain(text, offset + 1, method=METHOD)] == [offset]
    assert db.teach(text, offset, BANK_MONEY).text == "The bank paid."
    with pytest.raises(wsddb.WsddbError, match="no word at offset -1"):
        db.explain(text, -1, method=METHOD)


def test_what_is_not_text_is_refused(db):
    for text in (None, float("nan"), b"bank", ["bank", 3]):
        with pytest.raises(wsddb.WsddbError):
            db.tag(text, method=METHOD)
    with pytest.raises(wsddb.WsddbError, match="many texts"):
        db.pipe("one text")


def test_threads_share_one_object_while_it_learns(db):
    def keys(text):
        return [tag.sense_key for tag in db.tag(text, method=METHOD)]

    texts = TEXTS[1:] * 8
    with ThreadPoolExecutor(8) as pool:
        lessons = [pool.submit(db.teach, f"{n} banks paid.", "bank", BANK_MONEY) for n in range(3)]
        answers = list(pool.map(keys, texts))
    assert answers == list(map(keys, texts))
    assert set(db.lessons()) == {lesson.result() for lesson in lessons}


def test_it_can_be_sent_to_another_process(db):
    tag = partial(db.tag, method=METHOD)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        answers = pool.map(tag, TEXTS, chunksize=1)
        found = pool.apply(db.sql, ["SELECT 'bank' AS lemma"])
    assert answers == list(map(tag, TEXTS))
    assert (answers[0].text, found[0].lemma) == (TEXTS[0], "bank")


def test_copies_in_one_process_share_their_models(db):
    sent = pickle.dumps(db)
    assert pickle.loads(sent) is pickle.loads(sent)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_process_makes_its_own_connections(db):
    parents, expected = db.store, db.sketch("bank")

    def check():
        assert db.store is not parents
        assert db.sketch("bank") == expected

    child = multiprocessing.get_context("fork").Process(target=check)
    child.start()
    child.join()
    assert child.exitcode == 0
    assert db.sketch("bank") == expected


def test_results_display_as_html_with_text_escaped(db):
    shown = db.tag("<b>The</b> bank & co.", method="first-sense")._repr_html_()
    assert "&lt;b&gt;The&lt;/b&gt; <mark" in shown
    assert "bank%1:17:01::" in shown
    shown = db.sql("""SELECT '<i>' AS "<u>", NULL AS b""")._repr_html_()
    cells = html.fromstring(shown).xpath("//th | //td")
    assert [cell.text_content().strip() for cell in cells] == ["<u>", "b", "<i>", ""]


def test_results_become_data_frames(db):
    frame = pandas.DataFrame(db.sql("SELECT 'bank' AS lemma, 2 AS count"))
    assert frame.to_dict("records") == [{"lemma": "bank", "count": 2}]
    assert list(pandas.DataFrame(db.tag(TEXTS[0], method=METHOD)).lemma) == ["bank", "fire", "boss"]


def test_tags_convert_to_nltk_synsets(db):
    tags = db.tag("A huge owl was hunting quickly.", method="first-sense")
    synsets = [tag.to_nltk() for tag in tags]
    assert [s.name() for s in synsets] == ["huge.s.01", "owl.n.01", "hunt.v.01", "quickly.r.01"]
    assert synsets[1].hypernyms()[0].name() == "bird_of_prey.n.01"


def test_asking_does_not_load_the_tagger(sqlite):
    script = (
        "import sys, wsddb; db = wsddb.open(sys.argv[1]); "
        "db.corpora(), db.sql('senses', word='bank'), db.sketch('bank'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, sqlite.fresh()], text=True)
    assert "wsddb.query.sketch" in loaded.split()
    heavy = {"spacy", "scipy", "nltk", "onnxruntime", "alembic"}
    assert not heavy & set(loaded.split())
