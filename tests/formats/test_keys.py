import pytest

from wsddb.formats import find_sources, read
from wsddb.resources import nltk_corpus

FORMATS = {
    "conllu": "\n1\t{text}\t{lemma}\t_\t_\t_\t_\t_\t_\tSense={key}\n",
    "ufsac": '<corpus><sentence>\n<word surface_form="{text}" lemma="{lemma}" wn30_key="{key}"/>'
    "</sentence></corpus>",
    "raganato": '<corpus><sentence>\n<instance id="t0" lemma="{lemma}">{text}</instance>'
    "</sentence></corpus>",
}


@pytest.fixture(params=FORMATS)
def keyed(request, tmp_path):
    """The arguments that load a file with one tagged word, on its second line."""

    def keyed(text, lemma, key):
        (tmp_path / "keys").write_text(f"t0 {key}\n")
        content = FORMATS[request.param].format(text=text, lemma=lemma, key=key)
        return {"content": content, "format": request.param, "keys": tmp_path / "keys"}

    return keyed


@pytest.mark.parametrize(
    ("text", "lemma", "other"),
    [
        ("bank", "bank", "dog"),
        ("banks", "", "band"),
        ("bank", "", "ban"),
        ("plant", "plant", "planet"),
        ("went", "go", "come"),
        ("barn owl", "barn_owl", "field_mouse"),
    ],
)
def test_another_words_key_is_refused_with_its_line(refusal, keyed, text, lemma, other):
    message = refusal("a", **keyed(text, lemma, f"{other}%1:05:00::"))
    assert f"line 2: {other}%1:05:00:: is a sense of {other!r}, not of {text!r}" in message


@pytest.mark.parametrize(
    ("text", "lemma", "of_key"),
    [
        ("Banks", "", "bank"),
        ("blogging", "", "blog"),
        ("tried", "", "try"),
        ("making", "", "make"),
        ("agreed", "", "agree"),
        ("women", "", "woman"),
        ("went", "", "go_on"),
        ("saw", "saw", "see"),
        ("better", "good", "well"),
        ("'m", "", "be"),
        ("9", "", "ninth"),
        ("New", "new", "new_york"),
        ("galleries", "gallery", "art_gallery"),
        ("e-mails", "", "email"),
        ("Sept.", "", "september"),
        ("colourless", "colourless", "colorless"),
        ("flung out", "throw_out", "throw_out"),
    ],
)
def test_forms_and_parts_of_a_lemma_may_have_its_key(words, keyed, text, lemma, of_key):
    key = f"{of_key}%1:05:00::"
    assert words("a", **keyed(text, lemma, key))[0].keys == (key,)


def test_real_tagged_text_is_accepted_as_conllu(words):
    [source] = find_sources([nltk_corpus("semcor") / "brown1" / "tagfiles" / "br-a11.xml"])
    tagged = [w for b in read(source) for s in b.sentences for w in s.words if w.keys]
    lines = (FORMATS["conllu"].format(text=w.text, lemma="_", key=w.keys[0]) for w in tagged)
    assert len(words("a.conllu", "".join(lines))) == len(tagged) > 500
