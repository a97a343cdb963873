"""Time the named queries (target: 200 ms) and the commands that ask (target: 1 s).

python benchmarks/queries.py [DATABASE...]
"""

import argparse
import statistics
import subprocess
import sys
import time
from functools import partial

import wsddb
from wsddb.formats import write_rows
from wsddb.query.sql import named_queries
from wsddb.storage.readonly import parameter_names

# Common words, which are the slow cases. The commonest of all is timed under `sketch`.
VALUES = {
    "word": "make",
    "verb": "make",
    "head": "make",
    "sense": "make%2:41:00::",
    "kind": "beverage",
    "corpus": "semcor",
    "field": "genre",
}
COMMANDS = (
    ["status"],
    ["sql", "SELECT COUNT(*) FROM v_senses WHERE lemma = 'bank'"],
    ["sql", "verbs_taking", "kind=beverage"],
    ["sketch", "bank"],
    ["sketch", "make"],
    ["sketch", "be"],
)


def median_ms(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return round(1000 * statistics.median(times))


def timings(location, repeats):
    with wsddb.open(location) as db:
        yield db.store.name
        for name, query in named_queries().items():
            needed = set(parameter_names(query.text)) - set(query.defaults)
            if needed <= set(VALUES):  # the others are the tagger's own
                run = partial(db.sql, name, {key: VALUES[key] for key in needed})
                yield f"{name} ({len(run())} rows)", median_ms(run, repeats)
    for arguments in COMMANDS:
        command = [sys.executable, "-m", "wsddb", *arguments, *["--db", location] * bool(location)]
        run = partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL)
        yield f"wsddb {' '.join(arguments)}", median_ms(run, repeats)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("databases", nargs="*", help="paths or URLs; by default, your own")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    rows = (row for db in args.databases or [None] for row in timings(db, args.repeats))
    write_rows(("what", "median ms"), rows, "table", sys.stdout)


if __name__ == "__main__":
    main()
