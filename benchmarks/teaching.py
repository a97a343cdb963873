"""Teach a few examples of one sense of *line*, and see which unseen sentences change.

The sentences are those of Senseval's *line* corpus (Leacock, Towell and Voorhees). SemCor has no
example of its "division" sense. The examples are forgotten again after each trial.

python benchmarks/teaching.py [DATABASE] [--method M]...
"""

import argparse
import random
import sys
from statistics import mean
from typing import NamedTuple

import wsddb
from wsddb.formats import write_rows
from wsddb.resources import open_nltk_corpus
from wsddb.tagging.methods import DEFAULT_METHOD

# Model-labelled: the WordNet senses that match each of the corpus's labels. The first is taught.
KEYS = {
    "division": ["line%1:09:00::"],
    "cord": ["line%1:06:00::"],
    "formation": ["line%1:14:01::", "line%1:14:03::"],
    "phone": ["line%1:06:07::", "line%1:06:01::"],
    "product": ["line%1:06:08::"],
    "text": ["line%1:10:02::"],
}
CORPUS = "teaching benchmark"
COLUMNS = (
    "method",
    "examples",
    "taught use right",
    "worst trial",
    "best trial",
    "others drawn in",
    "others changed",
    "others right",
)


class Use(NamedTuple):
    label: str
    tokens: list[str]
    position: int


def read_uses():
    """Each instance's own sentence, without those around it."""
    for instance in open_nltk_corpus("senseval").instances("line.pos"):
        tokens = [token if isinstance(token, str) else token[0] for token in instance.context]
        ends = [index + 1 for index, token in enumerate(tokens) if token in (".", "?", "!")]
        start = max((end for end in ends if end <= instance.position), default=0)
        end = min((end for end in ends if end > instance.position), default=len(tokens))
        if all(tokens):
            yield Use(instance.senses[0], tokens[start:end], instance.position - start)


def answers(db, uses, method):
    """The word's tag in each, or None where it is read as a verb or as part of a multiword."""
    for use, tags in zip(uses, db.pipe((use.tokens for use in uses), method=method), strict=True):
        found = (tag for tag in tags if tag.position == use.position)
        yield next((tag for tag in found if tag.sense_key.startswith("line%1")), None)


def sample(db, uses, size):
    tags = answers(db, uses[: 2 * size], "first-sense")
    return [(use, tag) for use, tag in zip(uses, tags, strict=False) if tag][:size]


def scores(label, uses, before, after):
    """Percentages: of the taught use right; of the others drawn in, changed and right."""
    rows = list(zip(uses, before, after, strict=True))
    others = [row for row in rows if row[0].label != label]
    return (
        100 * mean(new in KEYS[label] for use, _, new in rows if use.label == label),
        100 * mean(new == KEYS[label][0] for _, _, new in others),
        100 * mean(new != old for _, old, new in others),
        100 * mean(new in KEYS[use.label] for use, _, new in others),
    )


def measure(db, args):
    every = list(read_uses())
    random.Random(args.seed).shuffle(every)
    taught = args.trials * args.examples
    own = sample(db, [use for use in every if use.label == args.label], taught + args.sentences)
    others = sample(db, [use for use in every if use.label != args.label], args.sentences)
    unseen = [use for use, _ in own[taught:] + others]
    print(f"{len(own) - taught} unseen uses of {args.label}, and {len(others)} others")

    def keys():
        return {m: [tag.sense_key for tag in answers(db, unseen, m)] for m in args.methods}

    before, trials = keys(), []
    for start in range(0, taught, args.examples):
        try:
            for use, tag in own[start : start + args.examples]:
                db.teach(use.tokens, tag.start, KEYS[args.label][0], corpus=CORPUS)
            trials.append(keys())
        finally:
            db.forget(CORPUS)
    for method in args.methods:
        for examples, runs in ((0, [before]), (args.examples, trials)):
            each = [scores(args.label, unseen, before[method], run[method]) for run in runs]
            flipped, *rest = zip(*each, strict=True)
            figures = (mean(flipped), min(flipped), max(flipped), *map(mean, rest))
            yield method, examples, *(f"{figure:.1f}%" for figure in figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", nargs="?", help="a path or URL; by default, your own")
    parser.add_argument("--method", dest="methods", action="append", help="may be repeated")
    parser.add_argument("--label", choices=KEYS, default="division", help="the use to teach")
    parser.add_argument("--examples", type=int, default=5)
    parser.add_argument("--trials", type=int, default=5, help="each teaches other examples")
    parser.add_argument("--sentences", type=int, default=200, help="of that use, and of others")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    args.methods = args.methods or [DEFAULT_METHOD]
    with wsddb.open(args.database, workers=1) as db:
        write_rows(COLUMNS, measure(db, args), "table", sys.stdout)


if __name__ == "__main__":
    main()
