"""Train the encoder and the senses' vectors: `python -m training.train_encoder WORK`.

Each stage keeps its result in the work folder, so a run that stops goes on where it was.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file

from training.command_line import parse_run
from training.context import ContextEncoder
from training.corpus import Corpus
from training.export import write_encoder, write_senses
from training.fitting import Trainer
from training.glosses import embed_glosses
from training.lexicon import Lexicon, Synset
from training.model import Model
from training.rereading import gloss_vectors
from training.senses import SenseNetwork, neighbour_features, principal
from training.settings import Settings
from training.splits import training_files
from wsddb.encoder.model import TOKENIZER
from wsddb.encoder.subwords import Splitter
from wsddb.resources import nltk_corpus

GLOSS_COMPONENTS = 512


def train(settings: Settings, work: Path) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    lexicon = Lexicon.load(work / "lexicon.json")
    splitter = Splitter(Path(hf_hub_download(settings.model, TOKENIZER)))
    features = sense_features(lexicon, settings, work, device)
    corpus = Corpus(lexicon, splitter, settings.seed)
    torch.manual_seed(settings.seed)
    context = ContextEncoder(settings)
    senses = SenseNetwork(lexicon, features, settings.width, settings.hidden, settings.dropout)
    model = Model(context, senses, lexicon).to(device)
    ends = []
    for number, current in enumerate(settings.rounds(), 1):
        Trainer(model, corpus, splitter, current).run(work / f"round-{number}.safetensors")
        ends.append({name: tensor.clone() for name, tensor in model.state_dict().items()})
    # The mean of the rounds' weights does better on held-out text than either.
    model.load_state_dict({name: sum(end[name] for end in ends) / len(ends) for name in ends[0]})
    write_encoder(model, settings.model, training_files(nltk_corpus("semcor")), work / "weights")
    vectors = [model.sense_vectors()[0], gloss_vectors(model, corpus, splitter)]
    write_senses(model, torch.stack(vectors, 1), work / "weights")


def sense_features(
    lexicon: Lexicon, settings: Settings, work: Path, device: torch.device
) -> torch.Tensor:
    """Each ambiguous synset's gloss as two frozen encoders read it, and its neighbours' glosses."""

    def glosses(name: str, synsets: Sequence[Synset]) -> torch.Tensor:
        path = work / f"{name.rpartition('/')[2]}.safetensors"
        if not path.exists():
            vectors = embed_glosses(name, synsets, device, torch.bfloat16)
            save_file({"vectors": vectors}, path.with_suffix(".partial"))
            path.with_suffix(".partial").replace(path)
        return load_file(path)["vectors"]

    own = glosses(settings.model, lexicon.synsets)
    strong = glosses(settings.gloss_model, [lexicon.synsets[i] for i in lexicon.ambiguous])
    columns = [principal(x.flatten(1), GLOSS_COMPONENTS) for x in (own[lexicon.ambiguous], strong)]
    return torch.cat([*columns, neighbour_features(lexicon, own)], 1)


if __name__ == "__main__":
    train(*parse_run(__doc__, Settings(), "settings.json"))
