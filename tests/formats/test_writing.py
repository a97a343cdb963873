import csv
import io
import json
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from wsddb.document import Alternative, Document
from wsddb.errors import WsddbError
from wsddb.formats import html_fragment, token_blocks, write_rows, write_tags

OWL = "owl%1:05:00::"
DEFINITION = 'a "bird" <of prey>'


@pytest.fixture
def tagged(tag):
    return tag(token_blocks(["<b>", "Owls", "hunt"], Document("=my notes")), {"Owls": OWL})


def rows_written(columns, rows, format):
    out = io.StringIO()
    write_rows(columns, rows, format, out)
    return out.getvalue()


def test_jsonl(tagged, written):
    assert json.loads(written(tagged, "jsonl")) == {
        "document": "=my notes",
        "sentence": 0,
        "start": 4,
        "end": 8,
        "text": "Owls",
        "lemma": "lemma",
        "pos": "n",
        "sense_key": OWL,
        "synset": "owl.n.01",
        "offset": 7,
        "definition": DEFINITION,
        "confidence": 0.75,
        "spans": [[4, 8]],
        **{"lexicon": "", "sense_group": "", "supersense": "", "synonyms": [], "ili": None},
    }


def test_csv_has_the_fields_of_jsonl_and_no_formula(tagged, written):
    [row] = csv.DictReader(io.StringIO(written(tagged, "csv")))
    fields = {name: str(value) for name, value in json.loads(written(tagged, "jsonl")).items()}
    assert row == fields | {"document": "'=my notes", "ili": ""}


def test_alternatives(tagged, written):
    senses = (Alternative(OWL, "a", 7, "bird", 0.75), Alternative("k%1", "b", 8, "sage", 0.25))
    tagged[0].tags[0] = replace(tagged[0].tags[0], alternatives=senses)
    listed = json.loads(written(tagged, "jsonl"))["alternatives"]
    assert [(each["sense_key"], each["confidence"]) for each in listed] == [
        (OWL, 0.75),
        ("k%1", 0.25),
    ]
    [row] = csv.DictReader(io.StringIO(written(tagged, "csv")))
    assert json.loads(row["alternatives"]) == listed
    assert written(tagged, "table").splitlines()[-1].split() == ["k%1", "sage", "0.250"]


def test_table(tagged, written):
    assert written(tagged, "table") == (
        "word  sense          definition          confidence\n"
        "----  -------------  ------------------  ----------\n"
        'Owls  owl%1:05:00::  a "bird" <of prey>       0.750\n'
    )


def test_a_table_heads_each_document_of_a_file(tag, written):
    blocks = [next(token_blocks(["Owls"], Document(name, "a.csv"))) for name in "ab"]
    lines = written(tag(blocks, {"Owls": OWL}), "table").splitlines()
    assert [line[:4] for line in lines] == [
        *("", "# a", "word", "----", "Owls"),
        *("", "# b", "word", "----", "Owls"),
    ]


def test_keys_get_made_up_ids(tagged, written):
    assert written(tagged, "key") == f"=my%20notes.s000.t001 {OWL}\n"


def test_only_instances_get_keys_even_if_the_first_comes_late(load, tag, written):
    plain = '<sentence id="s">' + "<wf>Owls</wf>" * 2600 + "</sentence>"
    marked = '<sentence id="t"><wf>Owls</wf><instance id="t1">Owls</instance></sentence>'
    blocks = load("a.xml", f'<corpus><text id="a">{plain}{marked}</text></corpus>')
    assert written(tag(blocks, {"Owls": OWL}), "key") == f"t1 {OWL}\n"
    assert written(tag(blocks[:1], {"Owls": OWL}), "key").count("\n") == 2600


def test_html_keeps_text_as_text(tagged, written):
    for markup in (written(tagged, "html"), html_fragment(tagged)):
        [text] = html.fromstring(markup).find_class("wsddb-text")
        assert text.text_content() == "<b> Owls hunt"
        [mark] = text
        assert (mark.text, mark.get("title")) == ("Owls", f"{OWL} (75%): {DEFINITION}")


