import asyncio
import os
import socket
import subprocess
import sys

import pytest

from wsddb.errors import ResourceError
from wsddb.resources import cache_folder, corpora, download, nltk_corpus

BROWN = {"brown/ca01": "The/at bank/nn"}


def text_of(folder):
    return (folder / "ca01").read_text()


@pytest.mark.parametrize("place", ["installed", "usual"])
def test_installed_folder_is_used_where_it_lies(install, sources, place):
    root = install(BROWN, place=place)
    assert nltk_corpus("brown") == root / "brown"
    assert sources.asked == []
    assert not cache_folder().exists()


def test_installed_zip_is_unpacked(install, sources):
    install({"brown.zip": sources.zipped(BROWN)})
    assert text_of(nltk_corpus("brown")) == "The/at bank/nn"
    assert sources.asked == []


@pytest.mark.parametrize("files", [{"brown.zip": b"half a zip"}, {"brown/../other": ""}])
def test_damaged_or_empty_installed_copy_is_passed_over(install, sources, files):
    install(files)
    sources.offer_from_nltk("brown", BROWN)
    assert text_of(nltk_corpus("brown")) == "The/at bank/nn"


@pytest.mark.parametrize("fault", ["version", "zipped version", "missing file"])
def test_only_a_whole_wordnet_30_is_used(install, sources, wordnet_files, fault):
    files = wordnet_files("3.0" if fault == "missing file" else "3.1")
    if fault == "missing file":
        del files["wordnet/index.sense"]
    install({"wordnet.zip": sources.zipped(files)} if fault == "zipped version" else files)
    sources.offer_from_nltk("wordnet", wordnet_files())
    folder = nltk_corpus("wordnet")
    assert "WordNet 3.0" in (folder / "data.adj").read_text()
    assert (folder / "index.sense").exists()


def test_wordnet_that_lost_a_file_in_the_cache_is_fetched_again(sources, wordnet_files):
    sources.offer_from_nltk("wordnet", wordnet_files())
    (nltk_corpus("wordnet") / "data.noun").unlink()
    assert (nltk_corpus("wordnet") / "data.noun").exists()


@pytest.mark.parametrize("algorithm", ["sha256", "md5"])
def test_makers_download_comes_first_and_once(sources, recorder, algorithm):
    sources.offer_from_nltk("brown", BROWN, algorithm)
    sources.offer_from_conda(corpora, {"brown/ca01": "from conda"})
    assert text_of(nltk_corpus("brown", recorder)) == "The/at bank/nn"
    nltk_corpus("brown", recorder)
    assert sources.asked == ["/nltk/index.xml", "/nltk/packages/corpora/brown.zip"]
    size = len(sources.files["/nltk/packages/corpora/brown.zip"])
    assert recorder.tasks == [("Downloading brown.zip", size, size), ("Unpacking brown", 1, 1)]


@pytest.mark.parametrize("fault", ["altered", "cut short", "login page", "not XML"])
def test_faulty_download_gives_way_to_conda(sources, fault):
    sources.offer_from_nltk("brown", BROWN)
    sources.offer_from_conda(corpora, {"brown/ca01": "from conda"})
    archive = "/nltk/packages/corpora/brown.zip"
    if fault == "altered":
        sources.files[archive] = sources.zipped({"brown/ca01": "altered"})
    elif fault == "cut short":
        sources.cut_short.add(archive)
    else:
        sources.files["/nltk/index.xml"] = b"<html/>" if fault == "login page" else b"Feature in"
    assert text_of(nltk_corpus("brown")) == "from conda"


@pytest.mark.parametrize("path", ["/nltk/index.xml", "/nltk/packages/corpora/brown.zip"])
@pytest.mark.parametrize(("refusals", "text"), [(4, "The/at bank/nn"), (5, "from conda")])
def test_a_busy_server_is_asked_again_before_conda(sources, path, refusals, text):
    sources.offer_from_nltk("brown", BROWN)
    sources.offer_from_conda(corpora, {"brown/ca01": "from conda"})
    sources.busy[path] = refusals
    assert text_of(nltk_corpus("brown")) == text


