import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from wsddb.errors import ResourceError
from wsddb.progress import Progress
from wsddb.resources import cache_folder, corpora, data_folder, nltk_corpus

FILES = {f"own_corpus/part{number}": "text" for number in range(3)}
ARCHIVE = "/nltk/packages/corpora/own_corpus.zip"

# Fetches the corpus, and dies without cleaning up during the task whose title starts with argv[2].
FETCH = """
import contextlib, os, sys
from wsddb.progress import Progress
from wsddb.resources import corpora

class Dying(Progress):
    @contextlib.contextmanager
    def task(self, title, total=None, unit=""):
        yield lambda amount: title.startswith(sys.argv[2]) and os._exit(9)

    def note(self, message):
        print(message, flush=True)

corpora.NLTK_URL = sys.argv[1]
print(len(list(corpora.nltk_corpus("own_corpus", Dying()).iterdir())))
"""


def start_fetching(die_in="never"):
    command = [sys.executable, "-c", FETCH, corpora.NLTK_URL, die_in]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize(("die_in", "downloads"), [("Downloading", 2), ("Unpacking", 1)])
def test_killed_run_leaves_no_half_corpus_and_the_next_resumes(sources, die_in, downloads):
    sources.offer_from_nltk("own_corpus", FILES)
    with start_fetching(die_in) as process:
        assert process.wait() == 9
    assert not (cache_folder() / "nltk_data" / "corpora" / "own_corpus").exists()
    nltk_corpus("own_corpus")
    left = {path.name for path in cache_folder().rglob("*") if path.is_file()}
    assert left - {".lock"} == {"part0", "part1", "part2"}
    assert sources.asked.count(ARCHIVE) == downloads


def test_interrupted_conda_package_is_not_downloaded_again(sources):
    class Interrupting(Progress):
        @contextmanager
        def task(self, title, total=None, unit=""):
            def advance(amount):
                if title.startswith("Unpacking"):
                    raise KeyboardInterrupt

            yield advance

    package = sources.offer_from_conda(corpora, FILES)
    with pytest.raises(KeyboardInterrupt):
        nltk_corpus("own_corpus", Interrupting())
    assert len(list(nltk_corpus("own_corpus").iterdir())) == 3
    assert sources.asked.count(package) == 1


def test_second_process_waits_for_the_first_and_shares_its_download(sources):
    sources.offer_from_nltk("own_corpus", FILES)
    first_has_asked, second_waits = threading.Event(), threading.Event()
    sources.before_answer = lambda: (first_has_asked.set(), second_waits.wait(25))
    with start_fetching() as first:
        assert first_has_asked.wait(60)
        with start_fetching() as second:
            assert second.stdout.readline().startswith("Waiting for another process")
            second_waits.set()
            assert (first.stdout.read(), second.stdout.read()) == ("3\n", "3\n")
    assert sources.asked.count(ARCHIVE) == 1


def test_unwritable_cache_names_the_remedy():
    cache_folder().write_text("a file where the folder should be")
    with pytest.raises(ResourceError, match="Cannot write .* Set WSDDB_CACHE"):
        nltk_corpus("brown")


@pytest.mark.skipif(sys.platform != "linux", reason="XDG variables are Linux's")
@pytest.mark.parametrize(("kind", "folder"), [("CACHE", cache_folder), ("DATA", data_folder)])
def test_own_variable_outranks_xdg(monkeypatch, tmp_path, kind, folder):
    monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path))
    monkeypatch.setenv(f"WSDDB_{kind}", "")
    assert folder() == tmp_path / "wsddb"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(f"WSDDB_{kind}", "mine")
    assert folder() == tmp_path / "mine"
