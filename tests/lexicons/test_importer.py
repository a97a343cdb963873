from wsddb.resources import open_wordnet


def test_all_of_wordnet_is_there(full_db):
    # The figures of WordNet 3.0's own statistics page.
    assert full_db.sql("SELECT count(*) FROM synsets WHERE file_offset > 0")[0][0] == 117_659
    assert (
        full_db.sql("SELECT count(*) FROM v_senses WHERE lexicon = 'wordnet-3.0'")[0][0] == 206_941
    )


def test_senses_glosses_and_hypernyms_are_nltks(db):
    expected = [
        (lemma.key(), lemma.synset().definition(), parent.name())
        for lemma in open_wordnet().lemmas("bank", "n")
        for parent in lemma.synset().hypernyms()
    ]
    found = db.sql("""
        SELECT s.sense_key, s.definition, parent.name FROM v_senses s
        JOIN synset_links link ON link.source_id = s.synset_id AND link.kind = 'hypernym'
        JOIN synsets parent ON parent.id = link.target_id
        WHERE s.lemma = 'bank' AND s.pos = 'n' ORDER BY s.number
    """)
    assert [tuple(row) for row in found] == expected
