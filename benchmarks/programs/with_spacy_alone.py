"""spaCy's tagger and parser, the components that wsddb runs, on every core and nothing else."""

import os
import sys
from multiprocessing import Pool
from pathlib import Path

from wsddb.analysis.parser import Parser
from wsddb.resources import parser_model
from wsddb.workers.local import ONE_THREAD


def parse(paragraphs):
    return sum(map(len, Parser(parser_model()).nlp.pipe(paragraphs, batch_size=64)))


if __name__ == "__main__":
    os.environ.update(ONE_THREAD)
    text = Path(sys.argv[1]).read_text(encoding="utf-8")
    paragraphs, cores = [" ".join(p.split()) for p in text.split("\n\n")], os.cpu_count()
    with Pool(cores) as pool:
        pool.map(parse, [paragraphs[core::cores] for core in range(cores)])
