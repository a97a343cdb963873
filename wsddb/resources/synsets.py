"""NLTK's synsets, for users who go on with NLTK."""

from __future__ import annotations

import threading
from functools import cache
from typing import Any

from wsddb.resources.nltk_readers import open_wordnet

_shared_wordnet = cache(open_wordnet)
_lock = threading.Lock()  # the reader seeks in files that all its users share


def nltk_synset(pos: str, offset: int, wordnet: Any = None) -> Any:
    with _lock:
        reader = _shared_wordnet() if wordnet is None else wordnet
        return reader.synset_from_pos_and_offset(pos, offset)
