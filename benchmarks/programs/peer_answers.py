"""A peer's key file for a Raganato data file: lesk|pywsd DATA.xml. Score it with `evaluate`."""

import sys
from xml.etree import ElementTree

if sys.argv[1] == "pywsd":
    from pywsd.lesk import simple_lesk  # what its `disambiguate` uses

    def choose(words, lemma, pos):
        return simple_lesk(" ".join(words), lemma, pos)
else:
    from nltk.wsd import lesk as choose

POS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}

for sentence in ElementTree.parse(sys.argv[2]).iter("sentence"):
    for word in sentence.iter("instance"):
        lemma = word.get("lemma")
        synset = choose([token.text for token in sentence], lemma, POS[word.get("pos")])
        for sense in synset.lemmas() if synset else ():
            if sense.name().lower() == lemma:
                print(word.get("id"), sense.key())
                break