@pytest.mark.parametrize("format", ["table", "jsonl", "csv", "conllu", "key", "html"])
def test_a_terminal_gets_no_control_characters(tag, terminal, format):
    word = "a\x1b[2J\x9b\u202e"
    write_tags(tag(token_blocks([word], Document(word, word)), {word: OWL}), format, terminal)
    assert OWL in terminal.getvalue()
    assert terminal.getvalue().replace("\n", "").replace("\t", "").isprintable()


def test_a_table_wraps_in_a_terminal_and_is_whole_in_a_pipe(terminal):
    gloss = "a rather long definition " * 8
    write_rows(["n", "gloss"], [(1, gloss)], "table", terminal)
    lines = terminal.getvalue().splitlines()
    assert max(map(len, lines)) <= 60
    assert " ".join(lines[2:]).split() == ["1", *gloss.split()]
    assert gloss.strip() in rows_written(["n", "gloss"], [(1, gloss)], "table")


def test_a_long_table_streams_in_pages_and_loses_no_row():
    out = io.StringIO()

    def rows():
        yield from ((n,) for n in range(2000))
        assert "999" in out.getvalue()
        yield (2000,)

    write_rows(["n"], rows(), "table", out)
    assert [cell for cell in out.getvalue().split() if cell.isdigit()] == [*map(str, range(2001))]


@pytest.mark.parametrize("rows", [[], [("007", None)], [("1e5", ""), ("", "word " * 30)]])
def test_a_table_leaves_text_that_looks_like_a_number_as_it_is(terminal, rows):
    write_rows(["a", "b"], rows, "table", terminal)
    cells = [word for row in rows for cell in row for word in (cell or "").split()]
    assert terminal.getvalue().split()[4:] == cells


def test_one_long_cell_does_not_widen_every_row():
    rows = [("a" * 5000, "\\1" * 99, 1), ("b", "\ud800" * 100, 22), ("c", "d", 333)]
    lines = rows_written(["x", "y", "n"], rows, "table").splitlines()
    assert lines[2].split() == ["a" * 5000, "\\1" * 99, "1"]
    assert lines[3].split() == ["b", "\\ud800" * 100, "22"]
    assert lines[4] == f"{'c':100}  {'d':100}  333"


CELLS = st.none() | st.integers() | st.floats() | st.text(max_size=120)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=4), st.text(max_size=5))
def test_any_row_is_one_printable_line_in_a_pipe(rows, name):
    lines = rows_written([name, "b"], rows, "table").split("\n")
    assert len(lines) == len(rows) + 3
    assert set(lines[1]) <= {"-", " "}
    assert not {"\x1b", "\r", "\ud800"} & set("".join(lines))


def test_rows_of_no_columns():
    assert rows_written([], [(), ()], "table") == ""


def test_wide_characters_line_up():
    table = rows_written(["word", "n"], [("銀行", 10), ("a\nb", None)], "table")
    assert table == "word   n\n----  --\n銀行  10\na b\n"


def test_rows_as_csv():
    row = ["=1+1", " @x", "-2+3", "-2", -2, None, "a\rb", b"\xff"]
    output = rows_written(list("abcdefgh"), [row], "csv")
    assert output == "a,b,c,d,e,f,g,h\n'=1+1,' @x,'-2+3,-2,-2,,\"a\rb\",ff\n"


def test_rows_as_jsonl_lose_no_column():
    output = rows_written(["n", "n", "x"], [(Decimal(3), Decimal("0.5"), float("inf"))], "jsonl")
    assert output == '{"n": 3, "n_2": 0.5, "x": "inf"}\n'


def test_an_unknown_format(tagged, written):
    with pytest.raises(WsddbError, match="choose from table"):
        written(tagged, "xlsx")
