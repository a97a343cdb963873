import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wsddb.document import BLOCK_WORDS, Document
from wsddb.errors import InputError
from wsddb.formats import ReadOptions, Source, text_blocks, token_blocks
from wsddb.formats.text import read_text

DOCUMENT = Document("text")
SENTENCE = "Old Mr. Owl will hunt small mice in the fields. "  # ten words


def sizes(text):
    return [len(block.text.split()) for block in text_blocks(text, DOCUMENT)]


def test_blocks_end_at_the_first_paragraph_end_after_enough_words():
    assert sizes((SENTENCE * 30 + "\n\n") * 20) == [2700, 2700, 600]


def test_an_endless_paragraph_is_cut_at_a_sentence_end_and_not_at_an_abbreviation():
    assert sizes(SENTENCE * 600) == [2510, 3490]


def test_a_list_is_cut_at_a_line_end_and_a_stream_of_words_at_a_space():
    assert sizes("one two three\n" * 2000) == [2502, 3498]
    assert sizes("word " * 6000) == [BLOCK_WORDS, 3500]


@pytest.mark.parametrize("sentences", [7, 900])
def test_hard_wrapping_moves_no_cut(sentences):
    paragraphs = [SENTENCE * sentences] * (1800 // sentences)
    wrapped = "\n\n".join(textwrap.fill(paragraph, 40) for paragraph in paragraphs)
    assert sizes(wrapped) == sizes("\n\n".join(paragraphs))


PIECES = st.sampled_from([SENTENCE, "word ", "item\n", "\n", " ", "x" * 90 + " ", "End.\n\n"])


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(PIECES, st.integers(1, 4000)), max_size=8), st.integers(500, 300_000))
def test_blocks_tile_the_text_however_it_is_buffered(runs, size):
    text = "".join(piece * count for piece, count in runs)
    blocks = list(text_blocks(text, DOCUMENT))
    assert "".join(block.text for block in blocks) == text
    assert all(text.startswith(block.text, block.start) for block in blocks)
    assert sum(sizes(text)) == len(text.split())
    chunks = (text[start : start + size] for start in range(0, len(text), size))
    streamed = read_text(chunks, Source("a", "", "a"), ReadOptions())
    assert [block.start for block in streamed] == [block.start for block in blocks]


def test_an_empty_text_is_still_a_document():
    assert [block.text for block in text_blocks("", DOCUMENT)] == [""]
    assert [block.text for block in token_blocks([], DOCUMENT)] == [""]


@pytest.mark.parametrize("size", [4001, 100_020, 500_000])
def test_a_huge_token_is_skipped_and_the_offsets_hold(load, caplog, size):
    blocks = load("a.md", "Owls hunt.\n" + "x" * size + "\nMice hide.")
    assert "".join(block.text for block in blocks) == "Owls hunt.\n" + " " * size + "\nMice hide."
    [warning] = caplog.messages
    assert "a.md, line 2: a token is longer" in warning


def test_a_huge_token_costs_no_row_of_a_table(load):
    blocks = load("a.csv", f"text\nOwls {'x' * 5000} hunt\nMice hide\n")
    assert [block.text.split() for block in blocks] == [["Owls", "hunt"], ["Mice", "hide"]]


@pytest.mark.parametrize("name", ["a.srt", "no suffix"])
def test_subtitles_give_only_their_words(load, refusal, name):
    cues = ["{\\an8}<i>Owls hunt</i>", '- <font color="red">At night?</font>\n-Yes.']
    content = "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{c}\n\n" for n, c in enumerate(cues)
    )
    assert [block.text for block in load(name, content)] == ["Owls hunt\nAt night?\nYes.\n"]
    assert "line 1: there is no timing" in refusal("a.srt", "Owls hunt.")


def test_tokens_stay_as_given():
    [block] = token_blocks(["New York", "is", ".", "a_b"], DOCUMENT)
    [sentence] = block.sentences
    assert [(w.text, w.start, w.end) for w in sentence.words] == [
        ("New York", 0, 8),
        ("is", 9, 11),
        (".", 12, 13),
        ("a_b", 14, 17),
    ]
    with pytest.raises(InputError, match="index 1"):
        token_blocks(["a", None], DOCUMENT)


def test_a_long_list_of_tokens_is_cut_into_sentences_and_blocks():
    tokens = ["Owls", "hunt", "mice", "."] * 1000
    blocks = list(token_blocks(tokens, DOCUMENT))
    assert [len(block.sentences) for block in blocks] == [625, 375]
    text = "".join(block.text for block in blocks)
    assert [text[w.start : w.end] for b in blocks for s in b.sentences for w in s.words] == tokens
