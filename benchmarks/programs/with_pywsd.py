"""pywsd on each paragraph of a file. Prints the seconds that the tagging alone took."""

import sys
import time
from pathlib import Path

from nltk import sent_tokenize
from pywsd import disambiguate

start = time.perf_counter()
for paragraph in Path(sys.argv[1]).read_text(encoding="utf-8").split("\n\n"):
    for sentence in sent_tokenize(paragraph):
        disambiguate(sentence)
print(time.perf_counter() - start)
