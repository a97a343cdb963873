"""spaCy's tagger and parser on every core, and nothing else: FILE stock|tuned.

Stock is as `spacy.load` gives them, and tuned is as wsddb runs them.
"""

import os
import sys
from multiprocessing import get_context
from pathlib import Path

from wsddb.analysis.parser import UNUSED_COMPONENTS, Parser
from wsddb.resources import parser_model
from wsddb.workers.local import ONE_THREAD


def parse(paragraphs):
    import spacy

    if sys.argv[2] == "stock":
        nlp = spacy.load(parser_model(), exclude=UNUSED_COMPONENTS)
    else:
        nlp = Parser(parser_model()).nlp
    return sum(map(len, nlp.pipe(paragraphs, batch_size=64)))


if __name__ == "__main__":
    os.environ.update(ONE_THREAD)
    text = Path(sys.argv[1]).read_text(encoding="utf-8")
    paragraphs, cores = [" ".join(p.split()) for p in text.split("\n\n")], os.cpu_count()
    with get_context("spawn").Pool(cores) as pool:  # a fork would keep NumPy's threads
        pool.map(parse, [paragraphs[core::cores] for core in range(cores)])
