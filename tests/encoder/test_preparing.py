import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.encoder.blocks import block_of
from wsddb.encoder.encoding import Encoder
from wsddb.encoder.preparing import is_prepared, prepare
from wsddb.errors import ResourceError


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    def no_hub(*arguments, **options):
        raise ConnectionError("no route to the hub\nand a second line")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", no_hub)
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


def test_without_the_hub_the_error_gives_cause_and_remedy(tiny):
    with pytest.raises(ResourceError, match="no route to the hub\n.*WSDDB_ENCODER.*relational"):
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
