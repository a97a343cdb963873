import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.encoder.blocks import block_of
from wsddb.encoder.encoding import Encoder
from wsddb.encoder.model import Manifest
from wsddb.encoder.preparing import is_prepared, prepare
from wsddb.errors import ResourceError


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    """The folder that a stand-in for the hub serves."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield tmp_path / "hub"
        server.shutdown()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.delenv("WSDDB_ENCODER", raising=False)
    monkeypatch.setenv("WSDDB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def base(tiny, tmp_path):
    return shutil.copytree(tiny.base, tmp_path / "base")


@pytest.fixture
def prepare_from(tiny, monkeypatch):
    def prepare_from(folder):
        monkeypatch.setenv("WSDDB_ENCODER", str(folder))
        prepare(tiny.weights)

    return prepare_from


def test_once_prepared_it_needs_neither_hub_nor_folder(tiny, base, monkeypatch):
    assert not is_prepared(tiny.weights)
    monkeypatch.setenv("WSDDB_ENCODER", str(base))
    prepare(tiny.weights)
    shutil.rmtree(base)
    prepare(tiny.weights)
    assert is_prepared(tiny.weights)
    assert Encoder(tiny.weights).encode(block_of("bank"), [(0, 0)]).shape == (1, 16)


def test_several_may_prepare_at_once(tiny, monkeypatch):
    monkeypatch.setenv("WSDDB_ENCODER", str(tiny.base))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(prepare, [tiny.weights] * 3))
    assert Encoder(tiny.weights).identity == "tiny-1"


def test_the_download_is_kept_only_until_the_encoder_is_built(tiny, hub, cache):
    manifest = Manifest.read(tiny.weights)
    shutil.copytree(tiny.base, hub / manifest.model / "resolve" / manifest.revision)
    prepare(tiny.weights)
    assert Encoder(tiny.weights).width == 16
    assert not list(cache.rglob("*.safetensors"))


def test_the_download_takes_its_certificates_from_requests_ca_bundle(tiny, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", os.environ["HF_ENDPOINT"].replace("http:", "https:"))
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "missing.pem")
    with pytest.raises(ResourceError, match="hub: .*CA certificate bundle.*missing.pem"):
        prepare(tiny.weights)


def test_without_the_hub_the_error_gives_cause_and_remedy(tiny):
    with pytest.raises(ResourceError, match="HTTP status 404\n.*WSDDB_ENCODER.*relational"):
        prepare(tiny.weights)
    with pytest.raises(ResourceError, match="wsddb init"):
        Encoder(tiny.weights)


def test_another_model_is_refused(tiny, prepare_from, base):
    with (base / "model.safetensors").open("r+b") as file:
        file.seek(-4, 2)
        file.write(b"\0\0\0\0")
    with pytest.raises(ResourceError, match="model.safetensors is not the file"):
        prepare_from(base)
    assert not is_prepared(tiny.weights)


def test_a_missing_file_is_named(prepare_from, base):
    (base / "tokenizer.json").unlink()
    with pytest.raises(ResourceError, match="cannot read tokenizer.json"):
        prepare_from(base)


def test_a_damaged_cache_is_reported_and_an_incomplete_one_rebuilt(tiny, prepare_from, cache):
    prepare_from(tiny.base)
    [graph] = cache.rglob("*.onnx")
    graph.write_bytes(graph.read_bytes()[:1000])
    with pytest.raises(ResourceError, match="Delete .*tiny-1"):
        Encoder(tiny.weights)
    graph.unlink()
    prepare_from(tiny.base)
    assert Encoder(tiny.weights).width == 16