@pytest.mark.parametrize("listens", [False, True], ids=["refuses", "never answers"])
def test_unreachable_source_gives_way_to_conda(sources, monkeypatch, listens):
    sources.offer_from_conda(corpora, BROWN)
    monkeypatch.setattr(download, "TIMEOUT", (1, 1))
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if listens:
            dead.listen()
        monkeypatch.setattr(corpora, "NLTK_URL", f"http://127.0.0.1:{dead.getsockname()[1]}")
        assert text_of(nltk_corpus("brown")) == "The/at bank/nn"


def test_one_conda_download_serves_the_usual_corpora_and_is_not_kept(sources, wordnet_files):
    others = {"semcor/README": "", "semcor.xml": "", "brown_tei/a.xml": "", "webtext/a.txt": ""}
    package = sources.offer_from_conda(corpora, wordnet_files() | BROWN | others)
    folders = {nltk_corpus(name) for name in ("wordnet", "semcor", "brown")}
    assert sources.asked.count(package) == 1
    assert {path for path in min(folders).parent.iterdir() if path.name != ".lock"} == folders
    assert (nltk_corpus("webtext") / "a.txt").exists()


def test_conda_works_inside_a_running_event_loop(sources):
    sources.offer_from_conda(corpora, BROWN)

    async def notebook_cell():
        return nltk_corpus("brown")

    assert text_of(asyncio.run(notebook_cell())) == "The/at bank/nn"


def test_altered_conda_package_is_refused(sources):
    sources.files[sources.offer_from_conda(corpora, BROWN)] += b"\0"
    with pytest.raises(ResourceError, match="conda-forge: .* does not match its checksum"):
        nltk_corpus("brown")


def test_doing_what_the_message_says_works(install, sources):
    with pytest.raises(ResourceError) as error:
        nltk_corpus("brown")
    for part in ("NLTK's download: ", "conda-forge: ", "404", "NLTK_DATA", "corpora/brown.zip"):
        assert part in str(error.value)
    install({"brown.zip": sources.zipped(BROWN)})
    assert text_of(nltk_corpus("brown")) == "The/at bank/nn"


def test_mirror_password_is_never_shown(sources, monkeypatch, capfd):
    monkeypatch.setenv("WSDDB_CONDA_CHANNEL", sources.url.replace("//", "//me:hunter2@") + "/c")
    with pytest.raises(ResourceError) as error:
        nltk_corpus("brown")
    assert sources.asked[-1].startswith("/c/")
    assert "hunter2" not in str(error.value) + "".join(capfd.readouterr())


def test_name_that_nltk_does_not_list_costs_no_conda_download(sources):
    sources.offer_from_nltk("brown", BROWN)
    with pytest.raises(ResourceError, match="no corpus named 'brwon'"):
        nltk_corpus("brwon")
    assert sources.asked == ["/nltk/index.xml"]


@pytest.mark.parametrize("name", ["", "..", "../brown", "a/b", ".lock", "it's"])
def test_a_name_is_not_a_path(name):
    with pytest.raises(ResourceError, match="not the name of an NLTK corpus"):
        nltk_corpus(name)


def test_archive_cannot_write_outside_its_folder(sources, tmp_path):
    sources.offer_from_nltk("brown", BROWN | {"brown/../../../stray": ""})
    with pytest.raises(ResourceError, match="outside its own folder"):
        nltk_corpus("brown")
    assert not list(tmp_path.rglob("stray"))


def test_finding_what_is_present_imports_nothing_heavy(install, sources, tmp_path):
    install(BROWN)
    sources.offer_from_nltk("own_corpus", {"own_corpus/a": ""})
    nltk_corpus("own_corpus")
    model = tmp_path / "site" / "en_core_web_sm"
    (model / "en_core_web_sm-3.8.0").mkdir(parents=True)
    (model / "en_core_web_sm-3.8.0" / "config.cfg").touch()
    (model / "__init__.py").write_text("import spacy")
    script = """
import sys
from wsddb.resources import nltk_corpus, parser_model
nltk_corpus("brown"), nltk_corpus("own_corpus")
print(parser_model().parent)
print({"nltk", "spacy", "rattler", "requests"} & set(sys.modules))
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(model.parent), *sys.path])}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.splitlines() == [str(model), "set()"]
