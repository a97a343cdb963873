"""The real weights. These tests fetch the pretrained model if it is not in the cache."""

import subprocess
import sys

import numpy as np
import pytest

from tests.encoder.blocks import block_of
from wsddb.encoder.encoding import load_encoder
from wsddb.encoder.model import SHIPPED, Manifest, StartingVectors
from wsddb.encoder.preparing import prepare
from wsddb.errors import ResourceError

RIVER_BANK, MONEY_BANK = 109213565, 108420278
FACTORY, FLORA = 103956922, 100017222
COMPUTER_MOUSE, RODENT = 103793489, 102330245
PHOTOSYNTHESIS = 113537429


@pytest.fixture(scope="module")
def encoder():
    prepare()
    return load_encoder()


@pytest.fixture(scope="module")
def starting():
    return StartingVectors()


def vector(encoder, sentence, word):
    return encoder.encode(block_of(sentence), [(0, sentence.split().index(word))])[0]


@pytest.mark.parametrize(
    ("sentence", "word", "right", "wrong"),
    [
        ("Reeds grew along the muddy bank of the stream .", "bank", RIVER_BANK, MONEY_BANK),
        ("The bank refused her a mortgage .", "bank", MONEY_BANK, RIVER_BANK),
        ("The plant lays off 300 welders .", "plant", FACTORY, FLORA),
        ("Water the plant when its leaves droop .", "plant", FLORA, FACTORY),
        ("Click the icon with the mouse .", "mouse", COMPUTER_MOUSE, RODENT),
        ("An owl caught the mouse .", "mouse", RODENT, COMPUTER_MOUSE),
    ],
)
def test_both_vectors_prefer_the_right_sense(encoder, starting, sentence, word, right, wrong):
    scores = starting.vectors(np.array([right, wrong])) @ vector(encoder, sentence, word)
    assert (scores[0] > scores[1]).all()


def test_uses_of_a_sense_that_wordnet_lacks_lie_together(encoder):
    taught = vector(encoder, "We keep our backups on servers in the cloud .", "cloud")
    computing = vector(encoder, "The firm moved its software to the cloud .", "cloud")
    weather = vector(encoder, "A dark cloud hid the sun .", "cloud")
    assert taught @ computing > taught @ weather + 0.1


def test_only_ambiguous_synsets_have_vectors(starting, encoder):
    vectors = starting.vectors(np.array([0, PHOTOSYNTHESIS, 499999999, RIVER_BANK]))
    assert (vectors.shape, vectors.dtype) == ((4, 2, encoder.width), np.float32)
    assert not vectors[:3].any()
    assert np.allclose(np.linalg.norm(vectors[3], axis=1), 1, atol=0.05)
    assert starting.vectors(np.array([], int)).shape == (0, 2, encoder.width)


def test_no_test_or_fitting_file_was_trained_on():
    trained_on = Manifest.read().trained_on
    assert len(trained_on) == 352 - 15 - 19
    assert "br-a11" in trained_on
    assert not {"br-a01", "br-a02"} & trained_on.keys()


def test_the_files_fit_in_a_wheel():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 40_000_000


def test_missing_weights_are_reported(tmp_path):
    with pytest.raises(ResourceError, match="manifest.json"):
        StartingVectors(tmp_path)


def test_sense_vectors_need_no_heavy_library():
    code = (
        "import sys; from wsddb.encoder import model as m, preparing as p; "
        "m.StartingVectors(); p.is_prepared();"
        "print(*{'onnx', 'onnxruntime', 'huggingface_hub', 'tokenizers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""
