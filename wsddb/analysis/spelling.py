"""The edits that mend words: broken, run together, or short of an apostrophe or a g."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set

from wsddb.analysis.characters import ZERO_WIDTH_SPACE
from wsddb.analysis.edits import Edit
from wsddb.analysis.language import USUAL, English, stop_words

REACH = 40
"""How many characters to look back for a word, which keeps the time linear."""

# Each pattern begins with its rarest part, so that clean text is passed over quickly.
_LAST_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]*+\Z")
_NEXT_WORD = re.compile(r"\s*+([A-Za-z]*+)")
_BREAK = re.compile(r"-(?<=[A-Za-z]-)(?:[ \t\r]*+\n[ \t]*+| )(?=[A-Za-z])")
_ZERO_WIDTH = re.compile(f"{ZERO_WIDTH_SPACE}++")
_STRAY_DASH = re.compile(
    r"-(?:(?<=[A-Za-z]{2}-)-*+(?![\w-]|,|\s+(?:and|or|to)\s)|(?<!\S-)(?=[A-Za-z]{2})"
    r"|(?<=[.,;:!?\")]-)-*+(?=[A-Za-z]))"
)
_NO_SPACE = re.compile(r"""[.,;:!?)](?<=[A-Za-z"')].)["')]?(?=[A-Za-z])""")
_CODE = re.compile(r"[/\\@_=]|www\.|\w\(|\.\w+\.\w|\.(?:com|net|org|info|gov|io)\b")
_RUN_ON = re.compile(r"[A-Z](?<=[a-z]{3}.)[a-z]*+(?= )")
_OPENER = re.compile(r"The|This|These|There|They|We|It|I|He|She|My|Our|But")
_DROPPED_G = re.compile(r"in(?<=[A-Za-z]{2}in)(?:'(?![A-Za-z])|(?![\w'-]))")

CONTRACTIONS = {
    f"{word}{ending}".replace("'", ""): len(word) + ending.index("'")
    for words, endings in [
        ("do does did is are was were has have had could would should must need ai ca wo", "n't"),
        ("i", "'m 've 'll 'd"),
        ("you they", "'re 've 'll 'd"),
        ("we", "'ve 'll 'd"),
        ("he she it that who", "'s 'll 'd"),
        ("what there here where let", "'s"),
        ("could would should might must", "'ve"),
    ]
    for word in words.split()
    for ending in endings.split()
}
"""Each contraction without its apostrophe, and where that belongs."""
_PART_OF_MORE = re.compile(r"[@/-]|\.\w")
_CLOSED_VERB = re.compile(r"[^aeiou]+[aeiou][^aeiouwy]in")
_BEFORE_NOUN = re.compile(r"an?|the|his|her|its|their|my|our|your|of|is|was|were|are|such|mere")
_BEFORE_CLAUSE = re.compile(
    r"|and|but|so|then|if|when|because|that|think|thought|hope|guess|know|sure|said|maybe"
)
_AFTER_MODAL = re.compile(r"love|like|rather|never|probably|definitely|just")
_AFTER_ITS = re.compile(r"an?|the|not|been|too|so|just|because|my|your|gonna|ok")


def _word_before(text: str, end: int) -> str:
    found = _LAST_WORD.search(text, max(end - REACH, 0), end)
    return found[0] if found else ""


def _word_after(text: str, start: int) -> str:
    found = _NEXT_WORD.match(text, start, start + REACH)
    return found[1] if found else ""


def _sides(text: str, found: re.Match[str]) -> tuple[str, str]:
    return _word_before(text, found.start()).lower(), _word_after(text, found.end()).lower()


def zero_width_spaces(english: English, text: str) -> Iterator[Edit]:
    """They stand both inside words and between them."""
    for found in _ZERO_WIDTH.finditer(text):
        left, right = _sides(text, found)
        are_two = english.is_common(left) and english.is_common(right)
        yield *found.span(), " " if are_two and not english.is_word(left + right) else ""


def broken_words(english: English, text: str) -> Iterator[Edit]:
    """A word broken at a line's end, though the line's end may have become a space since."""
    for found in _BREAK.finditer(text):
        left, right = _sides(text, found)
        is_whole, is_listed = english.is_word(left + right), english.is_word(f"{left}-{right}")
        if "\n" not in found[0]:
            if is_whole and not (english.is_common(right) and english.is_word(left)):
                yield *found.span(), ""
        elif english.is_common(left + right) or (is_whole and not is_listed):
            yield *found.span(), ""
        elif is_listed or right not in stop_words("en"):
            keeps_hyphen = is_listed or english.is_word(right) or text[found.end()].isupper()
            yield found.start() + keeps_hyphen, found.end(), ""


def stray_dashes(english: English, text: str) -> Iterator[Edit]:
    for found in _STRAY_DASH.finditer(text):
        left, right = _sides(text, found)
        if left or english.is_common(right):  # but not a program's option, such as -rf
            yield found.start(), found.start(), " "
            yield found.end(), found.end(), " "


def missing_spaces(english: English, text: str) -> Iterator[Edit]:
    """Addresses, file names and abbreviations have no space after their punctuation by right."""
    for found in _NO_SPACE.finditer(text):
        start, end = found.span()
        left, right = _sides(text, found)
        before, after = text[max(start - REACH, 0) : end], text[end : end + REACH]
        if _CODE.search(before.split()[-1] + after.split()[0]) and not text[end].isupper():
            continue
        if found[0] == "." and left:
            is_opening = text[end].isupper() or right in stop_words("en")
            is_word = english.is_word if is_opening else english.is_common
            if len(left) < 2 or text[end + 1 : end + 2] == "." or not is_word(left):
                continue
        if english.is_common(right) or (len(right) > 2 and text[end].isupper()):
            yield end, end, " "


def run_on_words(english: English, text: str) -> Iterator[Edit]:
    """Two lines that lost the break between them, as in "great hotelThe staff"."""
    for found in _RUN_ON.finditer(text):
        left = _word_before(text, found.start())
        if _OPENER.fullmatch(found[0]) and english.is_common(left.lower()):
            yield found.start(), found.start(), "\n\n"


def dropped_gs(english: English, text: str) -> Iterator[Edit]:
    for found in _DROPPED_G.finditer(text):
        written = _word_before(text, found.start() + 2)
        word, has_apostrophe = written.lower(), found[0].endswith("'")
        is_quoted = text.endswith("'", 0, found.start() + 2 - len(written))
        if has_apostrophe and not is_quoted:
            is_likelier = not english.is_word(word) or english.frequency(word + "g") >= USUAL
            is_short = is_likelier and not english.is_common(word) and english.is_word(word + "g")
        elif _CLOSED_VERB.fullmatch(word) and not english.is_common(word[:-2] + "e"):
            is_short = False  # login and plugin would double a letter if they were short of a g
        else:
            is_short = not english.is_word(written) and english.is_common(written + "g")
        if is_short:
            yield found.start() + 2, found.end(), "g"


def _places(text: str, wanted: Set[str]) -> list[tuple[int, str]]:
    """Where any of many words stand, several times faster than one pattern finds them."""
    spaced = f" {text} ".replace("İ", "I").lower()  # no other letter grows in lower case
    for mark in '\n\r\t"(),.!?':
        spaced = spaced.replace(mark, " ")
    return sorted(
        (found.start(), word)
        for word in wanted & set(spaced.split())
        for found in re.finditer(f" {word}(?= )", spaced)
    )


def contractions(english: English, text: str) -> Iterator[Edit]:
    for start, word in _places(text, CONTRACTIONS.keys()):
        end = start + len(word)
        before = _word_before(text, start - 1).lower() if start else ""
        after = _word_after(text, end).lower()
        if word in ("cant", "wont"):
            is_short = not _BEFORE_NOUN.fullmatch(before) and after not in ("to", "of")
        elif word == "its":
            is_short = bool(_AFTER_ITS.fullmatch(after))
        elif word in ("id", "ill", "wed", "well", "hell", "shed", "shell", "lets"):
            is_verb = _AFTER_MODAL.fullmatch(after) or english.is_mostly_verb(after)
            is_short = bool(is_verb and _BEFORE_CLAUSE.fullmatch(before))
        else:
            is_short = True
        if is_short and not text[start:end].isupper() and not _PART_OF_MORE.match(text, end):
            yield start + CONTRACTIONS[word], start + CONTRACTIONS[word], "'"
