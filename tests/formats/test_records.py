import csv
import io
import json
import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

CLEAN = 'id,text,year\na,"Owls, at last",1999\nb,"He said ""no""",2001\n'
EXPECTED = [("a", "Owls, at last"), ("b", 'He said "no"')]


def texts(blocks):
    return [(block.document.name, block.text) for block in blocks]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "Field notes, spring\n,,\n" + CLEAN + ",,\n\n",
        CLEAN.replace("id,text", " ID ,Text"),
        CLEAN.replace("\nb", "\nid,text,year\nb"),
        'sep=;\nid;text;year\na;Owls, at last;1999\nb;"He said ""no""";2001',
        'year\ttext\tid\n1999\tOwls, at last\ta\n2001\tHe said "no"\tb\n',
        'id, text, year\na, "Owls, at last", 1999\nb, "He said ""no""", 2001\n',
    ],
)
def test_csv_as_people_save_it(load, content):
    assert texts(load("a.csv", content)) == EXPECTED


def test_other_columns_become_metadata(load):
    assert load("a.csv", CLEAN)[0].document.metadata == (("year", "1999"),)
    [block] = load("a.jsonl", '{"id": 7, "text": "Owls", "tags": ["é"], "by": null}')
    assert (block.document.name, block.document.metadata) == ("7", (("tags", '["é"]'), ("by", "")))


def test_named_columns(load, refusal):
    blocks = load("a.csv", CLEAN, text_column="ID", id_column="year")
    assert texts(blocks) == [("1999", "a"), ("2001", "b")]
    assert "no column 'key'" in refusal("a.csv", CLEAN, id_column="key")


def test_rows_without_ids_are_numbered_and_repeated_ids_stay_apart(load):
    rows = "".join(json.dumps({"id": id, "text": "x"}) + "\n" for id in ["a", "a#2", "a", "", "a"])
    names = [name for name, _ in texts(load("a.jsonl", rows))]
    assert names == ["a", "a#2", "a#3", "a.jsonl:4", "a#4"]


def test_one_column_or_tabs_need_no_quoting(load):
    lines = ['"Owls," she said', '"An open quote', "Mice, too; yes"]
    assert [b.text for b in load("a.csv", "\n".join(["text", *lines]))] == lines
    assert [b.text for b in load("a.tsv", "\tx\n".join(["text", *lines, ""]))] == lines


def test_stray_quotation_marks_never_join_tab_separated_rows(load, refusal):
    rows = [("1", '"Owls hunt'), ("2", "Mice hide."), ("3", 'A wing of 12"'), ("4", "Bats fly.")]
    content = "".join(f"{id}\t{text}\n" for id, text in [("id", "text"), *rows])
    assert texts(load("a.tsv", content)) == rows
    ragged = content.replace("Mice hide.", "Mice\nhide.")
    assert "line 2: a quoted field is broken (a stray quotation" in refusal("a.tsv", ragged)


def test_a_quoted_field_may_hold_line_ends_between_tabs(load):
    assert texts(load("a.tsv", 'id\ttext\tby\na\t"Owls\nhunt"\tAnn\n')) == [("a", "Owls\nhunt")]


def test_halves_of_emoji_and_missing_values(load):
    blocks = load("a.jsonl", '{"text": "a\\ud83db"}\n{"text": NaN}\n"bare"\n')
    assert [block.text for block in blocks] == ["a b", "", "bare"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text\na,Owls, at last\n", "line 2: the row has 3 fields"),
        ("a.csv", 'id,text\na,ok\nb,"Owls\nc,mice\n', "line 3: a quoted field is broken"),
        ("a.csv", "n,kind,review\n1,photo,Good\n2,text,Bad\n", "line 1: there is no column 'text'"),
        ("a.csv", "text,text\na,b\n", "line 1: the header must name"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b\n', "line 2: .* is not one whole JSON object"),
        ("a.jsonl", '{"text": "a"}\n\n{"txt": "b"}', "line 3: there is no column 'text'"),
        ("a.jsonl", '{"text": ["a"]}', "line 1: 'text' holds a list"),
        ("a.json", '[\n{"text": "a"}]', "line 1: this is a JSON array"),
        ("a.jsonl", '{"a":' * 100_000, "line 1: the JSON is nested too deeply"),
    ],
    ids=range(9),
)
def test_broken_rows(refusal, name, content, message):
    assert re.search(message, refusal(name, content))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text(" ,;\t|\"\n'aé"), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_whatever_the_csv_module_writes_reads_back(load, cells, delimiter):
    assume(delimiter != "\t" or not any("\t" in cell and "\n" in cell for cell in cells))
    rows = [(f"r{number}", cell) for number, cell in enumerate(cells)]
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([("id", "text"), *rows])
    assert texts(load("a.csv", out.getvalue())) == rows
