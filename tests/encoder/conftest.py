"""A tiny random BERT with an adapter, laid out as the real ones are."""

import hashlib
import json
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import save_file

from wsddb.encoder.encoding import Encoder
from wsddb.encoder.model import quantise
from wsddb.encoder.preparing import prepare

WIDTH, LAYERS, HEADS, OUT = 32, 3, 4, 16
LETTERS = "abcdefghijklmnopqrstuvwxyz"
VOCABULARY = [
    *["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "bank", "not"],
    *"\"'().-[]" + LETTERS,
    *(f"##{letter}" for letter in LETTERS),
]


def _tokenizer():
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    return {
        "version": "1.0",
        "added_tokens": [
            {"id": i, "content": token, "special": True, **flags}
            for i, token in enumerate(VOCABULARY[:5])
        ],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": True,
            "strip_accents": None,
            "lowercase": True,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {token: i for i, token in enumerate(VOCABULARY)},
        },
    }


def _bert(random):
    tensors = {}
    for name, rows in {"word": len(VOCABULARY), "position": 128, "token_type": 2}.items():
        tensors[f"embeddings.{name}_embeddings.weight"] = random(rows, WIDTH)
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        shapes = {f"attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")}
        shapes["attention.output.dense"] = (WIDTH, WIDTH)
        shapes["intermediate.dense"] = (2 * WIDTH, WIDTH)
        shapes["output.dense"] = (WIDTH, 2 * WIDTH)
        for name, shape in shapes.items():
            tensors[f"{layer}.{name}.weight"] = random(*shape)
            tensors[f"{layer}.{name}.bias"] = random(shape[0])
        norms += [f"{layer}.attention.output", f"{layer}.output"]
    for name in norms:
        tensors[f"{name}.LayerNorm.weight"] = 1 + random(WIDTH)
        tensors[f"{name}.LayerNorm.bias"] = random(WIDTH)
    return tensors


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """`base` and `weights` are folders, and `tensors` is what the two should add up to."""
    rng = np.random.default_rng(0)

    def random(*shape):
        return rng.normal(0, 0.15, shape).astype(np.float32)

    base, weights = tmp_path_factory.mktemp("base"), tmp_path_factory.mktemp("weights")
    tensors = _bert(random)
    save_file(tensors, base / "model.safetensors")
    (base / "tokenizer.json").write_text(json.dumps(_tokenizer()))

    changed = "encoder.layer.2.output.dense"
    change = random(WIDTH, 2 * WIDTH)
    whole = {
        "projection.weight": random(OUT, 2 * WIDTH),
        "projection.bias": random(OUT),
        f"{changed}.bias": random(WIDTH),
    }
    packed, steps = quantise(change)
    adapter = whole | {f"{changed}.weight:change": packed, f"{changed}.weight:steps": steps}
    save_file(adapter, weights / "adapter.safetensors")
    tensors |= whole | {f"{changed}.weight": tensors[f"{changed}.weight"] + change}

    checksums = {p.name: hashlib.sha256(p.read_bytes()).hexdigest() for p in sorted(base.iterdir())}
    manifest = {"identity": "tiny-1", "model": "test/tiny", "revision": "main", "heads": HEADS}
    manifest |= {"checksums": checksums, "trained_on": {}}
    (weights / "manifest.json").write_text(json.dumps(manifest))
    return SimpleNamespace(
        base=base, weights=weights, tensors=tensors, vocabulary=VOCABULARY, heads=HEADS
    )


@pytest.fixture(scope="session")
def tiny_encoder(tiny, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WSDDB_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("WSDDB_ENCODER", str(tiny.base))
        prepare(tiny.weights)
        return Encoder(tiny.weights)
