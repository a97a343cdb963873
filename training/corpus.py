"""All the tagged text of a run, and the order in which it is shown."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from training import splits
from training.batches import Window, cut, pack
from training.lexicon import Lexicon
from training.passages import Passage, WordNetText, corpus_passages, count_senses, set_priors
from training.settings import Settings
from training.swapping import Swapper
from wsddb.encoder.subwords import WINDOW, Splitter
from wsddb.resources import nltk_corpus, open_wordnet


class Corpus:
    def __init__(self, lexicon: Lexicon, splitter: Splitter, seed: int) -> None:
        self._lexicon = lexicon
        root = nltk_corpus("semcor")
        files = splits.training_files(root)
        self.names = [path.stem for path in files]
        verb_files = [path for path in files if path.is_relative_to(root / "brownv")]
        whole_files = [path for path in files if path not in verb_files]
        self.semcor, self.verbs, self.dev = (
            corpus_passages(paths, lexicon, splitter)
            for paths in (whole_files, verb_files, splits.fitting_files(root))
        )
        self.counts = count_senses(self.semcor + self.verbs)
        set_priors(self.semcor + self.verbs, self.counts, lexicon, counted=True)
        set_priors(self.dev, self.counts, lexicon, counted=False)

        wordnet = open_wordnet()
        text = WordNetText(wordnet, lexicon, splitter)
        self.examples = list(text.examples())
        self.definitions = list(text.definitions(np.random.default_rng(seed)))
        with wordnet.open("verb.exc") as lines:
            self._swapper = Swapper(lexicon, splitter, self.counts, lines)

    def rows(self, passages: Iterable[Passage]) -> list[list[Window]]:
        """Passages cut as tagging cuts them."""
        return pack(window for passage in passages for window in cut(passage, self._lexicon))

    def epoch(self, number: int, settings: Settings) -> list[list[Window]]:
        """Shuffled rows. Each epoch cuts the documents anew, and takes the next of the rest."""
        rng = np.random.default_rng([settings.seed, number])

        def take(passages: list[Passage], share: float, swap: float) -> list[Passage]:
            order = np.random.default_rng(settings.seed).permutation(len(passages))
            count = round(share * settings.share * len(passages))
            places = np.arange(number * count, (number + 1) * count) % len(order)
            taken = [passages[i] for i in rng.permutation(order[places])]
            return [self._swapper.swap(one, swap, rng) for one in taken] if swap else taken

        documents = take(self.semcor, 1, settings.swap)
        documents += take(self.verbs, settings.verb_files, settings.swap)
        # Mostly full windows, as in tagging a document; some as short as a lone sentence.
        windows = [
            window
            for passage in documents
            for window in cut(passage, self._lexicon, min(rng.integers(16, 2 * WINDOW), WINDOW))
        ]
        windows = [windows[i] for i in rng.permutation(len(windows))]
        short = take(self.definitions, settings.definitions, 0)
        short += take(self.examples, 1, 3 * settings.swap)
        rows = pack(windows + [window for one in short for window in cut(one, self._lexicon)])
        return [rows[i] for i in rng.permutation(len(rows))]
