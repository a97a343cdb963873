import json
import math

import pytest

import wsddb
from tests.support.corpora import clause, write
from tests.support.databases import rows
from wsddb.document import Document
from wsddb.errors import InputError
from wsddb.formats import find_sources, read, text_blocks
from wsddb.learn.learner import forget
from wsddb.storage.verb_clusters import Outcome
from wsddb.verbs import VerbError, evaluate, senses, tagger
from wsddb.verbs.associations import Associations

CLUSTERS = "SELECT sense, cue, noun, weight FROM v_verb_clusters ORDER BY sense, noun"
CLOSE_DOOR = math.log2(4 * 420 / (24 * 8))


@pytest.fixture
def clustered(news):
    senses.cluster(news.store, "close", ["open", "end"])
    return news


def tags(db, text, rule):
    blocks = db.analyse(text_blocks(text, Document("text")))
    return list(tagger.tag(db.store, blocks, rule=rule))


def score_key(db, file):
    (source,) = find_sources([file])
    return evaluate.score_key(db.store, db.analyse(read(source)))


def test_each_sense_gets_its_cues_nouns(news):
    verb = senses.cluster(news.store, " Close", ["OPEN, end", "open"])
    assert (verb.outcome, verb.alpha, verb.beta) == (Outcome.SPLIT, 1, 1)
    assert rows(news, CLUSTERS) == [
        (number, cue, noun, pytest.approx(CLOSE_DOOR))
        for number, cue, nouns in [
            (1, "open", "door kettle window"),
            (2, "end", "election investigation meeting"),
        ]
        for noun in nouns.split()
    ]
    # A cue is half as common, so each of its coordinates is 1 higher.
    expected = math.sqrt(0.5) / ((CLOSE_DOOR + 0.5) * 1.433)
    assert [sense.deviation for sense in verb.senses] == pytest.approx([expected] * 2)
    assert verb.senses[0].wordnet.synset == "close.v.01"
    assert verb.senses[1].examples == ["boss close meeting", "boss close election"]
    assert senses.show(news.store) == [verb]


def test_cues_are_proposed(news):
    assert set(senses.cluster(news.store, "close").cues) == {"open", "end"}
    with pytest.raises(VerbError, match="eat does not split"):
        senses.cluster(news.store, "eat")


def test_a_verb_that_does_not_split_says_so(news):
    assert senses.cluster(news.store, "eat", ["cook", "sip"]).outcome == Outcome.UNSPLIT


@pytest.mark.parametrize(
    ("verbs", "message"),
    [
        ("close open swim", r"swim is too rare \(uses as a verb: 0\)"),
        ("closed open end", "its base form is close"),
        ("close open", "2 to 10 other verbs"),
        ("close close open", "2 to 10 other verbs"),
        ("close a b c d e f g h i j k", "2 to 10 other verbs"),
    ],
)
def test_a_bad_set_is_refused_and_what_was_stored_stays(clustered, verbs, message):
    before = rows(clustered, CLUSTERS)
    verb, *cues = verbs.split()
    with pytest.raises(VerbError, match=message):
        senses.cluster(clustered.store, verb, cues)
    assert rows(clustered, CLUSTERS) == before


def test_similar_verbs_vouch_for_nouns(news):
    nouns = ["door", "meeting", "bread", "unheard"]
    with news.store.read() as connection:
        vouches = Associations(connection).vouches
        assert vouches(["open", "end"], nouns, "say").tolist() == [True, True, False, False]
        assert not vouches(["open"], nouns, "close").any()


def test_groups(news):
    groups = senses.group(news.store, ["eat", "close", "open", "cook", "end"])
    assert groups[0] == (0, ["eat", "cook"], ["bread", "fish"])
    assert [group.members for group in groups[1:3]] == [["close.1", "end"], ["close.2", "open"]]


def test_ingest_and_forget_refresh_clusters(clustered, text, tmp_path):
    before = rows(clustered, CLUSTERS)
    more = [clause("boss", verb, "shop") for verb in ("open", "close")] * 4
    clustered.ingest(write(tmp_path / "more.conllu", *more, *[clause("boss", "say", "year")] * 30))
    assert (1, "open", "shop") in [row[:3] for row in rows(clustered, CLUSTERS)]
    clustered.forget("more")
    assert rows(clustered, CLUSTERS) == before
    clustered.forget("news")
    assert rows(clustered, CLUSTERS) == []
    assert [verb.outcome for verb in senses.show(clustered.store)] == [Outcome.RARE]
    clustered.ingest(text)
    assert rows(clustered, CLUSTERS) == before


def test_readers_see_past_a_refresh_that_never_ran(clustered):
    forget(clustered.store, "news")
    assert [verb.outcome for verb in senses.show(clustered.store)] == [Outcome.RARE]


def test_drop(clustered):
    with pytest.raises(VerbError, match="no senses are stored for eat"):
        senses.drop(clustered.store, ["close", "eat"])
    assert len(senses.show(clustered.store)) == 1
    senses.drop(clustered.store, ["close"])
    assert senses.show(clustered.store) == []


