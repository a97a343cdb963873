"""Time each method and interface beside the peers, as whole processes, with peak memory.

python benchmarks/speed.py DATABASE [MEASURE ...] [--pywsd PYTHON] [--earlier FOLDER DATABASE]

DATABASE is a SQLite file or a Postgres URL. The text is fiction from NLTK's Gutenberg corpus,
which nothing was tuned on. PYTHON is that of an environment with pywsd; see docs/performance.md.
Slow programs get a part of the text. "Past start" is the rate of a peer's own loop.
With --earlier, a checkout of another release and a database of its own are timed beside each row.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import WSDDB, timed

from wsddb.formats import write_rows
from wsddb.resources import nltk_corpus
from wsddb.tagging.methods import DEFAULT_METHOD, METHOD_NAMES

PROGRAMS = Path(__file__).with_name("programs")
BOOKS = ("chesterton-ball.txt", "chesterton-brown.txt", "chesterton-thursday.txt")
SENTENCE = "She paid the cheque into the bank."
FOLDERS = ("WSDDB_CACHE", "WSDDB_DATA", "NLTK_DATA", "HF_HOME")
SHARE = {"stetina": 0.1, "contextual": 0.5, "pywsd": 0.2, "bert": 0.04, "interfaces": 0.5}


class Bench:
    def __init__(self, folder, words, pywsd, earlier=None):
        self.folder, self.words, self.pywsd = folder, words, pywsd
        self.releases = {"": ()}
        if earlier:
            checkout, database = earlier
            self.releases[", earlier"] = f"PYTHONPATH={checkout}", f"WSDDB_DB={database}"
        books = ((nltk_corpus("gutenberg") / book).read_text("latin-1") for book in BOOKS)
        self.paragraphs = [p for book in books for p in book.split("\n\n") if p.strip()]

    def text(self, share=1.0):
        """A file with this share of the words, and how many that is."""
        chosen, count = [], 0
        for paragraph in self.paragraphs:
            if count < share * self.words:
                chosen.append(paragraph)
                count += len(paragraph.split())
        file = self.folder / f"{share}.txt"
        file.write_text("\n\n".join(chosen), encoding="utf-8")
        return file, count

    def row(self, title, words, *command, repeats=1, times_itself=False):
        with (self.folder / "output").open("w+") as output:
            runs = sorted(timed(*command, output=output) for _ in range(repeats))
            seconds, memory = runs[repeats // 2]
            output.seek(0)
            own = round(words / statistics.median(map(float, output))) if times_itself else None
        return title, words, round(seconds, 2), words and round(words / seconds), own, round(memory)

    def tagging(self, title, words, *arguments, repeats=1):
        """A row for each release. They take turns, since a shared machine's speed drifts."""
        rounds = [
            [
                self.row(title + name, words, "env", *settings, *WSDDB, "tag", *arguments)
                for name, settings in self.releases.items()
            ]
            for _ in range(repeats)
        ]
        return [sorted(rows)[repeats // 2] for rows in zip(*rounds, strict=True)]

    def start(self):
        for method in (DEFAULT_METHOD, "relational"):
            yield from self.tagging(method, None, SENTENCE, "--method", method, repeats=5)
        yield self.row("NLTK's lesk", None, *program("lesk"), repeats=5)
        for command in (["--help"], ["status"], ["sql", "SELECT 1"], ["sketch", "bank"]):
            yield self.row(command[0], None, *WSDDB, *command, repeats=3)

    def long(self):
        for method in METHOD_NAMES:
            file, words = self.text(SHARE.get(method, 1))
            tag, repeats = ("-i", file, "--to=jsonl"), 3 if method == DEFAULT_METHOD else 1
            yield from self.tagging(method, words, *tag, "--method", method, repeats=repeats)
        file, words = self.text()
        for kind in ("stock", "tuned"):
            yield self.row(f"spaCy's parse, {kind}", words, *program("spacy_alone"), file, kind)
        file, words = self.text(SHARE["bert"])
        yield self.row("BERT-base pass", words, *program("bert_base"), file, times_itself=True)
        if self.pywsd:
            file, words = self.text(SHARE["pywsd"])
            yield self.row("pywsd", words, self.pywsd, program("pywsd")[1], file, times_itself=True)

    def parsed(self):
        """Here the words counted are those that get a sense."""
        file = self.folder / "parsed.conllu"
        with file.open("w") as output:
            tag = "tag", "-i", self.text()[0], "--to=conllu", "--method=first-sense"
            timed(*WSDDB, *tag, "--lexicon=wordnet-3.0", output=output)
        words = file.read_text(encoding="utf-8").count("Sense=")
        tag = "-i", file, "--to=jsonl", "--method=relational"
        yield from self.tagging("relational", words, *tag, repeats=3)
        yield self.row("NLTK's lesk", words, *program("lesk"), file, repeats=3, times_itself=True)

    def interfaces(self):
        """Many short texts, a paragraph each."""
        file, words = self.text(SHARE["interfaces"])
        records = self.folder / "texts.jsonl"
        texts = file.read_text(encoding="utf-8").split("\n\n")
        records.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        for method in dict.fromkeys([DEFAULT_METHOD, "relational"]):
            tag = "tag", "-i", records, "--to=jsonl", "--method", method
            yield self.row(f"{method}, CLI", words, *WSDDB, *tag)
            for name in ("python", "spacy", "http", "spacy_parsed"):
                yield self.row(
                    f"{method}, {name}", words, *program("interface"), name, method, file
                )

    def first(self):
        """The first run, with nothing fetched yet."""
        for name, settings in self.releases.items():
            with tempfile.TemporaryDirectory() as folder:
                empty = [f"{variable}={folder}/{variable}" for variable in FOLDERS]
                command = "env", *settings, *empty, "WSDDB_DB=", *WSDDB, "tag", SENTENCE
                yield self.row(f"first run{name}", None, *command)


def program(name):
    return sys.executable, PROGRAMS / f"with_{name}.py"


def main():
    measures = ["start", "long", "parsed", "interfaces", "first"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database")
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(measures))
    parser.add_argument("--pywsd", metavar="PYTHON")
    parser.add_argument("--earlier", nargs=2, metavar=("FOLDER", "DATABASE"))
    parser.add_argument("--words", type=int, default=200_000)
    args = parser.parse_args()
    os.environ["WSDDB_DB"] = args.database
    os.environ.setdefault("NLTK_DATA", str(nltk_corpus("wordnet").parent.parent))
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), args.words, args.pywsd, args.earlier)
        for measure in args.measures or measures:
            columns = measure, "words", "seconds", "words/s", "past start", "MB"
            write_rows(columns, getattr(bench, measure)(), "table", sys.stdout)
            print(flush=True)


if __name__ == "__main__":
    main()
