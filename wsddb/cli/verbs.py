"""Commands that learn and use verb senses from untagged text."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from wsddb.cli import options as o
from wsddb.cli.console import say
from wsddb.cli.options import input_blocks
from wsddb.formats import ReadOptions, printable, write_rows
from wsddb.verbs import DEFAULT_RULE, RULES, lemmas

if TYPE_CHECKING:
    from wsddb.verbs.senses import Verb

commands = typer.Typer(no_args_is_help=True, help="Learn verb senses from untagged text.")

Rule = Annotated[str, o.choice("--rule", RULES, "The paper's rule is silent on many sentences.")]
MinCount = Annotated[
    int | None,
    typer.Option(
        min=1, max=10**9, help="Ignore rarer verb-noun pairs. Default: 1 to 3, by corpus size."
    ),
]
Corpus = Annotated[
    list[str] | None, typer.Option(help="Also read this saved corpus; may be repeated.")
]
Nouns = Annotated[int, typer.Option(min=0, help="Nouns to list for each cluster.")]
Examples = Annotated[int, typer.Option(min=0, help="Sentences to show for each sense.")]


@commands.command()
def cluster(
    verb: Annotated[str, typer.Argument(help="The verb, in its base form.")],
    cues: Annotated[
        list[str] | None, typer.Argument(help="A similar verb for each sense. Default: proposed.")
    ] = None,
    weights: Annotated[bool, typer.Option(help="Learn term weights if the split fails.")] = True,
    corpus: Corpus = None,
    min_count: MinCount = None,
    nouns: Nouns = 12,
    examples: Examples = 2,
    to: o.RowsTo = "table",
    db: o.Db = None,
) -> None:
    """Split a verb into one sense for each cue, and store them."""
    with o.open_database(db) as database:
        found = database.verbs_cluster(
            verb,
            cues or (),
            learn_weights=weights,
            min_count=min_count,
            examples=examples,
            corpus=corpus,
        )
    if not cues:
        say(f"Cues: {', '.join(found.cues)}.")
    write_verbs([found], nouns, to)


@commands.command()
def group(
    verbs: Annotated[list[str], typer.Argument(help="Two or more verbs.")],
    corpus: Corpus = None,
    min_count: MinCount = None,
    nouns: Nouns = 8,
    to: o.RowsTo = "table",
    db: o.Db = None,
) -> None:
    """List the overlapping clusters of some verbs, the tightest first."""
    with o.open_database(db) as database:
        groups = database.verbs_group(verbs, min_count=min_count, corpus=corpus)
    rows = [(g.deviation, listed(g.members, to), listed(g.nouns[:nouns], to)) for g in groups]
    write_rows(("deviation", "verbs", "nouns"), rows, to, sys.stdout)


@commands.command()
def show(
    verbs: Annotated[list[str] | None, typer.Argument(help="Default: all that are stored.")] = None,
    nouns: Nouns = 12,
    examples: Examples = 2,
    to: o.RowsTo = "table",
    db: o.Db = None,
) -> None:
    """List the stored senses."""
    with o.open_database(db) as database:
        found = database.verbs_show(verbs or (), examples=examples)
    if not found:
        say("No verb has stored senses; run `wsddb verbs cluster VERB`.")
    write_verbs(found, nouns, to)


@commands.command()
def drop(verbs: Annotated[list[str], typer.Argument()], db: o.Db = None) -> None:
    """Delete some verbs' stored senses."""
    with o.open_database(db) as database:
        database.verbs_drop(verbs)


@commands.command()
def tag(
    text: o.Text = None,
    inputs: o.Inputs = None,
    from_: o.From = None,
    to: o.RowsTo = "table",
    rule: Rule = DEFAULT_RULE,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="VERB", help="Tag just these verbs; repeat or use commas."),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Leave out verbs tagged less surely than this.")
    ] = 0.0,
    text_column: o.TextColumn = None,
    id_column: o.IdColumn = None,
    encoding: o.Encoding = None,
    workers: o.WorkerCount = None,
    scheduler: o.Scheduler = None,
    db: o.Db = None,
) -> None:
    """Tag the stored verbs in text, files or standard input with their learned senses."""
    from wsddb.verbs import tagger

    options = ReadOptions(from_, text_column, id_column, encoding)
    with (
        input_blocks(text, inputs, options) as blocks,
        o.open_database(db, scheduler or workers) as database,
        closing(database.verbs_tag(blocks, only=only or (), rule=rule)) as tags,
    ):
        rows = ((*t[:-1], listed(t.nouns, to)) for t in tags if t.confidence >= min_confidence)
        write_rows(tagger.VerbTag._fields, rows, to, sys.stdout)


