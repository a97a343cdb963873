"""Characters as English is spelt in a dictionary, by Unicode's own tables."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

ZERO_WIDTH_SPACE = "\u200b"
UNUSUAL = re.compile(r"[^\0-\x7f][\u0300-\u036f]*+")
"""A character outside ASCII, with any accents that follow it."""

# The parser was trained on plain punctuation, and Unicode does not decompose these letters.
_PLAIN = {
    **dict(zip("‘’ʼ´“”„‐‑―øØłŁđı", "''''\"\"\"--—oOlLdi", strict=True)),
    "æ": "ae",
    "Æ": "Ae",
    "œ": "oe",
    "Œ": "Oe",
    "ß": "ss",
    "\u2029": "\n\n",
    "\u2028": "\n",
    **dict.fromkeys("™®©†‡♪♫", " "),
    "\ufeff": ZERO_WIDTH_SPACE,
    ZERO_WIDTH_SPACE: ZERO_WIDTH_SPACE,
}


@lru_cache(maxsize=1 << 12)
def plain_character(written: str) -> str:
    """What stands for a match of UNUSUAL. Other scripts and most symbols stay as they are."""
    character = written[0]
    if character in _PLAIN:
        return _PLAIN[character]
    category = unicodedata.category(character)
    if category in ("Cf", "Mn"):
        return ""
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if category in ("Zs", "Cc") or (category == "No" and kind == "<super>"):
        return " "  # a raised digit is most often the mark of a footnote
    if category[0] == "L" or kind in ("<wide>", "<small>"):
        parts = unicodedata.normalize("NFKD", character)
        bare = "".join(part for part in parts if not unicodedata.combining(part))
        if bare.isascii():
            return bare
    return written


def plain_word(word: str) -> str:
    """A word without accents, ligatures or invisible characters, unless that leaves nothing."""
    if word.isascii():
        return word
    plain = UNUSUAL.sub(lambda found: plain_character(found[0]), word)
    return plain.replace(ZERO_WIDTH_SPACE, "").strip() or word
