import gzip
import io
import lzma
import random
import subprocess
import sys

import pytest

from wsddb.errors import InputError
from wsddb.formats import find_sources, read, spooled

PROSE = "The café’s owner said “no” — twice.\nShe was naïve.\n"


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Owls hunt.")


def test_folders_are_walked_in_order_without_hidden_files_or_companions(tmp_path):
    touch(tmp_path, "b.txt", "a/z.txt", "a/.swap", ".git/x", "x.data.xml", "x.gold.key.txt")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    sources = list(find_sources([tmp_path]))
    assert [source.path for source in sources] == ["a/z.txt", "b.txt", "x.data.xml"]
    assert sources[0].origin == str((tmp_path / "a" / "z.txt").resolve())


@pytest.mark.parametrize("paths", [["a", "b"], ["a/memo.txt", "b/memo.txt"], ["a", "b", "./a"]])
def test_two_inputs_with_one_name_give_different_documents(tmp_path, monkeypatch, paths):
    touch(tmp_path, "a/memo.txt", "b/memo.txt")
    monkeypatch.chdir(tmp_path)
    names = [block.document.name for source in find_sources(paths) for block in read(source)]
    assert names == ["a/memo.txt", "b/memo.txt"]


def test_inputs_with_different_names_keep_them(tmp_path):
    touch(tmp_path, "a/one.txt", "b/two.txt")
    sources = find_sources([tmp_path / "a", tmp_path / "b" / "two.txt"])
    assert [source.path for source in sources] == ["one.txt", "two.txt"]


@pytest.mark.parametrize("named", ["", "tags.jsonl", "-"])
def test_the_output_is_never_an_input(tmp_path, named):
    touch(tmp_path, "a.txt")
    code = "import sys, wsddb.formats as f; print(*(s.path for s in f.find_sources(sys.argv[1:])))"
    command = [sys.executable, "-c", code, named if named == "-" else tmp_path / named]
    output = tmp_path / "tags.jsonl"
    with output.open("w") as out, output.open() as again:
        done = subprocess.run(command, stdin=again, stdout=out, stderr=subprocess.PIPE, text=True)
    assert output.read_text() == ("" if named else "a.txt\n")
    assert ("the output goes to this file too" in done.stderr) == bool(named)


def test_only_tag_files_count_in_a_semcor_folder(tmp_path):
    touch(tmp_path, "README", "semcor.py", "brown1/tagfiles/br-a01.xml", "brown1/list")
    assert [source.path for source in find_sources([tmp_path])] == ["brown1/tagfiles/br-a01.xml"]


def test_a_missing_file_fails_only_when_read(tmp_path):
    touch(tmp_path, "good.txt")
    missing, good = find_sources([tmp_path / "missing.txt", tmp_path / "good.txt"])
    with pytest.raises(InputError, match="missing.txt: no such file"):
        list(read(missing))
    assert [block.text for block in read(good)] == ["Owls hunt."]


def test_spooled_standard_input_reads_twice(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"Owls hunt."))))
    with spooled(*find_sources(["-"])) as source:
        assert source.origin == ""
        assert [block.text for _ in range(2) for block in read(source)] == ["Owls hunt."] * 2


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac-roman"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_the_same_text(load, encoding, newline):
    [block] = load("a.txt", PROSE.replace("\n", newline).encode(encoding))
    assert block.text == PROSE


@pytest.mark.parametrize(
    "text",
    [
        "café",
        "It cost £5.",
        "She didn’t.",
        "“Yes”",
        "25°C – hot…",
        "She went to the École in the spring.",
    ],
)
def test_short_windows_text(load, text):
    assert load("a.txt", text.encode("cp1252"))[0].text == text


def test_the_first_accent_may_come_late(load):
    text = "Plain words here.\n" * 9000 + PROSE
    assert "".join(block.text for block in load("a.txt", text.encode("cp1252"))) == text


def test_mixed_encodings_are_refused_with_the_line(refusal):
    message = refusal("a.txt", "café\nand\n".encode() + "café\n".encode("cp1252"))
    assert message.startswith("a.txt, line 3: the text is not valid utf-8")


def test_a_named_encoding(load, refusal):
    assert load("a.txt", PROSE.encode("mac-roman"), encoding="mac-roman")[0].text == PROSE
    assert "unknown encoding" in refusal("a.txt", PROSE, encoding="klingon")
    assert "not a text encoding" in refusal("a.txt", PROSE, encoding="hex")


@pytest.mark.parametrize(("suffix", "pack"), [("gz", gzip.compress), ("xz", lzma.compress)])
def test_compression(load, refusal, suffix, pack):
    packed = pack(b"text\nOwls hunt.\n")
    assert load(f"a.CSV.{suffix}", packed)[0].text == "Owls hunt."
    assert "cut short" in refusal(f"a.csv.{suffix}", packed[:-9])


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_any_stream_will_do_as_standard_input_and_stays_open(monkeypatch, pack):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(pack(b"Owls hunt."))))
    assert [block.text for block in read(*find_sources(["-"]))] == ["Owls hunt."]
    assert not sys.stdin.closed


@pytest.mark.parametrize(
    "content",
    [
        random.Random(1).randbytes(5000),
        bytes(100),
        b"%PDF-1.4\nhello",
        b"\x89PNG\r\n\x1a\n\0\0\0\r",
    ],
    ids=["noise", "zeros", "pdf", "png"],
)
def test_binary_files_are_refused(refusal, content):
    assert "binary" in refusal("a.txt", content)


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("(S (NP (NNS Owls)) (VP (VBP hunt)))", "Owls hunt"),
        ("1\tOwls" + "\t_" * 8, "Owls"),
        ('{"text": "Owls"}\n', "Owls"),
        ("<contextfile><s><wf>Owls</wf></s></contextfile>", "Owls"),
        ("(A) Owls (B) hunt", "(A) Owls (B) hunt"),
        ("<context>Owls</context>", "<context>Owls</context>"),
    ],
)
def test_a_file_with_no_suffix_is_known_by_its_opening(load, content, text):
    assert load("input", content)[0].text == text


def test_unknown_formats_are_refused(refusal):
    assert "root element is <book>" in refusal("a.xml", "<book/>")
    assert "choose from text" in refusal("a.txt", "Owls", format="docx")


def test_importing_loads_no_heavy_library():
    heavy = "{'spacy', 'nltk', 'sqlalchemy', 'numpy', 'tabulate', 'jinja2', 'chardet'}"
    code = f"import sys, wsddb.formats; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
