"""Each synset's second vector: its gloss as the trained encoder reads it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from training.batches import Window, pack
from training.corpus import Corpus
from training.glosses import MAX_LEMMAS, MAX_PIECES
from training.lexicon import Lexicon
from training.model import Model
from training.passages import Target
from wsddb.encoder.subwords import Splitter


@torch.no_grad()
def gloss_vectors(model: Model, corpus: Corpus, splitter: Splitter) -> torch.Tensor:
    """Blend the word in the synset's examples, the word before its definition, the definition,
    and what the sense network makes of the glosses. None knows how common the sense is."""
    ambiguous = model.lexicon.ambiguous

    def means(states: torch.Tensor, targets: list[Target]) -> torch.Tensor:
        vectors = model.project(states).cpu()
        rows = torch.as_tensor(np.searchsorted(ambiguous, [target.gold[0] for target in targets]))
        sums = torch.zeros(len(ambiguous), vectors.shape[1]).index_add(0, rows, vectors)
        return functional.normalize(sums)

    examples = means(*model.states(corpus.rows(corpus.examples), splitter))
    states, targets = model.states(pack(_definitions(model.lexicon, splitter)), splitter)
    lemmas, definitions = (means(states[i::2], targets[i::2]) for i in (0, 1))
    words = functional.normalize(examples + lemmas)
    return functional.normalize(words + (definitions + model.sense_vectors()[1]) / 2)


def _definitions(lexicon: Lexicon, splitter: Splitter) -> Iterator[Window]:
    """Each "lemmas: definition", with those two parts as its targets."""
    for i in lexicon.ambiguous.tolist():
        synset = lexicon.synsets[i]
        head = ", ".join(synset.lemmas[:MAX_LEMMAS])
        subwords = splitter.split([[head, ":", *synset.definition.split()]])
        ids = subwords.ids[:MAX_PIECES]
        spans = subwords.span(0, 0), range(subwords.word_starts[2], len(ids))
        entry = synset.lemmas[0].lower(), synset.pos
        yield Window(ids, 0, [Target(span, head, entry, [i]) for span in spans])
