import csv
import json
from math import log2

import pytest
from scipy.stats import chi2_contingency
from typer.testing import CliRunner

import wsddb
from tests.support.cafe import TEA, ingest_cafe
from tests.support.corpora import BANK_LAND, BANK_MONEY, write
from wsddb.cli import app

# Each text has three words and a full stop.
DIARY = [
    ("1999-12-31", "9", "They like tea."),
    ("2001-01-05", "10", "They like tea."),
    ("2001-02-05T10:00", "10", "They like coffee."),
    ("2002-02-05", "10", "They like coffee."),
    ("2002-02-06", "9", "They like coffee."),
    ("", "", "They like tea."),
]


@pytest.fixture(scope="module")
def cafe(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cafe")
    records = [json.dumps({"Date": d, "shelf": s, "text": t}) + "\n" for d, s, t in DIARY]
    with wsddb.open(server.fresh()) as db:
        db.save_tags(write(folder / "diary.jsonl", *records), "diary", method="first-sense")
        db.ingest(write(folder / "plain.txt", "Owls hunt."))
        yield ingest_cafe(db, folder)


def g_test(counts, sizes):
    table = [counts, [size - count for count, size in zip(counts, sizes, strict=True)]]
    found = chi2_contingency(table, correction=False, lambda_="log-likelihood")
    return pytest.approx(found.statistic, abs=1e-3)


def test_two_corpora(cafe):
    found = cafe.compare("cafe", "town")
    assert found.parts == {"cafe": 18, "town": 12}
    land, money, tea = (
        next(s for s in found if s.sense_key == k) for k in (BANK_LAND, BANK_MONEY, TEA)
    )
    assert (land.counts, money.counts, tea.counts) == ((0, 2), (1, 1), (3, 0))
    assert money.per_million == (55555.556, 83333.333)
    assert money.log_ratio == pytest.approx(log2(12 / 18), abs=1e-3)
    assert tea.log_ratio == 2  # 3 in 18 against a half in 12
    assert (found[0], land.peak, tea.peak) == (land, "town", "cafe")
    assert all(sense.log_likelihood == g_test(sense.counts, (18, 12)) for sense in found)


def test_filters_and_pages(cafe):
    whole = cafe.compare("cafe", "town")
    page = cafe.compare("cafe", "town", limit=2, offset=1)
    assert (page, page.total) == (whole[1:3], len(whole))
    assert {s.sense_key for s in cafe.compare("cafe", "town", word="banks")} == {
        BANK_LAND,
        BANK_MONEY,
    }
    assert {s.lemma for s in cafe.compare("cafe", "town", pos="v", min_count=3)} == {
        "drink",
        "like",
    }
    assert {s.counts[0] for s in cafe.compare("diary", "town", min_confidence=1)} == {0}


def test_over_years(cafe):
    found = cafe.compare(by="date", period="year", word="tea")
    assert found.parts == {"1999": 4, "2001": 8, "2002": 8}
    ((tea),) = found
    assert (tea.counts, tea.peak) == ((1, 1, 0), "1999")
    assert tea.log_ratio == 2  # 1 in 4 against 1 in 16
    assert tea.log_likelihood == g_test((1, 1, 0), (4, 8, 8))


def test_values_come_in_their_natural_order(cafe):
    assert list(cafe.compare(by="shelf").parts) == ["9", "10"]
    assert cafe.compare("diary", by="date", period="decade").parts == {"1990s": 4, "2000s": 16}
    assert cafe.compare(by="date").period == "day"


def test_many_dates_are_grouped(db, tmp_path):
    days = [f"2020-{month:02}-{day:02}" for month in (1, 2) for day in range(1, 20)]
    file = write(tmp_path / "a.csv", "date,text\n", *(f"{day},Owls hunt.\n" for day in days))
    db.save_tags(file, "owls", method="first-sense")
    assert db.compare(by="date").parts == {"2020-01": 57, "2020-02": 57}


def test_the_command_gives_the_same_figures(cafe):
    def run(*arguments):
        command = ["compare", *arguments, "--db", cafe.store.location]
        assert CliRunner().invoke(app, command).exit_code == 0
        printed = CliRunner().invoke(app, [*command, "--to", "csv"]).stdout
        return list(csv.DictReader(printed.splitlines()))

    row = run("cafe", "town")[0]
    assert (row["sense_key"], row["count"], row["other_count"]) == (BANK_LAND, "0", "2")
    assert float(row["log_likelihood"]) == g_test((0, 2), (18, 12))
    years = run("--by", "date", "--period", "year", "--word", "tea")
    assert [(r["value"], float(r["per_million"])) for r in years] == [
        ("1999", 250_000),
        ("2001", 125_000),
        ("2002", 0),
    ]


@pytest.mark.parametrize(
    ("corpora", "options", "cause"),
    [
        (["cafe"], {}, "two different corpora"),
        (["cafe", "cafe"], {}, "two different corpora"),
        (["cafe", "nowhere"], {}, "no corpus called"),
        (["cafe", "plain"], {}, "has no senses"),
        ([], {"by": "genre"}, "there are: Date, shelf"),
        (["cafe"], {"by": "date"}, "the text has 0"),
        ([], {"by": "shelf", "period": "year"}, "has no year"),
        (["cafe", "town"], {"period": "year"}, "needs a field"),
    ],
)
def test_a_slip_is_named(cafe, corpora, options, cause):
    with pytest.raises(wsddb.WsddbError, match=cause):
        cafe.compare(*corpora, **options)
