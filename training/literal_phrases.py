"""List the multiwords that are more often just their words: `python -m training.literal_phrases`.

WordNet has *go to* (attend), but SemCor's annotators seldom found it where those two words meet.
The test files are not read.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import typer

import wsddb
from training.splits import fitting_files, training_files
from wsddb.analysis import multiwords
from wsddb.analysis.analyser import Analyser
from wsddb.document import Block, Word
from wsddb.formats import find_sources, read
from wsddb.lexicons.inventory import load_vocabulary
from wsddb.resources import nltk_corpus, parser_model

HEADER = "# Multiwords that SemCor mostly tags word by word. Made by training/literal_phrases.py.\n"


def words_of(block: Block) -> Iterator[Word]:
    return (word for sentence in block.sentences for word in sentence.words)


def main(db: str | None = None) -> None:
    listing = Path(multiwords.__file__).with_name("usually_literal.txt")
    listing.write_text(HEADER, encoding="utf-8")
    with wsddb.open(db) as database, database.store.read() as connection:
        analyser = Analyser(load_vocabulary(connection), parser_model())
    semcor = nltk_corpus("semcor")
    margins: Counter[str] = Counter()
    for source in find_sources(fitting_files(semcor) + training_files(semcor)):
        for gold in read(source):
            tagged = {w.start: w.keys[0].partition("%")[0] for w in words_of(gold) if w.keys}
            raw = Block(gold.document, gold.start, gold.text)
            analyser([raw])
            for sentence in raw.sentences:
                for word in (word for word in sentence.words if word.parts):
                    found = [tagged.get(sentence.words[part].start) for part in word.parts]
                    if word.lemma in found:
                        margins[f"{word.lemma} {word.pos}"] -= 2
                    elif any(lemma and "_" not in lemma for lemma in found):
                        margins[f"{word.lemma} {word.pos}"] += 1
    # Annotators overlook multiwords more often than they invent them, so one case is not enough.
    literal = [name for name, margin in margins.items() if margin >= 2]
    listing.write_text(HEADER + "".join(f"{name}\n" for name in sorted(literal)), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
