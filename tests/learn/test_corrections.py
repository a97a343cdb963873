"""Tables of lessons, through the command line and Python."""

import csv
import io

import pytest

import wsddb
from tests.support.corpora import BANK_LAND, BANK_MONEY, FIRE_DISMISS, clause, write

RARE = "bank%1:21:01::"
STORY = (
    "The bank refused him a loan. We fished from the muddy bank of the river. "
    "The bank refused him a loan."
)


def taught(db):
    return [(lesson.text, lesson.word, lesson.sense_key) for lesson in db.lessons()]


def saved(path, rows, **options):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, **options).writerows(rows)
    return path


@pytest.mark.parametrize("to", ["csv", "jsonl"])
def test_lessons_move_between_databases(db, location, server, cli, tmp_path, to):
    db.teach("=2 banks, then the\nbank.", 19, BANK_MONEY, corpus="odd")
    db.teach("She turned the radio off.", "turn off", "turn_off%2:35:00::")
    assert (
        cli("teach", "We saw the post office.", "post office", "none", "--db", location).returncode
        == 0
    )
    file = write(tmp_path / f"out.{to}", cli("lessons", "--to", to, "--db", location).stdout)

    other = server.fresh()
    assert "Taught 3 lessons" in cli("teach", "-i", file, "--db", other).stderr
    with wsddb.open(other) as copy:
        assert copy.lessons() == db.lessons()
    cli("lessons", "--remove", db.lessons()[0].id, "--db", location)
    assert [word for _, word, _ in taught(db)] == ["turned the radio off", "post office"]


def test_a_corrected_concordance_teaches_its_changed_rows(db, location, cli, tmp_path):
    db.save_tags(write(tmp_path / "story.txt", STORY), "story")
    lines = cli("concordance", "bank", "--corpus", "story", "--to", "csv", "--db", location).stdout
    header, *rows = csv.reader(io.StringIO(lines))
    rows.sort(key=lambda row: int(row[header.index("start")]))
    rows[0][header.index("sense_key")] = RARE
    as_a_spreadsheet_saves = [[cell.strip() for cell in row] for row in (header, *rows)]

    report = db.teach_table(saved(tmp_path / "fixed.csv", as_a_spreadsheet_saves, delimiter=";"))

    assert taught(db) == [("The bank refused him a loan.", "bank", RARE)]
    assert (report.unchanged, report.stored, report.checked, report.would_change) == (2, 3, 3, 2)
    db.save_tags(tmp_path / "story.txt", "story")
    query = "SELECT sense_key FROM v_words WHERE automatic AND lemma = 'bank' ORDER BY start_char"
    assert [key for (key,) in db.sql(query)] == [RARE, BANK_LAND, RARE]


def test_a_concordance_from_another_database_teaches_every_row(db, tmp_path):
    header = ["document", "start", "left", "text", "right", "sense_key"]
    row = ["far.txt", "1,204", "Two of the", "banks", ", we hear, closed.", BANK_MONEY]
    db.teach_table(saved(tmp_path / "a.csv", [header, row]))
    assert taught(db) == [("Two of the banks, we hear, closed.", "banks", BANK_MONEY)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["The bank shut.", "bank", "bank%9"], "not a known sense key"),
        (["The bank shut.", "bank", ""], "sense_key is missing"),
        (["The bank shut.", "", BANK_MONEY], "word is missing"),
        (["The bank shut.", "owl", BANK_MONEY], "no word 'owl'"),
        (["The bank shut.", "bank", FIRE_DISMISS], "a sense of 'fire'"),
    ],
)
def test_one_bad_row_stops_them_all(db, tmp_path, row, cause):
    rows = [["Text", "Word", "Sense key"], ["A bank opened.", "bank", BANK_MONEY], row]
    with pytest.raises(wsddb.WsddbError, match=f"a.csv, line 3: .*{cause}"):
        db.teach_table(saved(tmp_path / "a.csv", rows))
    assert db.corpora() == []


@pytest.mark.parametrize("to", ["csv", "jsonl"])
def test_ingest_does_not_drop_the_senses_of_a_table(db, location, cli, tmp_path, to):
    tags = cli("tag", STORY, "--method", "first-sense", "--to", to, "--db", location).stdout
    (failure,) = db.ingest(write(tmp_path / f"tags.{to}", tags)).failures
    assert "teach -i" in str(failure) and db.corpora() == []


def test_an_unedited_concordance_teaches_nothing(db, location, cli, tmp_path):
    both = clause(f"{BANK_LAND},{BANK_MONEY}", "open", "door")
    db.ingest(write(tmp_path / "gold.conllu", both, clause("bank", "pay", "money")))
    lines = cli("concordance", "bank", "--to", "csv", "--db", location).stdout
    report = db.teach_table(write(tmp_path / "same.csv", lines))
    assert (report.lessons, report.unchanged) == ([], len(lines.splitlines()) - 1)