@commands.command()
def evaluate(
    pseudo_verb: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[VERB=CUE]...", help="Verbs to merge into one. Default: some drawn at random."
        ),
    ] = None,
    key: Annotated[
        str | None,
        typer.Option(
            metavar="PATH", help="CSV or JSON Lines with text, verb, cue and maybe start."
        ),
    ] = None,
    rule: Rule = DEFAULT_RULE,
    sets: Annotated[int, typer.Option(min=1, max=100, help="How many to draw of each size.")] = 5,
    seed: Annotated[int, typer.Option(help="Settles which are drawn.")] = 0,
    to: o.RowsTo = "table",
    encoding: o.Encoding = None,
    workers: o.WorkerCount = None,
    db: o.Db = None,
) -> None:
    """Score on pseudo-verbs (real verbs merged into one) or on your key, by number of senses."""
    if key and pseudo_verb:
        raise typer.BadParameter("give either VERB=CUE pairs or --key, not both")
    given, options = _parse_pairs(pseudo_verb or ()), ReadOptions(encoding=encoding)
    with o.open_database(db, workers) as database:
        scores = database.verbs_evaluate(given, key, options, rule=rule, sets=sets, seed=seed)
    rows = ((*s[:3], *(round(count / s.instances, 4) for count in s[3:])) for s in scores)
    columns = ("verb", "senses", "instances", "answered", "accuracy", "majority")
    write_rows(columns, rows, to, sys.stdout)


def _parse_pairs(pairs: Sequence[str]) -> dict[str, str]:
    parsed = [lemmas(pair.split("=")) for some in pairs for pair in some.split(",") if pair.strip()]
    if any(len(pair) != 2 for pair in parsed):
        raise typer.BadParameter(
            "write each as VERB=CUE, as in buy=acquire; a key goes after --key"
        )
    return {verb: cue for verb, cue in parsed}  # noqa: C416


SENSE_COLUMNS = (
    *("verb", "sense", "cue", "outcome", "deviation", "alpha", "beta"),
    *("sense_key", "synset", "definition", "nouns", "examples"),
)


def listed(items: Iterable[str], to: str, separator: str = ", ") -> list[str] | str:
    return list(items) if to == "jsonl" else separator.join(items)


def write_verbs(verbs: Sequence[Verb], nouns: int, to: str) -> None:
    rows = []
    for verb in verbs:
        if to == "table":
            print(printable(_describe(verb, nouns)))
        elif warning := _warning(verb):
            say(warning)
        for sense in verb.senses:
            entry = sense.wordnet
            rows.append(
                (
                    *(verb.verb, sense.number, sense.cue, verb.outcome.value, sense.deviation),
                    *(verb.alpha, verb.beta),
                    *((entry.key, entry.synset, entry.definition) if entry else [None] * 3),
                    listed((noun.noun for noun in sense.nouns[:nouns]), to),
                    listed(sense.examples, to, " | "),
                )
            )
    if to != "table":
        write_rows(SENSE_COLUMNS, rows, to, sys.stdout)


def _warning(verb: Verb) -> str:
    cues = ", ".join(verb.cues)
    return {
        "does not split": f"{verb.verb} does not split by {cues}; try other cues. "
        "What it shares with each is stored, and can be tagged.",
        "too rare": f"{verb.verb} has no senses: it or one of {cues} is too rare in the text now.",
    }.get(verb.outcome, "")


def _describe(verb: Verb, nouns: int) -> str:
    weights = f"alpha {verb.alpha:.3f}, beta {verb.beta:.3f}"
    lines = [_warning(verb) or f"{verb.verb} splits into {len(verb.senses)} senses ({weights})"]
    for sense in verb.senses:
        lines.append(f"\n{verb.verb} {sense.number}: {sense.cue} (deviation {sense.deviation:.3f})")
        weighted = ", ".join(f"{noun.noun} {noun.weight:.1f}" for noun in sense.nouns[:nouns])
        lines += [f"  nouns    {weighted or 'none'}"] if nouns else []
        if sense.wordnet:
            lines.append(f"  WordNet  {sense.wordnet.synset}: {sense.wordnet.definition}")
        lines += [f"  example  {example}" for example in sense.examples]
    return "\n".join([*lines, ""])
