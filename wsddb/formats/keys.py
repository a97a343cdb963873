"""Gold sense keys: reading key files, and checking that a key is one of its word's."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from wsddb.document import Word
from wsddb.errors import InputError
from wsddb.formats import limits
from wsddb.formats.decoding import decode, split_lines
from wsddb.formats.ids import IdTable
from wsddb.formats.sources import ReadOptions, Source, file_source
from wsddb.resources import nltk_corpus

NO_SENSE = ("p", "u")
"""Senseval's answers for a proper name and for a use that fits no sense."""

_KEY_SEPARATOR = re.compile(r"[;,\s]+")
_DATA_SUFFIX = re.compile(r"(?i)(\.data)?(\.xml)?(\.gz|\.xz)?$")
_WORDNET_KEY = re.compile(r"([^%]+)%[1-5]:")
_LETTERS = re.compile(r"[^\W_]+")
_ENDINGS = ("s", "es", "ed", "ing", "in", "er", "est")
# A numeral or a contraction says nothing of its lemma's spelling: "9" is ninth, and "'m" is be.
_UNSPELLED = re.compile(r"\d|^['’]|^ai$")


def split_keys(keys: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key for key in _KEY_SEPARATOR.split(keys.lower()) if key))


def check_keys(word: Word, label: str, line: int) -> None:
    """Refuse a WordNet key of another word, which would be learned in this one's place."""
    for key in word.keys:
        found = _WORDNET_KEY.match(key)
        if found and found[1] != word.lemma and not _can_be(word, found[1]):
            cause = (
                f"{key[:80]} is a sense of {found[1][:40]!r}, not of {word.text[:40]!r};"
                " correct the key, or give the word that lemma"
            )
            raise InputError(label, cause, line)


def _can_be(word: Word, lemma: str) -> bool:
    """Whether a word may be a form of a lemma, a part of it, or short for it."""
    text = word.text.lower()
    forms = _LETTERS.findall(f"{text} {word.lemma}")
    closed = "".join(_LETTERS.findall(text))
    if _UNSPELLED.search(text) or lemma.startswith(closed):
        return True
    parts = _LETTERS.findall(lemma)
    wanted = set(map(_stem, [*parts, "".join(parts)]))
    for form in [*forms, closed]:
        if wanted & {_stem(form.removesuffix(ending)) for ending in ("", *_ENDINGS)}:
            return True
    irregular = _irregular_forms()
    return any(_stem(base) in wanted for form in forms for base in irregular.get(form, ()))


def _stem(word: str) -> str:
    """Level what changes before an ending, and between British and American spelling."""
    word = word.replace("our", "or").replace("z", "s").replace("y", "i").replace("men", "man")
    return re.sub(r"(?<=..)e+$|([^aeiou])(?=\1)", "", word)


@cache
def _irregular_forms() -> dict[str, list[str]]:
    lemmas: dict[str, list[str]] = defaultdict(list)
    for file in nltk_corpus("wordnet").glob("*.exc"):
        for line in file.read_text(encoding="utf-8").splitlines():
            form, _, bases = line.partition(" ")
            lemmas[form] += bases.split()
    return lemmas


class KeyFile:
    """The keys of a data set's instances: those of the file named, or of the one beside it."""

    def __init__(self, data: Source, options: ReadOptions) -> None:
        self._data = data
        self._keys = IdTable()
        self._is_listed = self._is_used = False
        if file := Path(options.keys) if options.keys else _key_file_beside(data):
            self._source = file_source(file, file.name)
            self._read()

    def take(self, id: str, line: int) -> tuple[str, ...]:
        keys = self._keys.get(id) if self._is_listed else None
        if keys is None:
            return ()
        if not keys:
            cause = f"the id {id!r} is used twice, so its keys are ambiguous"
            raise InputError(self._data.label, cause, line)
        self._keys.set(id, "")
        self._is_used = True
        return tuple(key for key in split_keys(keys) if key not in NO_SENSE)

    def check_used(self) -> None:
        if self._is_listed and not self._is_used:
            cause = f"none of its ids is an instance of {self._data.label}"
            raise InputError(self._source.label, cause)

    def _read(self) -> None:
        label = self._source.label
        for number, line in split_lines(decode(self._source), label, limits.MARKUP_CHARACTERS):
            # Senseval's key files put comments after "!!", and the word or text before the id.
            fields = line.partition("!!")[0].split()
            if not fields or fields[0].startswith("#"):
                continue
            id, *keys = fields[1:] if len(fields) > 2 and not _is_key(fields[1]) else fields
            if not keys or not all(map(_is_key, keys)):
                cause = (
                    "expected an instance id and then sense keys, as in 'd0.s0.t0 oak%1:20:00::'"
                )
                raise InputError(label, cause, number)
            merged = " ".join([self._keys.get(id) or "", *keys])
            if len(merged) > limits.TOKEN_CHARACTERS:
                raise InputError(label, f"{id} has more keys than any word has senses", number)
            self._keys.set(id, merged)
            self._is_listed = True


def _is_key(field: str) -> bool:
    return "%" in field or field.lower() in NO_SENSE


def _key_file_beside(source: Source) -> Path | None:
    """Find NAME.gold.key.txt beside NAME.data.xml, or beside a link to it."""
    if not source.origin:
        return None
    for data in (Path(source.label), Path(source.origin)):
        stem = _DATA_SUFFIX.sub("", data.name, count=1)
        for packing in ("", ".gz", ".xz"):
            if (file := data.with_name(f"{stem}.gold.key.txt{packing}")).exists():
                return file
    return None
