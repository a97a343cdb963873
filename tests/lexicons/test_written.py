"""The model-written examples that wsddb carries."""

import pytest

from tests.support.corpora import write
from wsddb.encoder.model import read_example_vectors
from wsddb.errors import InputError
from wsddb.lexicons import written
from wsddb.lexicons.inventory import load_vocabulary


def faults(db, paths):
    with db.store.read() as connection:
        senses = list(written.read_written(paths))
        return list(written.faults(connection, load_vocabulary(connection), senses))


def test_the_shipped_files_have_no_fault(full_db):
    assert faults(full_db, written.files()) == []


def test_the_shipped_vectors_and_features_are_those_of_the_files():
    sizes = {s.key: len(s.examples) for s in written.read_written(written.files()) if s.examples}
    assert {key: int(size) for key, size, _ in written._read_features()} == sizes
    assert sizes.keys() <= set(read_example_vectors()[0])


def test_each_kind_of_fault_is_found(db, tmp_path):
    file = write(
        tmp_path / "o.txt",
        "# owl n\n",
        "owl%1:05:00::|90|A|Two [owls] flew by.|An owl [flew] by.|Two [owls] flew by.\n",
        "bank%1:14:00::|110|B\n",
        "owl%modern:n:1|5|C|nothing.n.99|a late riser|He is an [owl].\n",
    )
    assert sorted(
        {fault.split(": ")[0] + ": " + fault.split(": ")[1] for fault in faults(db, [file])}
    ) == [
        "o.txt, line 2: no form of the word is in brackets",
        "o.txt, line 2: the word has this example twice",
        "o.txt, line 3: the key is no sense of this word",
        "o.txt, line 3: the share is no percentage",
        "o.txt, line 4: it is a kind of no WordNet synset",
    ]
    with pytest.raises(InputError, match="line 2"):
        faults(db, [write(file, "# owl n\n", "owl%1:05:00::|many|A\n")])


def test_sql_explain_and_sketch_show_the_examples(full_db):
    query = "SELECT text FROM v_examples WHERE sense_key = 'bank%1:14:00::' ORDER BY position"
    texts = tuple(text for (text,) in full_db.sql(query))
    (explanation,) = full_db.explain("She opened an account at the bank.", "bank")

    assert len(texts) > 3 and all("[bank" in text.lower() for text in texts)
    assert explanation.senses[0].written == texts[:2]
    assert full_db.sketch("bank", pos="n").senses[0].written == texts[:3]


def test_a_coarse_tag_sums_its_group(full_db):
    text = "The newspaper lay on the table."
    query = "SELECT sense_key, sense_group FROM v_senses WHERE lemma = 'newspaper'"
    group = dict(full_db.sql(query))
    (fine,) = full_db.tag(text, only="newspaper", top=99)
    (coarse,) = full_db.tag(text, only="newspaper", coarse=True)

    mates = [a.confidence for a in fine.alternatives if group[a.sense_key] == coarse.sense_group]
    assert len(mates) > 1 and coarse.confidence == pytest.approx(sum(mates), abs=1e-3)


def test_interlingual_ids_are_the_published_ones(full_db):
    (tag,) = full_db.tag("The dog barked.", only="dog")
    assert (tag.synset, tag.ili, tag.supersense) == ("dog.n.01", "i46360", "noun.animal")
    assert "domestic_dog" in tag.synonyms


def test_definitions_hold_no_debris(full_db):
    debris = "definition LIKE '%; ;%' OR definition LIKE '%; - %' OR definition LIKE '%;'"
    assert full_db.sql(f"SELECT definition FROM synsets WHERE {debris}") == []
