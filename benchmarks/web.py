"""Time `wsddb serve` on single sentences (target: a median of 50 ms), then with 16 clients.

python benchmarks/web.py [DATABASE] [--method M]
"""

import argparse
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx

from wsddb.formats import write_rows
from wsddb.resources import open_nltk_corpus
from wsddb.tagging.methods import DEFAULT_METHOD

CLIENTS = 16


def sentences(count):
    """Different sentences of 15 to 30 tokens, from text that is not in SemCor."""
    texts = open_nltk_corpus("senseval").instances("interest.pos")
    tokens = ([word for word, _ in text.context] for text in texts[: 10 * count])
    return list(dict.fromkeys(" ".join(some) for some in tokens if 15 <= len(some) <= 30))[:count]


@contextmanager
def served(database):
    command = [sys.executable, "-m", "wsddb", "serve", "--port", "0"]
    command += ["--db", database] if database else []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr:
                if url := re.search(r"http://127\S+/", line):
                    break
                print(line, end="", file=sys.stderr)
            with httpx.Client(base_url=f"{url[0]}api", trust_env=False, timeout=120) as client:
                yield client
        finally:
            server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", nargs="?", help="a path or URL; by default, your own")
    parser.add_argument("--method", default=DEFAULT_METHOD)
    parser.add_argument("--sentences", type=int, default=160)
    args = parser.parse_args()
    texts = sentences(args.sentences)
    rows = []

    def run(title, mapping, path, **more):
        def ask(text):
            start = time.perf_counter()
            response = client.post(path, json={"text": text, "method": args.method, **more})
            return 1000 * (time.perf_counter() - start), response.status_code, response.content

        times, statuses, answers = zip(*mapping(ask, texts), strict=True)
        slow = statistics.quantiles(times, n=20)[-1]
        errors = sum(status != 200 for status in statuses)
        rows.append((title, round(statistics.median(times)), round(slow), errors))
        return answers

    with served(args.database) as client, ThreadPoolExecutor(CLIENTS) as pool:
        serial = run("tag, each sentence new", map, "/tag")
        run("tag, seen before", map, "/tag")
        run("explain", map, "/explain", word="interest")
        together = run(f"tag, {CLIENTS} clients", pool.map, "/tag")
    write_rows((args.method, "median ms", "95% ms", "errors"), rows, "table", sys.stdout)
    same = sum(a == b for a, b in zip(serial, together, strict=True))
    print(f"\n{same} of {len(texts)} answers to {CLIENTS} clients equal the serial ones")


if __name__ == "__main__":
    main()
