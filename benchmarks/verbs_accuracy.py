"""How well verb senses are learned from untagged text.

NEWS is an --empty database with nltk:reuters and nltk:brown; it is not changed.

    python benchmarks/verbs_accuracy.py splits NEWS
    python benchmarks/verbs_accuracy.py pseudo NEWS
    python benchmarks/verbs_accuracy.py semcor NEWS DATABASE_WITH_SEMCOR
    python benchmarks/verbs_accuracy.py serve NEWS

The default rule was tuned on `pseudo` and `semcor`. `serve` is only for reporting.
"""

import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import wsddb
from wsddb.formats import ReadOptions, find_sources, read, write_rows
from wsddb.learn.nltk_corpora import senseval_tokens
from wsddb.resources import open_nltk_corpus
from wsddb.storage import verb_contexts
from wsddb.storage.verb_clusters import Outcome, VerbSet
from wsddb.verbs import RULES, evaluate, senses
from wsddb.verbs.associations import Associations
from wsddb.verbs.clustering import find_senses
from wsddb.verbs.contexts import stored_occurrences
from wsddb.verbs.rules import Rules

# The legible sets of Fukumoto and Suzuki (1999), the target first.
PAPER_SETS = """
    cause effect produce; close open end; fall decline win; feel think sense; hit attack strike;
    leave remain go; order request arrange; produce create grow; push attack pull; ship put send;
    stop end move; add append total; keep maintain protect;
    catch acquire grab watch; complete end develop fill; gain win get increase;
    grow increase develop become; operate run act control; rise increase appear grow;
    see look know feel; want desire search lack; lead cause guide precede;
    carry bring capture behave;
    develop create grow improve expand; face confront cover lie turn;
    get become lose understand catch; go come become run fit; make create do get behave;
    show appear inform prove express; take buy obtain spend bring; hold keep carry reserve accept;
    raise lift increase create collect; draw attract pull close write
"""

# Real verbs to merge, each with its cue. The cues here and below are model-chosen.
PSEUDO_VERBS = """
    buy=acquire speak=talk
    drink=eat appoint=elect
    write=read reduce=cut
    build=construct tell=inform
    wear=dress approve=reject
    kill=shoot publish=write
    sell=buy improve=strengthen
    eat=cook name=appoint provide=supply
    teach=learn ship=export represent=constitute
    sit=stand vote=elect pay=spend
    discuss=consider plant=grow operate=run
    sing=play sign=negotiate rise=increase
    drive=ride study=examine impose=lift
    eat=drink elect=appoint become=remain provide=offer
    read=write join=resign cause=create deliver=ship
    walk=run invest=lend describe=explain produce=manufacture
    watch=see borrow=lend help=assist contain=include
    live=stay raise=increase support=oppose wear=buy
    win=lose announce=say carry=bring require=need
    fight=attack own=hold explain=describe export=import
"""

# A verb, then each cue with the numbers of the WordNet senses that it stands for.
SEMCOR_VERBS = """
    ask wonder=1 urge=2
    look stare=1 seem=2,3
    feel suffer=1,3 believe=2
    add mix=1 say=2
    appear seem=1 emerge=2 publish=3
    spend stay=1 pay=2
    call name=1,2 telephone=3 shout=4
    hold keep=1 grab=2 attend=3 own=4
    play win=1 act=2,4 sing=3
    produce manufacture=2 cause=3
    prove seem=1 demonstrate=2
    meet visit=1,2 satisfy=4
    apply use=1 relate=2
    lead guide=1 result=2,3
    pass walk=1,2 approve=3
    set put=1 determine=2
    leave go=1 keep=3,4
    see watch=1 understand=2
    grow become=1 increase=2 plant=3
    reach arrive=1 achieve=2 grab=3
    tell say=1,2 order=4
    bring carry=1,4 cause=2,3
    open shut=1 start=2
    show display=1,4 prove=2,3
    consider regard=1 discuss=2
    work try=1 employ=2 function=3,4
"""

SERVE_CUES = {"SERVE10": "eat", "SERVE12": "elect", "SERVE2": "act", "SERVE6": "supply"}


