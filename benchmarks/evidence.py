"""What each kind of evidence is worth: the weights are fitted again without it.

python -m benchmarks.evidence METHOD SEMEVAL2007.data.xml ALL.data.xml [--db DATABASE]

The second file is only scored. SemCor's test files stay hidden from the counts throughout.
"""

import sys
from pathlib import Path

import typer

import wsddb
from training.fit_weights import accuracy, finish, fit, gather, gather_folds
from wsddb.formats import write_rows

SYNTAX = ("partners", "grammar", "relations")
WITHOUT = {
    "nothing": (),
    "relation matrices": ("relations",),
    "partners": ("partners",),
    "grammar": ("grammar",),
    "all three kinds of relation": SYNTAX,
    "nearby words": ("nearby",),
    "glosses": ("gloss",),
    "discourse": ("discourse",),
    "all of those": (*SYNTAX, "nearby", "gloss", "discourse"),
}


def main(method: str, dev: Path, test: Path, db: str | None = None, workers: int | None = None):
    with wsddb.open(db, workers=workers) as database:
        held_out = gather_folds(database, method)
        development, reported = (list(gather(database, method, [path])) for path in (dev, test))
    rows = []
    for title, kinds in WITHOUT.items():
        weights = finish(fit(held_out, kinds), held_out, development)
        scores = (accuracy(data, weights) for data in (held_out, development, reported))
        rows.append((title, *(f"{score:.1f}" for score in scores)))
    write_rows(("without", "SemCor folds", dev.name, test.name), rows, "table", sys.stdout)


if __name__ == "__main__":
    typer.run(main)
