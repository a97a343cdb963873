"""Score a folder of weights as tagging runs it, in 8 bits: `python -m training.judge_encoder WORK`.

Only words with several senses count. The evidence is the two starting vectors and a prior from
the training files, with weights fitted on the fitting files.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
import torch

from training import splits
from training.lexicon import Lexicon
from training.objective import Judge
from training.passages import corpus_passages, count_senses, resolve, set_priors
from wsddb.encoder.encoding import Encoder
from wsddb.encoder.model import SHIPPED, TOKENIZER, Manifest, StartingVectors
from wsddb.encoder.preparing import prepare, prepared_folder
from wsddb.encoder.subwords import Splitter
from wsddb.formats import find_sources, read
from wsddb.resources import nltk_corpus


def encode(paths: list[Path], encoder: Encoder, lexicon: Lexicon) -> torch.Tensor:
    vectors = []
    for source in find_sources(paths):
        for block in read(source):
            targets = [
                (s, w)
                for s, sentence in enumerate(block.sentences)
                for w, word in enumerate(sentence.words)
                if (tagged := resolve(word.keys, lexicon)) and lexicon.is_ambiguous(tagged[0])
            ]
            vectors.append(encoder.encode(block, targets))
    return torch.from_numpy(np.concatenate(vectors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder in which to keep the lexicon")
    parser.add_argument("gold", type=Path, nargs="*", help="other sense-tagged files to score")
    parser.add_argument("--weights", type=Path, default=SHIPPED)
    options = parser.parse_args()

    options.work.mkdir(parents=True, exist_ok=True)
    lexicon, semcor = Lexicon.load(options.work / "lexicon.json"), nltk_corpus("semcor")
    prepare(options.weights)
    encoder = Encoder(options.weights)
    splitter = Splitter(prepared_folder(Manifest.read(options.weights)) / TOKENIZER)
    counts = count_senses(corpus_passages(splits.training_files(semcor), lexicon, splitter))
    codes = np.array([lexicon.synsets[i].code for i in lexicon.ambiguous])
    tables = torch.from_numpy(StartingVectors(options.weights).vectors(codes)).unbind(1)

    weights = None
    sets = {"fitting files": splits.fitting_files(semcor)} | {p.name: [p] for p in options.gold}
    for name, paths in sets.items():
        passages = corpus_passages(paths, lexicon, splitter)
        set_priors(passages, counts, lexicon, counted=False)
        targets = [t for one in passages for t in one.targets if lexicon.is_ambiguous(t.entry)]
        judge = Judge(targets, lexicon, counts)
        evidence = judge.evidence(encode(paths, encoder, lexicon), *tables)
        weights = judge.fit(evidence) if weights is None else weights
        print(f"{name}, {len(targets)} words: {judge.report(evidence, weights)}")
        print(f"  the prior alone: {100 * judge.choices.right(evidence[..., 0]).mean():.2f}")


if __name__ == "__main__":
    main()