def test_the_published_rule_is_silent_where_the_default_backs_off(clustered):
    text = "They closed the door. We close the meeting. They closed the picnic. A close door."
    assert tags(clustered, text, "published") == [
        ("text", 5, 11, "closed", "close", 1, "open", 1.0, ("door",)),
        ("text", 25, 30, "close", "close", 2, "end", 1.0, ("meeting",)),
    ]
    grown = tags(clustered, text, "grown")
    assert [(tag.cue, tag.nouns) for tag in grown[:2]] == [
        ("open", ("door",)),
        ("end", ("meeting",)),
    ]
    assert [tag.start for tag in grown] == [5, 25, 49]


def test_an_unseen_noun_goes_with_its_wordnet_class(clustered):
    (tag,) = tags(clustered, "They closed the shop.", "grown")
    assert (tag.cue, tag.nouns) == ("open", ("shop",))


@pytest.mark.parametrize("rule", ["grown", "published"])
def test_pseudo_verbs(news, rule):
    merged = [{"eat": "cook", "drink": "sip"}]
    scores = evaluate.score_pseudo_verbs(news.store, merged, rule)
    assert scores == [("eat=cook drink=sip", 2, 16, 16, 16, 8)]


def test_totals_by_number_of_senses():
    scores = [evaluate.VerbScore(*row) for row in [("a", 3, 9, 8, 7, 5), ("b", 2, 4, 3, 2, 2)] * 2]
    assert evaluate.by_number_of_senses(scores) == [
        ("all", 2, 8, 6, 4, 4),
        ("all", 3, 18, 16, 14, 10),
    ]


def test_a_key(clustered, tmp_path):
    key = write(
        tmp_path / "key.csv",
        "\ufeffText;Verb;Cue;Start\r\n",
        "They closed the door.;Close;Open;\r\n",
        "They closed the door. We close the meeting.;close;end;25\r\n",
        "They closed the window.;close;end;\r\n",
        "Nothing of the kind.;close;end;\r\n",
    )
    assert score_key(clustered, key) == [("close", 2, 4, 3, 2, 3)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("We close it.,close,shut", "'shut' is not a cue of close"),
        ("We eat it.,eat,cook", "no senses are stored for eat"),
        ("We close it.,close,", "needs text, verb and cue"),
        ("We close it. They close it.,close,end", r"occurs at \[3, 18\]"),
    ],
)
def test_a_bad_key(clustered, tmp_path, row, message):
    with pytest.raises(InputError, match=f"key.csv, row 1: .*{message}"):
        score_key(clustered, write(tmp_path / "key.csv", "text,verb,cue\n", row))


def test_the_commands(sqlite, text, cli):
    location = sqlite.fresh()
    with wsddb.open(location) as db:
        db.ingest(text)

    def run(*arguments):
        return cli("verbs", *arguments, "--db", location)

    nothing = run("show", "close")
    assert (nothing.returncode, nothing.stdout) == (1, "")
    assert "wsddb verbs cluster close" in nothing.stderr
    assert "close 2: end" in run("cluster", "close", "open", "end").stdout
    shown = [json.loads(line) for line in run("show", "--to", "jsonl").stdout.splitlines()]
    assert shown[0]["nouns"] == ["door", "kettle", "window"]
    tagged = json.loads(run("tag", "We closed the door.", "--to", "jsonl").stdout)
    assert 0.5 < tagged.pop("confidence") <= 1
    assert tagged == {
        **{"document": "text", "start": 3, "end": 9, "text": "closed"},
        **{"verb": "close", "sense": 1, "cue": "open", "nouns": ["door"]},
    }
    scored = run("evaluate", "eat=cook", "drink=sip", "--to", "csv").stdout.splitlines()
    assert scored[-1] == "all,2,16,1.0,1.0,0.5"


def test_pseudo_verbs_are_drawn_with_their_cues(db, text, tmp_path):
    with pytest.raises(VerbError, match="too little text"):
        evaluate.draw_pseudo_verbs(db.store)
    db.ingest([write(tmp_path / f"{n}.conllu", text.read_text()) for n in range(3)])
    drawn = evaluate.draw_pseudo_verbs(db.store)
    assert drawn == evaluate.draw_pseudo_verbs(db.store)
    assert {len(pseudo) for pseudo in drawn} == {2, 3}
    alike = [{"eat", "cook"}, {"drink", "sip"}, {"close", "open"}, {"close", "end"}]
    assert all(set(pair) in alike for pseudo in drawn for pair in pseudo.items())


def test_repairing_the_counts_clusters_again(news, location, cli):
    expected = senses.cluster(news.store, "close", ["open", "end"])
    with news.store.write() as connection:
        connection.exec_driver_sql("DELETE FROM cooccurrence_counts WHERE noun = 'door'")
    assert senses.cluster(news.store, "close", ["open", "end"]) != expected

    assert cli("check", "--repair", "--db", location).returncode == 0

    assert "door" in [noun for _, _, noun, _ in rows(news, CLUSTERS)]
    assert senses.show(news.store) == [expected]
