"""Train a base-size encoder towards finished senses: `python -m training.train_base WORK`.

They are those that `train_encoder` left in the work folder, or else the shipped ones. The result,
in the folder `base-weights`, can take the place of the shipped files.
"""

from __future__ import annotations

import shutil
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download

from training.command_line import parse_run
from training.context import ContextEncoder
from training.corpus import Corpus
from training.export import write_encoder
from training.fitting import Trainer
from training.lexicon import Lexicon
from training.model import Model
from training.senses import FixedSenses
from training.settings import BASE, Settings
from training.splits import training_files
from wsddb.encoder.model import SENSES, SHIPPED, TOKENIZER, StartingVectors
from wsddb.encoder.subwords import Splitter
from wsddb.resources import nltk_corpus


def train(settings: Settings, work: Path) -> None:
    weights = work / "weights" if (work / "weights").exists() else SHIPPED
    lexicon = Lexicon.load(work / "lexicon.json")
    splitter = Splitter(Path(hf_hub_download(settings.model, TOKENIZER)))
    corpus = Corpus(lexicon, splitter, settings.seed)
    codes = np.array([lexicon.synsets[i].code for i in lexicon.ambiguous])
    senses = FixedSenses(torch.from_numpy(StartingVectors(weights).vectors(codes)[:, 0].copy()))
    torch.manual_seed(settings.seed)
    model = Model(ContextEncoder(settings), senses, lexicon)
    model.to("cuda" if torch.cuda.is_available() else "cpu")
    Trainer(model, corpus, splitter, settings).run(work / "base.safetensors")
    write_encoder(
        model, settings.model, training_files(nltk_corpus("semcor")), work / "base-weights"
    )
    shutil.copyfile(weights / SENSES, work / "base-weights" / SENSES)


if __name__ == "__main__":
    train(*parse_run(__doc__, BASE, "base-settings.json"))
