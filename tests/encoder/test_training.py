"""Tuning, pruning and distilling, on a tiny encoder. They need the extra [train]."""

import lzma
import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file

from tests.encoder.blocks import block_of, every_word
from tests.support.corpora import BANK_LAND, BANK_MONEY
from wsddb.encoder.encoding import Encoder, unit
from wsddb.encoder.model import Manifest, quantise
from wsddb.encoder.preparing import prepare
from wsddb.lexicons import written

torch = pytest.importorskip("torch")

from training import distil_encoder, pruning, tune_encoder  # noqa: E402
from training.bert import Bert  # noqa: E402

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


def test_a_distilled_encoder_is_smaller_and_like_its_teacher(model, tmp_path, monkeypatch):
    draw, words = np.random.default_rng(0), " ".join(SENTENCES).split()
    text = "\n".join(" ".join(draw.choice(words, 12)) for _ in range(400))
    (tmp_path / "a.txt.xz").write_bytes(lzma.compress(text.encode()))
    monkeypatch.setattr(pruning, "NEURONS_AT_ONCE", 4)
    monkeypatch.setattr(distil_encoder, "SUBWORDS_A_STEP", 200)
    distil_encoder.main(tmp_path, student := tmp_path / "student", share=0.7, subwords=8000)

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
