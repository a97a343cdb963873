"""How fast untagged text is ingested, against spaCy's analysis alone, and verbs are clustered.

    python benchmarks/verbs_speed.py ingest EMPTY_DATABASE [nltk:NAME ...]
    python benchmarks/verbs_speed.py cluster NEWS_DATABASE

Both work on a copy of the SQLite file, on one core. `ingest` takes nltk:reuters and nltk:brown by
default, about four minutes in all; nltk:reuters/test is a quick sample.
"""

import resource
import shutil
import statistics
import sys
import tempfile
import time

import spacy
from verbs_accuracy import PAPER_SETS

import wsddb
from wsddb.analysis.parser import PARAGRAPH, UNUSED_COMPONENTS, Parser
from wsddb.formats import ReadOptions, write_rows
from wsddb.learn.inputs import file_inputs
from wsddb.resources import parser_model
from wsddb.verbs import VerbError, senses
from wsddb.workers.local import relax_garbage_collector

SAMPLE_EVERY = 10
"""spaCy alone is timed on one paragraph in this many."""


def timed(work, *arguments) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work(*arguments)
    return time.perf_counter() - wall, time.process_time() - cpu


def ingest(db: wsddb.Database, *corpora: str) -> None:
    corpora = corpora or ("nltk:reuters", "nltk:brown")
    db.tag("Load the parser.", method="first-sense")
    blocks = (block for source in file_inputs(corpora, ReadOptions()) for block in source.read())
    texts = [" ".join(text.split()) for block in blocks for text in PARAGRAPH.findall(block.text)]
    ours = timed(db.ingest, corpora)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    words = sum(size.words for size in db.corpora())
    pipelines = {
        "tuned": Parser(parser_model()).nlp,  # as wsddb runs it
        "stock": spacy.load(parser_model(), exclude=UNUSED_COMPONENTS),
    }
    rows = []
    for name, nlp in pipelines.items():
        lengths: list[int] = []
        alone = timed(lengths.extend, map(len, nlp.pipe(texts[::SAMPLE_EVERY])))
        for clock, mine, its in zip(("wall", "CPU"), ours, alone, strict=True):
            speeds = round(words / mine), round(sum(lengths) / its)
            rows.append((name, clock, *speeds, speeds[0] / speeds[1], megabytes))
    columns = ["spaCy alone", "clock", "ingest words/s", "spaCy words/s", "share", "peak MB"]
    write_rows(columns, rows, "table", sys.stdout)


def cluster(db: wsddb.Database) -> None:
    times = []
    for verb, *cues in map(str.split, PAPER_SETS.split(";")):
        try:
            times.append(timed(senses.cluster, db.store, verb, cues))
        except VerbError:
            continue
    rows = [
        (clock, len(some), statistics.median(some), max(some))
        for clock, some in zip(("wall", "CPU"), zip(*times, strict=True), strict=True)
    ]
    write_rows(["clock", "sets", "median s", "slowest s"], rows, "table", sys.stdout)


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("ingest", "cluster"):
        sys.exit(__doc__)
    relax_garbage_collector()  # as the command line does
    with (
        tempfile.TemporaryDirectory() as folder,
        wsddb.open(shutil.copyfile(sys.argv[2], f"{folder}/db.sqlite"), workers=1) as database,
    ):
        (ingest if sys.argv[1] == "ingest" else cluster)(database, *sys.argv[3:])
