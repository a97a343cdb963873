"""Which words have content, each one's lemma, and which of them a user means."""

from __future__ import annotations

from functools import lru_cache

from wsddb.analysis.characters import plain_word
from wsddb.analysis.vocabulary import Vocabulary
from wsddb.document import Block, Reading, Sentence, Word

PRONOUN, NUMBER = "p", "m"
"""Parts of speech of words that take part in relations but never get a sense."""

LONGEST_LEMMA = 100

POS_OF_KEY = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
POS_OF_UPOS = {
    "NOUN": "n",
    "PROPN": "n",
    "VERB": "v",
    "AUX": "v",
    "ADJ": "a",
    "ADV": "r",
    "PRON": PRONOUN,
    "NUM": NUMBER,
}
TAGS_OF_UPOS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS WRB",
    "PRON": "PRP PRP$ WP WP$ EX",
    "NUM": "CD",
    "DET": "DT PDT WDT",
    "ADP": "IN RP",
    "CCONJ": "CC",
    "PART": "TO POS",
    "INTJ": "UH",
    "SYM": "SYM $",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
}
UPOS_OF_TAG = {tag: upos for upos, tags in TAGS_OF_UPOS.items() for tag in tags.split()}

OTHER_CLASSES = {"n": "narv", "v": "vanr", "a": "anrv", "r": "ranv"}
"""Where to look, in turn, for a word that WordNet lacks in the class that the tagger guessed."""

AUXILIARY_LABELS = frozenset(["aux", "auxpass", "aux:pass"])
GRAMMATICAL_LABELS = AUXILIARY_LABELS | {"prt", "compound:prt", "expl", "mark", "cc"}
GRAMMATICAL_TAGS = frozenset(["MD", "WRB", "EX"])
UNSURE_TAGS = frozenset(["FW", "UH", "XX", "ADD", "AFX"])
"""What the parser calls a word that it does not know."""
PLAIN_VERBS = ("be", "have", "do")
NEGATIONS = frozenset(["not", "n't"])
# Taggers call these nouns, and WordNet lists some of them, but they are pronouns.
PRONOUNS = frozenset(
    ["i", "none", "one", "ones"]
    + [a + b for a in ("some", "any", "every", "no") for b in ("thing", "one", "body")]
)


