"""Training, tuning, pruning and distilling, on a tiny encoder. They need the extra [train]."""

import json
import lzma
import shutil
from dataclasses import asdict

import numpy as np
import pytest
from safetensors.numpy import save_file

from tests.encoder.blocks import block_of, every_word
from tests.support.corpora import BANK_LAND, BANK_MONEY, clause, write
from wsddb.encoder.encoding import Encoder, unit
from wsddb.encoder.model import Manifest, StartingVectors, quantise
from wsddb.encoder.preparing import prepare
from wsddb.lexicons import written

torch = pytest.importorskip("torch")

from transformers import BertConfig, BertModel  # noqa: E402

from training import (  # noqa: E402
    distil_encoder,
    export,
    pruning,
    splits,
    train_encoder,
    tune_encoder,
)
from training.bert import Bert  # noqa: E402
from training.lexicon import Synset  # noqa: E402
from training.settings import Settings  # noqa: E402

EXAMPLES = {
    BANK_MONEY: ["The [bank] lent it.", "A [bank] pays.", "My [bank] lent me cash."],
    BANK_LAND: ["The muddy [bank] slid.", "A river [bank] slid.", "Mud on the [bank]."],
}
SENTENCES = ["the bank lent a lot .", "not a muddy bank ."]


@pytest.fixture
def model(tiny, tmp_path, monkeypatch):
    """A whole model's folder, for the two senses of EXAMPLES."""
    folder, examples = shutil.copytree(tiny.weights, tmp_path / "model"), tmp_path / "written"
    shape = len(EXAMPLES), 2, len(tiny.tensors["projection.bias"])
    packed, steps = quantise(unit(np.random.default_rng(0).normal(size=shape)))
    keys = np.frombuffer(" ".join(EXAMPLES).encode(), np.uint8)
    vectors = {"packed": packed[:, 0].copy(), "steps": steps[:, 0].copy()}
    save_file({"keys": keys, **vectors}, folder / "examples.safetensors")
    save_file(
        {"synsets": np.arange(2), "packed": packed, "steps": steps}, folder / "senses.safetensors"
    )
    examples.mkdir()
    lines = (f"{key}|50|A|{'|'.join(texts)}\n" for key, texts in EXAMPLES.items())
    (examples / "b.txt").write_text("# bank n\n" + "".join(lines))
    monkeypatch.setattr(written, "FOLDER", examples)
    for name, value in {"MODEL": folder, "ENCODER": tiny.base, "CACHE": tmp_path}.items():
        monkeypatch.setenv(f"WSDDB_{name}", str(value))
    return folder


def as_tagging_runs_it(folder):
    prepare(folder)
    block = block_of(*SENTENCES)
    return Encoder(folder).encode(block, every_word(block))


def as_training_runs_it(bert):
    subwords = bert.splitter.split(sentence.split() for sentence in SENTENCES)
    vectors = bert([subwords.ids, subwords.ids * 2])[0].detach().numpy()  # the first is padded
    return unit(np.add.reduceat(vectors[: len(subwords.ids)], subwords.word_starts[:-1]))


@pytest.fixture
def settings(tiny, tmp_path, monkeypatch):
    """A random BERT in the place of the hub's, and a few clauses in the place of SemCor."""
    base = tmp_path / "base"
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 4}
    config = BertConfig(vocab_size=len(tiny.vocabulary), num_attention_heads=4, **sizes)
    BertModel(config).save_pretrained(base)
    shutil.copy(tiny.base / "tokenizer.json", base)
    clauses = clause(BANK_MONEY, "lend", "cash"), clause("mud", "hit", BANK_LAND)
    files = [write(tmp_path / f"{n}.conllu", *clauses * n) for n in (40, 41)]
    for module in (train_encoder, export):
        monkeypatch.setattr(module, "hf_hub_download", lambda _, name: base / name)
    for module in (train_encoder, splits):
        monkeypatch.setattr(module, "training_files", lambda _: files)
    monkeypatch.setattr(splits, "fitting_files", lambda _: files[:1])
    monkeypatch.setenv("WSDDB_ENCODER", str(base))
    quick = {"opening_epochs": 6, "epochs": 6, "rows": 2, "encoder_rate": 2e-3, "head_rate": 5e-3}
    return Settings(str(base), str(base), width=16, hidden=16, frozen_layers=1, **quick)


