"""The senses whose frequency differs most between two corpora, or over a metadata field."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wsddb.errors import WsddbError
from wsddb.query import PERIODS
from wsddb.query.concordance import Page
from wsddb.query.keyness import log_likelihood, log_ratio
from wsddb.query.recent import remembered
from wsddb.query.scope import check_pos, find_corpora, find_target
from wsddb.storage import Connection, documents, sentences

MOST_PARTS = 250
READABLE_PERIODS = 36
"""Dates are put into the shortest periods of which there are no more than this."""
WHOLE_VALUE = 1000

_DATE = re.compile(r"\d{4}([-/]\d\d([-/]\d\d([T ].*)?)?)?")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


@dataclass(frozen=True)
class CompareOptions:
    by: str | None = None
    period: str | None = None
    word: str | None = None
    pos: str | None = None
    min_count: int = 1
    min_confidence: float = 0.0

    def __post_init__(self) -> None:
        if self.period and (self.period not in PERIODS or not self.by):
            raise WsddbError(f"a period is one of {', '.join(PERIODS)}, and needs a field of dates")
        if not 0 <= self.min_confidence <= 1:
            raise WsddbError("min_confidence must be from 0 to 1")


@dataclass(frozen=True, slots=True)
class Difference:
    """One sense. Each tuple has a figure for each of the comparison's parts."""

    sense_key: str
    lemma: str
    pos: str
    definition: str
    log_likelihood: float
    log_ratio: float
    """Of the first corpus against the second, or of the peak against all other values."""
    peak: str
    """The part with the most uses beyond what its size would give it."""
    counts: tuple[int, ...]
    per_million: tuple[float, ...]
    log_ratios: tuple[float, ...]
    """Of each part against all the others."""


class Comparison(list[Difference]):
    """One page of senses, or all of them, the highest log-likelihood first."""

    def __init__(
        self, senses: Iterable[Difference], parts: dict[str, int], total: int, period: str | None
    ) -> None:
        super().__init__(senses)
        self.parts = parts
        """The corpora, or the field's values in order, each with its number of words."""
        self.total = total
        """The number of senses on all pages."""
        self.period = period
        """What dates were grouped by."""


def compare(
    connection: Connection, names: Sequence[str], options: CompareOptions, page: Page
) -> Comparison:
    sizes = _corpus_sizes(connection, names)
    corpora, field, period = "".join(f"<{name}>" for name in sizes), "", None
    if options.by:
        field = _find_field(connection, options.by)
        sizes, period = _field_sizes(connection, field, corpora, options.period)
    elif not len(names) == len(sizes) == 2:
        raise WsddbError("name two different corpora to compare, or a metadata field to go by")
    pos = check_pos(options.pos)
    wanted = {
        "corpora": corpora,
        "field": field,
        "length": PERIODS.get(period or "", WHOLE_VALUE),
        "word": find_target(connection, options.word, names, pos).scope.lemma
        if options.word
        else "",
        "pos": pos,
        "percent": 100 * options.min_confidence,
    }
    senses, counts = remembered(
        connection,
        ("compare", *wanted.values()),
        lambda: _tabulate(
            sentences.rows_of(connection, "sense_frequencies", **wanted), list(sizes)
        ),
    )
    words = np.array(list(sizes.values()))
    scores = log_likelihood(counts, words).round(6)
    order = np.argsort(-scores, kind="stable")
    order = order[counts.sum(axis=1)[order] >= options.min_count]
    labels = [part + "0s" * (period == "decade") for part in sizes]

    def difference(index: int) -> Difference:
        own = counts[index]
        ratios = log_ratio(own, words).round(3).tolist()
        peak = int(np.argmax(own - own.sum() * words / words.sum()))
        return Difference(
            *senses[index],
            round(float(scores[index]), 3),
            ratios[peak if field else 0],
            labels[peak],
            tuple(own.tolist()),
            tuple((1e6 * own / words).round(3).tolist()),
            tuple(ratios),
        )

    parts = dict(zip(labels, sizes.values(), strict=True))
    return Comparison(map(difference, order[page.slice].tolist()), parts, len(order), period)


def _tabulate(
    rows: Sequence[Any], parts: list[str]
) -> tuple[list[tuple[str, str, str, str]], np.ndarray]:
    """The senses, and a row of counts for each."""
    row_of = {sense: i for i, sense in enumerate(dict.fromkeys(row[1:-1] for row in rows))}
    column_of = {part: i for i, part in enumerate(parts)}
    counts = np.zeros((len(row_of), len(parts)), np.int64)
    for row in rows:
        counts[row_of[row[1:-1]], column_of[row.part]] = row.uses
    return list(row_of), counts


def _corpus_sizes(connection: Connection, names: Sequence[str]) -> dict[str, int]:
    """The words of these corpora, or of all that have senses."""
    sizes = {size.corpus: size.words for size in documents.corpus_sizes(connection) if size.tagged}
    named = [corpus.name for corpus in find_corpora(connection, names)]
    for name in named:
        if name not in sizes:
            raise WsddbError(f"the corpus {name!r} has no senses; use `wsddb tag --save` for that")
    return {name: sizes[name] for name in named or sizes}


def _find_field(connection: Connection, name: str) -> str:
    fields = documents.metadata_fields(connection)
    for field in [name] if name in fields else fields:
        if field.lower() == name.lower():
            return field
    known = ", ".join(fields) or "none"
    raise WsddbError(f"no document has a field called {name!r}; there are: {known}")


def _field_sizes(
    connection: Connection, field: str, corpora: str, period: str | None
) -> tuple[dict[str, int], str | None]:
    """The words under each value, in the values' order, and the period that dates are cut to."""
    rows = sentences.rows_of(connection, "field_sizes", field=field, corpora=corpora)
    values = [row.value for row in rows if row.words]
    if period:
        for value in values:
            if not _DATE.fullmatch(value) or len(value) < PERIODS[period]:
                cause = f"{value[:40]!r} in the field {field!r} has no {period}"
                raise WsddbError(f"{cause}; dates must be written as 2024-03-01")
    elif all(map(_DATE.fullmatch, values)):
        period = _fitting_period(values)
    sizes: Counter[str] = Counter()
    for row in rows:
        sizes[row.value[: PERIODS.get(period or "", WHOLE_VALUE)]] += row.words
    parts = sorted(+sizes)
    if not 2 <= len(parts) <= MOST_PARTS:
        unit = f"{period}s" if period else "values"
        raise WsddbError(
            f"a comparison needs from 2 to {MOST_PARTS} {unit} of the field {field!r}, "
            f"and the text has {len(parts):,}"
        )
    if all(map(_NUMBER.fullmatch, parts)):
        parts.sort(key=float)
    return {part: sizes[part] for part in parts}, period


def _fitting_period(dates: Sequence[str]) -> str | None:
    """None for years alone, which may as well be other numbers."""
    if all(map(str.isdigit, dates)):
        return None
    shortest = min(map(len, dates))
    fitting = (
        period
        for period, length in PERIODS.items()
        if length <= shortest and len({date[:length] for date in dates}) <= READABLE_PERIODS
    )
    return next(fitting, "decade")
