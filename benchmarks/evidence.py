"""What each kind of evidence is worth: the weights are fitted again without it.

python -m benchmarks.evidence METHOD TEXT_FOLDER SEMEVAL2007.data.xml [--db DATABASE]

SemCor's test files stay hidden from the counts throughout.
"""

import sys
from pathlib import Path

import typer

import wsddb
from training.fit_weights import accuracy, fit, gather_all
from wsddb.formats import write_rows

WITHOUT = {
    "contextual": ["prior.share", "examples", "encoder", "relations"],
    "relational": ["prior.share", "examples", "relations partners grammar", "nearby", "gloss"],
}


def main(method: str, text: Path, semeval: Path, db: str | None = None, workers: int | None = None):
    with wsddb.open(db, workers=workers) as database:
        fitting, judging = gather_all(database, method, text, semeval)
    rows = []
    for kinds in ["", *WITHOUT[method]]:
        weights = fit(fitting, kinds.split())
        rows.append(
            (kinds or "nothing", *(f"{accuracy(d, weights):.1f}" for d in judging.values()))
        )
    write_rows(("without", *judging), rows, "table", sys.stdout)


if __name__ == "__main__":
    typer.run(main)