def test_the_recipe_learns_two_senses_and_resumes_to_the_same_model(
    settings, tmp_path, monkeypatch
):
    senses = [(BANK_MONEY, "a firm", "the bank lent"), (BANK_LAND, "a slope", "a muddy bank")]
    synsets = [
        Synset(10**8 + rank, ["bank"], [key], [rank], definition, [example], 0, [], {})
        for rank, (key, definition, example) in enumerate(senses)
    ]
    write(tmp_path / "lexicon.json", json.dumps([asdict(synset) for synset in synsets]))
    train_encoder.train(settings, tmp_path)
    first = Manifest.read(folder := tmp_path / "weights")
    (tmp_path / "round-2.safetensors").unlink()
    train_encoder.train(settings, tmp_path)
    assert Manifest.read(folder) == first
    assert len(first.trained_on) == 2

    monkeypatch.setenv("WSDDB_CACHE", str(tmp_path))
    prepare(folder)
    uses = Encoder(folder).encode(block_of("bank lend cash", "mud hit bank"), [(0, 0), (1, 2)])
    trained = StartingVectors(folder).vectors(10**8 + np.arange(2))[:, 0]
    money, land = uses @ (trained[0] - trained[1])
    assert money > 0.15 and land < -0.15


def test_training_and_tagging_give_the_same_vectors(model):
    assert np.vecdot(as_training_runs_it(Bert(model)), as_tagging_runs_it(model)).min() > 0.99


def test_an_input_that_the_others_predict_goes_first_and_is_not_missed(monkeypatch):
    monkeypatch.setattr(pruning, "NEURONS_AT_ONCE", 1)
    torch.manual_seed(0)
    free = torch.randn(500, 3)
    inputs = torch.column_stack([free, free[:, 0] + 5])
    weight, bias = torch.tensor([[3.0, 1, 1, 2], [3, -1, 1, 2]]), torch.ones(2)
    sublayer = pruning.Sublayer("", 0)
    sublayer.observe(inputs, torch.randn(500, 2))

    _, kept = next(sublayer.removals(weight))
    fitted, fitted_bias = sublayer.refit(weight, bias, kept)
    assert kept.tolist() == [0, 1, 2]
    assert fitted.numpy() == pytest.approx(np.array([[5, 1, 1], [5, -1, 1]]), abs=0.05)
    assert fitted_bias.tolist() == pytest.approx([11, 11], abs=0.05)


def test_a_distilled_encoder_is_smaller_and_like_its_teacher(model, sqlite, tmp_path, monkeypatch):
    draw, words = np.random.default_rng(0), " ".join(SENTENCES).split()
    text = "\n".join(" ".join(draw.choice(words, 12)) for _ in range(400))
    (tmp_path / "a.txt.xz").write_bytes(lzma.compress(text.encode()))
    monkeypatch.setattr(pruning, "NEURONS_AT_ONCE", 4)
    monkeypatch.setattr(distil_encoder, "SUBWORDS_A_STEP", 200)
    student = tmp_path / "student"
    distil_encoder.main(tmp_path, student, sqlite.fresh(), share=0.7, subwords=8000)

    sizes = [
        sum(t.numel() for name, t in Bert(folder).tensors.items() if name.endswith("dense.weight"))
        for folder in (student, model)
    ]
    assert sizes[0] < 0.9 * sizes[1]
    assert Manifest.read(student).identity != Manifest.read(model).identity
    vectors = as_tagging_runs_it(student)
    assert np.vecdot(vectors, as_training_runs_it(Bert(student))).min() > 0.99
    assert np.vecdot(vectors, as_tagging_runs_it(model)).mean() > 0.9


def test_tuning_tells_the_senses_apart(model, tmp_path, monkeypatch):
    spelling = tune_encoder.Spelling(list(EXAMPLES.values()), [50, 50], ["n", "n"], [5, 6])
    uses = [("That [bank] lent us cash.", [0]), ("That [bank] slid into mud.", [1])]
    spelling.uses.update({"modern": uses, "held out": uses})
    episode = spelling, spelling.texts, [(*use, False) for use in uses]
    monkeypatch.setattr(tune_encoder, "TEXTS_A_STEP", 1)
    monkeypatch.setattr(tune_encoder, "RATE", 2e-3)

    before = tune_encoder.judge(tune_encoder.Encoder(), [episode])[0]
    tune_encoder.tune(tune_encoder.Encoder(), [spelling] * 40, 1, tmp_path / "tuned")
    monkeypatch.setenv("WSDDB_MODEL", str(tmp_path / "tuned"))
    assert tune_encoder.judge(tune_encoder.Encoder(), [episode])[0] < before / 2
    assert tune_encoder.accuracy(tune_encoder.Encoder(), [spelling]) == 100
