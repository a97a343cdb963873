import os

import nltk.corpus
import pytest

from wsddb.errors import ResourceError
from wsddb.resources import cache_folder, corpora, nltk_corpus, open_nltk_corpus, open_wordnet

BROWN = {"brown/ca01": "The/at bank/nn ./.\n", "brown/cats.txt": "ca01 news\n"}


@pytest.mark.filterwarnings("error:The multilingual")
@pytest.mark.parametrize(
    "origin", ["private", "group-writable", "hard link", "symbolic link", "makers", "conda"]
)
def test_nltk_reads_wordnet_from_every_origin(install, sources, wordnet_files, tmp_path, origin):
    if origin == "makers":
        sources.offer_from_nltk("wordnet", wordnet_files())
    elif origin == "conda":
        sources.offer_from_conda(corpora, wordnet_files())
    else:
        root = install(wordnet_files(), 0o664 if origin == "group-writable" else 0o644)
        if origin.endswith("link"):
            nouns = root / "wordnet" / "data.noun"
            link = os.link if origin == "hard link" else os.symlink
            link(nouns.rename(tmp_path / "elsewhere"), nouns)
    assert open_wordnet().synset("bank.n.01").definition() == "the side of a river"


def test_reader_is_set_up_as_nltk_would(install):
    install(BROWN)
    brown = open_nltk_corpus("brown")
    assert brown.categories() == ["news"]
    assert list(brown.tagged_words()) == [("The", "AT"), ("bank", "NN"), (".", ".")]
    assert isinstance(nltk.corpus.brown, nltk.corpus.LazyCorpusLoader)


def test_reader_of_a_folder_inside_a_package(install):
    install({"treebank/combined/wsj_0001.mrg": "( (S (NP (NNS Banks)) (VP (VBP lend))) )"})
    assert list(open_nltk_corpus("treebank").words()) == ["Banks", "lend"]


def test_semcor_reader_gets_the_same_wordnet(install, wordnet_files):
    word = '<wf cmd="done" pos="NN" lemma="bank" wnsn="1" lexsn="1:00:00::">banks</wf>'
    text = f'<contextfile><context><p><s snum="1">{word}</s></p></context></contextfile>'
    senses = {"wordnet/index.sense": "bank%1:00:00:: 00000000 1 0\n"}
    install(wordnet_files() | senses | {"semcor/brown1/tagfiles/br-a01.xml": text})
    (chunk,) = open_nltk_corpus("semcor").tagged_chunks(tag="sem")
    assert chunk.label().synset().name() == "bank.n.01"


def test_cache_with_zip_in_its_name(sources, monkeypatch, tmp_path):
    monkeypatch.setenv("WSDDB_CACHE", str(tmp_path / "my.zipped things"))
    sources.offer_from_nltk("brown", BROWN)
    assert open_nltk_corpus("brown").fileids() == ["ca01"]


@pytest.mark.parametrize("writable", ["*", "corpora", "ca01"])
def test_a_cache_that_others_can_change_works_and_is_left_alone(sources, wordnet_files, writable):
    sources.offer_from_conda(corpora, BROWN | wordnet_files())
    nltk_corpus("brown")
    for path in cache_folder().rglob(writable):
        path.chmod(0o777)
    before, asked = (
        {path: path.stat().st_mode for path in cache_folder().rglob("*")},
        sources.asked[:],
    )
    assert list(open_nltk_corpus("brown").words()) == ["The", "bank", "."]
    assert open_wordnet().synset("bank.n.01").definition() == "the side of a river"
    assert {path: path.stat().st_mode for path in cache_folder().rglob("*")} == before
    assert sources.asked == asked


@pytest.mark.parametrize("name", ["brwon", "reader", "demo", "CorpusReader"])
def test_unknown_name_lists_the_known_ones(sources, name):
    with pytest.raises(ResourceError, match=f"no corpus named '{name}'.* brown, "):
        open_nltk_corpus(name)
    assert sources.asked == []