def splits(news: str) -> None:
    counts: dict[int, Counter[Outcome]] = {}
    with wsddb.open(news) as db, db.store.read() as connection:
        associations = Associations(connection)
        for verb, *cues in map(str.split, PAPER_SETS.split(";")):
            found = find_senses(associations, VerbSet(verb, tuple(cues)))
            counts.setdefault(len(cues), Counter())[found.outcome] += 1
    rows = [(size, some.total(), *(some[o] for o in Outcome)) for size, some in counts.items()]
    write_rows(["senses", "sets", *Outcome], rows, "table", sys.stdout)


def pseudo(news: str) -> None:
    lines = PSEUDO_VERBS.strip().splitlines()
    merged = [dict(pair.split("=") for pair in line.split()) for line in lines]
    with wsddb.open(news) as db:
        report({r: evaluate.score_pseudo_verbs(db.store, merged, r) for r in RULES})


def semcor(news: str, tagged: str) -> None:
    scores: dict[str, list[evaluate.VerbScore]] = {rule: [] for rule in RULES}
    with (
        wsddb.open(news) as db,
        wsddb.open(tagged) as gold,
        db.store.read() as connection,
        gold.store.read() as gold_connection,
    ):
        associations = Associations(connection)
        rules = Rules(associations)
        for verb, *pairs in map(str.split, SEMCOR_VERBS.strip().splitlines()):
            numbers = dict(pair.split("=") for pair in pairs)
            cue_of = {
                entry.sense_id: cue
                for entry in verb_contexts.verb_entries(gold_connection, verbs=[verb])
                for cue, some in numbers.items()
                if str(entry.number) in some.split(",")
            }
            every = stored_occurrences(gold_connection, verb, 10_000)
            tests = [o for o in every if o.word.senses and o.word.senses[0] in cue_of]
            right = [cue_of[o.word.senses[0]] for o in tests]
            clusters = find_senses(associations, VerbSet(verb, tuple(numbers)))
            for rule in RULES if clusters.senses else ():
                choices = rules.make(rule, clusters).choose(tests)
                given = [choice and clusters.senses[choice.sense].cue for choice in choices]
                answers = list(zip(right, given, strict=True))
                scores[rule].append(evaluate.score(verb, len(numbers), answers))
    report(scores)


def serve(news: str) -> None:
    """Each instance is a document of its own, so the file's order by sense tells nothing."""
    rows = []
    for instance in open_nltk_corpus("senseval").instances("serve.pos"):
        tokens = senseval_tokens(instance)
        start = sum(len(token) + 1 for token in tokens[: instance.position])
        cue = SERVE_CUES[instance.senses[0]]
        rows.append({"text": " ".join(tokens), "verb": "serve", "cue": cue, "start": start})
    with tempfile.TemporaryDirectory() as folder:
        text, key = Path(folder, "serve.jsonl"), Path(folder, "key.jsonl")
        text.write_text("".join(json.dumps({"text": row["text"]}) + "\n" for row in rows))
        key.write_text("".join(json.dumps(row) + "\n" for row in rows))
        with wsddb.open(shutil.copyfile(news, Path(folder, "db.sqlite")), workers=1) as db:
            db.ingest(text)
            print("serve:", senses.cluster(db.store, "serve", SERVE_CUES.values()).outcome)
            (source,) = find_sources([key])
            blocks = list(db.analyse(read(source, ReadOptions())))
            report({r: evaluate.score_key(db.store, blocks, r) for r in RULES})


def report(scores_by_rule: dict[str, list[evaluate.VerbScore]]) -> None:
    """Each verb counts equally."""
    rows = []
    for rule, scores in scores_by_rule.items():
        for size in [*sorted({score.senses for score in scores}), "all"]:
            some = [score for score in scores if size in (score.senses, "all")]
            shares = [sum(s[i] / s.instances for s in some) / len(some) for i in (3, 4, 5)]
            rows.append((rule, size, len(some), *shares))
    columns = ["rule", "senses", "verbs", "answered", "accuracy", "majority"]
    write_rows(columns, rows, "table", sys.stdout)


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (splits, pseudo, semcor, serve)}
    if len(sys.argv) < 3 or sys.argv[1] not in measures:
        sys.exit(__doc__)
    measures[sys.argv[1]](*sys.argv[2:])
