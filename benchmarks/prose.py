"""Tag the development set as raw text, and judge the tags and their confidences.

python -m benchmarks.prose TEXT_FOLDER [--db DATABASE]

Names and other words labelled "none" are included: any tag on one is wrong. Only the overall
scale of the weights was fitted on this part of the set.
"""

import sys
from pathlib import Path

import numpy as np
import typer

import wsddb
from training.development import paragraphs
from wsddb.evaluation.scoring import Judgement, calibration_error
from wsddb.formats import write_rows
from wsddb.tagging.methods import TagOptions

SURE = 0.95
COLUMNS = ("method", "lines", "precision", "coverage", "none left alone", "sure", "sure but wrong")


def judged(blocks, labels):
    """For each labelled word: if it has a sense, its tag's confidence, and if that is right."""
    for block, some in zip(blocks, labels, strict=True):
        tags = {start: tag for tag in block.tags for start, _ in tag.spans}
        for start, keys in some.items():
            tag = tags.get(start)
            yield "%" in keys[0], tag.confidence if tag else 0, bool(tag and tag.sense_key in keys)


def figures(rows):
    has_sense, confidences, is_right = map(np.array, zip(*rows, strict=True))
    is_tagged, is_sure = confidences > 0, confidences >= SURE
    shares = [is_right[is_tagged], is_tagged[has_sense], ~is_tagged[~has_sense]]
    shares += [is_sure[is_tagged], ~is_right[is_sure]]
    judgements = [Judgement("", "", False, False, True, right, c) for _, c, right in rows]
    return len(rows), *(f"{100 * s.mean():.1f}" for s in shares), calibration_error(judgements)


def main(text: Path, db: str | None = None):
    table = []
    with wsddb.open(db) as database:
        for method in ("contextual", "relational"):
            blocks, labels = zip(*paragraphs(text, ["choose"]), strict=True)
            rows = list(judged(database.tag_blocks(blocks, TagOptions(method)), labels))
            table.append((method, *figures(rows)))
    write_rows((*COLUMNS, "calibration error"), table, "table", sys.stdout)


if __name__ == "__main__":
    typer.run(main)