class WordClassifier:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._look_up = lru_cache(maxsize=1 << 16)(self._find_readings)

    def classify(self, words: list[Word], is_guessed: bool = False) -> None:
        """Set each word's readings, the first as its own, and any tag that it lacks.

        Only tags that the parser guessed leave room for other readings.
        """
        for index, word in enumerate(words):
            tag = word.tag if word.tag in UPOS_OF_TAG or not word.upos else ""
            word.tag = tag = tag or TAGS_OF_UPOS.get(word.upos, "XX").split()[0]
            upos = word.upos or UPOS_OF_TAG.get(tag, "X")
            if (word.keys or word.id) and self._use_given(word, upos):
                word.upos = upos
                continue
            (word.lemma, word.pos, word.entry, word.is_name), word.readings = self._look_up(
                word.text, word.lemma, tag, word.upos, word.label == "amod", is_guessed
            )
            is_semi_modal = word.lemma in ("have", "go") and _is_semi_modal(words, index)
            if word.label in GRAMMATICAL_LABELS or is_semi_modal or word.is_foreign:
                word.pos, word.entry, word.readings = "", 0, ()
            word.upos = word.upos or ("AUX" if word.label in AUXILIARY_LABELS else upos)

    def _use_given(self, word: Word, upos: str) -> bool:
        """A word that the input marks for tagging, or has tagged, is what the input says it is."""
        readings = [(key.partition("%")[0], key.partition("%")[2][:1]) for key in word.keys]
        choices = [(lemma, POS_OF_KEY.get(digit, "")) for lemma, digit in readings]
        # The database has said what a key stands for, unless the key is unknown to it.
        for lemma, pos in [
            (word.lemma, word.pos),
            *choices,
            (word.lemma.lower(), POS_OF_UPOS.get(upos, "")),
        ]:
            entry = self._vocabulary.entries.get(pos, {}).get(lemma)
            if entry:
                word.lemma, word.pos, word.entry = lemma, pos, entry
                return True
        return False

    def _find_readings(
        self, text: str, lemma: str, tag: str, upos: str, is_attribute: bool, is_guessed: bool
    ) -> tuple[Reading, tuple[Reading, ...]]:
        own = Reading(*self._first_reading(text, lemma, tag, upos, is_attribute))
        entries, form = self._vocabulary.entries, normalise(text)
        is_open = own.pos in entries or tag in UNSURE_TAGS
        if (
            not (is_guessed and is_open)
            or len(form) == 1
            or (own.pos == "v" and own.lemma in PLAIN_VERBS)
        ):
            return own, (own,) if own.entry else ()
        spelled = [
            Reading(base, pos, entries[pos][base], False)
            for pos in entries
            for base in (form, *self._vocabulary.base_forms(form, pos))
            if base in entries[pos] and len(base) > 1
        ]
        readings = tuple(dict.fromkeys([own, *spelled]))
        return own, readings if own.entry or spelled else ()

    def _first_reading(
        self, text: str, given_lemma: str, tag: str, given_upos: str, is_attribute: bool
    ) -> tuple[str, str, int, bool]:
        form, lemma = normalise(text), normalise(given_lemma)
        upos = given_upos or UPOS_OF_TAG.get(tag, "X")
        pos = POS_OF_UPOS.get(upos, "")
        if tag in GRAMMATICAL_TAGS or form in NEGATIONS or not any(map(str.isalnum, form)):
            pos = ""
        elif pos == "n" and form in PRONOUNS:
            pos = PRONOUN
        entries = self._vocabulary.entries
        if pos not in entries:
            return lemma or form, pos, 0, False
        is_name = (upos == "PROPN" or tag.startswith("NNP")) and pos == "n" and not text.islower()
        if lemma not in entries[pos]:
            classes = pos if given_upos or is_name else OTHER_CLASSES[pos]
            if is_attribute and pos == "v" and not given_upos:
                classes = "a" + classes  # a participle before its noun: a retired judge
            readings = ((self._vocabulary.lemma(form, other, tag), other) for other in classes)
            lemma, pos = next((r for r in readings if r[0] in entries[r[1]]), (lemma or form, pos))
        entry = entries[pos].get(lemma, 0)
        if (is_name and entry not in self._vocabulary.names) or len(form) == 1:
            entry = 0  # a lone letter is an initial or a label, hardly ever vitamin A
        return lemma, pos, entry, is_name


@lru_cache(maxsize=1 << 15)
def normalise(text: str) -> str:
    """Spell a word as WordNet would. No lemma holds white space."""
    return "_".join(plain_word(text).lower().split())[:LONGEST_LEMMA]


def _is_semi_modal(words: list[Word], index: int) -> bool:
    """Whether this is the 'have' of 'have to leave' or the 'going' of 'going to leave'."""
    word, following = words[index], words[index + 1 : index + 2]
    if not following or following[0].text.lower() != "to":
        return False
    marks_infinitive = following[0].label in ("aux", "mark")
    return marks_infinitive and (word.lemma == "have" or word.tag == "VBG")


def is_meant(wanted: str | int, block: Block, sentence: Sentence, position: int) -> bool:
    """Whether `wanted` spells this word or its lemma, or is a character offset inside it.

    A multiword's first token stands for each part, and for all with or without what lies between.
    """
    word = sentence.words[position]
    parts = [sentence.words[part] for part in word.parts] or [word]
    if isinstance(wanted, int):
        return any(part.start <= wanted < part.end for part in parts)
    texts = [part.text for part in parts]
    spellings = [word.lemma, *texts, " ".join(texts), block.slice(word.start, parts[-1].end)]
    return normalise(wanted) in map(normalise, spellings)
