"""A machine with nothing and loopback stand-ins for the makers and conda-forge."""

import hashlib
import io
import os
import sys
import tarfile
import threading
import zipfile
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from wsddb.progress import Progress
from wsddb.resources import corpora, download, parser


class Sources(ThreadingHTTPServer):
    """Serves `files` by path, and logs each request in `asked`."""

    def __init__(self, monkeypatch):
        super().__init__(("127.0.0.1", 0), Handler)
        self.monkeypatch = monkeypatch
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.asked, self.cut_short = {}, [], set()
        self.busy = Counter()  # how many more times each path gets a 503
        self.before_answer = lambda: None

    @staticmethod
    def zipped(files):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return content.getvalue()

    def offer_from_nltk(self, name, files, algorithm="sha256"):
        content = self.zipped(files)
        attribute = {"sha256": "sha256_checksum", "md5": "checksum"}[algorithm]
        self.files[f"/nltk/packages/corpora/{name}.zip"] = content
        self.files["/nltk/index.xml"] = (
            f'<nltk_data><packages><package id="{name}" subdir="corpora" size="{len(content)}" '
            f'{attribute}="{hashlib.new(algorithm, content).hexdigest()}"/></packages></nltk_data>'
        ).encode()

    def offer_from_spacy(self, files):
        content = self.files["/spacy/model.whl"] = self.zipped(files)
        self.monkeypatch.setattr(parser, "WHEEL_SHA256", hashlib.sha256(content).hexdigest())

    def offer_from_conda(self, module, files):
        """Publish a group-writable package in place of the module's, and return its path."""
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w:bz2") as archive:
            for name, text in files.items():
                member = tarfile.TarInfo(module.CONDA_PACKAGE.prefix + name)
                member.size, member.mode = len(text), 0o664
                archive.addfile(member, io.BytesIO(text.encode()))
        content = buffer.getvalue()
        package = replace(
            module.CONDA_PACKAGE,
            path="noarch/data-1-0.tar.bz2",
            sha256=hashlib.sha256(content).hexdigest(),
            size=len(content),
            files=len(files),
        )
        self.monkeypatch.setattr(module, "CONDA_PACKAGE", package)
        self.files[f"/channel/{package.path}"] = content
        return f"/channel/{package.path}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.before_answer()
        if self.server.busy[self.path]:
            self.server.busy[self.path] -= 1
            self.send_error(503)
            return
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:20] if self.path in self.server.cut_short else content)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch):
    server = Sources(monkeypatch)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("WSDDB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "installed"))
    monkeypatch.setenv("WSDDB_CONDA_CHANNEL", f"{server.url}/channel")
    monkeypatch.setattr(corpora, "NLTK_URL", f"{server.url}/nltk")
    monkeypatch.setattr(parser, "WHEEL_URL", f"{server.url}/spacy/model.whl")
    monkeypatch.setattr(download, "BACKOFF", 0)
    monkeypatch.setattr(parser, "find_spec", lambda name: None)
    monkeypatch.setattr(corpora, "_usual", lambda: [str(tmp_path / "usual")])
    if "nltk.data" in sys.modules:
        monkeypatch.setattr(sys.modules["nltk.data"], "path", [])
    # The default on many desktops, and the one under which NLTK refuses carelessly written files.
    umask = os.umask(0o002)
    yield server
    os.umask(umask)
    server.shutdown()
    server.server_close()


@pytest.fixture
def install(tmp_path):
    def install(files, mode=0o644, place="installed"):
        root = tmp_path / place / "corpora"
        for name, content in files.items():
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            path.chmod(mode)
        for folder, _, _ in os.walk(root):
            os.chmod(folder, 0o755)  # noqa: PTH101
        return root

    return install


@pytest.fixture
def wordnet_files():
    """A WordNet of one noun."""

    def wordnet_files(version="3.0"):
        files = {"lexnames": "00\tnoun.object\t1\n", "index.sense": "", "cntlist.rev": ""}
        for pos in ("noun", "verb", "adj", "adv"):
            files |= {f"index.{pos}": "", f"data.{pos}": "", f"{pos}.exc": ""}
        files["data.adj"] = f"  1 WordNet {version} Copyright by its makers\n"
        files["index.noun"] = "bank n 1 0 1 0 00000000\n"
        files["data.noun"] = "00000000 00 n 01 bank 0 000 | the side of a river\n"
        return {f"wordnet/{name}": text for name, text in files.items()}

    return wordnet_files


class Recorder(Progress):
    def __init__(self):
        self.tasks, self.notes = [], []

    @contextmanager
    def task(self, title, total=None, unit=""):
        amounts = []
        yield amounts.append
        self.tasks.append((title, total, sum(amounts)))

    def note(self, message):
        self.notes.append(message)


@pytest.fixture
def recorder():
    return Recorder()
