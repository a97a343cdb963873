"""NLTK's lesk, once or on each word of a CoNLL-U file that has a sense. Prints the loop's time."""

import sys
import time
from pathlib import Path

from nltk.wsd import lesk

lesk(["She", "paid", "the", "cheque", "into", "the", "bank"], "bank", "n")
start = time.perf_counter()
for name in sys.argv[1:]:
    for sentence in Path(name).read_text(encoding="utf-8").split("\n\n"):
        rows = [line.split("\t") for line in sentence.splitlines() if not line.startswith("#")]
        context = [row[1] for row in rows]
        for row in rows:
            if "Sense=" in row[9]:
                lemma, _, code = row[9].partition("Sense=")[2].partition("%")
                lesk(context, lemma, "nvara"[int(code[0]) - 1])
print(time.perf_counter() - start)
